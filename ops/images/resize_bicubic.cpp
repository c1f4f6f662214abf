#include "ndops/op.h"
#include "ops/images/resize.h"

namespace sd::ops {
namespace {

Resize bicubicResize(const Context& block, int sizeInput) {
  require(block.width() > sizeInput, "size is missing");
  const ImageSize size = requestedSize(block, sizeInput, 0);

  Resize resize(block.input(0), size);
  require(resize.outputShape().isEmpty() || (size.height > 3 && size.width > 3),
          "size must be at least [4, 4], got [{}, {}]", size.height, size.width);
  resize.readAlignment(block, kernels::Coordinates::HalfPixel);
  resize.useBicubic();
  return resize;
}

void describeBicubicResize(OpDescription& op) {
  op.input("size");
  op.boolArg("align_corners", false).boolArg("half_pixel_centers", false);
}

}  // namespace

CUSTOM_OP_IMPL(resize_bicubic, 2, 1, false, 0, 0) {
  return bicubicResize(block, 1).run(block);
}

DECLARE_SHAPE_FN(resize_bicubic) {
  return block.outputShapes(bicubicResize(block, 1).outputShape());
}

DECLARE_TYPES(resize_bicubic) {
  allowFloatResize(getOpDescriptor());
}

DESCRIBE_OP(resize_bicubic) {
  op.summary(
      "Resizes channels-last images by cubic interpolation, into float32 and without clipping.");
  describeBicubicResize(op.input("images").output("resized"));
  op.gradient("resize_bicubic_bp").tensorflow("ResizeBicubic");
}

CONFIGURABLE_OP_IMPL(resize_bicubic_bp, 2, 1, false, 0, 0) {
  return bicubicResize(block, 2).runBackward(block);
}

DECLARE_TYPES(resize_bicubic_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(resize_bicubic_bp) {
  op.summary("The gradient of resize_bicubic.");
  describeBicubicResize(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
