#include "formulas/updaters.h"
#include "kernels/elementwise/map.h"
#include "ndops/op.h"

namespace sd::ops {

OP_IMPL(barnes_gains, 3, 1, true) {
  const NDArray& gains = block.input(0);
  const DataType type = gains.dataType();
  for (const NDArray* other : {&block.input(1), &block.input(2)}) {
    require(other->isSameShape(gains) && other->dataType() == type,
            "all inputs must have one dtype and shape, got {} {} and {} {}", type, gains.dims(),
            other->dataType(), other->dims());
  }

  kernels::map(formula::adaptGain, {gains, block.input(1), block.input(2)}, {block.output(0)},
               {roundedTo(type, 0.2), roundedTo(type, 0.8), roundedTo(type, 0.01)});
  return Status::OK;
}

DECLARE_TYPES(barnes_gains) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(barnes_gains) {
  op.summary(
      "t-SNE's next gains: 0.2 more where gradient and increment differ in sign, else 0.8 times as "
      "much, and at least 0.01.");
  op.input("gains").input("gradient").input("increment").output("y");
}

}  // namespace sd::ops
