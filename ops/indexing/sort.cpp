#include "kernels/sorting/sort.h"

#include <algorithm>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/sorting/ranking.h"
#include "ops/common/dtype_rules.h"
#include "ops/indexing/indexed_slices.h"
#include "ops/indexing/places.h"

namespace sd::ops {
namespace {

struct SortArguments {
  explicit SortArguments(const Context& block)
      : axis(normalizeAxis(block.intArg(0, -1), block.input(0).rankOf())),
        order(block.boolArg(0, false) ? kernels::SortOrder::Descending
                                      : kernels::SortOrder::Ascending) {}

  AxisSet axes() const { return AxisSet::of({axis}, kMaxRank); }

  int axis;
  kernels::SortOrder order;
};

/// `positions` may be shorter along the axis than x, and then gets only the first ones.
void writeSortedPositions(const NDArray& x, SortArguments sorting, const NDArray& positions) {
  if (positions.isEmpty()) return;

  const LongType length = x.sizeAt(sorting.axis);
  const LongType count = positions.sizeAt(sorting.axis);
  const NDArray rows = kernels::contiguous(views::moveToBack(x, sorting.axes()));
  const kernels::DenseOutput result(views::moveToBack(positions, sorting.axes()), INT64);
  const kernels::Ranker ranker(x.dataType(), sorting.order);

  // A heap of the best is quicker than sorting all only if most elements never enter it.
  constexpr LongType kLeastSurplusForAHeap = 16;
  constexpr LongType kCostOfAnElement = 16;
  const LongType grain = grainFor(kCostOfAnElement * length);
  parallel_for(x.lengthOf() / length, grain, [&](LongType begin, LongType end) {
    kernels::Ranking ranking;
    kernels::Ranking spare;
    for (LongType row = begin; row < end; ++row) {
      ranker.rank(rows.bytes() + row * length * x.sizeOfT(), length, ranking);
      if (count <= length / kLeastSurplusForAHeap) {
        std::partial_sort(ranking.begin(), ranking.begin() + count, ranking.end());
      } else {
        ranker.sort(ranking, spare);
      }
      std::transform(ranking.begin(), ranking.begin() + count,
                     result.data<LongType>() + row * count,
                     [](const kernels::Ranked& item) { return item.position; });
    }
  });
  result.commit();
}

OpDescription& describeSorting(OpDescription& op) {
  return op.intArg("axis", -1).boolArg("descending", false);
}

}  // namespace

CUSTOM_OP_IMPL(sort, 1, 1, true, 0, 0) {
  const SortArguments sorting(block);
  kernels::copy(block.input(0), block.output(0));
  kernels::sort(block.output(0), sorting.axes(), sorting.order);
  return Status::OK;
}

DECLARE_SHAPE_FN(sort) {
  const SortArguments checked(block);
  return inputShape;
}

DECLARE_TYPES(sort) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(sort) {
  op.summary("x sorted along an axis. NaN is the largest.");
  describeSorting(op.input("x").output("y").shaped("like x")).gradient("sort_bp");
}

CUSTOM_OP_IMPL(sort_bp, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const SortArguments sorting(block);
  const NDArray positions = NDArray::uninitialized(Shape(INT64, x.dims()));
  writeSortedPositions(x, sorting, positions);

  const indexing::Places places = indexing::elementsAlong(x.dims(), positions, sorting.axis);
  indexing::sumAtIndices(block.input(1), places.axes, places.indices, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(sort_bp) {
  const SortArguments checked(block);
  indexing::requireGradientShape("grad", block.input(1), block.input(0).shape());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(sort_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(sort_bp) {
  op.summary("The gradient of sort: each element of grad back where its element of x was.");
  describeSorting(op.input("x").input("grad").output("grad_x"));
}

CUSTOM_OP_IMPL(argsort, 1, 1, false, 0, 0) {
  writeSortedPositions(block.input(0), SortArguments(block), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(argsort) {
  const int axis = SortArguments(block).axis;
  Dims dims = block.input(0).dims();
  if (const NDArray* given = block.optionalInput(1)) {
    require(given->lengthOf() == 1, "k must be a single value, got shape {}", given->dims());
    const auto k = given->e<LongType>(0);
    require(k >= 0 && k <= dims[axis], "k must be in [0, {}] for axis {} of shape {}, got {}",
            dims[axis], axis, dims, k);
    dims[axis] = k;
  }
  return block.outputShapes(Shape(INT64, dims));
}

DECLARE_TYPES(argsort) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(argsort) {
  op.summary(
      "The indices that would sort x along an axis. Equal elements keep their order, and NaN is "
      "the largest.");
  op.input("x").optionalInput("k").indices().about("how many of the first to give; by default all");
  op.output("indices").shaped("x with k along axis").typed("int64");
  describeSorting(op).stopsGradients();
}

}  // namespace sd::ops
