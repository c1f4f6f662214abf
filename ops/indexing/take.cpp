// Gathering from arrays of any dtype, at indices that may count from the end.
#include "kernels/indexing/gather.h"
#include "ops/common/string_numbers.h"
#include "ops/indexing/indexed_slices.h"
#include "ops/indexing/places.h"

namespace sd::ops {
namespace {

using indexing::Places;

/// What the inputs x and indices and the argument of one op mean.
struct Taking {
  /// Checks the shapes, and gives that of the result.
  Shape (*shape)(const NDArray& x, const NDArray& indices, LongType argument);
  Places (*places)(DimSpan dims, const NDArray& indices, LongType argument);
  const char* argument;

  Shape shapeFor(const Context& block) const {
    return shape(block.input(0), block.input(1), block.intArg(0, 0));
  }
  Places placesFor(const Context& block) const {
    return places(block.input(0).dims(), block.input(1), block.intArg(0, 0));
  }
};

constexpr Taking kSlices = {
    [](const NDArray& x, const NDArray& indices, LongType axis) {
      return indexing::slicesShape(x.shape(), {normalizeAxis(axis, x.rankOf())}, indices.shape());
    },
    [](DimSpan dims, const NDArray& indices, LongType axis) {
      return indexing::slicesAlong(dims, indices, normalizeAxis(axis, dims.size()));
    },
    "axis"};

constexpr Taking kElements = {[](const NDArray& x, const NDArray& indices, LongType axis) {
                                indexing::checkedElementAxis(x.dims(), indices, axis);
                                return Shape(x.dataType(), indices.dims());
                              },
                              [](DimSpan dims, const NDArray& indices, LongType axis) {
                                return indexing::elementsAlong(dims, indices,
                                                               normalizeAxis(axis, dims.size()));
                              },
                              "axis"};

constexpr Taking kSlicesAtRows = {
    [](const NDArray& x, const NDArray& indices, LongType batchAxes) {
      return Shape(x.dataType(), indexing::dimsAtRows(x.dims(), indices, batchAxes));
    },
    indexing::slicesAtRows, "batch_axes"};

Status runTaking(Context& block, const Taking& taking) {
  return moveElements(block, [&](Context& call) {
    const Places places = taking.placesFor(call);
    kernels::gather(call.input(0), places.axes, places.indices, call.output(0));
  });
}

Status runTakingGradient(Context& block, const Taking& taking) {
  const Places places = taking.placesFor(block);
  indexing::sumAtIndices(block.input(2), places.axes, places.indices, block.output(0));
  return Status::OK;
}

/// Shapes are mostly read one size at a time.
std::optional<NDArray> singleSliceView(const Context& block, int /*output*/) {
  const NDArray& x = block.input(0);
  const NDArray& indices = block.input(1);
  if (indices.lengthOf() != 1 || !indices.isZ()) return std::nullopt;

  const Places place = kSlices.placesFor(block);
  return views::tryReshape(views::slice(x, place.axes.first, place.indices[0], 1),
                           kernels::withIndexedAxes(x.dims(), place.axes, indices.dims()));
}

}  // namespace

/// NAME and its gradient. The body of the description of NAME follows.
#define TAKING_OP_IMPL(NAME, TAKING)                                                   \
  CUSTOM_OP_IMPL(NAME##_bp, 3, 1, false, 0, 0) {                                       \
    return runTakingGradient(block, TAKING);                                           \
  }                                                                                    \
  DECLARE_SHAPE_FN(NAME##_bp) {                                                        \
    indexing::requireGradientShape("grad", block.input(2), (TAKING).shapeFor(block));  \
    return block.outputShapes(block.input(0).shape());                                 \
  }                                                                                    \
  DECLARE_TYPES(NAME##_bp) {                                                           \
    indexing::allowIndexed(getOpDescriptor(), {ALL_FLOATS}, 1);                        \
  }                                                                                    \
  DESCRIBE_OP(NAME##_bp) {                                                             \
    op.summary("The gradient of " #NAME ".").input("x").shapeOnly();                   \
    op.input("indices").indices().input("grad").output("grad_x");                      \
    op.intArg((TAKING).argument, 0);                                                   \
  }                                                                                    \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, 0) {                                            \
    return runTaking(block, TAKING);                                                   \
  }                                                                                    \
  DECLARE_SHAPE_FN(NAME) {                                                             \
    return block.outputShapes((TAKING).shapeFor(block));                               \
  }                                                                                    \
  DECLARE_TYPES(NAME) {                                                                \
    indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL, ALL_STRINGS}, 1); \
  }                                                                                    \
  DESCRIBE_OP(NAME)

TAKING_OP_IMPL(take, kSlices) {
  op.summary("The slices of x at some indices of one axis, as numpy.take.");
  op.input("x").input("indices").indices().about("a negative one counts from the end");
  op.output("y").shaped("x with indices in place of axis").intArg("axis", 0);
  op.viewOf(singleSliceView).gradient("take_bp").onnx("Gather");
}

TAKING_OP_IMPL(gather_along_axis, kElements) {
  op.summary(
      "For each index, the element of x that has it on one axis, and its position on the others, "
      "as torch.gather.");
  op.input("x").input("indices").indices().shaped("of the rank of x, and no larger off axis");
  op.output("y").shaped("like indices").typed("like x").intArg("axis", 0);
  op.gradient("gather_along_axis_bp").onnx("GatherElements");
}

TAKING_OP_IMPL(take_nd, kSlicesAtRows) {
  op.summary("The slices of x whose coordinates, after the batch's, are the rows of indices.");
  op.input("x").input("indices").indices().shaped("[..., K]");
  op.output("y").shaped("indices without its last axis, then x without its first batch_axes + K");
  op.intArg("batch_axes", 0).about("how many leading axes x and indices share");
  op.gradient("take_nd_bp").onnx("GatherND");
}

}  // namespace sd::ops
