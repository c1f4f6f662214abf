// exp, expm1, log, log1p and tanh, over the whole range and for every special value. The errors are
// bounds that tests/kernels/accuracy_test.cpp checks on every target. Part of simd/each_target.h.

NDOPS_BEGIN_TARGET_CODE

/// The polynomials are minimax fits on the reduced ranges. ln 2 is split so that its high part
/// times any exponent is exact.
template <class T>
struct Format;

template <>
struct Format<float> {
  static constexpr int kMantissaBits = 23;
  static constexpr int kBias = 127;
  static constexpr double kLn2High = 0x1.62ep-1;
  static constexpr double kLn2Low = 3.1946184945309415e-05;
  static constexpr double kExpIsZero = -104;
  static constexpr double kExpIsInfinite = 89;
  static constexpr double kExpm1IsMinusOne = -18;
  [[maybe_unused]] static constexpr std::array kExpm1 = {
      0.5, 0.16666576305560638, 0.041666553762567636, 0.008363292753030603, 0.0013926325618133463};
  [[maybe_unused]] static constexpr std::array kLog = {0.6666668509542907, 0.39988757716604845,
                                                       0.29580985929974424};

  /// ln(1 + x) = x + x² P(x) on [0, 1].
  [[maybe_unused]] static constexpr std::array kLog1p = {
      -0.4999999698, 0.3333284189,  -0.2498652617, 0.1985410623, -0.1584756572,
      0.1156184545,  -0.0667577251, 0.0252240543,  -0.0044662116};
};

template <>
struct Format<double> {
  static constexpr int kMantissaBits = 52;
  static constexpr int kBias = 1023;
  static constexpr double kLn2High = 0x1.62e42feep-1;
  static constexpr double kLn2Low = 1.9082149292705877e-10;
  static constexpr double kExpIsZero = -746;
  static constexpr double kExpIsInfinite = 710;
  static constexpr double kExpm1IsMinusOne = -38;
  [[maybe_unused]] static constexpr std::array kExpm1 = {
      0.5000000000000001,    0.16666666666666669,    0.04166666666662348,    0.008333333333330011,
      0.0013888888917538296, 0.00019841269863303223, 2.4801520792572694e-05, 2.75572680728901e-06,
      2.762032742826824e-07, 2.5100569275813683e-08};
  [[maybe_unused]] static constexpr std::array kLog = {
      0.666666666666667,  0.3999999999989889,  0.28571428626253836, 0.22222211089379496,
      0.1818289243253687, 0.15331611722055008, 0.14617807153417325};
};

template <class T>
constexpr T kInfinity = std::numeric_limits<T>::infinity();

/// From here on, the floats of type T are the integers.
template <class T>
constexpr T kIntegerSpacing = 1 / std::numeric_limits<T>::epsilon();

/// Adding this to a small number rounds it to an integer, which the low bits of the sum then hold.
template <class T>
constexpr T kRounder = T{1.5} * kIntegerSpacing<T>;

template <class T>
HWY_INLINE auto bitsOf(Vec<T> x) {
  return hn::BitCast(hn::ScalableTag<hwy::MakeUnsigned<T>>(), x.raw);
}

template <class T, class Bits>
HWY_INLINE Vec<T> fromBits(Bits bits) {
  return hn::BitCast(typename Vec<T>::Tag(), bits);
}

/// 2^(k + shift), for an integer k that makes it a normal number.
template <class T>
HWY_INLINE Vec<T> twoToThe(Vec<T> k, int shift = 0) {
  const Vec<T> biased = k + (kRounder<T> + Format<T>::kBias + shift);
  return fromBits<T>(hn::ShiftLeft<Format<T>::kMantissaBits>(bitsOf(biased)));
}

/// x 2^k for an integer k of up to twice the exponent's range, overflowing and underflowing right.
template <class T>
HWY_INLINE Vec<T> timesTwoToThe(Vec<T> x, Vec<T> k) {
#if HWY_TARGET == HWY_AVX3
  using Raw = typename Vec<T>::Raw;
  if constexpr (std::is_same_v<T, float>) {
    return Raw{_mm512_scalef_ps(x.raw.raw, k.raw.raw)};
  } else {
    return Raw{_mm512_scalef_pd(x.raw.raw, k.raw.raw)};
  }
#else
  const Vec<T> half = fma(k, 0.5, kRounder<T>) - kRounder<T>;
  return x * twoToThe(half) * twoToThe(k - half);
#endif
}

/// e^x as 2^k (1 + p), with |ln(1 + p)| <= ln(2) / 2.
template <class T>
struct Exponential {
  HWY_INLINE explicit Exponential(Vec<T> x)
      : k(fma(x, std::numbers::log2e, kRounder<T>) - kRounder<T>) {
    const Vec<T> r = fma(k, -Format<T>::kLn2Low, fma(k, -Format<T>::kLn2High, x));
    p = fma(r * r, polynomial(r, Format<T>::kExpm1), r);
  }

  /// e^x for x in [kExpIsZero, 0], where one fixed step keeps 2^k normal.
  HWY_INLINE Vec<T> belowOne() const {
    if constexpr (HWY_TARGET == HWY_AVX3) return timesTwoToThe(1 + p, k);

    const Vec<T> scale = twoToThe(k, 64);
    return fma(p, scale, scale) * 0x1p-64;
  }

  Vec<T> k;
  Vec<T> p;
};

/// Within 1.5 ULP.
template <class T>
HWY_INLINE Vec<T> exp(Vec<T> x) {
  const Exponential<T> e(clamp(x, Format<T>::kExpIsZero, Format<T>::kExpIsInfinite));
  return timesTwoToThe(1 + e.p, e.k);
}

/// A cheaper exp for x <= 0 or NaN.
template <class T>
HWY_INLINE Vec<T> expOfNegative(Vec<T> x) {
  return Exponential<T>(max(Vec<T>(Format<T>::kExpIsZero), x)).belowOne();
}

/// A cheaper expm1 for x <= 0 or NaN, which loses the sign of a zero.
template <class T>
HWY_INLINE Vec<T> expm1OfNegative(Vec<T> x) {
  const Exponential<T> e(max(Vec<T>(Format<T>::kExpm1IsMinusOne), x));
  const Vec<T> scale = twoToThe(e.k);
  return fma(scale, e.p, scale - 1);
}

/// Within 2.5 ULP.
template <class T>
HWY_INLINE Vec<T> expm1(Vec<T> x) {
  // At half the scale, since 2^k may overflow where the result does not.
  const Exponential<T> e(clamp(x, Format<T>::kExpm1IsMinusOne, Format<T>::kExpIsInfinite));
  const Vec<T> scale = twoToThe(e.k, -1);
  const Vec<T> result = 2 * fma(scale, e.p, scale - 0.5);
  return where(abs(x) < std::numeric_limits<T>::epsilon() / 4, x, result);
}

/// Within 3 ULP.
template <class T>
HWY_INLINE Vec<T> tanh(Vec<T> x) {
  const Vec<T> e = expm1OfNegative(-2 * abs(x));
  return copySign(e / (e + 2), x);
}

/// A positive normal x as 2^k (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)).
template <class T>
struct Binade {
  HWY_INLINE explicit Binade(Vec<T> x) {
    constexpr int kShift = Format<T>::kMantissaBits;

    const auto lowest = bitsOf(Vec<T>(std::numbers::sqrt2 / 2));
    const auto moved = hn::Add(bitsOf(x), hn::Sub(bitsOf(Vec<T>(1)), lowest));
    const auto exponent = hn::ShiftRight<kShift>(moved);
    const auto mantissa = hn::Sub(moved, hn::ShiftLeft<kShift>(exponent));
    f = fromBits<T>(hn::Add(mantissa, lowest)) - 1;
    k = fromBits<T>(hn::Or(exponent, bitsOf(Vec<T>(kIntegerSpacing<T>)))) -
        (kIntegerSpacing<T> + Format<T>::kBias);
  }

  Vec<T> k;
  Vec<T> f;
};

/// ln(x 2^shift) + extra, for a positive normal x and a tiny `extra`.
template <class T>
HWY_INLINE Vec<T> logOfNormal(Vec<T> x, Vec<T> shift, Vec<T> extra) {
  const Binade<T> parts(x);
  const Vec<T> f = parts.f;
  const Vec<T> k = parts.k + shift;

  // ln(1 + f) = 2 artanh(s), arranged so that the exact f is added last.
  const Vec<T> s = f / (2 + f);
  const Vec<T> halfSquare = 0.5 * f * f;
  const Vec<T> series = fma(s * s, polynomial(s * s, Format<T>::kLog), halfSquare);
  const Vec<T> small = fma(s, series, fma(k, Format<T>::kLn2Low, extra));
  return fma(k, Format<T>::kLn2High, f - (halfSquare - small));
}

/// `ordinary` where x is positive and finite; elsewhere ln(x).
template <class T>
HWY_INLINE Vec<T> withLogLimits(Vec<T> x, Vec<T> ordinary) {
  const Vec<T> limit = where(x == 0, -kInfinity<T>, std::numeric_limits<T>::quiet_NaN());
  return where(x > 0, where(x == kInfinity<T>, x, ordinary), limit);
}

/// Within 1.5 ULP.
template <class T>
HWY_INLINE Vec<T> log(Vec<T> x) {
  const Mask<T> isSubnormal = x < std::numeric_limits<T>::min();
  const Vec<T> normal = x * where(isSubnormal, kIntegerSpacing<T>, 1);
  const Vec<T> shift = where(isSubnormal, -Format<T>::kMantissaBits, 0);
  return withLogLimits(x, logOfNormal<T>(normal, shift, 0));
}

/// Within 2 ULP.
template <class T>
HWY_INLINE Vec<T> log1p(Vec<T> x) {
  // What rounding 1 + x has lost comes back through the derivative.
  const Vec<T> sum = 1 + x;
  const Vec<T> result = withLogLimits(sum, logOfNormal<T>(sum, 0, (x - (sum - 1)) / sum));
  return where(x == 0, x, result);
}

/// 1 / (1 + e^-x), relatively accurate until it underflows.
template <class T>
HWY_INLINE Vec<T> sigmoid(Vec<T> x) {
  const Vec<T> e = expOfNegative(-abs(x));
  return where(x < 0, e, 1) / (1 + e);
}

/// ln(1 + e^x), without overflow. Within 3 ULP.
template <class T>
HWY_INLINE Vec<T> softplus(Vec<T> x) {
  const Vec<T> e = expOfNegative(-abs(x));
  if constexpr (std::is_same_v<T, float>) {
    return max(Vec<T>(0), x) + fma(e * e, polynomial(e, Format<T>::kLog1p), e);
  } else {
    // log1p(e), whose limits cannot occur here; dividing the correction by `sum` would gain 1/2
    // ULP.
    const Vec<T> sum = 1 + e;
    return max(Vec<T>(0), x) + logOfNormal<T>(sum, 0, e - (sum - 1));
  }
}

NDOPS_END_TARGET_CODE
