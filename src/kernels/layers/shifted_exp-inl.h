// The exponential of a softmax. Include it after simd/each_target.h. It has no include guard, on
// purpose.

NDOPS_BEGIN_TARGET_CODE

/// exp for x <= 0 or NaN. Masked logits are common, and must not take the slow path of an
/// underflow.
template <class T>
HWY_INLINE Vec<T> expOfShifted(Vec<T> x) {
  return where(x < Format<T>::kExpIsZero, 0, Exponential<T>(x).belowOne());
}

#if HWY_TARGET == HWY_AVX3
/// In half the instructions. Rounding x log2(e) loses about as much as rounding x - maximum did.
HWY_INLINE Vec<float> expOfShifted(Vec<float> x) {
  // A minimax fit of 2^f on [0, 1], within 1e-7.
  constexpr std::array kPower = {1.0,          0.693151312,   0.24016445,
                                 0.0557999132, 0.00901703028, 0.00186713009};

  const __m512 exponent = (x * std::numbers::log2e).raw.raw;
  const Vec<float> fraction = Vec<float>::Raw{_mm512_reduce_ps(exponent, _MM_FROUND_TO_NEG_INF)};
  const __mmask16 matters =
      _mm512_cmp_ps_mask(x.raw.raw, _mm512_set1_ps(Format<float>::kExpIsZero), _CMP_NLT_UQ);
  return Vec<float>::Raw{
      _mm512_maskz_scalef_ps(matters, polynomial(fraction, kPower).raw.raw, exponent)};
}
#endif

NDOPS_END_TARGET_CODE
