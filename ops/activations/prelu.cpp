#include "formulas/activations.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ndops/op.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

struct PreluArguments {
  explicit PreluArguments(const Context& block) {
    const NDArray& x = block.input(0);
    const int rank = x.rankOf();
    require(rank >= 2, "x needs a batch axis and another, got shape {}", x.dims());

    shared.insert(0);
    for (const LongType given : block.intArgs()) {
      // libnd4j counts 0 as the last axis, and -1 as the one before.
      const LongType axis = given > 0 ? given : given + rank - 1;
      require(axis >= 1 && axis < rank, "shared axis {} is out of range for shape {}", given,
              x.dims());
      shared.insert(static_cast<int>(axis));
    }

    const Dims dims = reducedDims(x.dims(), shared, true);
    require(block.input(1).lengthOf() == productOf(dims),
            "alpha must have {} elements for x of shape {}, got shape {}", productOf(dims),
            x.dims(), block.input(1).dims());
    alpha = views::reshape(block.input(1), dims);
    type = alpha.dataType() == DOUBLE ? DOUBLE : x.dataType();
  }

  AxisSet shared;
  NDArray alpha;
  DataType type;
};

void describeSharedAxes(OpDescription& op) {
  op.intArgs("shared_axes").about("they share an alpha, as axis 0 does; 0 means the last axis");
}

}  // namespace

CONFIGURABLE_OP_IMPL(prelu, 2, 1, true, 0, 0) {
  const PreluArguments arguments(block);
  kernels::map(formula::leakyRelu, {block.input(0), arguments.alpha}, {block.output(0)}, {},
               arguments.type);
  return Status::OK;
}

DECLARE_TYPES(prelu) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(prelu) {
  op.summary("alpha * x where x is negative, else x, with a learned alpha for each feature.");
  op.input("x").input("alpha").shaped("an element for each index of the unshared axes").output("y");
  describeSharedAxes(op);
  op.gradient("prelu_bp");
}

CONFIGURABLE_OP_IMPL(prelu_bp, 3, 2, true, 0, 0) {
  const PreluArguments arguments(block);
  const NDArray& x = block.input(0);
  const NDArray g = views::pairWith(block.input(2), x);

  // Either output may be its input, so the sums wait in a temporary until dx has been formed.
  const NDArray sums =
      NDArray::uninitialized(arguments.alpha.shape().dense(computeType(arguments.type)));
  kernels::reduce(kernels::Fold::Sum, formula::leakyReluAlphaGradient, {x, g}, arguments.shared,
                  sums);
  kernels::map(formula::leakyReluGradient, {x, g, arguments.alpha}, {block.output(0)}, {},
               arguments.type);
  block.output(1).assign(sums);
  return Status::OK;
}

DECLARE_TYPES(prelu_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(prelu_bp) {
  op.summary("The gradients of prelu.");
  op.input("x").input("alpha").input("grad").output("grad_x").output("grad_alpha");
  describeSharedAxes(op);
}

}  // namespace sd::ops
