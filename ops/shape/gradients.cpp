#include "ops/shape/gradients.h"

#include "kernels/moving/copy.h"

namespace sd::ops::shapes {
namespace {

Dims withoutOnes(DimSpan dims) {
  Dims kept;
  for (const LongType dim : dims) {
    if (dim != 1) kept.push_back(dim);
  }
  return kept;
}

}  // namespace

NDArray gradientOf(DimSpan dims, const NDArray& grad) {
  if (grad.dims() == dims) return grad.view();
  if (grad.isEmpty() && productOf(dims) == 0) return grad.view(Shape(grad.dataType(), dims));

  require(!grad.isEmpty() && withoutOnes(grad.dims()) == withoutOnes(dims),
          "grad must have the shape {} of the forward output, got {}", dims, grad.dims());
  return views::reshape(grad, dims);
}

ShapeList* shapesOfInputs(Context& block, int count) {
  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < count; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

ShapeList* gradientShapes(Context& block, DimSpan dims, const NDArray& grad, int count) {
  gradientOf(dims, grad);
  return shapesOfInputs(block, count);
}

void requireGradients(const ShapeList& outputs, const Context& block, int first) {
  require(block.width() - first == outputs.size(), "{} gradients are needed, got {}",
          outputs.size(), block.width() - first);
  for (int k = 0; k < outputs.size(); ++k) {
    const Shape& grad = block.input(first + k).shape();
    const Shape& output = outputs.shape(k);
    require(grad.hasSameDims(output) || (grad.isEmpty() && output.isEmpty()),
            "gradient {} must have shape {}, got {}", k, output.dims(), grad.dims());
  }
}

void placeAmongZeros(const NDArray& grad, const NDArray& part, const NDArray& gradX) {
  const NDArray values = gradientOf(part.dims(), grad);
  if (part.lengthOf() < gradX.lengthOf()) gradX.nullify();
  kernels::copy(values, part);
}

OpDescriptor* allowGradientTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes({ALL_FLOATS});
  return op->setAliasSafe(false);
}

}  // namespace sd::ops::shapes
