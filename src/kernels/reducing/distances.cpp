#include "kernels/reducing/distances.h"

#include <cmath>

#include "formulas/comparisons.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/statistics.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

constexpr Statistic kDot = {Fold::Sum, &formula::multiply};
constexpr Statistic kManhattan = {Fold::Sum, &formula::absoluteGap};
constexpr Statistic kEuclidean = {Fold::Sum, &formula::squaredDifference, &formula::sqrt};
constexpr Statistic kMinima = {Fold::Sum, &formula::minimum};
constexpr Statistic kHamming = {Fold::Sum, &formula::notEqual, &formula::meanOfTotal, true};
constexpr Statistic kDifferences = {Fold::Sum, &formula::notEqual};

/// Σx² of each slice of a broadcast `x`, worked out once for slices that repeat.
NDArray squaredNorms(const NDArray& x, AxisSet axes, DataType type) {
  NDArray distinct = x.view();
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    const bool repeats = x.strides()[axis] == 0 && !axes.contains(axis) && !x.isEmpty();
    if (repeats) distinct = views::slice(distinct, axis, 0, 1);
  }
  return measured(statistic::squaredNorm, {distinct}, axes, type);
}

void countUnequal(const NDArray& x, const NDArray& y, AxisSet axes, const NDArray& out,
                  double epsilon) {
  if (epsilon == 0) return measure(kDifferences, {x, y}, axes, out);

  const Statistic unequal = {Fold::Sum, &formula::exceedsTolerance, nullptr, true,
                             std::abs(epsilon)};
  measure(unequal, {isFloat(x.dataType()) ? x.view() : x.cast(DOUBLE), y}, axes, out);
}

/// For an x and a y of the same dimensions.
void compareAlike(Metric metric, const NDArray& x, const NDArray& y, AxisSet axes,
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
  const NDArray result = measured(metric == Metric::Jaccard ? kMinima : kDot, {x, y}, axes, type);
  require(out.lengthOf() == result.lengthOf(), "a reduction to shape {} cannot fill shape {}",
          result.dims(), out.dims());

  if (metric == Metric::Jaccard) {
    map(formula::jaccardOfTotals, {result, measured(kManhattan, {x, y}, axes, type)}, {result});
  } else {
    const bool isDistance = metric == Metric::CosineDistance;
    map(formula::cosineOfTotals, {result, squaredNorms(x, axes, type), squaredNorms(y, axes, type)},
        {result}, {isDistance ? 1.0 : 0.0, isDistance ? -1.0 : 1.0});
  }
  assign(result, out);
}

/// Fills `gradX` with a formula of inputs that x was broadcast to, the first with all dimensions.
void sumInto(const NDArray& gradX, const MapKernel& slope, Operands inputs) {
  const NDArray& whole = inputs[0];
  if (gradX.dims() == whole.dims()) return map(slope, inputs, {gradX}, {}, gradX.dataType());

  reduce(Fold::Sum, slope, inputs, stretchedAxes(gradX.dims(), whole.dims()), gradX);
}

void cosineGradient(double sign, const NDArray& x, const NDArray& y, const NDArray& g, AxisSet axes,
                    const NDArray& gradX) {
  const DataType type = gradX.dataType();
  const NDArray xSquares = squaredNorms(x, axes, type);
  const NDArray projection = measured(kDot, {x, y}, axes, type);
  map(formula::quotient, {projection, xSquares}, {projection});

  const NDArray gOverNorms = projection.ulike();
  map(formula::cosineOfTotals, {g, xSquares, squaredNorms(y, axes, type)}, {gOverNorms}, {0, sign},
      type);
  sumInto(gradX, formula::cosineSlope, {x, y, projection, gOverNorms});
}

void gradientOfAlike(Metric metric, const NDArray& x, const NDArray& y, const NDArray& g,
                     AxisSet axes, const NDArray& gradX) {
  const auto totals = [&](const Statistic& statistic) {
    return measured(statistic, {x, y}, axes, gradX.dataType());
  };

  switch (metric) {
    case Metric::Dot: return sumInto(gradX, formula::multiply, {y, g});
    case Metric::Manhattan: return sumInto(gradX, formula::timesSignOfGap, {x, y, g});
    case Metric::CosineSimilarity: return cosineGradient(1, x, y, g, axes, gradX);
    case Metric::CosineDistance: return cosineGradient(-1, x, y, g, axes, gradX);
    case Metric::Jaccard:
      return sumInto(gradX, formula::jaccardGradient,
                     {x, y, g, totals(kMinima), totals(kManhattan)});
    case Metric::Euclidean: {
      const NDArray factor = totals(kEuclidean);
      map(formula::overNormOrZero, {g, factor}, {factor}, {}, factor.dataType());
      return sumInto(gradX, formula::timesGap, {x, y, factor});
    }
    default: fail("a count has no gradient");
  }
}

}  // namespace

void compareSlices(Metric metric, const NDArray& x, const NDArray& y, AxisSet axes,
                   const NDArray& out, double epsilon) {
  if (x.isSameShape(y)) return compareAlike(metric, x, y, axes, out, epsilon);

  const Dims dims = broadcastDims(x.dims(), y.dims());
  compareAlike(metric, views::broadcast(x, dims), views::broadcast(y, dims), axes, out, epsilon);
}

void compareSlicesGradient(Metric metric, const NDArray& x, const NDArray& y, const NDArray& g,
                           AxisSet axes, const NDArray& gradX) {
  if (gradX.isEmpty()) return;

  const Dims dims = broadcastDims(x.dims(), y.dims());
  gradientOfAlike(metric, views::broadcast(x, dims), views::broadcast(y, dims), g, axes, gradX);
}

}  // namespace sd::kernels
