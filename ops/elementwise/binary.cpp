#include "ops/elementwise/binary.h"

#include "kernels/reduce.h"
#include "registry/standard_shapes.h"

namespace sd::ops {

Status mapBinary(Context& block, const kernels::MapKernel& kernel) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  const NDArray& z = block.output(0);
  if (z.isEmpty()) return Status::OK;

  if (y.dataType() == x.dataType()) {
    kernels::map(kernel, {x, y}, {z});
  } else {
    kernels::map(kernel, {x, y.cast(x.dataType())}, {z});
  }
  return Status::OK;
}

void sumToGradient(const NDArray& terms, const NDArray& gradient) {
  if (terms.isEmpty()) {
    gradient.nullify();
    return;
  }
  const AxisSet axes = kernels::stretchedAxes(gradient.dims(), terms.dims());
  kernels::reduce(kernels::Fold::Sum, terms, axes, gradient);
}

ShapeList* binaryGradientShapes(Context& block) {
  const Shape& x = block.input(0).shape();
  const Shape& y = block.input(1).shape();
  const Shape z = broadcastShape(x, y, x.dataType());
  require(z.hasSameDims(block.input(2).shape()),
          "grad must have the shape {} of the result, got {}", z.dims(), block.input(2).dims());
  return block.outputShapes(x, y);
}

void allowArithmeticTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true);
}

OpDescription& describeBinary(OpDescription& op, const char* summary) {
  return op.summary(summary).input("x").input("y").output("z");
}

void describeBinaryGradient(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").input("y").input("grad").output("grad_x").output("grad_y");
}

}  // namespace sd::ops
