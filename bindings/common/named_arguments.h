// From arguments that are given by name to the four lists that an op reads by position.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "bindings/common/op.h"

namespace ndops {

/// A call that does not fit the op's description.
struct UsageError : std::invalid_argument {
  UsageError(const Op& op, const std::string& reason)
      : std::invalid_argument(op.name() + ": " + reason) {}
};

inline std::optional<ndops_dtype> dtypeNamed(std::string_view name) {
  for (ndops_dtype dtype = NDOPS_BOOL; dtype <= NDOPS_UTF8; ++dtype) {
    if (ndops_dtype_name(dtype) != nullptr && name == ndops_dtype_name(dtype)) return dtype;
  }
  return std::nullopt;
}

class Arguments {
 public:
  /// `source.has(argument)` says whether one is given, and `source.read(argument, arguments)` adds
  /// its values. Defaults fill the gaps before a given argument of the same kind.
  template <class Source>
  Arguments(const Op& op, const Source& source) {
    const Op::Parameters& all = op.arguments();
    for (auto at = all.begin(); at != all.end(); ++at) {
      const ndops_parameter& argument = **at;
      if (source.has(argument)) {
        source.read(argument, *this);
        continue;
      }
      if (argument.arity == NDOPS_REQUIRED) {
        throw UsageError(op, std::string("the argument ") + argument.name + " is missing");
      }

      if (argument.must_be_listed && argument.has_default) {
        add(argument, argument.default_value);
        continue;
      }

      const auto later = std::find_if(at + 1, all.end(), [&](const ndops_parameter* other) {
        return other->kind == argument.kind && source.has(*other);
      });
      if (later == all.end() || argument.arity == NDOPS_VARIADIC) continue;
      if (!argument.has_default) {
        throw UsageError(op, std::string((*later)->name) + " needs " + argument.name + " too");
      }
      add(argument, argument.default_value);
    }
  }

  template <class Number>
  void add(const ndops_parameter& argument, Number value) {
    switch (argument.kind) {
      case NDOPS_FLOAT_ARGUMENT: floats_.push_back(static_cast<double>(value)); break;
      case NDOPS_INT_ARGUMENT: ints_.push_back(static_cast<std::int64_t>(value)); break;
      case NDOPS_BOOL_ARGUMENT: bools_.push_back(value != 0); break;
      default: dtypes_.push_back(static_cast<ndops_dtype>(value));
    }
  }

  /// An ndops_arguments or ndops_node that borrows the lists, with all else at zero.
  template <class Target>
  Target lend() const {
    Target target = {};
    target.floats = floats_.data();
    target.float_count = floats_.size();
    target.ints = ints_.data();
    target.int_count = ints_.size();
    target.bools = reinterpret_cast<const bool*>(bools_.data());
    target.bool_count = bools_.size();
    target.dtypes = dtypes_.data();
    target.dtype_count = dtypes_.size();
    return target;
  }

  /// Borrows the arrays too. A null output is allocated.
  ndops_arguments with(const std::vector<Array>& inputs, const std::vector<Array>& outputs) const {
    static_assert(sizeof(Array) == sizeof(ndops_array*));

    auto call = lend<ndops_arguments>();
    call.inputs = reinterpret_cast<ndops_array* const*>(inputs.data());
    call.input_count = inputs.size();
    call.outputs = reinterpret_cast<ndops_array* const*>(outputs.data());
    call.output_count = outputs.size();
    return call;
  }

 private:
  std::vector<double> floats_;
  std::vector<std::int64_t> ints_;
  std::vector<unsigned char> bools_;
  std::vector<ndops_dtype> dtypes_;
};

}  // namespace ndops
