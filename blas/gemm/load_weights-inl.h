// A vector of a right-hand factor, which is widened if it is stored in 16 bits. Include it after
// simd/each_target.h. It has no include guard, on purpose.

NDOPS_BEGIN_TARGET_CODE

constexpr bool kHasHalves = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

template <class Stored>
using WeightVector = Vec<std::conditional_t<std::is_same_v<Stored, double>, double, float>>;

template <class Stored>
HWY_INLINE WeightVector<Stored> loadWeights(const Stored* from) {
  using Tag = typename WeightVector<Stored>::Tag;

  if constexpr (std::is_floating_point_v<Stored>) {
    return Vec<Stored>::load(from);
  } else if constexpr (std::is_same_v<Stored, bfloat16>) {
    const hn::Rebind<std::uint16_t, Tag> narrow;
    const hn::Rebind<std::uint32_t, Tag> wide;
    const auto bits = hn::LoadU(narrow, reinterpret_cast<const std::uint16_t*>(from));
    return hn::BitCast(Tag(), hn::ShiftLeft<16>(hn::PromoteTo(wide, bits)));
  } else if constexpr (kHasHalves) {
    const hn::Rebind<hwy::float16_t, Tag> narrow;
    return hn::PromoteTo(Tag(), hn::LoadU(narrow, reinterpret_cast<const hwy::float16_t*>(from)));
  } else {
    float lanes[Vec<float>::kLanes];
    std::copy_n(from, Vec<float>::kLanes, lanes);
    return Vec<float>::load(lanes);
  }
}

/// The first `count` lanes, with 0 in the others.
template <class Stored>
HWY_INLINE WeightVector<Stored> loadWeights(const Stored* from, LongType count) {
  if constexpr (std::is_floating_point_v<Stored>) {
    return Vec<Stored>::load(from, count);
  } else {
    Stored lanes[Vec<float>::kLanes] = {};
    std::copy_n(from, count, lanes);
    return loadWeights(lanes);
  }
}

NDOPS_END_TARGET_CODE
