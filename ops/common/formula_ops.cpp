#include "ops/common/formula_ops.h"

#include "arrays/broadcast_shape.h"
#include "kernels/reducing/reduce.h"

namespace sd::ops {
namespace {

OpDescription& describeMapArgs(OpDescription& op, MapArgs args) {
  for (const MapArg& arg : args) op.floatArg(arg.name, arg.defaultValue);
  return op;
}

}  // namespace

Status mapInput(Context& block, const kernels::MapKernel& formula, kernels::Constants constants) {
  kernels::map(formula, {block.input(0)}, {block.output(0)}, constants);
  return Status::OK;
}

Status mapInput(Context& block, MapFunction function, kernels::Constants constants) {
  function(block.input(0), block.output(0), constants);
  return Status::OK;
}

Status mapGradient(Context& block, const kernels::MapKernel& formula,
                   kernels::Constants constants) {
  const NDArray& x = block.input(0);
  kernels::map(formula, {x, kernels::gradientFor(x, block.input(1))}, {block.output(0)}, constants);
  return Status::OK;
}

Status mapGradient(Context& block, MapGradientFunction function, kernels::Constants constants) {
  const NDArray& x = block.input(0);
  function(x, kernels::gradientFor(x, block.input(1)), block.output(0), constants);
  return Status::OK;
}

OpDescription& describeMap(OpDescription& op, const char* summary, MapArgs args) {
  return describeMapArgs(op.summary(summary).input("x").output("y"), args);
}

OpDescription& describeMapGradient(OpDescription& op, const char* summary, MapArgs args) {
  return describeMapArgs(op.summary(summary).input("x").input("grad").output("grad_x"), args);
}

Status applyBinary(Context& block, kernels::BinaryFunction function) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  const NDArray& z = block.output(0);
  if (z.isEmpty()) return Status::OK;

  if (y.dataType() == x.dataType()) {
    function(x, y, z);
  } else {
    function(x, y.cast(x.dataType()), z);
  }
  return Status::OK;
}

Status applyUnconverted(Context& block, kernels::BinaryFunction function) {
  const NDArray& z = block.output(0);
  if (!z.isEmpty()) function(block.input(0), block.input(1), z);
  return Status::OK;
}

Status applyBinaryGradient(Context& block, BinaryGradientFunction function) {
  const NDArray& grad = block.input(2);
  if (grad.isEmpty()) {
    block.output(0).nullify();
    block.output(1).nullify();
  } else {
    function({block.input(0), block.output(0)}, {block.input(1), block.output(1)},
             isFloat(grad.dataType()) ? grad.view() : grad.cast(DOUBLE));
  }
  return Status::OK;
}

void sumToGradient(const NDArray& terms, const NDArray& gradient) {
  if (gradient.lengthOf() == terms.lengthOf()) return gradient.assign(terms);

  const AxisSet axes = kernels::stretchedAxes(gradient.dims(), terms.dims());
  kernels::reduce(kernels::Fold::Sum, terms, axes, gradient);
}

void sumGradientTerms(const kernels::MapKernel& kernel, BinaryInput x, BinaryInput y,
                      const NDArray& grad) {
  // The terms of an input that was not stretched are its gradient.
  const auto termsOf = [&](BinaryInput side) {
    return side.gradient.isSameShape(grad)
               ? side.gradient.view()
               : NDArray::uninitialized(grad.shape().dense(computeType(grad.dataType())));
  };
  const NDArray xTerms = termsOf(x);
  const NDArray yTerms = termsOf(y);
  kernels::map(kernel, {x.value, y.value, grad}, {xTerms, yTerms}, {}, grad.dataType());

  if (!x.gradient.isSameShape(grad)) sumToGradient(xTerms, x.gradient);
  if (!y.gradient.isSameShape(grad)) sumToGradient(yTerms, y.gradient);
}

ShapeList* binaryGradientShapes(Context& block) {
  const Shape& x = block.input(0).shape();
  const Shape& y = block.input(1).shape();
  const Shape& grad = block.input(2).shape();
  const Shape z = broadcastShape(x, y, x.dataType());

  // For [1, 1] and [n], the result is [n] here and [1, n] in NumPy. Either will do.
  const bool isNumpyShape = !z.isEmpty() && grad.length() == z.length() &&
                            grad.dims() == DimSpan(broadcastDims(x.dims(), y.dims()));
  require(z.hasSameDims(grad) || isNumpyShape, "grad must have the shape {} of the result, got {}",
          z.dims(), grad.dims());
  return block.outputShapes(x, y);
}

void allowBinaryGradientTypes(OpDescriptor* op) {
  allowFloats(op);
  op->setAllowedInputTypes(2, {ALL_NUMBERS});
}

OpDescription& describeBinary(OpDescription& op, const char* summary) {
  return op.summary(summary).input("x").input("y").output("z");
}

void describeBinaryGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("y").input("grad").output("grad_x").output("grad_y");
}

}  // namespace sd::ops
