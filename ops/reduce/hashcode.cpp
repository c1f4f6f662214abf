#include <algorithm>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

constexpr LongType kHashBlock = 32;

/// Java's Arrays.hashCode, in 64 bits, of each block of `values`.
template <class T>
PoolVector<LongType> hashBlocks(const T* values, LongType count) {
  PoolVector<LongType> hashes(divideRoundingUp(count, kHashBlock));
  parallel_for(std::ssize(hashes), grainFor(4 * kHashBlock), [&](LongType begin, LongType end) {
    for (LongType block = begin; block < end; ++block) {
      LongType hash = 1;
      const LongType stop = std::min(count, (block + 1) * kHashBlock);
      for (LongType k = block * kHashBlock; k < stop; ++k) hash = 31 * hash + values[k];
      hashes[block] = hash;
    }
  });
  return hashes;
}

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
  op.summary("A hash of the elements in row-major order.").input("x").output("hash");
}

}  // namespace sd::ops
