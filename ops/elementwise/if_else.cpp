#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"
#include "ops/elementwise/broadcast_texts.h"

namespace sd::ops {
namespace {

Dims choiceDims(const Context& block) {
  Dims dims;
  for (int k = 0; k < 3; ++k) {
    require(!block.input(k).shape().isShapeless(), "input {} must not be the rank-0 empty array",
            k);
    dims = broadcastDims(dims, block.input(k).dims());
  }
  return dims;
}

void chooseTexts(const NDArray& condition, const NDArray& a, const NDArray& b, const NDArray& y) {
  const NDArray flags = kernels::contiguous(views::broadcast(condition, y.dims()), UINT8);
  const BroadcastTexts ifTrue(a, y.dims());
  const BroadcastTexts ifFalse(b, y.dims());

  PoolVector<std::string_view> texts(y.lengthOf());
  for (LongType k = 0; k < y.lengthOf(); ++k) {
    texts[k] = flags.data<std::uint8_t>()[k] != 0 ? ifTrue[k] : ifFalse[k];
  }
  strings::write(texts, y);
}

/// The gradient of one alternative, whose terms are `ifTrue` or `ifFalse`.
void sumChosen(const NDArray& condition, const NDArray& ifTrue, const NDArray& ifFalse,
               const Shape& shape, const NDArray& gradient) {
  const bool isStretched = !gradient.shape().hasSameDims(shape);
  const NDArray terms = isStretched ? NDArray::uninitialized(shape) : gradient.view();
  kernels::map(formula::select, {condition, ifTrue, ifFalse}, {terms}, {}, shape.dataType());
  if (isStretched) sumToGradient(terms, gradient);
}

}  // namespace

CUSTOM_OP_IMPL(if_else, 3, 1, false, 0, 0) {
  const NDArray& condition = block.input(0);
  const NDArray& a = block.input(1);
  const NDArray& b = block.input(2);
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  require(y.isS() == a.isS(), "the output must be {} like a, got {}", a.dataType(), y.dataType());
  if (a.isS()) {
    chooseTexts(condition, a, b, y);
  } else {
    kernels::map(formula::select, {condition, a, convertedTo(a.dataType(), b)}, {y}, {},
                 a.dataType());
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(if_else) {
  const NDArray& a = block.input(1);
  const NDArray& b = block.input(2);
  require(a.isS() == b.isS(), "a and b must both be strings or both not, got {} and {}",
          a.dataType(), b.dataType());
  return block.outputShapes(Shape(a.dataType(), choiceDims(block)));
}

DECLARE_TYPES(if_else) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedInputTypes(0, BOOL)
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(if_else) {
  op.summary("a where the condition is true, else b, as numpy.where: all three are broadcast.");
  op.input("condition").input("a").operand().input("b").operand();
  op.output("y").shaped("that of the inputs, broadcast").typed("like a");
  op.gradient("if_else_bp").onnx("Where").tensorflow("SelectV2");
}

CUSTOM_OP_IMPL(if_else_bp, 4, 2, false, 0, 0) {
  const NDArray& grad = block.input(3);
  if (grad.isEmpty()) {
    block.output(0).nullify();
    block.output(1).nullify();
    return Status::OK;
  }

  const kernels::Literal zero(0);
  sumChosen(block.input(0), grad, zero, grad.shape(), block.output(0));
  sumChosen(block.input(0), zero, grad, grad.shape(), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(if_else_bp) {
  requireDims("grad", block.input(3), choiceDims(block));
  return block.outputShapes(block.input(1).shape(), block.input(2).shape());
}

DECLARE_TYPES(if_else_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, BOOL)
      ->setAllowedOutputTypes({ALL_FLOATS})
      ->setAliasSafe(false);
}

DESCRIBE_OP(if_else_bp) {
  op.summary("The gradients of if_else.");
  op.input("condition").input("a").shapeOnly().input("b").shapeOnly().input("grad");
  op.output("grad_a").output("grad_b");
}

}  // namespace sd::ops
