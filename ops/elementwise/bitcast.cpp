#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

Shape reinterpretedShape(Context& block) {
  const Shape& x = block.input(0).shape();
  const DataType type = dataTypeFromCode(block.intArg(0));
  require(!isString(type), "bytes cannot be read as {}", type);

  const int from = elementSize(x.dataType());
  const int to = elementSize(type);
  Dims dims = x.dims();
  require(from >= to || (!dims.empty() && dims.back() == to / from),
          "to read {} as {}, the last axis must have size {}, got shape {}", x.dataType(), type,
          to / from, x.dims());
  if (from == to || x.isEmpty()) return x.dense(type);

  if (from > to) {
    dims.push_back(from / to);
  } else {
    dims.erase(dims.size() - 1);
  }
  return {type, dims};
}

}  // namespace

CUSTOM_OP_IMPL(bitcast, 1, 1, false, 0, 1) {
  const NDArray& y = block.output(0);
  const DataType type = dataTypeFromCode(block.intArg(0));
  require(y.dataType() == type, "the output must be {}, got {}", type, y.dataType());
  if (y.isEmpty()) return Status::OK;

  // As bytes, since x need not be aligned for a wider type.
  const auto bytesOf = [](const NDArray& dense) {
    return NDArray(dense.bytes(), Shape::vector(UINT8, dense.lengthOf() * dense.sizeOfT()));
  };
  const NDArray source = kernels::contiguous(block.input(0));
  const kernels::DenseOutput target(y, type);
  kernels::copy(bytesOf(source), bytesOf(target.array()));
  target.commit();
  return Status::OK;
}

DECLARE_SYN(BitCast, bitcast);

DECLARE_SHAPE_FN(bitcast) {
  return block.outputShapes(reinterpretedShape(block));
}

DECLARE_TYPES(bitcast) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(bitcast) {
  op.summary("The bytes of x read as another dtype.").input("x");
  op.output("y").shaped("x; a narrower dtype adds a last axis, and a wider one removes it");
  op.typed("by dtype_code").intArg("dtype_code").dtypeCode().tensorflow("Bitcast");
}

}  // namespace sd::ops
