#include "ndops/op.h"
#include "ops/images/resize.h"

namespace sd::ops {
namespace {

LongType classicMethod(const Context& block, int sizeInput) {
  if (block.width() > sizeInput + 1)
    return oneNumber<LongType>(block.input(sizeInput + 1), "method");
  if (block.width() > sizeInput) return block.numI() == 1 ? block.intArg(0) : 0;
  return block.intArg(2, 0);
}

Resize classicResize(const Context& block, int sizeInput) {
  const bool hasSize = block.width() > sizeInput;
  Resize resize(block.input(0), hasSize ? ImageSize::in(block.input(sizeInput))
                                        : requestedSize(block, sizeInput, 3));
  resize.alignCorners = block.boolArg(0, false);
  if (block.boolArg(1, false)) resize.preserveAspectRatio();

  switch (const LongType method = classicMethod(block, sizeInput)) {
    case 0: resize.method = Resize::Method::Linear; break;
    case 1: resize.useNearestNeighbour(); break;
    case 2: resize.useBicubic(); break;
    case 3: resize.method = Resize::Method::Area; break;
    default: fail("method must be in [0, 3], got {}", method);
  }
  return resize;
}

void describeClassicResize(OpDescription& op) {
  op.optionalInput("size").optionalInput("method_input");
  op.optionalIntArg("height").optionalIntArg("width").optionalIntArg("method");
  op.boolArg("align_corners", false).boolArg("preserve_aspect_ratio", false);
}

}  // namespace

CUSTOM_OP_IMPL(resize_images, 1, 1, false, 0, 0) {
  return classicResize(block, 1).run(block);
}

DECLARE_SHAPE_FN(resize_images) {
  return block.outputShapes(classicResize(block, 1).outputShape());
}

DECLARE_TYPES(resize_images) {
  allowFloatResize(getOpDescriptor());
}

DESCRIBE_OP(resize_images) {
  op.summary(
      "Resizes channels-last images into float32, as TensorFlow 1 does. The methods are 0 "
      "bilinear, 1 nearest, 2 bicubic and 3 area. Beside a size input, a lone integer argument is "
      "the method.");
  describeClassicResize(op.input("images").output("resized"));
  op.gradient("resize_images_bp");
}

CONFIGURABLE_OP_IMPL(resize_images_bp, 2, 1, false, 0, 0) {
  return classicResize(block, 2).runBackward(block);
}

DECLARE_TYPES(resize_images_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(resize_images_bp) {
  op.summary("The gradient of resize_images.");
  describeClassicResize(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
