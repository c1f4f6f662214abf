// The ops with the inputs (x, indices, updates). Updates to one slice are applied in order.
#include "kernels/indexing/scatter.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {
namespace {

using kernels::Combine;

/// An index names a slice of axis 0, or a row of coordinates names one of the leading axes.
enum class Addressing { Index, Coordinates };

/// A row or a column of indices may stand for a vector of them.
bool countsAsVector(const NDArray& indices, const NDArray& x, const NDArray& updates) {
  return x.rankOf() > 1 && updates.rankOf() == x.rankOf() && indices.rankOf() == 2 &&
         indices.lengthOf() > 1 && (indices.sizeAt(0) == 1 || indices.sizeAt(1) == 1);
}

/// Checks the shapes of a call, and gives the axes of x that its indices run over.
kernels::IndexedAxes scatteredAxes(const Context& block, Addressing addressing) {
  const NDArray& x = block.input(0);
  const NDArray& indices = block.input(1);
  const NDArray& updates = block.input(2);

  if (addressing == Addressing::Coordinates) {
    require(!x.shape().isShapeless(), "x cannot be the rank-0 empty array");
    requireDims("updates", updates, indexing::dimsAtCoordinates(indices, x.dims()));
    return indexing::coordinateAxes(indices, x.dims());
  }

  require(x.rankOf() > 0, "x cannot be a scalar");
  if (!indices.isEmpty()) {
    const Dims leading =
        countsAsVector(indices, x, updates) ? Dims{indices.lengthOf()} : Dims(indices.dims());
    requireDims("updates", updates, kernels::withIndexedAxes(x.dims(), {}, leading));
  }
  return {};
}

PoolVector<LongType> scatteredIndices(const Context& block, Addressing addressing) {
  const DimSpan dims = block.input(0).dims();
  return addressing == Addressing::Index ? kernels::checkedIndices(block.input(1), dims, 0)
                                         : kernels::checkedCoordinates(block.input(1), dims);
}

Status runScatter(Context& block, Addressing addressing, Combine combine) {
  const kernels::IndexedAxes axes = scatteredAxes(block, addressing);
  kernels::scatter({combine, axes, scatteredIndices(block, addressing), block.input(2)},
                   block.input(0), block.output(0));
  return Status::OK;
}

Status runScatterGradient(Context& block, Addressing addressing, Combine combine) {
  const kernels::IndexedAxes axes = scatteredAxes(block, addressing);
  kernels::scatterGradient({combine, axes, scatteredIndices(block, addressing), block.input(2)},
                           block.input(0), block.input(3), block.output(0), block.output(1));
  return Status::OK;
}

ShapeList* scatterGradientShapes(Context& block, Addressing addressing) {
  const NDArray& updates = block.input(2);
  scatteredAxes(block, addressing);
  require(addressing == Addressing::Coordinates || updates.isEmpty() || !block.input(1).isEmpty(),
          "without indices, updates must be empty, got shape {}", updates.dims());
  indexing::requireGradientShape("grad", block.input(3), block.input(0).shape());
  return block.outputShapes(block.input(0).shape(), updates.shape());
}

void describeScatter(OpDescription& op, Addressing addressing, Combine combine) {
  op.input("x").operand().input("indices").indices();
  if (addressing == Addressing::Index) {
    op.input("updates").operand().shaped("indices, then x without its first axis");
  } else {
    op.shaped("[..., K]").input("updates").operand();
    op.shaped("indices without its last axis, then x without its first K");
  }
  indexing::describeScatterFlags(op.output("y"), combine == Combine::Assign);
}

void describeScatterGradient(OpDescription& op, Combine combine) {
  op.input("x").input("indices").indices().input("updates").input("grad");
  op.output("grad_x").output("grad_updates");
  indexing::describeScatterFlags(op, combine == Combine::Assign);
}

}  // namespace

/// The body of the description follows.
#define SCATTER_OP_IMPL(NAME, ADDRESSING, COMBINE)               \
  OP_IMPL(NAME, 3, 1, true) {                                    \
    return runScatter(block, ADDRESSING, COMBINE);               \
  }                                                              \
  DECLARE_TYPES(NAME) {                                          \
    indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS}, 1); \
  }                                                              \
  DESCRIBE_OP(NAME)

#define SCATTER_GRADIENT_OP_IMPL(NAME, FORWARD, ADDRESSING, COMBINE)                            \
  CUSTOM_OP_IMPL(NAME, 4, 2, false, 0, 0) {                                                     \
    return runScatterGradient(block, ADDRESSING, COMBINE);                                      \
  }                                                                                             \
  DECLARE_SHAPE_FN(NAME) {                                                                      \
    return scatterGradientShapes(block, ADDRESSING);                                            \
  }                                                                                             \
  DECLARE_TYPES(NAME) {                                                                         \
    getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(1, {ALL_INTS}); \
    getOpDescriptor()->setAllowedOutputTypes({ALL_FLOATS});                                     \
  }                                                                                             \
  DESCRIBE_OP(NAME) {                                                                           \
    describeScatterGradient(op.summary("The gradients of " #FORWARD "."), COMBINE);             \
  }                                                                                             \
  static_assert(true)

SCATTER_OP_IMPL(scatter_add, Addressing::Index, Combine::Add) {
  op.summary("x with each update added to the slice of axis 0 at its index.");
  describeScatter(op, Addressing::Index, Combine::Add);
  op.gradient("scatter_add_bp").tensorflow("ScatterAdd");
}
DECLARE_SYN(ScatterAdd, scatter_add);

SCATTER_GRADIENT_OP_IMPL(scatter_add_bp, scatter_add, Addressing::Index, Combine::Add);

SCATTER_OP_IMPL(scatter_sub, Addressing::Index, Combine::Subtract) {
  op.summary("x with each update subtracted from the slice of axis 0 at its index.");
  describeScatter(op, Addressing::Index, Combine::Subtract);
  op.gradient("scatter_sub_bp").tensorflow("ScatterSub");
}
DECLARE_SYN(ScatterSub, scatter_sub);

SCATTER_GRADIENT_OP_IMPL(scatter_sub_bp, scatter_sub, Addressing::Index, Combine::Subtract);

SCATTER_OP_IMPL(scatter_mul, Addressing::Index, Combine::Multiply) {
  op.summary("x with the slice of axis 0 at each index multiplied by its update.");
  describeScatter(op, Addressing::Index, Combine::Multiply);
  op.gradient("scatter_mul_bp").tensorflow("ScatterMul");
}
DECLARE_SYN(ScatterMul, scatter_mul);

SCATTER_GRADIENT_OP_IMPL(scatter_mul_bp, scatter_mul, Addressing::Index, Combine::Multiply);

SCATTER_OP_IMPL(scatter_div, Addressing::Index, Combine::Divide) {
  op.summary("x with the slice of axis 0 at each index divided by its update.");
  describeScatter(op, Addressing::Index, Combine::Divide);
  op.gradient("scatter_div_bp").tensorflow("ScatterDiv");
}
DECLARE_SYN(ScatterDiv, scatter_div);

SCATTER_GRADIENT_OP_IMPL(scatter_div_bp, scatter_div, Addressing::Index, Combine::Divide);

SCATTER_OP_IMPL(scatter_max, Addressing::Index, Combine::Max) {
  op.summary("x with the slice of axis 0 at each index raised to at least its update.");
  describeScatter(op, Addressing::Index, Combine::Max);
  op.gradient("scatter_max_bp").tensorflow("ScatterMax");
}
DECLARE_SYN(ScatterMax, scatter_max);

SCATTER_GRADIENT_OP_IMPL(scatter_max_bp, scatter_max, Addressing::Index, Combine::Max);

SCATTER_OP_IMPL(scatter_min, Addressing::Index, Combine::Min) {
  op.summary("x with the slice of axis 0 at each index lowered to at most its update.");
  describeScatter(op, Addressing::Index, Combine::Min);
  op.gradient("scatter_min_bp").tensorflow("ScatterMin");
}
DECLARE_SYN(ScatterMin, scatter_min);

SCATTER_GRADIENT_OP_IMPL(scatter_min_bp, scatter_min, Addressing::Index, Combine::Min);

SCATTER_OP_IMPL(scatter_upd, Addressing::Index, Combine::Assign) {
  op.summary("x with the slice of axis 0 at each index replaced by its last update.");
  describeScatter(op, Addressing::Index, Combine::Assign);
  op.gradient("scatter_upd_bp").tensorflow("ScatterUpdate");
}
DECLARE_SYN(ScatterUpdate, scatter_upd);

SCATTER_GRADIENT_OP_IMPL(scatter_upd_bp, scatter_upd, Addressing::Index, Combine::Assign);

SCATTER_OP_IMPL(scatter_nd_add, Addressing::Coordinates, Combine::Add) {
  op.summary("x with each update added to the slice at its coordinates.");
  describeScatter(op, Addressing::Coordinates, Combine::Add);
  op.gradient("scatter_nd_add_bp").tensorflow("ScatterNdAdd");
}

SCATTER_GRADIENT_OP_IMPL(scatter_nd_add_bp, scatter_nd_add, Addressing::Coordinates, Combine::Add);

SCATTER_OP_IMPL(scatter_nd_sub, Addressing::Coordinates, Combine::Subtract) {
  op.summary("x with each update subtracted from the slice at its coordinates.");
  describeScatter(op, Addressing::Coordinates, Combine::Subtract);
  op.gradient("scatter_nd_sub_bp").tensorflow("ScatterNdSub");
}

SCATTER_GRADIENT_OP_IMPL(scatter_nd_sub_bp, scatter_nd_sub, Addressing::Coordinates,
                         Combine::Subtract);

SCATTER_OP_IMPL(scatter_nd_update, Addressing::Coordinates, Combine::Assign) {
  op.summary("x with the slice at each row of coordinates replaced by its last update.");
  describeScatter(op, Addressing::Coordinates, Combine::Assign);
  op.gradient("scatter_nd_update_bp").tensorflow("ScatterNdUpdate");
}

SCATTER_GRADIENT_OP_IMPL(scatter_nd_update_bp, scatter_nd_update, Addressing::Coordinates,
                         Combine::Assign);

}  // namespace sd::ops
