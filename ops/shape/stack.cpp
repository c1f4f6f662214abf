#include "ops/common/checks.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

struct StackArguments {
  /// The first `count` inputs are stacked.
  StackArguments(const Context& block, int count, LongType givenAxis)
      : axis(normalizeAxis(givenAxis, block.input(0).rankOf() + 1)), dims(block.input(0).dims()) {
    require(count > 0, "there is no array to stack");
    const NDArray& first = block.input(0);
    for (int k = 1; k < count; ++k) {
      requireShapeLike("each input", block.input(k), "input 0", first);
    }

    if (!first.shape().isShapeless()) {
      dims.insert(axis, count);
    } else {
      dims = count > 1 ? Dims{count, 0} : Dims{0};
    }
  }

  int axis;
  Dims dims;
};

ShapeList* stackedShape(Context& block, LongType axis) {
  const StackArguments arguments(block, block.width(), axis);
  return block.outputShapes(shapes::shapeLike(block.input(0), arguments.dims));
}

}  // namespace

CUSTOM_OP_IMPL(stack, -1, 1, false, 0, 0) {
  const StackArguments arguments(block, block.width(), block.intArg(0, 0));
  kernels::join(block.inputs(), block.output(0), arguments.axis);
  return Status::OK;
}

DECLARE_SYN(pack, stack);
DECLARE_SYN(Pack, stack);

DECLARE_SHAPE_FN(stack) {
  return stackedShape(block, block.intArg(0, 0));
}

DECLARE_TYPES(stack) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(stack) {
  op.summary("Arrays of one shape joined along a new axis, as numpy.stack.");
  op.inputs("x").operand().output("y").shaped("x with the number of inputs inserted at axis");
  op.intArg("axis", 0).gradient("stack_bp").tensorflow("Pack");
}

CUSTOM_OP_IMPL(parallel_stack, -1, 1, false, 0, 0) {
  kernels::join(block.inputs(), block.output(0), 0);
  return Status::OK;
}

DECLARE_SHAPE_FN(parallel_stack) {
  return stackedShape(block, 0);
}

DECLARE_TYPES(parallel_stack) {
  shapes::allowCopyTypes(getOpDescriptor())->setSameMode(false);
}

DESCRIBE_OP(parallel_stack) {
  op.summary("Arrays of one shape joined along a new first axis.").gradient("stack_bp");
  op.inputs("x").operand().output("y").shaped("the number of inputs, then x");
}

CUSTOM_OP_IMPL(stack_bp, -1, -1, false, 0, 0) {
  const int count = block.width() - 1;
  const auto [axis, dims] = StackArguments(block, count, block.intArg(0, 0));
  kernels::split(shapes::gradientOf(dims, block.input(count)), axis,
                 shapes::firstOutputs(block, count));
  return Status::OK;
}

DECLARE_SHAPE_FN(stack_bp) {
  const int count = block.width() - 1;
  const StackArguments arguments(block, count, block.intArg(0, 0));
  return shapes::gradientShapes(block, arguments.dims, block.input(count), count);
}

DECLARE_TYPES(stack_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(stack_bp) {
  op.summary("The gradient of stack and parallel_stack: grad unstacked.");
  op.inputs("x").input("grad").outputs("grad_x").intArg("axis", 0);
}

}  // namespace sd::ops
