#include "formulas/power.h"

#include "ndops/dims.h"

#define NDOPS_KERNEL_FILE "formulas/power.cpp"
#include "simd/each_target.h"
#include "simd/elementary-inl.h"

NDOPS_BEGIN_TARGET_CODE

/// A number with twice the digits of T, as an unevaluated sum.
template <class T>
struct Wide {
  Vec<T> high;
  Vec<T> low;
};

/// For |a| >= |b|, or a = 0.
template <class T>
Wide<T> exactSum(Vec<T> a, Vec<T> b) {
  const Vec<T> sum = a + b;
  return {sum, (a - sum) + b};
}

template <class T>
Wide<T> exactProduct(Vec<T> a, Vec<T> b) {
  const Vec<T> product = a * b;
  return {product, fma(a, b, -product)};
}

/// 2/5, 2/7 and so on: the series of 2 artanh(s) after its cubic term.
template <class T>
constexpr auto kArtanhTail = [] {
  std::array<double, std::is_same_v<T, float> ? 4 : 10> series{};
  for (std::size_t k = 0; k < series.size(); ++k) series[k] = 2.0 / static_cast<double>(2 * k + 5);
  return series;
}();

/// 2 artanh(s) - 2 s.
template <class T>
Wide<T> artanhExcess(Wide<T> s) {
  constexpr T kTwoThirds = T{2} / 3;
  constexpr T kTwoThirdsLow = (std::is_same_v<T, float> ? -1 : 1) / (6 * kIntegerSpacing<T>);

  const Wide<T> square = exactProduct(s.high, s.high);
  Wide<T> cube = exactProduct(square.high, s.high);
  cube.low = fma(3 * square.high, s.low, fma(square.low, s.high, cube.low));

  const Vec<T> tail = polynomial(square.high, kArtanhTail<T>);
  const Vec<T> factor = fma(square.high, tail, kTwoThirds);
  const Vec<T> factorLow = fma(square.high, tail, kTwoThirds - factor) + kTwoThirdsLow;

  const Wide<T> excess = exactProduct(cube.high, factor);
  return {excess.high, fma(cube.high, factorLow, fma(cube.low, factor, excess.low))};
}

/// ln(x) for a positive normal x. Its error is multiplied by the exponent, hence the extra digits.
template <class T>
Wide<T> wideLog(Vec<T> x) {
  const Binade<T> parts(x);
  const Wide<T> divisor = exactSum(Vec<T>(2), parts.f);
  const Vec<T> inverse = 1 / divisor.high;
  const Vec<T> s = parts.f * inverse;
  const Vec<T> sLow = fma(-s, divisor.low, fma(-s, divisor.high, parts.f)) * inverse;

  const Wide<T> excess = artanhExcess<T>({s, sLow});
  const Wide<T> leading = exactSum(parts.k * Format<T>::kLn2High, 2 * s);
  const Wide<T> sum = exactSum(leading.high, excess.high);
  const Vec<T> low = fma(sLow, 2, excess.low) + (leading.low + sum.low);
  return exactSum(sum.high, fma(parts.k, Format<T>::kLn2Low, low));
}

/// So accurate before its last rounding that a result which the type holds comes out exact.
template <class T>
Vec<T> wideExp(Wide<T> x) {
  const Vec<T> high = clamp(x.high, Format<T>::kExpIsZero, Format<T>::kExpIsInfinite);
  const Vec<T> k = fma(high, std::numbers::log2e, kRounder<T>) - kRounder<T>;
  const Wide<T> r = exactSum(fma(k, -Format<T>::kLn2High, high),
                             fma(k, -Format<T>::kLn2Low, where(high == x.high, x.low, 0)));

  const Wide<T> linear = exactSum(Vec<T>(1), r.high);
  const Vec<T> rest = fma(r.high * r.high, polynomial(r.high, Format<T>::kExpm1),
                          fma(r.low, linear.high, linear.low));
  return timesTwoToThe(linear.high + rest, k);
}

/// x^y, given wideLog(|x|).
template <class T>
Vec<T> powerFromLog(Vec<T> x, Vec<T> y, Wide<T> logarithm) {
  const auto byLibm = [](T base, T exponent) { return std::pow(base, exponent); };
  if constexpr (kIsEmulated) return eachLane(byLibm, x, y);

  const Wide<T> product = exactProduct(logarithm.high, y);
  Vec<T> result = wideExp<T>({product.high, fma(logarithm.low, y, product.low)});

  constexpr T kLeastNormal = std::numeric_limits<T>::min();
  const Mask<T> areFinite = abs(x) < kInfinity<T> && abs(y) < kInfinity<T>;
  if (!(!(areFinite && x >= kLeastNormal)).any()) return result;

  const Mask<T> isWhole = floor(y) == y;
  result = where(x == 0, where(y > 0, 0, where(y < 0, kInfinity<T>, 1)), result);
  result = where(isWhole && isOdd(y), copySign(result, x), result);
  result = where(x < 0 && !isWhole, std::numeric_limits<T>::quiet_NaN(), result);
  return patched(result, !areFinite || (x != 0 && abs(x) < kLeastNormal), byLibm, x, y);
}

template <class T>
Vec<T> power(Vec<T> x, Vec<T> y) {
  return powerFromLog(x, y, wideLog(abs(x)));
}

/// In two passes over each batch. As one chain of dependent instructions, a power is too long for
/// the processor to overlap it with the next.
template <class T>
HWY_INLINE void powerInPasses(const std::array<const T*, 2>& inputs, unsigned repeated, T* output,
                              LongType count) {
  constexpr int kLanes = Vec<T>::kLanes;
  constexpr int kBatch = 32;

  const auto load = [&](int input, LongType i) HWY_ATTR {
    const bool isRepeated = ((repeated >> input) & 1U) != 0;
    return isRepeated ? Vec<T>(*inputs[input]) : Vec<T>::load(inputs[input] + i);
  };

  Wide<T> logarithms[kBatch];
  for (LongType start = 0; start < count; start += kBatch * kLanes) {
    const LongType vectors = std::min<LongType>(kBatch, divideRoundingUp(count - start, kLanes));
    for (int k = 0; k < vectors; ++k) logarithms[k] = wideLog(abs(load(0, start + k * kLanes)));

    for (int k = 0; k < vectors; ++k) {
      const LongType i = start + k * kLanes;
      powerFromLog(load(0, i), load(1, i), logarithms[k]).store(output + i);
    }
  }
}

template <class T>
HWY_FLATTEN void powerLoop(const std::byte* const* inputs, unsigned repeated,
                           std::byte* const* outputs, const std::byte* /*constants*/,
                           LongType columns, const MapRows& rows) {
  for (LongType row = 0; row < rows.count; ++row) {
    powerInPasses<T>({reinterpret_cast<const T*>(inputs[0] + row * rows.inputStrides[0]),
                      reinterpret_cast<const T*>(inputs[1] + row * rows.inputStrides[1])},
                     repeated, reinterpret_cast<T*>(outputs[0] + row * rows.outputStrides[0]),
                     columns);
  }
}

template <std::integral T>
T power(T x, T y) {
  if (y < T{0} && abs(x) != 1) return 0;

  // Modulo 2^64 is also modulo every narrower width.
  std::uint64_t result = 1;
  auto base = static_cast<std::uint64_t>(x);
  for (auto bits = static_cast<std::make_unsigned_t<T>>(y); bits != 0; bits >>= 1U) {
    if ((bits & 1U) != 0) result *= base;
    base *= base;
  }
  return static_cast<T>(result);
}

struct IntegerPower {
  template <class T>
  static HWY_INLINE T apply(T x, T y) {
    return power(x, y);
  }
};

consteval MapLoops powerLoops() {
  MapLoops loops =
      makeMapLoops<IntegerPower, MapSignature{.inputs = 2, .scalar = true}>(IntegerTypes());
  loops.byType[FLOAT32] = &powerLoop<float>;
  loops.byType[DOUBLE] = &powerLoop<double>;
  return loops;
}

constexpr MapLoops power_loops = powerLoops();
NDOPS_EXPORT_MAP_KERNEL(power, .inputs = 2, .cost = 12)

template <class V>
V powerDerivative(V x, V y) {
  return where(y == 0, V(0), V(y * power(x, V(y - 1))));
}
NDOPS_MAP_KERNEL(powerDerivative, ComputeTypes, .inputs = 2, .cost = 12)

template <class V>
std::array<V, 2> powerGradients(V x, V y, V g) {
  return {g * powerDerivative(x, y), where(x == 0, 0, g * power(x, y) * where(x < 0, 0, log(x)))};
}
NDOPS_MAP_KERNEL(powerGradients, RealTypes, .inputs = 3, .cost = 28)

template <class T>
bool powerDividesByZero(T x, T y) {
  return x == 0 && y < T{0};
}
NDOPS_MAP_KERNEL(powerDividesByZero, IntegerTypes, .inputs = 2)

NDOPS_END_TARGET_CODE
