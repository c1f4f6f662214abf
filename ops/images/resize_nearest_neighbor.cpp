#include "ndops/op.h"
#include "ops/images/resize.h"

namespace sd::ops {
namespace {

Resize nearestResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), requestedSize(block, sizeInput, 3));
  resize.readAlignment(block, kernels::Coordinates::PixelCentre);
  resize.useNearestNeighbour();
  resize.type = block.input(0).dataType();
  return resize;
}

void describeNearestResize(OpDescription& op) {
  op.optionalInput("size");
  op.optionalIntArg("height").optionalIntArg("width");
  op.boolArg("align_corners", false).boolArg("half_pixel_centers", false);
}

}  // namespace

CUSTOM_OP_IMPL(resize_nearest_neighbor, 1, 1, false, 0, -2) {
  return nearestResize(block, 1).run(block);
}

DECLARE_SHAPE_FN(resize_nearest_neighbor) {
  return block.outputShapes(nearestResize(block, 1).outputShape());
}

DECLARE_TYPES(resize_nearest_neighbor) {
  allowAnyResize(getOpDescriptor());
}

DESCRIBE_OP(resize_nearest_neighbor) {
  op.summary("Resizes channels-last images by repeating or skipping pixels.");
  describeNearestResize(op.input("images").output("resized"));
  op.gradient("resize_nearest_neighbor_bp").tensorflow("ResizeNearestNeighbor");
}

CONFIGURABLE_OP_IMPL(resize_nearest_neighbor_bp, 2, 1, false, 0, 0) {
  return nearestResize(block, 2).runBackward(block);
}

DECLARE_TYPES(resize_nearest_neighbor_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(resize_nearest_neighbor_bp) {
  op.summary("The gradient of resize_nearest_neighbor.");
  describeNearestResize(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
