#include "ops/common/quantised.h"

#include "formulas/arithmetic.h"
#include "formulas/quantisation.h"
#include "kernels/elementwise/map.h"

namespace sd::ops {

NDArray forWholeArray(std::string_view name, const NDArray& parameter) {
  require(parameter.lengthOf() == 1, "{} must be one number, got shape {}", name, parameter.dims());
  return parameter.view(Shape::scalar(parameter.dataType()));
}

NDArray alongAxis(std::string_view name, const NDArray& parameter, DimSpan dims, LongType axis) {
  if (parameter.lengthOf() == 1) return forWholeArray(name, parameter);

  const int position = normalizeAxis(axis, dims.size());
  require(parameter.rankOf() == 1 && parameter.lengthOf() == dims[position],
          "{} must be one number, or one for each index of axis {} of shape {}, got shape {}", name,
          position, dims, parameter.dims());

  NDArray view = parameter.view();
  while (view.rankOf() < dims.size() - position) view = views::insertAxis(view, 1);
  return view;
}

const NDArray* zeroPointOf(const Context& block, int index, std::string_view name,
                           const NDArray& levels) {
  const NDArray* zeroPoint = block.optionalInput(index);
  if (zeroPoint == nullptr || zeroPoint->isEmpty()) return nullptr;

  require(zeroPoint->dataType() == levels.dataType(), "{} must be {} like its array, got {}", name,
          levels.dataType(), zeroPoint->dataType());
  return zeroPoint;
}

void Requantisation::apply(const NDArray& sums, const NDArray& y) const {
  if (y.isEmpty()) return;

  const NDArray factor =
      NDArray::uninitialized(Shape(FLOAT32, broadcastDims(leftScale.dims(), rightScale.dims())));
  kernels::map(formula::multiply, {leftScale, rightScale}, {factor}, {}, FLOAT32);
  kernels::map(formula::quotient, {factor, scale}, {factor});

  // The conversion to y's dtype saturates.
  kernels::map(formula::rescaleLevel, {sums, factor, zeroPoint}, {y}, {}, FLOAT32);
}

void allowQuantisedProductTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({INT8, UINT8})->setAllowedOutputTypes({INT8, UINT8});
  for (const int scale : {1, 4, 6}) op->setAllowedInputTypes(scale, {ALL_FLOATS});
}

}  // namespace sd::ops
