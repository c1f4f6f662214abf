#include "ndops/op.h"
#include "ops/images/resize.h"

namespace sd::ops {
namespace {

Resize bilinearResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), requestedSize(block, sizeInput, 2));
  resize.method = Resize::Method::Linear;
  resize.readAlignment(block, kernels::Coordinates::HalfPixel);
  if (isFloat(block.input(0).dataType())) resize.type = block.input(0).dataType();
  return resize;
}

void describeBilinearResize(OpDescription& op) {
  op.optionalInput("size");
  op.optionalIntArg("height").optionalIntArg("width");
  op.boolArg("align_corners", false).boolArg("half_pixel_centers", false);
}

}  // namespace

CUSTOM_OP_IMPL(resize_bilinear, 1, 1, false, 0, -2) {
  return bilinearResize(block, 1).run(block);
}

DECLARE_SHAPE_FN(resize_bilinear) {
  return block.outputShapes(bilinearResize(block, 1).outputShape());
}

DECLARE_TYPES(resize_bilinear) {
  allowFloatResize(getOpDescriptor());
}

DESCRIBE_OP(resize_bilinear) {
  op.summary("Resizes channels-last images by linear interpolation. Integers give float32.");
  describeBilinearResize(op.input("images").output("resized"));
  op.gradient("resize_bilinear_bp").tensorflow("ResizeBilinear");
}

CONFIGURABLE_OP_IMPL(resize_bilinear_bp, 2, 1, false, 0, 0) {
  return bilinearResize(block, 2).runBackward(block);
}

DECLARE_TYPES(resize_bilinear_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(resize_bilinear_bp) {
  op.summary("The gradient of resize_bilinear.");
  describeBilinearResize(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
