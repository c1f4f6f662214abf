#include <algorithm>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "ops/common/checks.h"
#include "ops/signal/fourier.h"
#include "ops/signal/signal_checks.h"

namespace sd::ops {
namespace {

class FftCall {
 public:
  /// For the first `inputs` of the call.
  FftCall(const Context& block, int inputs) : x_(block.input(0)), dims_(x_.dims()) {
    requireRealOrComplex(x_);
    const LongType axis = inputs > 1 ? soleNumber<LongType>("axis", block.input(1)) : -2;
    axis_ = normalizeAxis(axis, x_.rankOf());
    require(axis_ < x_.rankOf() - 1, "axis {} holds the parts of complex numbers", axis);

    const bool isInverse = block.boolArg(0, false);
    const bool isOneSided = block.boolArg(1, false);
    mirrorsBins_ = isInverse && isOneSided;

    LongType length = mirrorsBins_ ? checkedProduct(2, dims_[axis_] - 1) : dims_[axis_];
    if (inputs > 2) length = positiveInteger("length", block.input(2));
    require(length > 0, "axis {} of shape {} is too short", axis, x_.dims());

    transform_ = {length, isInverse, isInverse ? 1.0 / length : 1};
    dims_[axis_] = isOneSided && !isInverse ? length / 2 + 1 : length;
    dims_.back() = mirrorsBins_ ? 1 : 2;
  }

  Shape outputShape() const { return {x_.dataType(), dims_}; }

  void run(const NDArray& y) const {
    NDArray x = x_.view();
    if (mirrorsBins_) {
      x = x_.cast(DOUBLE);
      foldMirrorImages(x);
    }
    fourier::apply(transform_, alongLast(x), alongLast(y));
  }

  void runGradient(const NDArray& g, const NDArray& dx) const {
    fourier::apply(transform_.reversed(), alongLast(g), alongLast(dx));
    if (mirrorsBins_) foldMirrorImages(dx);
  }

 private:
  NDArray alongLast(const NDArray& array) const {
    return views::moveToBack(array, AxisSet::of({axis_, -1}, array.rankOf()));
  }

  /// A bin and its conjugate mirror image give twice the real part of the bin's wave. So it counts
  /// twice, unless it is its own image, and the upper half not at all.
  void foldMirrorImages(const NDArray& bins) const {
    if (bins.isEmpty()) return;

    const auto between = [&](LongType begin, LongType end) {
      end = std::min(end, bins.sizeAt(axis_));
      return begin < end ? views::slice(bins, axis_, begin, end - begin) : NDArray();
    };
    const NDArray paired = between(1, divideRoundingUp(transform_.length, 2));
    if (!paired.isEmpty()) kernels::map(formula::scale, {paired}, {paired}, {2});

    const NDArray upper = between(transform_.length / 2 + 1, bins.sizeAt(axis_));
    if (!upper.isEmpty()) upper.nullify();
  }

  const NDArray& x_;
  Dims dims_;
  int axis_;
  bool mirrorsBins_;
  fourier::Transform transform_ = {};
};

OpDescription& describeFft(OpDescription& op) {
  op.input("x").shaped("[..., parts]").about("real if parts is 1, and complex if it is 2");
  op.optionalInput("axis").indices().shaped("one number").about("by default -2");
  op.optionalInput("length").indices().shaped("one number");
  op.about("x is cut or padded to it. By default n, or 2 (n - 1) for a one-sided inverse");
  op.boolArg("inverse", false).about("which divides by the length");
  op.boolArg("one_sided", false);
  return op.about("gives the first length / 2 + 1 bins, or takes those and gives real numbers");
}

}  // namespace

CUSTOM_OP_IMPL(fft, 1, 1, false, 0, 0) {
  FftCall(block, block.width()).run(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(fft) {
  return block.outputShapes(FftCall(block, block.width()).outputShape());
}

DECLARE_TYPES(fft) {
  allowSignalTypes(getOpDescriptor());
}

DESCRIBE_OP(fft) {
  describeFft(op.summary("The discrete Fourier transform along an axis, of any length n."));
  op.output("y").shaped("x with the length or its bins for axis, and 2 parts or 1");
  op.gradient("fft_bp").onnx("DFT");
}

CUSTOM_OP_IMPL(fft_bp, 2, 1, false, 0, 0) {
  FftCall(block, block.width() - 1).runGradient(block.input(block.width() - 1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(fft_bp) {
  const int last = block.width() - 1;
  requireDims("grad", block.input(last), FftCall(block, last).outputShape().dims());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(fft_bp) {
  allowSignalTypes(getOpDescriptor());
}

DESCRIBE_OP(fft_bp) {
  describeFft(op.summary("The gradient of fft.")).input("grad").output("grad_x");
}

}  // namespace sd::ops
