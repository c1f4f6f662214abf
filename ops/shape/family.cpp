#include "ops/shape/family.h"

namespace sd::ops::shapes {
namespace {

// As many as a Context holds.
constexpr LongType kMaxOutputs = 1 << 20;

Dims withoutOnes(DimSpan dims) {
  Dims kept;
  for (const LongType dim : dims) {
    if (dim != 1) kept.push_back(dim);
  }
  return kept;
}

}  // namespace

Dims listOr(const NDArray* input, DimSpan arguments) {
  return input != nullptr ? kernels::readDims(*input) : Dims(arguments);
}

NDArray vectorOver(DimSpan values) {
  return {const_cast<LongType*>(values.data()), Shape::vector(INT64, values.size())};
}

char takeOrder(DimSpan& arguments) {
  if (arguments.empty() || (arguments[0] != -'c' && arguments[0] != -'f')) return 'c';

  const auto order = static_cast<char>(-arguments[0]);
  arguments = arguments.from(1);
  return order;
}

DataType fixedWidthType(DataType type) {
  require(elementSize(type) > 0, "dtype must be that of numbers or bool, got {}", type);
  return type;
}

Shape shapeLike(const NDArray& x, DimSpan dims) {
  if (x.shape().isShapeless() && dims.empty()) return x.shape();
  return {x.dataType(), dims, x.ordering()};
}

Shape rowMajorLike(const NDArray& x, DataType type) {
  return x.shape().isShapeless() ? Shape::shapeless(type) : Shape(type, x.dims());
}

ShapeList* shapesOfInputs(Context& block, int count) {
  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < count; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

ShapeList* repeatedShapes(Context& block, const Shape& shape, LongType count) {
  require(count <= kMaxOutputs, "a call can have at most {} outputs, not {}", kMaxOutputs, count);
  if (count == 0) return block.outputShapes();

  ShapeList* shapes = block.outputShapes(shape);
  for (LongType k = 1; k < count; ++k) shapes->borrow(shapes->shape(0));
  return shapes;
}

kernels::Pieces firstOutputs(Context& block, LongType count) {
  return kernels::Pieces(block.fastpath_out()).first(count);
}

NDArray gradientOf(DimSpan dims, const NDArray& grad) {
  if (grad.dims() == dims) return grad.view();
  if (grad.isEmpty() && productOf(dims) == 0) return grad.view(Shape(grad.dataType(), dims));

  require(!grad.isEmpty() && withoutOnes(grad.dims()) == withoutOnes(dims),
          "grad must have the shape {} of the forward output, got {}", dims, grad.dims());
  return views::reshape(grad, dims);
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

OpDescriptor* measuresAnyType(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
  return op->setAllowedOutputTypes({ALL_NUMBERS});
}

OpDescriptor* reshapesAnyType(OpDescriptor* op) {
  op->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
  return op->setSameMode(true)->setAliasSafe(true);
}

OpDescriptor* movesAnyType(OpDescriptor* op) {
  return op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setSameMode(true)->setAliasSafe(false);
}

OpDescriptor* cutsAnyType(OpDescriptor* op) {
  return op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(INHERIT);
}

OpDescriptor* givesFloatGradients(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes({ALL_FLOATS});
  return op->setAliasSafe(false);
}

}  // namespace sd::ops::shapes
