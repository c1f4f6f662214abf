#include "formulas/trigonometry.h"

#define NDOPS_KERNEL_FILE "formulas/trigonometry.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

// Each is a polynomial in z = x².

// sin x = x + x z P, to pi/4
constexpr Fit<4, 7> kSine = {
    {-0.1666666716, 0.008333331905, -0.0001984003611, 2.724340902e-06},
    {-0.16666666666666666, 0.008333333333333331, -0.00019841269841264534, 2.7557319218930736e-06,
     -2.5052106092079693e-08, 1.6058509605642e-10, -7.585413158756366e-13}};

// cos x = 1 - z/2 + z² P, to pi/4
constexpr Fit<3, 6> kCosine = {
    {0.04166666418, -0.001388827804, 2.454256355e-05},
    {0.041666666666666664, -0.001388888888888723, 2.480158729851767e-05, -2.755731714444461e-07,
     2.0876120020701785e-09, -1.1380761312687715e-11}};

// asin x = x + x z P, to 1/2
constexpr Fit<6, 13> kArcsine = {
    {0.1666666567, 0.07500094175, 0.0445994027, 0.03110066243, 0.01714923792, 0.03369084746},
    {0.16666666666666669, 0.07499999999998433, 0.04464285714635543, 0.030381944138531247,
     0.02237217294214989, 0.017352392720869973, 0.013971212973552936, 0.011479177415184873,
     0.010322814350185974, 0.005457506718639592, 0.017400879442695954, -0.014851887071250021,
     0.028757851367423374}};

// atan x = x + x z P, to 1
constexpr Fit<9, 21> kArctangent = {
    {-0.3333333135, 0.1999973953, -0.1427856833, 0.1103376448, -0.0865688026, 0.06250169128,
     -0.03587153926, 0.01350777131, -0.002386997221},
    {-0.3333333333333333,    0.19999999999999554,   -0.14285714285648404,   0.11111111107234799,
     -0.09090908969557403,   0.07692305354678655,   -0.06666636435777692,   0.05882074956371294,
     -0.05261265735709454,   0.047520867735766546,  -0.043081196553304654,  0.038726402140426185,
     -0.033750132001619464,  0.027567942297344276,  -0.02023870698639305,   0.012756172907693878,
     -0.0065756833441514145, 0.0026229778919059483, -0.0007518472526973342, 0.00013687248531480217,
     -1.1832505417554716e-05}};

// sinh x = x + x z P, to 1
constexpr Fit<4, 7> kHyperbolicSine = {
    {0.1666666716, 0.008333339356, 0.0001983810216, 2.806280236e-06},
    {0.16666666666666666, 0.008333333333333299, 0.00019841269841324198, 2.7557319191381816e-06,
     2.5052117695907823e-08, 1.6057679623801638e-10, 7.746178593018828e-13}};

/// pi/2 as a sum of three numbers of type T.
template <class T>
constexpr std::array<double, 3> kHalfPi =
    std::is_same_v<T, float>
        ? std::array{0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50}
        : std::array{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};

template <class T, class Polynomial>
Vec<T> oddSeries(Vec<T> x, const Polynomial& fit) {
  return fma(x * (x * x), fit(x * x), x);
}

/// quarters pi/2 - angle, for 1 or 2 quarters.
template <class T>
Vec<T> complement(int quarters, Vec<T> angle) {
  return quarters * kHalfPi<T>[0] - (angle - quarters * kHalfPi<T>[1]);
}

/// Cody and Waite's range reduction: the sine and cosine of r, where |x| = k pi/2 + r.
template <class T>
struct Quadrant {
  /// Beyond this, three parts of pi/2 are too few.
  static constexpr T kLimit = std::is_same_v<T, float> ? 0x1p16 : 0x1p30;

  HWY_INLINE explicit Quadrant(Vec<T> x)
      : turns(fma(abs(x), 2 / std::numbers::pi, kRounder<T>)), isFar(abs(x) > kLimit) {
    const Vec<T> k = kRounder<T> - turns;
    const Vec<T> r = fma(k, kHalfPi<T>[2], fma(k, kHalfPi<T>[1], fma(k, kHalfPi<T>[0], abs(x))));
    sine = oddSeries(r, kSine);
    cosine = fma(r * r, fma(r * r, kCosine(r * r), -0.5), 1);
  }

  /// sin(|x| + more pi/2).
  HWY_INLINE Vec<T> sineAfter(int more) const {
    // Bit 0 of k + more chooses the cosine, and bit 1 the sign. Each is shifted into a sign bit.
    constexpr int kTop = 8 * sizeof(T) - 1;
    const auto count = bitsOf(turns + more);
    const Vec<T> oddAsSign = fromBits<T>(hn::ShiftLeft<kTop>(count));
    const Vec<T> value = where(copySign(Vec<T>(1), oddAsSign) < 0, cosine, sine);
    return timesSignOf(value, fromBits<T>(hn::ShiftLeft<kTop - 1>(count)));
  }

  /// The number of quarter turns is in the low bits.
  Vec<T> turns;
  Mask<T> isFar;
  Vec<T> sine;
  Vec<T> cosine;
};

template <class T>
Vec<T> sin(Vec<T> x) {
  const auto byLibm = [](T lane) { return std::sin(lane); };
  if constexpr (kIsEmulated) return eachLane(byLibm, x);

  const Quadrant<T> quadrant(x);
  return patched(timesSignOf(quadrant.sineAfter(0), x), quadrant.isFar, byLibm, x);
}
NDOPS_MAP_KERNEL(sin, RealTypes, .cost = 4)

template <class T>
Vec<T> cos(Vec<T> x) {
  const auto byLibm = [](T lane) { return std::cos(lane); };
  if constexpr (kIsEmulated) return eachLane(byLibm, x);

  const Quadrant<T> quadrant(x);
  return patched(quadrant.sineAfter(1), quadrant.isFar, byLibm, x);
}
NDOPS_MAP_KERNEL(cos, RealTypes, .cost = 4)

template <class T>
Vec<T> tan(Vec<T> x) {
  const auto byLibm = [](T lane) { return std::tan(lane); };
  if constexpr (kIsEmulated) return eachLane(byLibm, x);

  const Quadrant<T> quadrant(x);
  const Vec<T> ratio = quadrant.sineAfter(0) / quadrant.sineAfter(1);
  return patched(timesSignOf(ratio, x), quadrant.isFar, byLibm, x);
}
NDOPS_MAP_KERNEL(tan, RealTypes, .cost = 6)

/// asin |x| up to 1/2, and beyond that acos |x| / 2.
template <class V>
V smallArcsine(V x) {
  const auto isSmall = abs(x) <= 0.5;
  const V z = where(isSmall, x * x, 0.5 - 0.5 * abs(x));
  const V root = where(isSmall, abs(x), sqrt(z));
  return fma(root * z, kArcsine(z), root);
}

template <class V>
V asin(V x) {
  const V angle = smallArcsine(x);
  return copySign(where(abs(x) <= 0.5, angle, complement(1, 2 * angle)), x);
}
NDOPS_MAP_KERNEL(asin, RealTypes, .cost = 4)

template <class V>
V acos(V x) {
  const V angle = smallArcsine(x);
  return where(abs(x) <= 0.5, complement(1, copySign(angle, x)),
               where(x < 0, complement(2, 2 * angle), 2 * angle));
}
NDOPS_MAP_KERNEL(acos, RealTypes, .cost = 4)

template <class V>
V atan(V x) {
  const auto isSteep = abs(x) > 1;
  const V angle = oddSeries(where(isSteep, 1 / abs(x), abs(x)), kArctangent);
  return copySign(where(isSteep, complement(1, angle), angle), x);
}
NDOPS_MAP_KERNEL(atan, RealTypes, .cost = 4)

template <class V>
V atan2(V y, V x) {
  const auto isSteep = abs(y) > abs(x);
  const V ratio = where(isSteep, abs(x), abs(y)) / where(isSteep, abs(y), abs(x));

  // Two zeros and two infinities have no ratio, but an angle.
  V angle = oddSeries(where(abs(x) == abs(y), where(x == 0, 0, 1), ratio), kArctangent);
  angle = where(isSteep, complement(1, angle), angle);
  angle = where(copySign(V(1), x) < 0, complement(2, angle), angle);
  return copySign(angle, y);
}
NDOPS_MAP_KERNEL(atan2, RealTypes, .inputs = 2, .cost = 5)

/// e^|x| / 2, which is finite a little further than e^|x|.
template <class T>
Vec<T> halfExp(Vec<T> x) {
  const Exponential<T> e(min(Vec<T>(Format<T>::kExpIsInfinite + 1), abs(x)));
  return timesTwoToThe(1 + e.p, e.k - 1);
}

template <class V>
V sinh(V x) {
  const V half = halfExp(x);
  return copySign(where(abs(x) < 1, oddSeries(x, kHyperbolicSine), half - 0.25 / half), x);
}
NDOPS_MAP_KERNEL(sinh, RealTypes, .cost = 5)

template <class V>
V cosh(V x) {
  const V half = halfExp(x);
  return half + 0.25 / half;
}
NDOPS_MAP_KERNEL(cosh, RealTypes, .cost = 4)

/// From here on, 1 is lost beside x, and x² may soon overflow.
constexpr double kHuge = 0x1p60;

/// The logarithm in asinh and acosh: ln(1 + excess), or its limit ln(2 x) for a huge x.
template <class V>
V inverseHyperbolicLog(V x, V excess) {
  return log1p(where(x > kHuge, x, excess)) + where(x > kHuge, std::numbers::ln2, 0);
}

template <class V>
V asinh(V x) {
  return copySign(inverseHyperbolicLog(abs(x), abs(x) + x * x / (1 + sqrt(fma(x, x, 1)))), x);
}
NDOPS_MAP_KERNEL(asinh, RealTypes, .cost = 8)

template <class V>
V acosh(V x) {
  const V t = x - 1;
  const V result = inverseHyperbolicLog(x, t + sqrt(fma(t, t, 2 * t)));
  return where(x < 1, std::numeric_limits<double>::quiet_NaN(), result);
}
NDOPS_MAP_KERNEL(acosh, RealTypes, .cost = 7)

template <class V>
V atanh(V x) {
  return copySign(0.5 * log1p(2 * abs(x) / (1 - abs(x))), x);
}
NDOPS_MAP_KERNEL(atanh, RealTypes, .cost = 7)

template <class V>
V sinGradient(V x, V g) {
  return g * cos(x);
}
NDOPS_MAP_KERNEL(sinGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V cosGradient(V x, V g) {
  return -g * sin(x);
}
NDOPS_MAP_KERNEL(cosGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V tanGradient(V x, V g) {
  const V cosine = cos(x);
  return g / (cosine * cosine);
}
NDOPS_MAP_KERNEL(tanGradient, RealTypes, .inputs = 2, .cost = 5)

template <class V>
V asinGradient(V x, V g) {
  return g / sqrt((1 - x) * (1 + x));
}
NDOPS_MAP_KERNEL(asinGradient, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V acosGradient(V x, V g) {
  return asinGradient(x, -g);
}
NDOPS_MAP_KERNEL(acosGradient, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V atanGradient(V x, V g) {
  return g / fma(x, x, 1);
}
NDOPS_MAP_KERNEL(atanGradient, RealTypes, .inputs = 2, .cost = 2)

template <class V>
std::array<V, 2> atan2Gradients(V y, V x, V g) {
  const V share = g / fma(x, x, y * y);
  return {share * x, -share * y};
}
NDOPS_MAP_KERNEL(atan2Gradients, RealTypes, .inputs = 3, .cost = 2)

template <class V>
V sinhGradient(V x, V g) {
  return g * cosh(x);
}
NDOPS_MAP_KERNEL(sinhGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V coshGradient(V x, V g) {
  return g * sinh(x);
}
NDOPS_MAP_KERNEL(coshGradient, RealTypes, .inputs = 2, .cost = 5)

template <class V>
V asinhGradient(V x, V g) {
  return g / where(abs(x) > kHuge, abs(x), sqrt(fma(x, x, 1)));
}
NDOPS_MAP_KERNEL(asinhGradient, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V acoshGradient(V x, V g) {
  return g / (sqrt(x - 1) * sqrt(x + 1));
}
NDOPS_MAP_KERNEL(acoshGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V atanhGradient(V x, V g) {
  return g / ((1 - x) * (1 + x));
}
NDOPS_MAP_KERNEL(atanhGradient, RealTypes, .inputs = 2, .cost = 2)

NDOPS_END_TARGET_CODE
