// Include it after simd/each_target.h. It has no include guard, on purpose.

NDOPS_BEGIN_TARGET_CODE

/// 2^x for x <= 0 or NaN, within 2 ULP, in half the instructions of exp. What would be a subnormal
/// number may be 0.
HWY_INLINE Vec<float> normalTwoToThe(Vec<float> x) {
  // A minimax fit on [-1/2, 1/2].
  constexpr std::array kPower = {1.0,          0.693146978,   0.24022242,
                                 0.0555073376, 0.00967152062, 0.00132647499};
  constexpr float kBiasedRounder = kRounder<float> + Format<float>::kBias;

  x = max(Vec<float>(-Format<float>::kBias), x);
  const Vec<float> biased = x + kBiasedRounder;
  const auto scale = fromBits<float>(hn::ShiftLeft<Format<float>::kMantissaBits>(bitsOf(biased)));
  return polynomial(x - (biased - kBiasedRounder), kPower) * scale;
}

NDOPS_END_TARGET_CODE
