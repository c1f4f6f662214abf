#include "formulas/erf.h"

#define NDOPS_KERNEL_FILE "formulas/erf.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"
#include "simd/two_to_the-inl.h"

NDOPS_BEGIN_TARGET_CODE

// erf x = x + x P(x²), for |x| <= 1.
constexpr Fit<7, 12> kErf = {
    {0.1283791661, -0.3761262596, 0.1128359437, -0.02685421146, 0.005189087242, -0.0008016864303,
     7.875874871e-05},
    {0.12837916709551256, -0.37612638903183543, 0.11283791670945006, -0.02686617064323777,
     0.0052239776071164225, -0.0008548325975389692, 0.00012055294904839707, -1.492473690741966e-05,
     1.6447424703317362e-06, -1.62084838018717e-07, 1.3720064546777665e-08,
     -7.795898827002106e-10}};

// erfc x = e^(-x²) (1 + P(t)) / (1 + 2x), with t = (x - 3) / (x + 3), until it underflows.
constexpr Fit<11, 24> kScaledTail = {
    {0.2530080676, -0.1356211454, -0.04756229371, 0.1296466291, -0.1192723811, 0.06829330325,
     -0.02379190363, 0.002578536281, 0.001997306943, -0.000794462976, -0.0002759228228},
    {0.25300805826972966,    -0.13562110612458111,    -0.04756229435345301,
     0.12964515870275164,    -0.1192736634151708,     0.06830802734435829,
     -0.02377051492191023,   0.0025293918086449966,   0.0018886903981563047,
     -0.0007798321918771739, -0.00010516006463147255, 0.0001250988251551598,
     4.950572543847218e-06,  -2.009835452609167e-05,  -7.342503844097082e-07,
     3.4663514853827484e-06, 3.608828987652022e-07,   -6.058648425989622e-07,
     -1.444094930479574e-07, 8.986622362225036e-08,   4.137161006733423e-08,
     -5.732869287862736e-09, -6.544809637162719e-09,  -1.0948368127794075e-09}};

/// erfc |x|.
template <class T>
Vec<T> upperTail(Vec<T> x) {
  constexpr double kIsZero = std::is_same_v<T, float> ? 10.25 : 27.5;
  const Vec<T> a = min(Vec<T>(kIsZero), abs(x));
  const Vec<T> excess = kScaledTail((a - 3) / (a + 3));

  // The exponential would magnify the rounding error of a², so that is put back.
  const Vec<T> square = a * a;
  const Exponential<T> e(-square);
  const Vec<T> p = fma(fma(-a, a, square), 1 + e.p, e.p);
  return timesTwoToThe((1 + fma(excess, 1 + p, p)) / fma(a, 2, 1), e.k);
}

template <class T>
Vec<T> erf(Vec<T> x) {
  if constexpr (kIsEmulated) return eachLane([](T lane) { return std::erf(lane); }, x);
  return copySign(where(abs(x) < 1, fma(x, kErf(x * x), x), 1 - upperTail(x)), x);
}
NDOPS_MAP_KERNEL(erf, RealTypes, .cost = 8)

template <class T>
Vec<T> erfc(Vec<T> x) {
  if constexpr (kIsEmulated) return eachLane([](T lane) { return std::erfc(lane); }, x);

  const Vec<T> tail = upperTail(x);
  return where(x < 0, 2 - tail, tail);
}
NDOPS_MAP_KERNEL(erfc, RealTypes, .cost = 7)

template <class V>
V erfGradient(V x, V g) {
  return 2 * std::numbers::inv_sqrtpi * exp(-x * x) * g;
}
NDOPS_MAP_KERNEL(erfGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V erfcGradient(V x, V g) {
  return erfGradient(x, -g);
}
NDOPS_MAP_KERNEL(erfcGradient, RealTypes, .inputs = 2, .cost = 4)

/// The standard normal distribution at |x|, up to where it underflows.
template <class T>
struct NormalTail {
  HWY_INLINE explicit NormalTail(Vec<T> x)
      : distance(min(Vec<T>(std::is_same_v<T, float> ? 14 : 40), abs(x))) {
    if constexpr (std::is_same_v<T, float>) {
      // Mills' ratio as t P(t), fitted to within the rounding error of the exponent.
      constexpr std::array kRatio = {0.113791169,  0.117218456, 0.0819512123, 0.173042272,
                                     -0.136323339, 0.295364434, -0.17982724,  0.0347830069};
      const Vec<T> t = 3.5 / (distance + 3.5);
      bell = normalTwoToThe(distance * distance * (-std::numbers::log2e / 2));
      beyond = polynomial(t, kRatio) * t * bell;
    } else {
      bell = exp(-0.5 * distance * distance);
      beyond = 0.5 * erfc(std::numbers::sqrt2 / 2 * distance);
    }
  }

  Vec<T> distance;

  /// exp(-x² / 2), and the probability of a value beyond the distance.
  Vec<T> bell;
  Vec<T> beyond;
};

template <class T>
Vec<T> gelu(Vec<T> x) {
  const NormalTail<T> tail(x);
  return fma(-tail.distance, tail.beyond, max(Vec<T>(0), x));
}
NDOPS_MAP_KERNEL(gelu, RealTypes, .cost = 5)

template <class T>
Vec<T> geluGradient(Vec<T> x, Vec<T> g) {
  constexpr double kPeak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  const NormalTail<T> tail(x);
  const Vec<T> onTheLeft = fma(-kPeak * tail.distance, tail.bell, tail.beyond);
  return g * where(x < 0, onTheLeft, 1 - onTheLeft);
}
NDOPS_MAP_KERNEL(geluGradient, RealTypes, .inputs = 2, .cost = 6)

NDOPS_END_TARGET_CODE
