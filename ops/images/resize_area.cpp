#include "ndops/op.h"
#include "ops/images/resize.h"

namespace sd::ops {
namespace {

Resize areaResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), requestedSize(block, sizeInput, 2));
  resize.method = Resize::Method::Area;
  resize.alignCorners = block.boolArg(0, false);
  return resize;
}

void describeAreaResize(OpDescription& op) {
  op.optionalInput("size");
  op.optionalIntArg("height").optionalIntArg("width");
  op.boolArg("align_corners", false);
}

}  // namespace

CUSTOM_OP_IMPL(resize_area, 1, 1, false, 0, -2) {
  return areaResize(block, 1).run(block);
}

DECLARE_SHAPE_FN(resize_area) {
  return block.outputShapes(areaResize(block, 1).outputShape());
}

DECLARE_TYPES(resize_area) {
  allowFloatResize(getOpDescriptor());
}

DESCRIBE_OP(resize_area) {
  op.summary(
      "Resizes channels-last images into float32: each pixel is the mean of the area it covers.");
  describeAreaResize(op.input("images").output("resized"));
  op.gradient("resize_area_bp").tensorflow("ResizeArea");
}

CONFIGURABLE_OP_IMPL(resize_area_bp, 2, 1, false, 0, 0) {
  return areaResize(block, 2).runBackward(block);
}

DECLARE_TYPES(resize_area_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(resize_area_bp) {
  op.summary("The gradient of resize_area.");
  describeAreaResize(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
