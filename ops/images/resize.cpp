#include "ops/images/resize.h"

#include <cmath>

#include "kernels/moving/copy.h"
#include "kernels/resampling/resample.h"

namespace sd::ops {
namespace {

NDArray asBatch(const NDArray& images) {
  return images.rankOf() == 4 ? images.view() : views::insertAxis(images, 0);
}

}  // namespace

Resize::Resize(const NDArray& images, ImageSize size)
    : order(images.ordering()), images_(images), size_(size) {
  require(images.rankOf() == 3 || images.rankOf() == 4,
          "images must be [height, width, channels] or a batch of those, got shape {}",
          images.dims());
}

void Resize::preserveAspectRatio() {
  const auto height = static_cast<double>(images_.sizeAt(-3));
  const auto width = static_cast<double>(images_.sizeAt(-2));
  require(height > 0 && width > 0, "images of shape {} have no aspect ratio", images_.dims());
  size_.width =
      convertElement<LongType>(std::ceil(static_cast<double>(size_.height) / (height / width)));
}

void Resize::readAlignment(const Context& block, kernels::Coordinates halfPixel) {
  alignCorners = block.boolArg(0, false);
  if (!block.boolArg(1, false)) return;

  require(!alignCorners, "align_corners and half_pixel_centers cannot both be true");
  coordinates = halfPixel;
}

void Resize::useNearestNeighbour() {
  method = Method::Nearest;
  rounding = alignCorners ? kernels::Rounding::HalfUp : kernels::Rounding::Floor;
}

void Resize::useBicubic() {
  method = Method::Cubic;
  excludeOutside = coordinates == kernels::Coordinates::HalfPixel;
  cubicCoefficient = excludeOutside ? -0.5F : -0.75F;
}

Shape Resize::outputShape() const {
  Dims dims = images_.dims();
  dims[dims.size() - 3] = size_.height;
  dims[dims.size() - 2] = size_.width;

  const Shape shape(type, dims, order);
  require(shape.isEmpty() || !images_.isEmpty(), "images of shape {} have no pixels to resize",
          images_.dims());
  return shape;
}

kernels::AxisTaps Resize::taps(LongType samples, LongType outputs) const {
  const kernels::AxisScale axis = {samples, outputs, coordinates, alignCorners};
  switch (method) {
    case Method::Linear: return kernels::linearTaps(axis);
    case Method::Cubic: return kernels::cubicTaps(axis, cubicCoefficient, excludeOutside);
    case Method::Area: return kernels::areaTaps(axis);
    case Method::Filtered: return kernels::filterTaps(axis, filter, cubicCoefficient, antialias);
    default: return kernels::nearestTaps(axis, rounding);
  }
}

bool Resize::isCopy() const {
  return (method == Method::Nearest || method == Method::Linear) &&
         size_.height == images_.sizeAt(-3) && size_.width == images_.sizeAt(-2);
}

Status Resize::run(Context& block) const {
  const NDArray& out = block.output(0);
  if (out.isEmpty()) return Status::OK;

  if (isCopy()) {
    kernels::copy(images_, out);
  } else {
    kernels::resample(asBatch(images_), rowTaps(), columnTaps(), asBatch(out));
  }
  return Status::OK;
}

Status Resize::runBackward(Context& block) const {
  const NDArray& gradient = imageGradient(block, outputShape().dims());
  const NDArray& out = block.output(0);
  if (isCopy()) {
    kernels::copy(gradient, out);
    return Status::OK;
  }

  out.nullify();
  if (gradient.isEmpty()) return Status::OK;

  kernels::addResampleGradient(asBatch(gradient), rowTaps(), columnTaps(), asBatch(out));
  return Status::OK;
}

ImageSize requestedSize(const Context& block, int sizeInput, int mostArguments) {
  if (block.width() > sizeInput) {
    require(block.numI() <= 1, "the size is given both as an input and as integer arguments");
    return ImageSize::in(block.input(sizeInput));
  }

  require(block.numI() >= 2, "the size is needed, as input {} or as two integer arguments",
          sizeInput);
  require(block.numI() <= mostArguments, "expected at most {} integer arguments, got {}",
          mostArguments, block.numI());
  return {block.intArg(0), block.intArg(1)};
}

void allowFloatResize(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_FLOATS});
}

void allowAnyResize(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

OpDescription& describeResized(OpDescription& op, const char* dtype) {
  op.input("images").shaped("[N, H, W, C] or [H, W, C]");
  return op.output("resized").shaped("[..., oH, oW, C]").typed(dtype);
}

}  // namespace sd::ops
