#include "kernels/reducing/distances.h"

#include <cmath>

#include "formulas/comparisons.h"
#include "kernels/moving/copy.h"
#include "kernels/reducing/rescaling.h"
#include "kernels/reducing/statistics.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

constexpr Statistic kDot = {Fold::Sum, &formula::multiply};
constexpr Statistic kManhattan = {Fold::Sum, &formula::absoluteDifference};
constexpr Statistic kEuclidean = {Fold::Sum,
                                  &formula::squaredDifference,
                                  &formula::sqrt,
                                  /*isZeroIfEmpty=*/true,
                                  /*parameter=*/2,
                                  /*isNorm=*/true};
constexpr Statistic kSquaredDistance = {Fold::Sum, &formula::squaredDifference};
constexpr Statistic kMinima = {Fold::Sum, &formula::minimum};
constexpr Statistic kHamming = {Fold::Sum, &formula::notEqual, &formula::meanOfTotal, true};
constexpr Statistic kUnequalCount = {Fold::Sum, &formula::notEqual};

/// ScaledSlices of a broadcast `x`. A slice that repeats is reduced only once.
ScaledSlices scaledOnce(const NDArray& x, AxisSet axes, DataType type) {
  NDArray distinct = x.view();
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    const bool repeats = x.strides()[axis] == 0 && !axes.contains(axis) && !x.isEmpty();
    if (repeats) distinct = views::slice(distinct, axis, 0, 1);
  }

  ScaledSlices slices(distinct, axes, type);
  slices.values = slices.units ? views::broadcast(slices.values, x.dims()) : x.view();
  return slices;
}

/// The dot products and squared norms behind cosines. Rescaling x or y does not change a cosine.
struct CosineParts {
  CosineParts(const NDArray& first, const NDArray& second, AxisSet axes, DataType type)
      : x(scaledOnce(first, axes, type)),
        y(scaledOnce(second, axes, type)),
        dot(measured(kDot, {x.values, y.values}, axes, y.units ? y.type() : x.type())) {}

  ScaledSlices x;
  ScaledSlices y;
  NDArray dot;
};

NDArray cosines(Metric metric, const CosineParts& parts) {
  const bool isDistance = metric == Metric::CosineDistance;
  map(formula::cosineOfTotals, {parts.dot, parts.x.totals, parts.y.totals}, {parts.dot},
      {isDistance ? 1.0 : 0.0, isDistance ? -1.0 : 1.0});
  return parts.dot.view();
}

NDArray jaccardDistances(const NDArray& x, const NDArray& y, AxisSet axes, DataType type) {
  NDArray result = measured(kMinima, {x, y}, axes, type);
  map(formula::jaccardOfTotals, {result, measured(kManhattan, {x, y}, axes, type)}, {result});
  return result;
}

void countUnequal(const NDArray& x, const NDArray& y, AxisSet axes, const NDArray& out,
                  double epsilon) {
  if (epsilon == 0) return measure(kUnequalCount, {x, y}, axes, out);

  const Statistic unequal = {Fold::Sum, &formula::exceedsTolerance, nullptr, true,
                             std::abs(epsilon)};
  measure(unequal, {isFloat(x.dataType()) ? x.view() : x.cast(DOUBLE), y}, axes, out);
}

void compareSameShape(Metric metric, const NDArray& x, const NDArray& y, AxisSet axes,
                      const NDArray& out, double epsilon) {
  switch (metric) {
    case Metric::Dot: return measure(kDot, {x, y}, axes, out);
    case Metric::Manhattan: return measure(kManhattan, {x, y}, axes, out);
    case Metric::Euclidean: return measure(kEuclidean, {x, y}, axes, out);
    case Metric::Hamming: return measure(kHamming, {x, y}, axes, out);
    case Metric::UnequalPairs: return countUnequal(x, y, axes, out, epsilon);
    default: break;
  }

  const DataType type = x.dataType() == DOUBLE ? DOUBLE : out.dataType();
  const NDArray result = metric == Metric::Jaccard ? jaccardDistances(x, y, axes, type)
                                                   : cosines(metric, CosineParts(x, y, axes, type));
  require(out.lengthOf() == result.lengthOf(), "a reduction to shape {} cannot fill shape {}",
          result.dims(), out.dims());
  assign(result, out);
}

/// gradX = slope(inputs), summed over the axes that x was broadcast along. Input 0 has them all.
void sumInto(const NDArray& gradX, const MapKernel& slope, Operands inputs) {
  const NDArray& whole = inputs[0];
  if (gradX.dims() == whole.dims()) return map(slope, inputs, {gradX}, {}, gradX.dataType());

  reduce(Fold::Sum, slope, inputs, stretchedAxes(gradX.dims(), whole.dims()), gradX);
}

void cosineGradient(double sign, const NDArray& x, const NDArray& y, const NDArray& g, AxisSet axes,
                    const NDArray& gradX) {
  const CosineParts parts(x, y, axes, gradX.dataType());
  const NDArray projection = mapped(formula::quotient, {parts.dot, parts.x.totals});
  const NDArray gOverNorms = projection.ulike();
  map(formula::cosineOfTotals, {g, parts.x.totals, parts.y.totals}, {gOverNorms}, {0, sign},
      projection.dataType());
  if (!parts.x.units) {
    return sumInto(gradX, formula::cosineSlope, {x, parts.y.values, projection, gOverNorms});
  }

  // The terms of a sum share a unit, which comes last so that they cannot overflow.
  const NDArray wide = NDArray::uninitialized(gradX.shape().dense(DOUBLE));
  sumInto(wide, formula::cosineSlope, {parts.x.values, parts.y.values, projection, gOverNorms});
  const DimSpan unitDims = parts.x.units->dims().from(x.rankOf() - gradX.rankOf());
  map(formula::quotient, {wide, views::reshape(*parts.x.units, unitDims)}, {gradX});
}

void euclideanGradient(const NDArray& x, const NDArray& y, const NDArray& g, AxisSet axes,
                       const NDArray& gradX) {
  const auto gOverNorms = [&](const NDArray& squares) {
    map(formula::overNormOrZero, {g, squares}, {squares}, {}, squares.dataType());
    return squares.view();
  };

  const NDArray squares = measured(kSquaredDistance, {x, y}, axes, gradX.dataType());
  if (const auto units = unitsIfNeeded(squares, {x, y}, axes)) {
    sumInto(gradX, formula::multiply,
            {inUnits({x, y}, *units), gOverNorms(totalsInUnits({x, y}, *units, axes))});
  } else {
    sumInto(gradX, formula::timesDifference, {x, y, gOverNorms(squares)});
  }
}

void sameShapeGradient(Metric metric, const NDArray& x, const NDArray& y, const NDArray& g,
                       AxisSet axes, const NDArray& gradX) {
  const auto totals = [&](const Statistic& statistic) {
    return measured(statistic, {x, y}, axes, gradX.dataType());
  };

  switch (metric) {
    case Metric::Dot: return sumInto(gradX, formula::multiply, {y, g});
    case Metric::Manhattan: return sumInto(gradX, formula::timesSignOfDifference, {x, y, g});
    case Metric::CosineSimilarity: return cosineGradient(1, x, y, g, axes, gradX);
    case Metric::CosineDistance: return cosineGradient(-1, x, y, g, axes, gradX);
    case Metric::Jaccard:
      return sumInto(gradX, formula::jaccardGradient,
                     {x, y, g, totals(kMinima), totals(kManhattan)});
    case Metric::Euclidean: return euclideanGradient(x, y, g, axes, gradX);
    default: fail("a count has no gradient");
  }
}

}  // namespace

void compareSlices(Metric metric, const NDArray& x, const NDArray& y, AxisSet axes,
                   const NDArray& out, double epsilon) {
  if (x.isSameShape(y)) return compareSameShape(metric, x, y, axes, out, epsilon);

  const Dims dims = broadcastDims(x.dims(), y.dims());
  compareSameShape(metric, views::broadcast(x, dims), views::broadcast(y, dims), axes, out,
                   epsilon);
}

void compareSlicesGradient(Metric metric, const NDArray& x, const NDArray& y, const NDArray& g,
                           AxisSet axes, const NDArray& gradX) {
  if (gradX.isEmpty()) return;

  const Dims dims = broadcastDims(x.dims(), y.dims());
  sameShapeGradient(metric, views::broadcast(x, dims), views::broadcast(y, dims), g, axes, gradX);
}

}  // namespace sd::kernels
