// Resizing along any axes of any array. Each pass resamples one axis, or two neighbours.
#include <cmath>

#include "formulas/rounding.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/resampling/resample.h"
#include "ops/images/image_arguments.h"
#include "ops/images/resized_axis.h"

namespace sd::ops {
namespace {

enum class AspectPolicy { Stretch, NotLarger, NotSmaller };

// Every length up to this is exact in float64.
constexpr double kLongestResizedAxis = 0x1p53;

LongType resizedLength(double length) {
  require(length <= kLongestResizedAxis, "an axis cannot be resized to {} elements", length);
  return static_cast<LongType>(length);
}

/// The axes `first` to `last`, which are the same or neighbours.
struct ResizePass {
  int first;
  int last;
};

class Resizing {
 public:
  /// For the first `width` inputs.
  Resizing(const Context& block, int width)
      : interpolation_{
            .mode = choiceArg(block, 0, "mode", Interpolation::Mode::Cubic),
            .coordinates = choiceArg(block, 1, "coordinates", Interpolation::Coordinates::Crop),
            .rounding =
                choiceArg(block, 2, "rounding", Interpolation::Rounding::CeilingIfShrinking),
            .cubicCoefficient = block.floatArg(0, -0.75),
            .antialiases = block.boolArg(0, false),
            .excludesOutside = block.boolArg(1, false)} {
    const NDArray& x = block.input(0);
    require(x.rankOf() > 0, "x must have an axis, got a scalar");
    for (const LongType length : x.dims()) axes_.push_back({length, length});

    const Dims listed = listedAxes(block.intArgs().from(4), x.rankOf());
    const AspectPolicy policy = choiceArg(block, 3, "aspect_policy", AspectPolicy::NotSmaller);
    const bool hasSizes = width > 2 && !block.input(2).isEmpty();
    require(hasSizes == block.input(1).isEmpty(), "either scales or sizes must be given, not both");
    hasSizes ? setSizes(listed, block.input(2), policy) : setScales(listed, block.input(1));
    if (crops() && width > 3 && !block.input(3).isEmpty()) setRegion(listed, block.input(3));

    for (const ResizedAxis& axis : axes_) outputDims_.push_back(axis.outputs);
    require(!x.isEmpty() || productOf(outputDims_) == 0,
            "x of shape {} is empty, and cannot be resized to {}", x.dims(), outputDims_);
  }

  const Dims& outputDims() const { return outputDims_; }

  void run(const NDArray& x, const NDArray& y, double outsideValue) const {
    if (y.isEmpty()) return;

    const bool blends = interpolation_.mode != Interpolation::Mode::Nearest;
    DataType type = x.dataType();
    if (blends) type = isFloat(type) ? computeType(type) : DOUBLE;

    const kernels::DenseOutput result(y, type);
    const PoolVector<ResizePass> passes = orderedPasses();
    if (passes.empty()) kernels::copy(x, result.array());

    NDArray from = x.view();
    for (const ResizePass& pass : passes) {
      const Dims dims = withLengths(from.dims(), pass, &ResizedAxis::outputs);
      NDArray to = &pass == &passes.back() ? result.array().view()
                                           : NDArray::uninitialized(Shape(type, dims));
      const PassTaps taps = tapsOf(pass);
      kernels::resample(asImages(from, pass), taps.rows, taps.columns, asImages(to, pass));
      from = std::move(to);
    }

    fillOutside(result.array(), outsideValue);
    if (blends && !isFloat(x.dataType())) {
      kernels::map(formula::rint, {result.array()}, {result.array()});
    }
    result.commit();
  }

  void runGradient(const NDArray& g, const NDArray& dx) const {
    if (g.isEmpty()) return dx.nullify();

    const DataType type = computeType(dx.dataType());
    NDArray from = NDArray::uninitialized(Shape(type, g.dims()));
    kernels::copy(g, from);
    fillOutside(from, 0);

    const PoolVector<ResizePass> passes = orderedPasses();
    for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass) {
      NDArray to(Shape(type, withLengths(from.dims(), *pass, &ResizedAxis::samples)));
      const PassTaps taps = tapsOf(*pass);
      kernels::addResampleGradient(asImages(from, *pass), taps.rows, taps.columns,
                                   asImages(to, *pass));
      from = std::move(to);
    }
    kernels::copy(from, dx);
  }

 private:
  struct PassTaps {
    kernels::AxisTaps rows;
    kernels::AxisTaps columns;
  };

  static Dims listedAxes(DimSpan given, int rank) {
    require(AxisSet::of(given, rank).size() == given.size(), "axes must not repeat, got {}", given);

    Dims axes;
    for (int k = 0; k < (given.empty() ? rank : given.size()); ++k) {
      axes.push_back(given.empty() ? k : normalizeAxis(given[k], rank));
    }
    return axes;
  }

  bool crops() const { return interpolation_.coordinates == Interpolation::Coordinates::Crop; }

  void setScales(DimSpan listed, const NDArray& scales) {
    requireDims("scales", scales, {listed.size()});
    for (int k = 0; k < listed.size(); ++k) {
      ResizedAxis& axis = axes_[listed[k]];
      axis.scale = scales.e<double>(k);
      require(axis.scale > 0, "scales must be positive, got {}", axis.scale);

      // A scale such as 0.7 lies a little under its value in float32, but makes 7 of 10.
      const double length = axis.scale * static_cast<double>(axis.samples);
      axis.outputs = resizedLength(length + std::min(length * 0x1p-24, 0.25));
    }
  }

  void setSizes(DimSpan listed, const NDArray& sizes, AspectPolicy policy) {
    requireDims("sizes", sizes, {listed.size()});
    const Dims lengths = kernels::readDims(sizes);

    double common = policy == AspectPolicy::NotLarger ? kLongestResizedAxis : 0;
    for (int k = 0; k < listed.size(); ++k) {
      require(lengths[k] >= 0, "sizes must not be negative, got {}", lengths);
      ResizedAxis& axis = axes_[listed[k]];
      axis.outputs = lengths[k];
      if (axis.samples == 0) continue;

      axis.scale = static_cast<double>(axis.outputs) / static_cast<double>(axis.samples);
      common = policy == AspectPolicy::NotLarger ? std::min(common, axis.scale)
                                                 : std::max(common, axis.scale);
    }

    if (policy == AspectPolicy::Stretch) return;
    for (const LongType index : listed) {
      axes_[index].scale = common;
      axes_[index].outputs =
          resizedLength(common * static_cast<double>(axes_[index].samples) + 0.5);
    }
  }

  void setRegion(DimSpan listed, const NDArray& roi) {
    requireDims("roi", roi, {LongType{2} * listed.size()});
    for (int k = 0; k < listed.size(); ++k) {
      ResizedAxis& axis = axes_[listed[k]];
      axis.start = roi.e<double>(k);
      axis.end = roi.e<double>(listed.size() + k);
      require(std::abs(axis.start) + std::abs(axis.end) <= kLongestResizedAxis,
              "roi must hold shares of the axes, got {} and {}", axis.start, axis.end);
    }
  }

  /// Those that shrink the array come first, so that no step is larger than both x and y.
  PoolVector<ResizePass> orderedPasses() const {
    PoolVector<ResizePass> passes;
    for (int last = static_cast<int>(axes_.size()) - 1; last >= 0; --last) {
      if (axes_[last].isUnchanged()) continue;

      const int first = last > 0 && !axes_[last - 1].isUnchanged() ? last - 1 : last;
      const bool shrinks = axes_[last].scale * (first < last ? axes_[first].scale : 1) < 1;
      passes.insert(shrinks ? passes.begin() : passes.end(), {first, last});
      last = first;
    }
    return passes;
  }

  Dims withLengths(DimSpan dims, ResizePass pass, LongType ResizedAxis::*length) const {
    Dims result = dims;
    for (const int k : {pass.first, pass.last}) result[k] = axes_[k].*length;
    return result;
  }

  /// A lone axis stands for the columns of an image of one row if it is the last, and else for the
  /// rows of one column, so that the inner loops are long.
  bool isAlongRows(ResizePass pass) const { return pass.last + 1 < std::ssize(axes_); }

  /// [B, H, W, C]. A dense array gives a view.
  NDArray asImages(const NDArray& array, ResizePass pass) const {
    const DimSpan dims = array.dims();
    Dims images = {productOf(dims.first(pass.first)), dims[pass.first], dims[pass.last],
                   productOf(dims.from(pass.last + 1))};
    if (pass.first == pass.last) images[isAlongRows(pass) ? 2 : 1] = 1;
    return views::reshape(array, images);
  }

  PassTaps tapsOf(ResizePass pass) const {
    ResizedAxis rows = axes_[pass.first];
    ResizedAxis columns = axes_[pass.last];
    if (pass.first == pass.last) (isAlongRows(pass) ? columns : rows) = {};
    return {rows.taps(interpolation_), columns.taps(interpolation_)};
  }

  /// Sets the outputs of a crop that lie outside x.
  void fillOutside(const NDArray& y, double value) const {
    if (!crops()) return;

    for (int k = 0; k < y.rankOf(); ++k) {
      const ResizedAxis& axis = axes_[k];
      for (LongType output = 0; output < axis.outputs; ++output) {
        const double x = axis.coordinate(interpolation_.coordinates, output);
        if (x < 0 || x > static_cast<double>(axis.samples - 1)) {
          kernels::copy(kernels::Literal(value), views::pick(y, k, output));
        }
      }
    }
  }

  Interpolation interpolation_;
  PoolVector<ResizedAxis> axes_;
  Dims outputDims_;
};

void describeResizing(OpDescription& op) {
  op.input("x").input("scales").about("a factor for each of the axes, or empty");
  op.optionalInput("sizes").indices().about("their new lengths, if scales is empty");
  op.optionalInput("roi").about("the starts and then the ends of a crop, as shares of the axes");
  op.intArg("mode", 0).about("0 for nearest, 1 for linear, 2 for cubic");
  op.intArg("coordinates", 0);
  op.about(
      "ONNX's 0 half_pixel, 1 half_pixel_symmetric, 2 pytorch_half_pixel, 3 align_corners, "
      "4 asymmetric, 5 tf_half_pixel_for_nn or 6 tf_crop_and_resize");
  op.intArg("rounding", 0);
  op.about(
      "for nearest: 0 takes halves down and 1 up, 2 is the floor, 3 the ceiling, and 4 the ceiling "
      "only on axes that shrink");
  op.intArg("aspect_policy", 0);
  op.about("0 stretches to sizes; 1 and 2 keep the aspect ratio, and are no larger or no smaller");
  op.intArgs("axes").about("all by default");
  op.floatArg("cubic_coefficient", -0.75).floatArg("outside_value", 0).about("for a crop beyond x");
  op.boolArg("antialias", false).about("widens the filter on axes that shrink");
  op.boolArg("exclude_outside", false).about("leaves out samples past the ends, or repeats those");
}

}  // namespace

CUSTOM_OP_IMPL(interpolate, 2, 1, false, -2, -2) {
  Resizing(block, block.width()).run(block.input(0), block.output(0), block.floatArg(1, 0));
  return Status::OK;
}

DECLARE_SHAPE_FN(interpolate) {
  return block.outputShapes(
      Shape(block.input(0).dataType(), Resizing(block, block.width()).outputDims()));
}

DECLARE_TYPES(interpolate) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL})
      ->setSameMode(true);
}

DESCRIBE_OP(interpolate) {
  op.summary("Resizes any axes of x, by factors or to lengths. Integers are rounded.");
  describeResizing(op);
  op.output("y").shaped("x's shape with the new lengths");
  op.gradient("interpolate_bp").onnx("Resize").onnx("Upsample");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(interpolate_bp, 3, 1, false, -2, -2) {
  const int last = block.width() - 1;
  Resizing(block, last).runGradient(block.input(last), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(interpolate_bp) {
  const int last = block.width() - 1;
  requireDims("grad", block.input(last), Resizing(block, last).outputDims());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(interpolate_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(interpolate_bp) {
  op.summary("The gradient of interpolate.");
  describeResizing(op);
  op.input("grad").output("grad_x");
}

}  // namespace sd::ops
