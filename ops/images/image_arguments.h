// Inputs and arguments that several image ops take in the same way.
#pragma once

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {

template <Element T>
T oneNumber(const NDArray& input, const char* name) {
  require(input.lengthOf() == 1, "{} must be one number, got shape {}", name, input.dims());
  return input.e<T>(0);
}

/// An integer argument that numbers the values of an enum up to `last`, and is 0 by default.
template <class Choice>
Choice choiceArg(const Context& block, int index, const char* name, Choice last) {
  const LongType code = block.intArg(index, 0);
  require(code >= 0 && code <= static_cast<LongType>(last), "{} must be in [0, {}], got {}", name,
          static_cast<LongType>(last), code);
  return static_cast<Choice>(code);
}

/// Input `index` if there is one, and otherwise float argument 0.
inline double amountOf(const Context& block, int index, const char* name) {
  if (block.width() > index) return oneNumber<double>(block.input(index), name);

  require(block.numT() > 0, "{} is needed, as a float argument or as input {}", name, index);
  return block.floatArg(0);
}

inline void requireBoxes(const NDArray& boxes) {
  require(boxes.rankOf() == 2 && boxes.sizeAt(1) == 4, "boxes must be [N, 4], got shape {}",
          boxes.dims());
}

inline void requireImageAxes(const NDArray& images) {
  require(images.rankOf() >= 3, "images must have at least 3 axes, got shape {}", images.dims());
}

struct ImageSize {
  ImageSize(LongType rows, LongType columns) : height(rows), width(columns) {
    require(height >= 0 && width >= 0, "size must not be negative, got [{}, {}]", height, width);
  }

  static ImageSize in(const NDArray& size) {
    require(size.lengthOf() == 2, "size must hold a height and a width, got shape {}", size.dims());
    const Dims values = kernels::readDims(size);
    return {values[0], values[1]};
  }

  LongType height;
  LongType width;
};

/// Input 1 of a gradient op, whose forward op gives `dims`.
inline const NDArray& imageGradient(const Context& block, DimSpan dims) {
  requireDims("grad", block.input(1), dims);
  return block.input(1);
}

/// The output has the dtype of the images, which are floats. Other inputs are any numbers.
inline void allowFloatImages(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_FLOATS})->setSameMode(true);
}

}  // namespace sd::ops
