#include <limits>

#include "ndops/op.h"

namespace sd::ops {
namespace {

DataType limitedType(Context& block) {
  const DataType type = dataTypeFromCode(block.intArg(0));
  require(!isString(type), "{} has no least or greatest value", type);
  return type;
}

template <class T>
NDArray limitOf(bool isGreatest) {
  if constexpr (kIsHalfPrecision<T>) {
    const float greatest = std::is_same_v<T, float16> ? 0x1.ffcp15F : 0x1.fep127F;
    return NDArray::scalar(isGreatest ? greatest : -greatest);
  } else {
    using Limits = std::numeric_limits<T>;
    return NDArray::scalar(isGreatest ? Limits::max() : Limits::lowest());
  }
}

}  // namespace

CUSTOM_OP_IMPL(min_max_datatype, -2, 1, false, 0, 2) {
  const bool isGreatest = block.intArg(1) != 0;
  block.output(0).assign(dispatch<ElementTypes>(limitedType(block),
                                                [&]<class T>() { return limitOf<T>(isGreatest); }));
  return Status::OK;
}

DECLARE_SHAPE_FN(min_max_datatype) {
  return block.outputShapes(Shape::scalar(limitedType(block)));
}

DECLARE_TYPES(min_max_datatype) {
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(min_max_datatype) {
  op.summary("The least finite value of a dtype, or the greatest.");
  op.output("limit").shaped("[]").typed("by dtype_code").intArg("dtype_code").dtypeCode();
  op.intArg("greatest").about("0 for the least");
}

}  // namespace sd::ops
