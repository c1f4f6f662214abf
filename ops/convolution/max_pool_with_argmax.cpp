#include <limits>

#include "ops/convolution/pooling.h"

namespace sd::ops {
namespace {

void checkArgmaxType(const NDArray& x, DataType type) {
  require(type == INT32 || type == INT64, "index_dtype must be int32 or int64, got {}", type);

  const LongType positions = productOf(x.dims().from(1));
  require(type == INT64 || positions <= std::numeric_limits<std::int32_t>::max(),
          "int32 cannot hold the {} positions of an image", positions);
}

}  // namespace

CUSTOM_OP_IMPL(max_pool_with_argmax, 1, 2, false, 0, 9) {
  checkArgmaxType(block.input(0), block.output(1).dataType());

  const PoolingCall call(block, 2, PoolingKind::Max);
  const Status status = call.run();
  call.locateMaxima(block.output(1));
  return status;
}

DECLARE_SHAPE_FN(max_pool_with_argmax) {
  const Shape values = PoolingCall(block, 2, PoolingKind::Max).outputShape();
  const DataType indexType = block.dtypeArg(0, INT64);
  checkArgmaxType(block.input(0), indexType);
  return block.outputShapes(values, values.dense(indexType));
}

DECLARE_TYPES(max_pool_with_argmax) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedOutputTypes(0, {INHERIT})
      ->setAllowedOutputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(max_pool_with_argmax) {
  op.summary(
      "maxpool2d, and the row-major position of each window's first maximum within its image, or "
      "-1 for a window that lies in the padding.");
  op.input("x").shaped(ImageShapes::of(2).input).output("values").shaped(ImageShapes::of(2).pooled);
  op.output("indices").shaped("like values").typed("given by index_dtype");
  op.dtypeArg("index_dtype", INT64);
  describePoolingArguments(op, 2, PoolingKind::Max);
  op.gradient("maxpool2d_bp").tensorflow("MaxPoolWithArgmax");
}

}  // namespace sd::ops
