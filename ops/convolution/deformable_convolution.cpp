// Each image is sampled at its displaced taps, and the weights multiply the samples as in im2col.
#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/resampling/point_sampling.h"
#include "ops/common/dtype_rules.h"
#include "ops/convolution/filters.h"

namespace sd::ops {
namespace {

class DeformableConvolution {
 public:
  explicit DeformableConvolution(const Context& block)
      : x_(block.input(0)),
        w_(block.input(1)),
        offsets_(block.input(2)),
        bias_(biasUnlessEmpty(block, 3)),
        mask_(block.optionalInput(4)),
        groups_(block.intArg(0, 1)),
        offsetGroups_(block.intArg(1, 1)),
        rank_(spatialRankOf(x_)),
        filters_(checkFilters(x_, w_, bias_, groups_, false)),
        window_(ListedWindow(w_.dims().from(2), intsFrom(block, 2)).over(x_.dims().from(2))) {
    require(offsetGroups_ >= 1 && x_.sizeAt(1) % offsetGroups_ == 0,
            "offset_groups must be positive and divide the {} channels of x, got {}", x_.sizeAt(1),
            offsetGroups_);

    const LongType taps = checkedProduct(offsetGroups_, window_.taps());
    requireDims("offsets", offsets_, dimsWith(checkedProduct(taps, rank_)));
    if (mask_ != nullptr) requireDims("mask", *mask_, dimsWith(taps));
  }

  Shape outputShape() const { return {x_.dataType(), dimsWith(filters_)}; }

  void run(const NDArray& y) const {
    if (y.isEmpty()) return;

    const LongType pixels = window_.outputPixels();
    const LongType filters = filters_ / groups_;
    const LongType depth = w_.sizeAt(1) * window_.taps();
    const NDArray places = regularPlaces();
    const NDArray weights = views::reshape(w_, {groups_, filters, depth});
    const NDArray start =
        bias_ != nullptr ? views::reshape(*bias_, {groups_, filters, 1}) : NDArray::scalar(0.0F);
    const NDArray sums = NDArray::uninitialized(Shape(type(), {groups_, filters, pixels}));

    for (LongType image = 0; image < x_.sizeAt(0); ++image) {
      kernels::copy(start, sums);
      blas::multiply(weights, views::reshape(samples(image, places), {groups_, depth, pixels}),
                     sums, 1, 1);
      kernels::copy(views::reshape(sums, y.dims().from(1)), views::pick(y, 0, image));
    }
  }

 private:
  DataType type() const { return computeType(x_.dataType()); }

  Dims dimsWith(LongType channels) const {
    return imageDims(x_.sizeAt(0), channels, outputLengths(window_), rank_);
  }

  /// [taps, rank, pixels]: the coordinates that a plain convolution reads.
  NDArray regularPlaces() const {
    const LongType pixels = window_.outputPixels();
    NDArray places = NDArray::uninitialized(Shape(INT64, {window_.taps(), rank_, pixels}));

    LongType* place = places.data<LongType>();
    const Dims kernel = window_.along(&kernels::WindowAxis::kernel);
    const Dims outputs = outputLengths(window_);
    for (LongType tap = 0; tap < window_.taps(); ++tap) {
      for (int k = kernels::kSpatialAxes - rank_; k < kernels::kSpatialAxes; ++k) {
        const LongType ownTap = tap / productOf(DimSpan(kernel).from(k + 1)) % kernel[k];
        const LongType step = productOf(DimSpan(outputs).from(k + 1));
        for (LongType pixel = 0; pixel < pixels; ++pixel) {
          *place++ = window_.axes[k].inputAt(pixel / step % outputs[k], ownTap);
        }
      }
    }
    return places;
  }

  /// [offset groups, channels of each, taps * pixels].
  NDArray samples(LongType image, const NDArray& places) const {
    const LongType taps = window_.taps();
    const LongType pixels = window_.outputPixels();
    const NDArray points =
        NDArray::uninitialized(Shape(type(), {offsetGroups_, taps, pixels, rank_}));
    const NDArray inOffsetOrder =
        views::permute(views::slice(points, 3, rank_ - 1, rank_, -1), {0, 1, 3, 2});
    const NDArray offsets = views::reshape(views::pick(offsets_, 0, image), inOffsetOrder.dims());
    kernels::map(formula::add, {offsets, places}, {inOffsetOrder}, {}, type());

    Dims grouped = x_.dims();
    grouped[0] = offsetGroups_;
    grouped[1] /= offsetGroups_;
    NDArray result =
        NDArray::uninitialized(Shape(type(), {offsetGroups_, grouped[1], taps * pixels}));
    kernels::samplePoints({.units = kernels::PointSampling::Units::Pixels},
                          views::reshape(views::pick(x_, 0, image), grouped),
                          views::reshape(points, {offsetGroups_, taps * pixels, rank_}), result);

    if (mask_ != nullptr) {
      const NDArray mask =
          views::reshape(views::pick(*mask_, 0, image), {offsetGroups_, 1, taps * pixels});
      kernels::map(formula::multiply, {result, mask}, {result});
    }
    return result;
  }

  const NDArray& x_;
  const NDArray& w_;
  const NDArray& offsets_;
  const NDArray* bias_;
  const NDArray* mask_;
  LongType groups_;
  LongType offsetGroups_;
  int rank_;
  LongType filters_;
  kernels::Window window_;
};

}  // namespace

CUSTOM_OP_IMPL(deformable_convolution, 3, 1, false, 0, -2) {
  DeformableConvolution(block).run(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(deformable_convolution) {
  return block.outputShapes(DeformableConvolution(block).outputShape());
}

DECLARE_TYPES(deformable_convolution) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(deformable_convolution) {
  op.summary(
      "A convolution whose taps are each moved by an offset, read by linear interpolation and "
      "scaled by the mask.");
  op.input("x").shaped(kAnyImages).input("w").shaped("[M, C / groups] and the kernel's axes");
  op.input("offsets").shaped("[N, offset_groups * taps * spatial rank] and the spatial axes of y");
  op.optionalInput("bias").shaped("[M] or empty");
  op.optionalInput("mask").shaped("[N, offset_groups * taps] and the spatial axes of y");
  op.output("y").shaped("[N, M] and the spatial axes");
  op.intArg("groups", 1).intArg("offset_groups", 1).intArgs("window").about(kWindowLists);
  op.onnx("DeformConv");
}

}  // namespace sd::ops
