#include "ops/images/resize.h"

namespace sd::ops {
namespace {

using kernels::Coordinates;
using kernels::Filter;

void chooseMethod(Resize& resize, LongType method) {
  const auto useFilter = [&](Filter filter) {
    resize.method = Resize::Method::Filtered;
    resize.filter = filter;
  };

  switch (method) {
    case 0: useFilter(Filter::Triangle); break;
    case 1: resize.method = Resize::Method::Nearest; break;
    case 2:
      useFilter(Filter::Keys);
      if (!resize.antialias) resize.method = Resize::Method::Cubic;
      break;
    case 3: resize.method = Resize::Method::Area; break;
    case 4: useFilter(Filter::Gaussian); break;
    case 5: useFilter(Filter::Lanczos3); break;
    case 6: useFilter(Filter::Lanczos5); break;
    case 7: useFilter(Filter::Mitchell); break;
    default: fail("method must be in [0, 7], got {}", method);
  }
}

void readNearestModes(Resize& resize, const Context& block) {
  const LongType mode = block.intArg(1, 2);
  resize.coordinates =
      mode >= 0 && mode <= 2 ? static_cast<Coordinates>(mode) : Coordinates::HalfPixel;

  const LongType rounding = block.numI() == 3 ? block.intArg(2) : 0;
  require(rounding >= 0 && rounding <= 3, "nearest_mode must be in [0, 3], got {}", rounding);
  resize.rounding = static_cast<kernels::Rounding>(rounding);
}

Resize generalResize(const Context& block, int sizeInput) {
  Resize resize(block.input(0), ImageSize::in(block.input(sizeInput)));
  resize.order = 'c';
  resize.cubicCoefficient = static_cast<float>(block.floatArg(0, -0.5));
  if (block.boolArg(0, false)) resize.preserveAspectRatio();
  resize.antialias = block.boolArg(1, false);
  resize.excludeOutside = block.boolArg(2, true);
  chooseMethod(resize, block.intArg(0, 0));

  if (resize.method == Resize::Method::Nearest) {
    readNearestModes(resize, block);
    resize.type = block.input(0).dataType();
    return resize;
  }

  const LongType mode = block.intArg(1, 1);
  require(mode >= 0 && mode <= 2, "coordinate_mode must be in [0, 2], got {}", mode);
  require(resize.method == Resize::Method::Cubic || (mode == 1 && resize.excludeOutside),
          "coordinate_mode must be 1 and exclude_outside true, except for nearest and for bicubic "
          "without antialias");
  resize.coordinates = static_cast<Coordinates>(mode);
  return resize;
}

void describeGeneralResize(OpDescription& op) {
  op.input("size").indices().about("oH and oW").intArg("method", 0);
  op.about(
      "0 bilinear, 1 nearest, 2 bicubic, 3 area, 4 Gaussian, 5 Lanczos-3, 6 Lanczos-5, 7 Mitchell");
  op.optionalIntArg("coordinate_mode").about("0 asymmetric, 1 half-pixel, 2 pixel centres");
  op.intArg("nearest_mode", 0).about("rounds 0 down, 1 halves down, 2 halves up, 3 up");
  op.floatArg("cubic_coefficient", -0.5).boolArg("preserve_aspect_ratio", false);
  op.boolArg("antialias", false).boolArg("exclude_outside", true);
  op.about("whether bicubic leaves out samples past the edge, or repeats the edge");
}

}  // namespace

RESIZE_OP_IMPL(image_resize, 2, -2, -2, allowAnyResize, generalResize) {
  op.summary("Resizes images as TensorFlow 2 does.").gradient("image_resize_bp");
  describeGeneralResize(describeResized(op, "float32, or like images for nearest"));
}

RESIZE_GRADIENT_OP_IMPL(image_resize_bp, image_resize, generalResize, describeGeneralResize);

}  // namespace sd::ops
