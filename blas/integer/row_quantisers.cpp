#include "blas/integer/row_quantisers.h"

#define NDOPS_KERNEL_FILE "blas/integer/row_quantisers.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using blas::kGroupInputs;
using blas::kGroupWords;
using blas::SumLimit;

// A lane for each word of a group, or for a part of them.
using GroupTag = hn::CappedTag<float, kGroupWords>;
using GroupWordTag = hn::RebindToSigned<GroupTag>;
using GroupFloats = hn::Vec<GroupTag>;
constexpr int kGroupLanes = static_cast<int>(hn::MaxLanes(GroupTag()));

/// Magnitudes are in the order of their bits, where NaN comes last.
HWY_INLINE auto magnitudeBits(GroupFloats x) {
  return hn::BitCast(GroupWordTag(), hn::Abs(x));
}

/// In every lane, the magnitude that the level 127 stands for. Rounding adds at most 1 to a pair,
/// and 2 to the length of a half.
template <SumLimit kLimit>
HWY_INLINE GroupFloats reachOf(const float* x) {
  const GroupTag d;
  auto peak = magnitudeBits(hn::Set(d, 0x1p-120F));
  HWY_UNROLL(2)
  for (int half = 0; half < kGroupInputs; half += 2 * kGroupWords) {
    for (int j = half; j < half + kGroupWords; j += kGroupLanes) {
      const GroupFloats a = hn::LoadU(d, x + j);
      const GroupFloats b = hn::LoadU(d, x + j + kGroupWords);
      peak = hn::Max(peak, hn::Max(magnitudeBits(a), magnitudeBits(b)));
      if (kLimit != SumLimit::None) peak = hn::Max(peak, magnitudeBits(a + b));
    }
  }
  const GroupFloats reach = hn::BitCast(d, hn::MaxOfLanes(GroupWordTag(), peak));
  if (kLimit != SumLimit::Halves) return reach;

  // Squares of the values themselves could leave the range of floats.
  const GroupFloats shrink = hn::Set(d, 127 / 178.9F) / reach;
  GroupFloats longest = hn::Set(d, 1);
  HWY_UNROLL(2)
  for (int half = 0; half < kGroupInputs; half += 2 * kGroupWords) {
    GroupFloats squares = hn::Zero(d);
    HWY_UNROLL(2)
    for (int j = half; j < half + 2 * kGroupWords; j += kGroupLanes) {
      const GroupFloats part = hn::LoadU(d, x + j) * shrink;
      squares = hn::MulAdd(part, part, squares);
    }
    longest = hn::Max(longest, hn::SumOfLanes(d, squares));
  }
  return reach * hn::Sqrt(longest);
}

HWY_INLINE void roundGroup(const float* x, const blas::GroupRules& rules, blas::InputGroup& group) {
  const GroupTag d;
  const GroupWordTag words;
  const GroupFloats inverse = hn::Set(d, 1 / group.scale);

  // The sum of the first half, plus that of the second times 2^16.
  auto sums = hn::Zero(words);
  for (int j = 0; j < kGroupWords; j += kGroupLanes) {
    const auto levels = [&](int byte) HWY_ATTR {
      return hn::NearestInt(hn::LoadU(d, x + byte * kGroupWords + j) * inverse);
    };
    const auto first = levels(0) + hn::ShiftLeft<16>(levels(2));
    const auto second = levels(1) + hn::ShiftLeft<16>(levels(3));
    sums = sums + first + second;

    // With 128 more each, no byte borrows from the next.
    const auto signs = hn::Set(words, static_cast<std::int32_t>(0x80808080));
    hn::StoreU(hn::Xor(first + hn::ShiftLeft<8>(second) + signs, signs), words,
               reinterpret_cast<std::int32_t*>(group.levels) + j);
  }

  const std::int32_t both = hn::GetLane(hn::SumOfLanes(words, sums));
  const std::int32_t low = static_cast<std::int16_t>(both);
  const std::int32_t high = (both - low) >> 16;
  group.start = rules.sumsInHalves ? (-rules.middle * low & 0xFFFF) | -rules.middle * high << 16
                                   : -rules.middle * (low + high);
  group.total = group.scale * static_cast<float>(low + high);
}

/// In two loops, each with a chain of dependent steps that is short enough to overlap the next.
template <SumLimit kLimit>
HWY_FLATTEN void quantiseWholeGroups(const float* x, LongType count, blas::GroupRules rules,
                                     blas::InputGroup* groups) {
  for (LongType k = 0; k < count; ++k) {
    groups[k].scale = hn::GetLane(reachOf<kLimit>(x + k * kGroupInputs)) * (1.0F / 127);
  }
  for (LongType k = 0; k < count; ++k) roundGroup(x + k * kGroupInputs, rules, groups[k]);
}

constexpr std::array kGroupQuantisers = {&quantiseWholeGroups<SumLimit::None>,
                                         &quantiseWholeGroups<SumLimit::Pairs>,
                                         &quantiseWholeGroups<SumLimit::Halves>};

inline float applyBalance(const float* x, LongType length, const float* means, const float* gains,
                          float* balanced) {
  using Floats = Vec<float>;
  constexpr int kChains = 4;

  Floats sums[kChains] = {0, 0, 0, 0};
  LongType at = 0;
  while (at + kChains * Floats::kLanes <= length) {
    HWY_UNROLL(4)
    for (int k = 0; k < kChains; ++k, at += Floats::kLanes) {
      const Floats values = Floats::load(x + at);
      sums[k] = fma(values, Floats::load(means + at), sums[k]);
      (values * Floats::load(gains + at)).store(balanced + at);
    }
  }

  float sum = sumOfLanes(sums[0] + sums[1] + (sums[2] + sums[3]));
  for (; at < length; ++at) {
    sum += x[at] * means[at];
    balanced[at] = x[at] * gains[at];
  }
  return sum;
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::blas {

void quantiseGroups(const float* row, LongType length, const GroupRules& rules,
                    InputGroup* groups) {
  const auto quantise = (*NDOPS_FOR_TARGET(kGroupQuantisers))[static_cast<int>(rules.limit)];
  const LongType whole = length / kGroupInputs;
  quantise(row, whole, rules, groups);
  if (length % kGroupInputs == 0) return;

  float last[kGroupInputs] = {};
  std::copy(row + whole * kGroupInputs, row + length, last);
  quantise(last, 1, rules, groups + whole);
}

float balanceRow(const float* row, LongType length, const InputBalance& balance, float* balanced) {
  return NDOPS_FOR_TARGET(applyBalance)(row, length, balance.means(), balance.gains(), balanced);
}

}  // namespace sd::blas

#endif
