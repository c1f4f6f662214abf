#include <algorithm>

#include "ops/common/checks.h"
#include "ops/shape/arguments.h"
#include "ops/shape/outputs.h"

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
    requireRank("each input", *input, 1);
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
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_INTS});
}

DESCRIBE_OP(eye) {
  op.summary("Matrices with ones on the diagonal and zeros elsewhere.");
  op.inputs("size_inputs").indices().about("vectors that together stand for sizes");
  op.output("y").shaped("[..., rows, columns]").typed("given by dtype_code");
  op.intArgs("sizes").about(
      "the rows, the columns (by default as many) and the batch shape. A leading -102 asks for "
      "column-major order");
  op.floatArg("dtype_code", FLOAT32).dtypeCode();
}

}  // namespace sd::ops
