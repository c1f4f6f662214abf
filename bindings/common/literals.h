// The dtypes of inputs that were written as plain numbers or lists, and so have none of their own.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "bindings/common/conversion.h"
#include "bindings/common/op.h"

namespace ndops {

inline bool isInteger(ndops_dtype dtype) {
  return dtype >= NDOPS_INT8 && dtype <= NDOPS_UINT64;
}

inline bool isFloat(ndops_dtype dtype) {
  return dtype == NDOPS_FLOAT16 || dtype == NDOPS_BFLOAT16 || dtype == NDOPS_FLOAT32 ||
         dtype == NDOPS_FLOAT64;
}

/// Whether the kind of `dtype` (bool, integer or float) is at least as wide as that of `numbers`.
inline bool kindHolds(ndops_dtype dtype, ndops_dtype numbers) {
  if (isFloat(dtype)) return true;
  if (isInteger(dtype)) return !isFloat(numbers);
  return dtype == NDOPS_BOOL && numbers == NDOPS_BOOL;
}

/// The first of some int64 or uint64 numbers that `copy` has changed, as text. Empty if none.
inline std::string firstChanged(const Array& numbers, const Array& copy) {
  const ndops_dtype dtype = ndops_array_dtype(numbers.get());
  const Array before = converted(numbers, dtype);
  const Array after = converted(copy, dtype);
  const auto* given = static_cast<const std::int64_t*>(ndops_array_data(before.get()));
  const auto* kept = static_cast<const std::int64_t*>(ndops_array_data(after.get()));

  // Between signed and unsigned, a number can wrap on the way there and again on the way back.
  const auto isUnsigned = [](ndops_dtype type) { return isInteger(type) && type >= NDOPS_UINT8; };
  const ndops_dtype target = ndops_array_dtype(copy.get());
  const bool signsDiffer = isInteger(target) && isUnsigned(target) != isUnsigned(dtype);

  for (std::int64_t k = 0; k < ndops_array_size(before.get()); ++k) {
    if (given[k] == kept[k] && !(signsDiffer && given[k] < 0)) continue;

    return isUnsigned(dtype) ? std::to_string(static_cast<std::uint64_t>(given[k]))
                             : std::to_string(given[k]);
  }
  return "";
}

/// Converts `numbers` to the first dtype that can hold them: a peer's, or one that `rule` admits.
inline void settleLiteral(Array& numbers, const ndops_parameter& rule,
                          std::vector<ndops_dtype> peers, bool isFirstInput) {
  const auto admits = [&](ndops_dtype dtype) {
    return std::ranges::count(entriesOf(rule.dtypes), dtype) > 0;
  };
  const ndops_dtype own = ndops_array_dtype(numbers.get());
  const ndops_dtype kind = ndops_array_size(numbers.get()) > 0 ? own : NDOPS_INT64;

  // After the data, an integer keeps its value if the op admits a dtype that holds it.
  const bool keepsValue = kind == NDOPS_INT64 && !isFirstInput && admits(NDOPS_INT64);
  if (keepsValue && rule.arity == NDOPS_OPTIONAL) {
    std::erase_if(peers, [&](ndops_dtype peer) { return !rule.is_operand || !isFloat(peer); });
  }

  std::vector<ndops_dtype> candidates = std::move(peers);
  for (const ndops_dtype dtype :
       {NDOPS_BOOL, NDOPS_INT64, NDOPS_INT32, NDOPS_UINT64, NDOPS_FLOAT64, NDOPS_FLOAT32}) {
    const bool suitsSign = isFloat(dtype) || (own == NDOPS_UINT64) == (dtype == NDOPS_UINT64);
    if (admits(dtype) && suitsSign) candidates.push_back(dtype);
  }

  for (const ndops_dtype dtype : candidates) {
    if (!kindHolds(dtype, kind)) continue;
    if (dtype == own) return;

    Array copy = converted(numbers, dtype);
    const bool mustBeExact = isInteger(own) && (keepsValue || isInteger(dtype));
    const std::string changed = mustBeExact ? firstChanged(numbers, copy) : "";
    if (changed.empty()) {
      numbers = std::move(copy);
      return;
    }
    if (isInteger(dtype)) {
      throw std::overflow_error(changed + " does not fit " + ndops_dtype_name(dtype));
    }
  }
}

/// Gives each literal the dtype of a peer: an input under the same dtype rule, or a fellow operand
/// that comes earlier or is of a wider kind. Indices follow only other indices.
/// `literals` are positions in `inputs`, where the arrays are bool, int64, uint64 or float64.
inline void settleLiterals(const Op& op, std::vector<Array>& inputs,
                           std::vector<std::size_t> literals) {
  if (literals.empty() || op.inputs().empty()) return;

  const auto dtypeAt = [&](std::size_t k) { return ndops_array_dtype(inputs[k].get()); };
  std::vector<std::size_t> settled;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (std::ranges::count(literals, k) == 0) settled.push_back(k);
  }

  // Floats go first, for the integers to follow.
  std::stable_partition(literals.begin(), literals.end(),
                        [&](std::size_t k) { return isFloat(dtypeAt(k)); });

  for (const std::size_t k : literals) {
    const ndops_parameter& rule = op.inputAt(k, inputs.size());
    const auto admitted = entriesOf(rule.dtypes);

    std::vector<ndops_dtype> peers;
    for (const std::size_t other : settled) {
      const ndops_parameter& otherRule = op.inputAt(other, inputs.size());
      if (rule.holds_indices && !otherRule.holds_indices && !isFloat(dtypeAt(k))) continue;

      const ndops_dtype dtype = dtypeAt(other);
      const bool isFellow =
          rule.is_operand && otherRule.is_operand && (other < k || !kindHolds(dtypeAt(k), dtype));
      if (std::ranges::equal(admitted, entriesOf(otherRule.dtypes)) ||
          (isFellow && std::ranges::count(admitted, dtype) > 0)) {
        peers.push_back(dtype);
      }
    }
    settleLiteral(inputs[k], rule, std::move(peers), k == 0);
    settled.push_back(k);
  }
}

}  // namespace ndops
