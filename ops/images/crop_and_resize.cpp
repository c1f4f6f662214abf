#include <cmath>

#include "kernels/moving/dense.h"
#include "kernels/resampling/resample.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

using kernels::AxisTaps;

/// The outputs along one axis of a crop that fall inside the image. They are consecutive.
struct CropAxis {
  CropAxis(double from, double to, LongType samples, LongType outputs, bool nearest)
      : taps(nearest ? AxisTaps::Kind::Nearest : AxisTaps::Kind::Linear) {
    const auto last = static_cast<double>(samples - 1);
    for (LongType k = 0; k < outputs && samples > 0; ++k) {
      // Exact at both ends, so that a box that touches the border stays inside.
      const double share =
          outputs > 1 ? static_cast<double>(k) / static_cast<double>(outputs - 1) : 0.5;
      const auto x = static_cast<float>(std::lerp(from, to, share) * last);
      if (!(x >= 0 && x <= static_cast<float>(last))) continue;

      if (taps.outputs() == 0) first = k;
      if (nearest) {
        kernels::addNearest(taps, x, samples, kernels::Rounding::HalfUp);
      } else {
        kernels::addLinear(taps, x, samples);
      }
    }
  }

  AxisTaps taps;
  LongType first = 0;
};

struct CropBox {
  /// The part of crop `box` that shows the image.
  NDArray windowIn(const NDArray& crops) const {
    const NDArray crop = views::slice(crops, 0, box, 1);
    const NDArray band = views::slice(crop, 1, rows.first, rows.taps.outputs());
    return views::slice(band, 2, columns.first, columns.taps.outputs());
  }

  NDArray imageIn(const NDArray& images) const { return views::slice(images, 0, image, 1); }

  LongType box;
  LongType image;
  CropAxis rows;
  CropAxis columns;
};

/// The boxes, their image indices and the size are the inputs from `boxesInput` on.
Shape cropsShape(const Context& block, int boxesInput) {
  const NDArray& images = block.input(0);
  const NDArray& boxes = block.input(boxesInput);
  const NDArray& indices = block.input(boxesInput + 1);
  const ImageSize size = ImageSize::in(block.input(boxesInput + 2));

  requireRank("images", images, 4);
  requireBoxes(boxes);
  require(indices.lengthOf() == boxes.sizeAt(0),
          "box_indices must have an index for each of the {} boxes, got shape {}", boxes.sizeAt(0),
          indices.dims());
  return {images.dataType(),
          {boxes.sizeAt(0), size.height, size.width, images.sizeAt(3)},
          images.ordering()};
}

class CropBoxes {
 public:
  CropBoxes(const Context& block, int boxesInput)
      : images_(block.input(0)),
        corners_(kernels::contiguous(block.input(boxesInput), DOUBLE)),
        indices_(kernels::readIntegers(block.input(boxesInput + 1))),
        size_(ImageSize::in(block.input(boxesInput + 2))),
        nearest_(block.numI() == 1 && block.intArg(0) != 0) {
    for (const LongType index : indices_) {
      require(index >= 0 && index < images_.sizeAt(0),
              "box index {} is out of range for a batch of {}", index, images_.sizeAt(0));
    }
  }

  CropBox operator[](LongType box) const {
    const double* corners = corners_.data<double>() + 4 * box;
    return {box,
            indices_[box],
            {corners[0], corners[2], images_.sizeAt(1), size_.height, nearest_},
            {corners[1], corners[3], images_.sizeAt(2), size_.width, nearest_}};
  }

 private:
  const NDArray& images_;
  NDArray corners_;
  PoolVector<LongType> indices_;
  ImageSize size_;
  bool nearest_;
};

void describeCrops(OpDescription& op) {
  op.input("boxes").shaped("[K, 4]").input("box_indices").indices().about("each box's image");
  op.input("size").indices().about("oH and oW");
  op.intArg("method", 0).about("0 for bilinear, any other for nearest");
  op.floatArg("extrapolation_value", 0).about("what lies outside the image");
}

}  // namespace

CUSTOM_OP_IMPL(crop_and_resize, 4, 1, false, 0, 0) {
  const CropBoxes boxes(block, 1);
  const NDArray& crops = block.output(0);
  if (crops.isEmpty()) return Status::OK;

  const double outside = block.numT() == 1 ? block.floatArg(0) : 0;
  const LongType cropLength = crops.lengthOf() / crops.sizeAt(0);
  parallel_for(crops.sizeAt(0), grainFor(4 * cropLength), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      const CropBox box = boxes[k];
      const NDArray window = box.windowIn(crops);
      if (window.lengthOf() < cropLength) views::pick(crops, 0, k).assign(outside);
      kernels::resample(box.imageIn(block.input(0)), box.rows.taps, box.columns.taps, window);
    }
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(crop_and_resize) {
  return block.outputShapes(cropsShape(block, 1));
}

DECLARE_TYPES(crop_and_resize) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(0, {ALL_NUMBERS})
      ->setAllowedInputTypes(1, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(crop_and_resize) {
  op.summary("Resamples each box (y1, x1, y2, x2), given in fractions of its image, to one size.");
  describeCrops(op.input("images").shaped("[N, H, W, C]").output("crops").shaped("[K, oH, oW, C]"));
  op.gradient("crop_and_resize_bp").tensorflow("CropAndResize");
}

CONFIGURABLE_OP_IMPL(crop_and_resize_bp, 5, 1, false, 0, 0) {
  const NDArray& gradient = imageGradient(block, cropsShape(block, 2).dims());
  const CropBoxes boxes(block, 2);
  const kernels::DenseOutput sums(block.output(0), computeType(block.output(0).dataType()));
  sums.array().nullify();

  // Boxes may overlap, so they take turns.
  for (LongType k = 0; k < gradient.sizeAt(0) && !gradient.isEmpty(); ++k) {
    const CropBox box = boxes[k];
    const NDArray window = box.windowIn(gradient);
    if (window.isEmpty()) continue;

    kernels::addResampleGradient(window, box.rows.taps, box.columns.taps,
                                 box.imageIn(sums.array()));
  }
  sums.commit();
  return Status::OK;
}

DECLARE_TYPES(crop_and_resize_bp) {
  allowFloatImages(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(2, {ALL_FLOATS})->setAllowedInputTypes(3, {ALL_INTS});
}

DESCRIBE_OP(crop_and_resize_bp) {
  op.summary("The gradient of crop_and_resize for its images.");
  describeCrops(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
