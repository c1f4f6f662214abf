#include <algorithm>

#include "ops/shape/family.h"

namespace sd::ops {

CUSTOM_OP_IMPL(eye, -2, 1, false, -2, -2) {
  const NDArray& y = block.output(0);
  y.nullify();

  Dims dims = y.dims().first(y.rankOf() - 2);
  Dims strides = y.strides().first(y.rankOf() - 2);
  dims.push_back(std::min(y.sizeAt(-2), y.sizeAt(-1)));
  strides.push_back(y.strideAt(-2) + y.strideAt(-1));

  const NDArray diagonals = y.view(Shape(y.dataType(), dims, strides, 'c'));
  diagonals.assign(1);
  return Status::OK;
}

DECLARE_SHAPE_FN(eye) {
  PoolVector<LongType> listed;
  for (const NDArray* input : block.inputs()) {
    require(input->rankOf() == 1, "each input must be a vector, got shape {}", input->dims());
    for (const LongType size : kernels::readDims(*input)) listed.push_back(size);
  }

  DimSpan sizes = block.width() > 0 ? DimSpan(listed) : block.intArgs();
  const char layout = shapes::takeOrder(sizes);
  require(!sizes.empty(), "the number of rows is needed, as an argument or in an input");

  Dims dims = sizes.from(2);
  dims.append({sizes[0], sizes[sizes.size() > 1 ? 1 : 0]});
  const DataType type = dataTypeFromCode(convertElement<LongType>(block.floatArg(0, FLOAT32)));
  return block.outputShapes(Shape(shapes::fixedWidthType(type), dims, layout));
}

DECLARE_TYPES(eye) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(eye) {
  op.summary(
      "Matrices with ones on the diagonal and zeros elsewhere. The sizes are the rows, the columns "
      "(by default as many) and the batch shape; a leading -102 asks for column-major order.");
  op.inputs("size_inputs").output("y").intArgs("sizes").floatArg("dtype_code", FLOAT32);
}

}  // namespace sd::ops
