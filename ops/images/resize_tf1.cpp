// TensorFlow 1's resize ops: one for each method, and resize_images, which takes any of them.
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

Resize bilinearResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), requestedSize(block, sizeInput, 2));
  resize.method = Resize::Method::Linear;
  resize.readAlignment(block, kernels::Coordinates::HalfPixel);
  if (isFloat(block.input(0).dataType())) resize.type = block.input(0).dataType();
  return resize;
}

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

Resize areaResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), requestedSize(block, sizeInput, 2));
  resize.method = Resize::Method::Area;
  resize.alignCorners = block.boolArg(0, false);
  return resize;
}

LongType classicMethod(const Context& block, int sizeInput) {
  if (block.width() > sizeInput + 1) {
    return oneNumber<LongType>(block.input(sizeInput + 1), "method");
  }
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

void describeSizeAndCorners(OpDescription& op) {
  op.optionalInput("size").indices().about("oH and oW, in place of height and width");
  op.optionalIntArg("height").optionalIntArg("width").boolArg("align_corners", false);
}

void describeSizeAndAlignment(OpDescription& op) {
  describeSizeAndCorners(op);
  op.boolArg("half_pixel_centers", false);
}

void describeBicubicResize(OpDescription& op) {
  op.input("size").indices().about("oH and oW, each at least 4");
  op.boolArg("align_corners", false).boolArg("half_pixel_centers", false);
}

void describeClassicResize(OpDescription& op) {
  describeSizeAndCorners(op);
  op.optionalInput("method_input").indices().boolArg("preserve_aspect_ratio", false);
  op.optionalIntArg("method").about("0 bilinear, 1 nearest, 2 bicubic, 3 area");
}

}  // namespace

RESIZE_OP_IMPL(resize_nearest_neighbor, 1, 0, -2, allowAnyResize, nearestResize) {
  op.summary("Resizes images by repeating or skipping pixels.");
  describeSizeAndAlignment(describeResized(op, "like images"));
  op.gradient("resize_nearest_neighbor_bp").tensorflow("ResizeNearestNeighbor");
}

RESIZE_GRADIENT_OP_IMPL(resize_nearest_neighbor_bp, resize_nearest_neighbor, nearestResize,
                        describeSizeAndAlignment);

RESIZE_OP_IMPL(resize_bilinear, 1, 0, -2, allowFloatResize, bilinearResize) {
  op.summary("Resizes images by linear interpolation.");
  describeSizeAndAlignment(describeResized(op, "like images, or float32 for integers"));
  op.gradient("resize_bilinear_bp").tensorflow("ResizeBilinear");
}

RESIZE_GRADIENT_OP_IMPL(resize_bilinear_bp, resize_bilinear, bilinearResize,
                        describeSizeAndAlignment);

RESIZE_OP_IMPL(resize_bicubic, 2, 0, 0, allowFloatResize, bicubicResize) {
  op.summary("Resizes images by cubic interpolation, without clipping.");
  describeBicubicResize(describeResized(op, "float32"));
  op.gradient("resize_bicubic_bp").tensorflow("ResizeBicubic");
}

RESIZE_GRADIENT_OP_IMPL(resize_bicubic_bp, resize_bicubic, bicubicResize, describeBicubicResize);

RESIZE_OP_IMPL(resize_area, 1, 0, -2, allowFloatResize, areaResize) {
  op.summary("Resizes images so that each pixel is the mean of the area it covers.");
  describeSizeAndCorners(describeResized(op, "float32"));
  op.gradient("resize_area_bp").tensorflow("ResizeArea");
}

RESIZE_GRADIENT_OP_IMPL(resize_area_bp, resize_area, areaResize, describeSizeAndCorners);

RESIZE_OP_IMPL(resize_images, 1, 0, 0, allowFloatResize, classicResize) {
  op.summary(
      "Resizes images as TensorFlow 1 does. Beside a size input, a lone integer argument is the "
      "method.");
  describeClassicResize(describeResized(op, "float32"));
  op.gradient("resize_images_bp");
}

RESIZE_GRADIENT_OP_IMPL(resize_images_bp, resize_images, classicResize, describeClassicResize);

}  // namespace sd::ops
