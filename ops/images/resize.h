// What the resize ops share. Each has a parser that fills in a Resize, and that is told which input
// is the size: input 1, or in a gradient op input 2.
#pragma once

#include "kernels/resampling/axis_taps.h"
#include "ops/images/image_arguments.h"

/// TYPES sets the dtype rules. The body of the description follows.
#define RESIZE_OP_IMPL(NAME, NIN, TARGS, IARGS, TYPES, PARSER) \
  CUSTOM_OP_IMPL(NAME, NIN, 1, false, TARGS, IARGS) {          \
    return PARSER(block, 1).run(block);                        \
  }                                                            \
  DECLARE_SHAPE_FN(NAME) {                                     \
    return block.outputShapes(PARSER(block, 1).outputShape()); \
  }                                                            \
  DECLARE_TYPES(NAME) {                                        \
    TYPES(getOpDescriptor());                                  \
  }                                                            \
  DESCRIBE_OP(NAME)

/// DESCRIBE lists what it shares with FORWARD: the inputs from the size on, and the arguments.
#define RESIZE_GRADIENT_OP_IMPL(NAME, FORWARD, PARSER, DESCRIBE)      \
  CONFIGURABLE_OP_IMPL(NAME, 2, 1, false, 0, 0) {                     \
    return PARSER(block, 2).runBackward(block);                       \
  }                                                                   \
  DECLARE_TYPES(NAME) {                                               \
    allowFloatImages(getOpDescriptor());                              \
  }                                                                   \
  DESCRIBE_OP(NAME) {                                                 \
    op.summary("The gradient of " #FORWARD ".");                      \
    DESCRIBE(op.input("images").input("grad").output("grad_images")); \
  }                                                                   \
  static_assert(true)

namespace sd::ops {

/// A call that resizes [B, H, W, C] or [H, W, C] images.
class Resize {
 public:
  enum class Method { Nearest, Linear, Cubic, Area, Filtered };

  Resize(const NDArray& images, ImageSize size);

  /// Keeps the height, and derives the width from it.
  void preserveAspectRatio();

  /// Reads align_corners and half_pixel_centers. The latter chooses `halfPixel`.
  void readAlignment(const Context& block, kernels::Coordinates halfPixel);

  /// TensorFlow 1's methods, whose details depend on the alignment.
  void useNearestNeighbour();
  void useBicubic();

  Shape outputShape() const;
  Status run(Context& block) const;
  Status runBackward(Context& block) const;

  Method method = Method::Nearest;
  kernels::Coordinates coordinates = kernels::Coordinates::Asymmetric;
  kernels::Rounding rounding = kernels::Rounding::Floor;
  kernels::Filter filter = kernels::Filter::Triangle;
  float cubicCoefficient = 0;
  bool alignCorners = false;
  bool antialias = false;
  bool excludeOutside = false;

  DataType type = FLOAT32;
  char order;

 private:
  bool isCopy() const;
  kernels::AxisTaps taps(LongType samples, LongType outputs) const;
  kernels::AxisTaps rowTaps() const { return taps(images_.sizeAt(-3), size_.height); }
  kernels::AxisTaps columnTaps() const { return taps(images_.sizeAt(-2), size_.width); }

  const NDArray& images_;
  ImageSize size_;
};

/// From input `sizeInput`, or else from the first two of at most `mostArguments` integer arguments.
ImageSize requestedSize(const Context& block, int sizeInput, int mostArguments);

void allowFloatResize(OpDescriptor* op);
void allowAnyResize(OpDescriptor* op);

/// The images, and the result with its `dtype`.
OpDescription& describeResized(OpDescription& op, const char* dtype);

}  // namespace sd::ops
