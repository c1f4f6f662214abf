// How to write an op that moves blocks of an array's spatial axes into another axis, or back.
#pragma once

#include "ops/common/string_numbers.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops::shapes {

enum class Direction { FromSpace, ToSpace };

}  // namespace sd::ops::shapes

/// BLOCKS makes an object with outputDims(), apply(x, y) and undo(y, x). The inputs after x hold
/// integers. The body of the description follows.
#define BLOCKS_OP_IMPL(NAME, NIN, IARGS, BLOCKS)                                                \
  CUSTOM_OP_IMPL(NAME, NIN, 1, false, 0, IARGS) {                                               \
    return moveElements(block,                                                                  \
                        [&](Context& call) { (BLOCKS).apply(call.input(0), call.output(0)); }); \
  }                                                                                             \
  DECLARE_SHAPE_FN(NAME) {                                                                      \
    return block.outputShapes(Shape(block.input(0).dataType(), (BLOCKS).outputDims()));         \
  }                                                                                             \
  DECLARE_TYPES(NAME) {                                                                         \
    shapes::allowStringCopyTypes(getOpDescriptor());                                            \
    for (int k = 1; k < (NIN); ++k) getOpDescriptor()->setAllowedInputTypes(k, {ALL_INTS});     \
  }                                                                                             \
  DESCRIBE_OP(NAME)

/// Its gradient, whose last input is grad.
#define BLOCKS_GRADIENT_OP_IMPL(NAME, NIN, IARGS, BLOCKS)                                        \
  CUSTOM_OP_IMPL(NAME, NIN, 1, false, 0, IARGS) {                                                \
    const auto blocks = BLOCKS;                                                                  \
    blocks.undo(shapes::gradientOf(blocks.outputDims(), block.input(NIN - 1)), block.output(0)); \
    return Status::OK;                                                                           \
  }                                                                                              \
  DECLARE_SHAPE_FN(NAME) {                                                                       \
    return shapes::gradientShapes(block, (BLOCKS).outputDims(), block.input(NIN - 1));           \
  }                                                                                              \
  DECLARE_TYPES(NAME) {                                                                          \
    shapes::allowGradientTypes(getOpDescriptor());                                               \
  }                                                                                              \
  DESCRIBE_OP(NAME)
