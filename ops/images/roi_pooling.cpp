// Regions of interest, each pooled into a small image. Coordinates are worked out in float32.
#include <cmath>

#include "kernels/resampling/regions.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

// These bound the number of samples in a region.
constexpr float kFarthestCorner = 1 << 20;
constexpr LongType kLargestSamplingRatio = 64;

/// A region along one axis of `pixels`, which is cut into `bins`.
struct RegionSide {
  float start;
  float end;
  LongType bins;
  LongType pixels;
};

/// What both ops read from x, the rois, the size and spatial_scale.
class RoiCall {
 public:
  /// The corners are the last 4 of each roi's `columns`.
  RoiCall(const Context& block, LongType columns)
      : x_(block.input(0)),
        rois_(block.input(1)),
        size_(block.intArg(0), block.intArg(1)),
        scale_(static_cast<float>(roundedTo(FLOAT32, block.floatArg(0, 1)))) {
    requireRank("x", x_, 4);
    require(rois_.rankOf() == 2 && rois_.sizeAt(1) == columns, "rois must be [K, {}], got shape {}",
            columns, rois_.dims());
  }

  Shape outputShape() const {
    return {x_.dataType(), {rois_.sizeAt(0), x_.sizeAt(1), size_.height, size_.width}};
  }

  Shape gradientShape(const NDArray& g) const {
    requireDims("grad", g, outputShape().dims());
    return x_.shape();
  }

 protected:
  RegionSide rowsOf(LongType roi) const {
    return {corner(roi, 1), corner(roi, 3), size_.height, x_.sizeAt(2)};
  }

  RegionSide columnsOf(LongType roi) const {
    return {corner(roi, 0), corner(roi, 2), size_.width, x_.sizeAt(3)};
  }

  LongType checkedImage(double index) const {
    require(index >= 0 && index < static_cast<double>(x_.sizeAt(0)),
            "a region's image must be in [0, {}), got {}", x_.sizeAt(0), index);
    return static_cast<LongType>(index);
  }

  const NDArray& rois() const { return rois_; }

 private:
  float corner(LongType roi, int index) const {
    const float value = rois_.e<float>((roi + 1) * rois_.sizeAt(1) - 4 + index) * scale_;
    require(std::abs(value) <= kFarthestCorner,
            "the corners of rois must lie within {} pixels of the origin, got {} in row {}",
            kFarthestCorner, value, roi);
    return value;
  }

  const NDArray& x_;
  const NDArray& rois_;
  ImageSize size_;
  float scale_;
};

class RoiAlignment : public RoiCall {
 public:
  explicit RoiAlignment(const Context& block)
      : RoiCall(block, 4),
        images_(block.input(2)),
        ratio_(block.intArg(2, 0)),
        hasHalfPixels_(block.boolArg(0, true)),
        takesMaximum_(block.boolArg(1, false)) {
    requireDims("batch_indices", images_, {rois().sizeAt(0)});
    require(ratio_ >= 0 && ratio_ <= kLargestSamplingRatio,
            "sampling_ratio must be in [0, {}], got {}", kLargestSamplingRatio, ratio_);
  }

  bool takesMaximum() const { return takesMaximum_; }

  kernels::Region operator()(LongType roi) const {
    return {checkedImage(images_.e<double>(roi)), taps(rowsOf(roi)), taps(columnsOf(roi))};
  }

 private:
  kernels::AxisTaps taps(const RegionSide& side) const {
    const float start = side.start - (hasHalfPixels_ ? 0.5F : 0);
    const float extent = side.end - side.start;
    const float bin =
        (hasHalfPixels_ ? extent : std::max(extent, 1.0F)) / static_cast<float>(side.bins);
    const LongType samples = ratio_ > 0 ? ratio_ : static_cast<LongType>(std::ceil(bin));
    const auto count = static_cast<float>(samples);
    const float share = takesMaximum_ ? 1 : 1 / std::max(count, 1.0F);

    kernels::AxisTaps result(kernels::AxisTaps::Kind::Weighted);
    for (LongType k = 0; k < side.bins; ++k) {
      bool leavesImage = false;
      for (LongType sample = 0; sample < samples; ++sample) {
        const float x =
            start + static_cast<float>(k) * bin + (static_cast<float>(sample) + 0.5F) * bin / count;
        if (x < -1 || x > static_cast<float>(side.pixels)) {
          leavesImage = true;
          continue;
        }

        const float inside = std::clamp(x, 0.0F, static_cast<float>(side.pixels - 1));
        const auto pixel = static_cast<LongType>(inside);
        const float fraction = inside - static_cast<float>(pixel);
        result.add(pixel, (1 - fraction) * share);
        result.add(std::min(pixel + 1, side.pixels - 1), fraction * share);
      }

      // Samples outside the image are zeros, which may be the maximum.
      if (leavesImage && takesMaximum_) result.add(0, 0);
      result.endOutput();
    }
    return result;
  }

  const NDArray& images_;
  LongType ratio_;
  bool hasHalfPixels_;
  bool takesMaximum_;
};

class RoiMaxima : public RoiCall {
 public:
  explicit RoiMaxima(const Context& block) : RoiCall(block, 5) {}

  kernels::Region operator()(LongType roi) const {
    return {checkedImage(rois().e<double>(roi * 5)), taps(rowsOf(roi)), taps(columnsOf(roi))};
  }

 private:
  static kernels::AxisTaps taps(const RegionSide& side) {
    const float start = std::round(side.start);
    const float extent = std::max(std::round(side.end) - start + 1, 1.0F);
    const float bin = extent / static_cast<float>(side.bins);

    kernels::AxisTaps result(kernels::AxisTaps::Kind::Weighted);
    for (LongType k = 0; k < side.bins; ++k) {
      const auto first = static_cast<LongType>(start + std::floor(static_cast<float>(k) * bin));
      const auto end = static_cast<LongType>(start + std::ceil(static_cast<float>(k + 1) * bin));
      for (LongType pixel = std::max<LongType>(first, 0); pixel < std::min(end, side.pixels);
           ++pixel) {
        result.add(pixel, 1);
      }
      result.endOutput();
    }
    return result;
  }
};

void describeRoiArguments(OpDescription& op) {
  op.intArg("height").intArg("width");
  op.floatArg("spatial_scale", 1).about("from the units of rois to pixels");
}

void describeRoiAlignment(OpDescription& op) {
  op.input("x").shaped("[N, C, H, W]").input("rois").shaped("[K, 4]").about("x1, y1, x2, y2");
  op.input("batch_indices").shaped("[K]").indices();
  describeRoiArguments(op);
  op.intArg("sampling_ratio", 0).about("samples along a bin's side, or 0 for one in each pixel");
  op.boolArg("half_pixel", true).about("whether whole coordinates lie on the pixels' edges");
  op.boolArg("takes_maximum", false).about("of the samples' weighted pixels, as ONNX does");
}

void describeRoiMaxima(OpDescription& op) {
  op.input("x").shaped("[N, C, H, W]");
  op.input("rois").shaped("[K, 5]").about("the image, x1, y1, x2, y2");
  describeRoiArguments(op);
}

}  // namespace

CUSTOM_OP_IMPL(roi_align, 3, 1, false, -2, 2) {
  const RoiAlignment regions(block);
  kernels::poolRegions({regions.takesMaximum(), regions}, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(roi_align) {
  return block.outputShapes(RoiAlignment(block).outputShape());
}

DECLARE_TYPES(roi_align) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(roi_align) {
  op.summary("Cuts each region into bins, and takes the mean of bilinear samples in each.");
  describeRoiAlignment(op);
  op.output("y").shaped("[K, C, height, width]").gradient("roi_align_bp").onnx("RoiAlign");
}

CUSTOM_OP_IMPL(roi_align_bp, 4, 1, false, -2, 2) {
  const RoiAlignment regions(block);
  kernels::poolRegionsGradient({regions.takesMaximum(), regions}, block.input(0), block.input(3),
                               block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(roi_align_bp) {
  return block.outputShapes(RoiAlignment(block).gradientShape(block.input(3)));
}

DECLARE_TYPES(roi_align_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(roi_align_bp) {
  op.summary("The gradient of roi_align for the images.");
  describeRoiAlignment(op);
  op.input("grad").output("grad_x");
}

CUSTOM_OP_IMPL(max_roi_pool, 2, 1, false, -2, 2) {
  kernels::poolRegions({true, RoiMaxima(block)}, block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(max_roi_pool) {
  return block.outputShapes(RoiMaxima(block).outputShape());
}

DECLARE_TYPES(max_roi_pool) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(max_roi_pool) {
  op.summary("Cuts each region into bins of whole pixels, and takes the maximum of each, or 0.");
  describeRoiMaxima(op);
  op.output("y").shaped("[K, C, height, width]").gradient("max_roi_pool_bp").onnx("MaxRoiPool");
}

CUSTOM_OP_IMPL(max_roi_pool_bp, 3, 1, false, -2, 2) {
  kernels::poolRegionsGradient({true, RoiMaxima(block)}, block.input(0), block.input(2),
                               block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(max_roi_pool_bp) {
  return block.outputShapes(RoiMaxima(block).gradientShape(block.input(2)));
}

DECLARE_TYPES(max_roi_pool_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(max_roi_pool_bp) {
  op.summary("The gradient of max_roi_pool for the images.");
  describeRoiMaxima(op);
  op.input("grad").output("grad_x");
}

}  // namespace sd::ops
