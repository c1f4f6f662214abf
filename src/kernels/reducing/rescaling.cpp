#include "kernels/reducing/rescaling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/arithmetic.h"
#include "formulas/reductions.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "kernels/reducing/slice_loops.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// False for NaN, which comes from the data: rescaling would not help.
template <class T>
bool isNearLimit(T total) {
  constexpr T kSmallest = std::is_same_v<T, float> ? 0x1p-80 : 0x1p-900;
  constexpr T kLargest = std::is_same_v<T, float> ? 0x1p100 : 0x1p900;
  return (total < kSmallest) | (total > kLargest);
}

NDArray sliceAt(const NDArray& array, AxisSet axes, LongType position) {
  NDArray slice = array.view();
  for (int axis = array.rankOf() - 1; axis >= 0; --axis) {
    if (axes.contains(axis)) continue;

    slice = views::slice(slice, axis, position % array.dims()[axis], 1);
    position /= array.dims()[axis];
  }
  return slice;
}

/// The largest or smallest magnitude in each of the slices at `positions`.
template <class T>
PoolVector<T> extremesAt(const PoolVector<LongType>& positions, Fold fold, Operands inputs,
                         AxisSet axes) {
  const NDArray& x = inputs[0];
  const MapKernel& magnitude = inputs.size() == 1 ? formula::abs : formula::absoluteDifference;
  PoolVector<T> extremes(positions.size());

  // Such slices are usually few, such as each point's distance to itself: then visit only them.
  constexpr LongType kCostOfCall = 4096;
  constexpr LongType kCostOfStride = 8;
  const LongType costOfSlice = kCostOfCall + kCostOfStride * lengthAlong(x.dims(), axes);
  if (std::ssize(positions) < x.lengthOf() / costOfSlice) {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      const NDArray first = sliceAt(x, axes, positions[k]);
      const NDArray last = sliceAt(inputs[inputs.size() - 1], axes, positions[k]);
      const Operands::Entry slices[] = {first, last};
      reduce(fold, magnitude, {slices, inputs.size()}, axes,
             NDArray(&extremes[k], Shape::scalar(dataTypeOf<T>())));
    }
    return extremes;
  }

  const NDArray all = onePerSlice(dataTypeOf<T>(), x, axes);
  reduce(fold, magnitude, inputs, axes, all);
  const T* values = all.data<T>();
  std::ranges::transform(positions, extremes.begin(), [=](LongType k) { return values[k]; });
  return extremes;
}

/// A slice's unit is the magnitude with the largest power, so its total lies in [1, length].
template <class T>
std::optional<NDArray> unitsOf(const NDArray& totals, Operands inputs, AxisSet axes, double power) {
  const T* values = totals.data<T>();
  PoolVector<LongType> suspects;
  for (LongType k = 0; k < totals.lengthOf(); ++k) {
    if (isNearLimit(values[k])) suspects.push_back(k);
  }

  const PoolVector<T> extremes =
      extremesAt<T>(suspects, power > 0 ? Fold::Max : Fold::Min, inputs, axes);
  if (std::ranges::none_of(extremes, [](T extreme) { return extreme > 0; })) return std::nullopt;

  NDArray units = onePerSlice(DOUBLE, inputs[0], axes);
  auto* unit = units.data<double>();
  std::fill_n(unit, units.lengthOf(), 1);
  for (std::size_t k = 0; k < suspects.size(); ++k) {
    if (extremes[k] > 0) unit[suspects[k]] = std::min(extremes[k], std::numeric_limits<T>::max());
  }
  return units;
}

NDArray subtrahendOf(Operands inputs) {
  return inputs.size() > 1 ? inputs[1].view() : NDArray::scalar(0.0);
}

}  // namespace

bool areNearLimits(const NDArray& totals) {
  if (totals.isEmpty()) return false;
  if (!totals.shape().isContiguous()) return areNearLimits(contiguous(totals));

  return dispatch<RealTypes>(totals.dataType(), [&]<class T>() {
    const T* values = totals.data<T>();
    const LongType count = totals.lengthOf();

    // Without an early exit, the loop is vectorised.
    T found = 0;
    for (LongType k = 0; k < count; ++k) found = isNearLimit(values[k]) ? 1 : found;
    return found != 0;
  });
}

std::optional<NDArray> unitsIfNeeded(const NDArray& totals, Operands inputs, AxisSet axes,
                                     double power) {
  if (inputs[0].isEmpty() || !areNearLimits(totals)) return std::nullopt;

  return dispatch<RealTypes>(totals.dataType(), [&]<class T>() {
    return unitsOf<T>(contiguous(totals), inputs, axes, power);
  });
}

std::optional<NDArray> exactUnitsIfNeeded(const NDArray& x, AxisSet axes) {
  if (x.isEmpty()) return std::nullopt;

  NDArray units = onePerSlice(DOUBLE, x, axes);
  reduce(Fold::Max, formula::abs, {x}, axes, units);

  const int moderateExponent = x.dataType() == DOUBLE ? 400 : 40;
  bool areNeeded = false;
  for (double& unit : std::span(units.data<double>(), units.lengthOf())) {
    const int exponent = unit > 0 && std::isfinite(unit) ? std::ilogb(unit) : 0;
    unit = std::abs(exponent) > moderateExponent ? std::ldexp(1.0, exponent) : 1;
    areNeeded = areNeeded || unit != 1;
  }
  if (!areNeeded) return std::nullopt;
  return units;
}

NDArray inUnits(Operands inputs, const NDArray& units) {
  return mapped(formula::scaledDifference, {inputs[0], subtrahendOf(inputs), units}, {}, DOUBLE);
}

NDArray totalsInUnits(Operands inputs, const NDArray& units, AxisSet axes, double power) {
  const NDArray subtrahend = subtrahendOf(inputs);
  NDArray totals = units.ulike();
  if (power == 2) {
    reduce(Fold::SumOfSquares, formula::scaledDifference, {inputs[0], subtrahend, units}, axes,
           totals);
  } else {
    reduce(Fold::Sum, formula::scaledDifferenceToThe, {inputs[0], subtrahend, units}, axes, totals,
           {power});
  }
  return totals;
}

ScaledSlices::ScaledSlices(const NDArray& x, AxisSet axes, DataType type, double power)
    : values(x.view()),
      totals(onePerSlice(x.dataType() == DOUBLE ? DOUBLE : computeType(type), x, axes)) {
  if (power == 2) {
    reduce(Fold::SumOfSquares, x, axes, totals);
  } else {
    reduce(Fold::Sum, formula::magnitudeToThe, {x}, axes, totals, {power});
  }

  units = unitsIfNeeded(totals, {x}, axes, power);
  if (!units) return;

  values = inUnits({x}, *units);
  totals = totalsInUnits({x}, *units, axes, power);
}

}  // namespace sd::kernels
