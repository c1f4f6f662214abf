#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(invert_permutation, 1, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const LongType length = x.lengthOf();
  const bool isLine = x.rankOf() == 2 && length > 1 && (x.sizeAt(0) == 1 || x.sizeAt(1) == 1);
  require(length > 0 && (x.rankOf() == 1 || isLine),
          "x must be a vector that is not empty, got shape {}", x.dims());

  constexpr LongType kUnseen = -1;
  const PoolVector<LongType> values = kernels::readIntegers(x);
  PoolVector<LongType> inverse(length, kUnseen);
  for (LongType k = 0; k < length; ++k) {
    const LongType value = values[k];
    require(value >= 0 && value < length, "the values must be in [0, {}), got {}", length, value);
    require(inverse[value] == kUnseen, "the value {} is repeated", value);
    inverse[value] = k;
  }

  kernels::copy(NDArray(inverse.data(), Shape(INT64, x.dims())), block.output(0));
  return Status::OK;
}
DECLARE_SYN(InvertPermutation, invert_permutation);

DECLARE_SAME_TYPE(invert_permutation)

DESCRIBE_OP(invert_permutation) {
  op.summary("The permutation y for which y[x[k]] = k.").input("x").indices().output("y");
  op.tensorflow("InvertPermutation");
}

}  // namespace sd::ops
