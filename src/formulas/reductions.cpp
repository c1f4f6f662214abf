#include "formulas/reductions.h"

#define NDOPS_KERNEL_FILE "formulas/reductions.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
auto isZero(V x) {
  return x == 0;
}
NDOPS_MAP_KERNEL(isZero, ComputeTypes)

template <class V>
auto isNonZero(V x) {
  return x != 0;
}
NDOPS_MAP_KERNEL(isNonZero, ComputeTypes)

template <class V>
V saturatedMagnitude(V x) {
  if constexpr (std::is_signed_v<V>) x = max(x, -std::numeric_limits<V>::max());
  return abs(x);
}
NDOPS_MAP_KERNEL(saturatedMagnitude, ComputeTypes)

template <class V>
V largerNumber(V x, V y) {
  return where(isNan(x), y, max(y, x));
}
NDOPS_MAP_KERNEL(largerNumber, ComputeTypes, .inputs = 2)

template <class T>
T magnitudeToThe(T x, T power) {
  return std::pow(std::abs(x), power);
}
NDOPS_MAP_KERNEL(magnitudeToThe, RealTypes, .constants = 1, .cost = 32, .scalar = true)

template <class V>
V entropyTerm(V x) {
  return where(x == 0, 0, -x * log(x));
}
NDOPS_MAP_KERNEL(entropyTerm, RealTypes, .cost = 4)

template <class V>
V expOfDifference(V x, V shift) {
  return exp(x - shift);
}
NDOPS_MAP_KERNEL(expOfDifference, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V oneIfZero(V x) {
  return where(x == 0, 1, x);
}
NDOPS_MAP_KERNEL(oneIfZero, RealTypes)

template <class V>
V absoluteDifference(V x, V y) {
  return abs(x - y);
}
NDOPS_MAP_KERNEL(absoluteDifference, RealTypes, .inputs = 2)

template <class V>
V scaledDifference(V x, V y, V unit) {
  const V gap = x - y;
  return where(abs(gap) < kInfinity<LaneOf<V>>, gap / unit, x / unit - y / unit);
}
NDOPS_MAP_KERNEL(scaledDifference, RealTypes, .inputs = 3, .cost = 6)

template <class T>
T scaledDifferenceToThe(T x, T y, T unit, T power) {
  return magnitudeToThe(scaledDifference(x, y, unit), power);
}
NDOPS_MAP_KERNEL(scaledDifferenceToThe, RealTypes, .inputs = 3, .constants = 1, .cost = 32,
                 .scalar = true)

template <class V>
auto exceedsTolerance(V x, V y, V epsilon) {
  const V scale = max(max(abs(x), abs(y)), 1);
  return !(x == y || (scale < kInfinity<LaneOf<V>> && abs(x - y) <= epsilon * scale));
}
NDOPS_MAP_KERNEL(exceedsTolerance, RealTypes, .inputs = 2, .constants = 1)

template <class V>
V histogramBin(V x, V low, V width, V firstEdge, V lastEdge, V bins) {
  const V inner = min((x - low) / width, bins - 1);
  return where(isNan(x), bins, where(x < firstEdge, 0, where(x >= lastEdge, bins - 1, inner)));
}
NDOPS_MAP_KERNEL(histogramBin, RealTypes, .constants = 5, .cost = 2)

template <class V>
V meanOfTotal(V total, V count) {
  return total / count;
}
NDOPS_MAP_KERNEL(meanOfTotal, RealTypes, .constants = 1)

template <class T>
T rootOfTotal(T total, T /*count*/, T power) {
  return static_cast<T>(std::pow(double{total}, 1 / double{power}));
}
NDOPS_MAP_KERNEL(rootOfTotal, RealTypes, .constants = 2, .cost = 32, .scalar = true)

template <class V>
V natsToBits(V total) {
  return total * std::numbers::log2e;
}
NDOPS_MAP_KERNEL(natsToBits, RealTypes)

template <class V>
V shiftForExp(V largest) {
  return where(abs(largest) < kInfinity<LaneOf<V>>, largest, 0);
}
NDOPS_MAP_KERNEL(shiftForExp, RealTypes)

template <class V>
V cosineOfTotals(V dot, V xSquares, V ySquares, V offset, V sign) {
  return offset + sign * dot / (sqrt(xSquares) * sqrt(ySquares));
}
NDOPS_MAP_KERNEL(cosineOfTotals, RealTypes, .inputs = 3, .constants = 2, .cost = 4)

// The sum of the maxima is that of the minima and the gaps. This form does not cancel.
template <class V>
V jaccardOfTotals(V minima, V gaps) {
  return gaps / (minima + gaps);
}
NDOPS_MAP_KERNEL(jaccardOfTotals, RealTypes, .inputs = 2)

template <class V>
std::array<V, 2> momentsOfTotals(V count, V sum, V squares, V shift) {
  const V mean = sum / count;
  return {mean + shift, squares / count - mean * mean};
}
NDOPS_MAP_KERNEL(momentsOfTotals, RealTypes, .inputs = 3, .constants = 1, .cost = 2)

template <class V>
V timesSignOfDifference(V x, V origin, V g) {
  return where(x > origin, g, where(x < origin, -g, 0));
}
NDOPS_MAP_KERNEL(timesSignOfDifference, RealTypes, .inputs = 3)

template <class V>
V timesDifference(V x, V origin, V g) {
  return (x - origin) * g;
}
NDOPS_MAP_KERNEL(timesDifference, RealTypes, .inputs = 3)

template <class V>
V timesDifferencePlus(V x, V origin, V g, V offset) {
  return fma(x - origin, g, offset);
}
NDOPS_MAP_KERNEL(timesDifferencePlus, RealTypes, .inputs = 4)

template <class V>
V overNorm(V g, V sumOfSquares) {
  return g / sqrt(sumOfSquares);
}
NDOPS_MAP_KERNEL(overNorm, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V overNormOrZero(V g, V sumOfSquares) {
  return where(sumOfSquares == 0, 0, overNorm(g, sumOfSquares));
}
NDOPS_MAP_KERNEL(overNormOrZero, RealTypes, .inputs = 2, .cost = 3)

template <class V>
V productGradient(V x, V g, V productOfNonZeros, V zeros) {
  const V zerosElsewhere = where(x == 0, zeros - 1, zeros);
  return where(zerosElsewhere > 0, 0, g * (productOfNonZeros / oneIfZero(x)));
}
NDOPS_MAP_KERNEL(productGradient, RealTypes, .inputs = 4, .cost = 2)

template <class T>
T pNormGradient(T x, T g, T norm, T power) {
  if (x == 0 || norm == 0) return 0;
  return g * std::copysign(std::pow(std::abs(x) / norm, power - 1), x);
}
NDOPS_MAP_KERNEL(pNormGradient, RealTypes, .inputs = 3, .constants = 1, .cost = 32, .scalar = true)

template <class V>
V logSumExpGradient(V x, V shift, V gOverSum) {
  return gOverSum * exp(x - shift);
}
NDOPS_MAP_KERNEL(logSumExpGradient, RealTypes, .inputs = 3, .cost = 4)

template <class V>
V entropyGradient(V x, V g) {
  return -g * (log(x) + 1);
}
NDOPS_MAP_KERNEL(entropyGradient, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V cosineSlope(V x, V y, V projection, V gOverNorms) {
  return (y - projection * x) * gOverNorms;
}
NDOPS_MAP_KERNEL(cosineSlope, RealTypes, .inputs = 4)

template <class V>
V jaccardGradient(V x, V y, V g, V minima, V gaps) {
  const V maxima = minima + gaps;
  const V slope = where(x < y, -maxima, where(x > y, minima, gaps * -0.5));
  return g * (slope / maxima / maxima);
}
NDOPS_MAP_KERNEL(jaccardGradient, RealTypes, .inputs = 5, .cost = 2)

/// For the count (still to be summed), the sum and the squares.
template <class V>
std::array<V, 3> momentsOfTotalsGradient(V count, V sum, V squares, V gMean, V gVariance) {
  const V forSum = (gMean - 2 * gVariance * sum / count) / count;
  const V forSquares = gVariance / count;
  return {-(forSum * sum + forSquares * squares) / count, forSum, forSquares};
}
NDOPS_MAP_KERNEL(momentsOfTotalsGradient, RealTypes, .inputs = 5, .cost = 4)

template <class V>
V gradientNearExtreme(V x, V extreme, V g, [[maybe_unused]] V tolerance) {
  if constexpr (std::is_integral_v<V>) {
    return x == extreme ? g : 0;
  } else {
    return where(x == extreme || abs(x - extreme) <= tolerance, g, 0);
  }
}
using RealsAndLong = TypeList<float, double, LongType>;
NDOPS_MAP_KERNEL(gradientNearExtreme, RealsAndLong, .inputs = 3, .constants = 1)

NDOPS_END_TARGET_CODE
