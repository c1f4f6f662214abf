#include "kernels/sorting/ranking.h"

#include <algorithm>
#include <numeric>

#include "ndops/dispatch.h"

namespace sd::kernels {
namespace {

// Below this many elements for each byte of the key, std::sort beats a radix sort.
constexpr LongType kRadixThreshold = 32;

constexpr std::uint64_t infinityBitsOf(DataType type) {
  switch (type) {
    case HALF: return 0x7C00;
    case BFLOAT16: return 0x7F80;
    case FLOAT32: return 0x7F800000;
    case DOUBLE: return 0x7FF0000000000000;
    default: return 0;
  }
}

/// One stable pass of a radix sort, from `ranking` by way of `spare` back to `ranking`.
void sortByByte(Ranking& ranking, Ranking& spare, int shift) {
  const auto digit = [shift](const Ranked& item) { return (item.key >> shift) & 0xFFU; };

  LongType starts[256] = {};
  for (const Ranked& item : ranking) ++starts[digit(item)];
  if (starts[digit(ranking[0])] == std::ssize(ranking)) return;

  std::exclusive_scan(starts, starts + 256, starts, LongType{0});
  for (const Ranked& item : ranking) spare[starts[digit(item)]++] = item;
  ranking.swap(spare);
}

}  // namespace

Ranker::Ranker(DataType type, SortOrder order) : type_(type), infinity_(infinityBitsOf(type)) {
  require(elementSize(type) > 0, "{} cannot be sorted", type);

  const std::uint64_t topBit = std::uint64_t{1} << (8 * elementSize(type) - 1);
  signBit_ = isUnsigned(type) || type == BOOL ? 0 : topBit;
  flip_ = order == SortOrder::Descending ? 2 * topBit - 1 : 0;
}

void Ranker::rank(const std::byte* elements, LongType count, Ranking& ranking) const {
  const auto keyOf = [sign = signBit_, infinity = infinity_](std::uint64_t bits) {
    if (infinity == 0) return bits ^ sign;

    // A float becomes sign ± magnitude, negated without a branch, and NaN the largest key.
    const std::uint64_t magnitude = bits & ~sign;
    const std::uint64_t onesIfNegative = bits != magnitude ? ~std::uint64_t{0} : 0;
    const std::uint64_t value = (magnitude ^ onesIfNegative) - onesIfNegative;
    return magnitude > infinity ? 2 * sign - 1 : sign + value;
  };

  ranking.resize(count);
  dispatchWidth(type_, [&, items = ranking.data(), flip = flip_]<class Bits>() {
    const auto* bits = reinterpret_cast<const Bits*>(elements);
    for (LongType k = 0; k < count; ++k) items[k] = {keyOf(bits[k]) ^ flip, k};
  });
}

void Ranker::sort(Ranking& ranking, Ranking& spare) const {
  const int bytes = elementSize(type_);
  if (std::ssize(ranking) < kRadixThreshold * bytes) {
    std::sort(ranking.begin(), ranking.end());
    return;
  }

  spare.resize(ranking.size());
  for (int byte = 0; byte < bytes; ++byte) sortByByte(ranking, spare, 8 * byte);
}

void gatherRanked(const std::byte* elements, DataType type, const Ranked* ranking, LongType count,
                  std::byte* target) {
  dispatchWidth(type, [=]<class Bits>() {
    const auto* from = reinterpret_cast<const Bits*>(elements);
    auto* to = reinterpret_cast<Bits*>(target);
    for (LongType k = 0; k < count; ++k) to[k] = from[ranking[k].position];
  });
}

}  // namespace sd::kernels
