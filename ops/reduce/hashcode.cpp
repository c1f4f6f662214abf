#include "kernels/moving/dense.h"
#include "kernels/reducing/hash.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

using kernels::hashBlocks;

/// Floats count by their bits, the 16-bit ones as float32.
PoolVector<LongType> hashElements(const NDArray& x) {
  const DataType given = x.dataType();
  const DataType type = isFloat(given) ? computeType(given) : given == INT32 ? INT32 : INT64;
  const NDArray dense = kernels::contiguous(x, type);
  return elementSize(type) == 4
             ? hashBlocks(reinterpret_cast<const std::int32_t*>(dense.bytes()), x.lengthOf())
             : hashBlocks(reinterpret_cast<const LongType*>(dense.bytes()), x.lengthOf());
}

}  // namespace

CUSTOM_OP_IMPL(hashcode, 1, 1, false, 0, 0) {
  PoolVector<LongType> level = hashElements(block.input(0));
  while (level.size() > 1) level = hashBlocks(level.data(), std::ssize(level));
  block.output(0).assign(level[0]);
  return Status::OK;
}

DECLARE_SHAPE_FN(hashcode) {
  require(block.width() == 1, "there must be one input, got {}", block.width());
  require(!block.input(0).isEmpty(), "x must not be empty");
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(hashcode) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(INT64);
}

DESCRIBE_OP(hashcode) {
  op.summary("A hash of the elements in row-major order.");
  op.input("x").output("hash").shaped("[]").typed("int64");
}

}  // namespace sd::ops
