// The numbered reductions: reduce, index reduce, reduce3 and summary statistics.
#include "arrays/overlap.h"
#include "formulas/conditions.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/distances.h"
#include "kernels/reducing/extremes.h"
#include "kernels/reducing/moments.h"
#include "kernels/reducing/slice_loops.h"
#include "kernels/reducing/statistics.h"
#include "ndops/numbered_ops.h"
#include "ndops/views.h"
#include "numbered/all_pairs.h"

namespace sd::numbered {
namespace {

using formula::Condition;
using kernels::Extreme;
using kernels::Fold;
using kernels::Metric;
using kernels::Statistic;

// The tables are in the order of the numbers.

constexpr Statistic kSameOps[] = {
    statistic::sum,   statistic::maxNumber,    statistic::minNumber,    statistic::product,
    statistic::norm1, statistic::maxMagnitude, statistic::minMagnitude,
};

constexpr Statistic kFloatOps[] = {
    statistic::mean,
    statistic::meanMagnitude,
    statistic::norm1,
    statistic::norm2,
    statistic::maxMagnitude,
    statistic::norm2,
    {},  // NormP depends on its parameter.
    statistic::squaredNorm,
    statistic::entropy,
    statistic::logEntropy,
    statistic::shannonEntropy,
};

/// Whether some element (Max) or every element (Min) meets a condition against 0.
struct BoolReduction {
  Fold fold;
  Condition condition;
};

constexpr BoolReduction kBoolOps[] = {
    {Fold::Max, Condition::NotEqual}, {Fold::Min, Condition::NotEqual},
    {Fold::Min, Condition::Finite},   {Fold::Max, Condition::NotFinite},
    {Fold::Max, Condition::Nan},      {Fold::Max, Condition::Infinite},
    {Fold::Max, Condition::Greater},  {Fold::Max, Condition::Less},
};

constexpr Statistic kLongOps[] = {statistic::nonZeros, statistic::zeros};

constexpr Extreme kIndexOps[] = {Extreme::Largest, Extreme::Smallest, Extreme::LargestMagnitude,
                                 Extreme::SmallestMagnitude};

constexpr Metric kReduce3Ops[] = {
    Metric::Manhattan,    Metric::Euclidean,      Metric::CosineSimilarity, Metric::Dot,
    Metric::UnequalPairs, Metric::CosineDistance, Metric::Jaccard,          Metric::Hamming,
};

template <class Row, int kSize>
const Row& rowOf(const Row (&table)[kSize], int number, const char* opClass) {
  require(number >= 0 && number < kSize, "there is no {} op {}", opClass, number);
  return table[number];
}

void requireResultType(bool isRight, const char* expected, const NDArray& z) {
  require(isRight, "z must be {}, got {}", expected, z.dataType());
}

void reduceBy(reduce::SameOps op, const NDArray& x, const NDArray& z, AxisSet axes, Extras) {
  kernels::measure(rowOf(kSameOps, op, "reduce same"), {x}, axes, z);
}

void reduceBy(reduce::FloatOps op, const NDArray& x, const NDArray& z, AxisSet axes,
              Extras extras) {
  const Statistic& row = rowOf(kFloatOps, op, "reduce float");
  requireResultType(isFloat(z.dataType()), "of a float type", z);
  kernels::measure(op == reduce::NormP ? statistic::pNorm(extras[0]) : row, {x}, axes, z);
}

void reduceBy(reduce::BoolOps op, const NDArray& x, const NDArray& z, AxisSet axes, Extras) {
  const auto [fold, condition] = rowOf(kBoolOps, op, "reduce bool");
  requireResultType(z.dataType() == BOOL, "bool", z);

  LongType zeroBits = 0;
  const NDArray zero(&zeroBits, Shape::scalar(x.dataType()));
  kernels::reduce(fold, formula::meetsCondition, {x, zero}, axes, z,
                  {0, formula::modeOf(condition)});
}

void reduceBy(reduce::LongOps op, const NDArray& x, const NDArray& z, AxisSet axes, Extras extras) {
  requireResultType(z.dataType() == INT64, "int64", z);
  if (op != reduce::MatchCondition) {
    return kernels::measure(rowOf(kLongOps, op, "reduce long"), {x}, axes, z);
  }

  kernels::reduce(Fold::Sum, formula::meetsCondition, {x, extras.array(0)}, axes, z,
                  {extras[1], formula::checkedMode(extras[2])});
}

/// For an x and a y that broadcast to each other.
void compareBy(reduce3::Ops op, const NDArray& x, const NDArray& y, const NDArray& z, AxisSet axes,
               Extras extras) {
  const Metric metric = rowOf(kReduce3Ops, op, "reduce3");
  requireResultType(isFloat(z.dataType()), "of a float type", z);
  if (mayOverlap(x, z) || mayOverlap(y, z)) return compareBy(op, x.dup(), y.dup(), z, axes, extras);

  const double epsilon = metric == Metric::UnequalPairs && !extras.empty() ? extras[0] : 0;
  kernels::compareSlices(metric, x, y, axes, z, epsilon);
}

/// [slices, length].
NDArray slicesAsRows(const NDArray& array, AxisSet axes) {
  const LongType count = lengthAlong(array.dims(), axes.complement(array.rankOf()));
  return views::reshape(views::moveToBack(array, axes), {count, kernels::sliceLength(array, axes)});
}

}  // namespace

void applyReduce(ReduceOp op, const NDArray& x, const NDArray& z, AxisSet axes, Extras extras) {
  if (mayOverlap(x, z)) return applyReduce(op, x.dup(), z, axes, extras);

  std::visit([&](auto number) { reduceBy(number, x, z, axes, extras); }, op);
}

void applyIndexReduce(indexreduce::Ops op, const NDArray& x, const NDArray& z, AxisSet axes,
                      Extras extras) {
  requireResultType(z.dataType() == INT32 || z.dataType() == INT64, "int32 or int64", z);
  if (mayOverlap(x, z)) return applyIndexReduce(op, x.dup(), z, axes, extras);

  if (op != indexreduce::FirstIndex && op != indexreduce::LastIndex) {
    return kernels::locateExtremes(rowOf(kIndexOps, op, "index reduce"), x, axes, z);
  }

  using enum kernels::Occurrence;
  const NDArray matches = NDArray::uninitialized(x.shape().dense(BOOL));
  kernels::testCriterion(x, {extras.array(0), extras[1], extras[2]}, matches);
  kernels::locateMatches(op == indexreduce::FirstIndex ? First : Last, matches, axes, z);
}

void applyReduce3(reduce3::Ops op, const NDArray& x, const NDArray& y, const NDArray& z,
                  AxisSet axes, Extras extras) {
  if (x.isSameShape(y)) return compareBy(op, x, y, z, axes, extras);
  if (x.lengthOf() == y.lengthOf()) return compareBy(op, x, views::pairWith(y, x), z, axes, extras);

  // Every op is symmetric, so the longer array may come first.
  const NDArray& longer = x.lengthOf() > y.lengthOf() ? x : y;
  const NDArray& shorter = x.lengthOf() > y.lengthOf() ? y : x;
  const Dims slice = reducedDims(longer.dims(), axes.complement(longer.rankOf()), true);
  require(shorter.lengthOf() == productOf(slice),
          "an array of shape {} cannot be compared with slices of shape {}", shorter.dims(), slice);
  compareBy(op, longer, views::reshape(shorter, slice), z, axes, extras);
}

void applyReduce3ToAllPairs(reduce3::Ops op, const NDArray& x, AxisSet xAxes, const NDArray& y,
                            AxisSet yAxes, const NDArray& z, Extras extras) {
  const NDArray xRows = slicesAsRows(x, xAxes);
  const NDArray yRows = slicesAsRows(y, yAxes);
  require(xRows.sizeAt(1) == yRows.sizeAt(1), "slices of {} and of {} elements cannot be compared",
          xRows.sizeAt(1), yRows.sizeAt(1));

  // Each row is read many times, which pays for making it dense.
  compareBy(op, views::insertAxis(kernels::contiguous(xRows), 1), kernels::contiguous(yRows), z,
            AxisSet::of({2}, 3), extras);
}

void applyVariance(variance::Ops op, const NDArray& x, const NDArray& z, AxisSet axes,
                   bool biasCorrected) {
  const bool isRooted = op == variance::SummaryStatsStandardDeviation;
  require(isRooted || op == variance::SummaryStatsVariance, "there is no summary statistics op {}",
          static_cast<int>(op));
  requireResultType(isFloat(z.dataType()), "of a float type", z);

  if (x.isEmpty()) return z.nullify();
  if (mayOverlap(x, z)) return applyVariance(op, x.dup(), z, axes, biasCorrected);
  kernels::moments(x, axes, {biasCorrected, isRooted}, z);
}

}  // namespace sd::numbered
