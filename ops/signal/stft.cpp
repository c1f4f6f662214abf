#include <algorithm>

#include "formulas/arithmetic.h"
#include "kernels/moving/copy.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/checks.h"
#include "ops/signal/fourier.h"
#include "ops/signal/signal_checks.h"

namespace sd::ops {
namespace {

class StftCall {
 public:
  /// For the first `inputs` of the call.
  StftCall(const Context& block, int inputs)
      : x_(block.input(0).rankOf() == 2 ? views::insertAxis(block.input(0), 2)
                                        : block.input(0).view()),
        step_(positiveInteger("frame_step", block.input(1))) {
    requireRank("x", x_, 3);
    requireRealOrComplex(x_);

    const bool hasWindow = inputs > 2 && !block.input(2).isEmpty();
    length_ = hasWindow ? block.input(2).lengthOf() : x_.sizeAt(1);
    if (inputs > 3) length_ = positiveInteger("frame_length", block.input(3));
    require(length_ > 0 && length_ <= x_.sizeAt(1), "{} samples do not fill a frame of {}",
            x_.sizeAt(1), length_);
    if (hasWindow) {
      requireDims("window", block.input(2), {length_});
      window_ = views::insertAxis(block.input(2), 1);
    }

    frames_ = (x_.sizeAt(1) - length_) / step_ + 1;
    bins_ = block.boolArg(0, true) ? length_ / 2 + 1 : length_;
  }

  Shape outputShape() const { return {x_.dataType(), {x_.sizeAt(0), frames_, bins_, 2}}; }

  void run(const NDArray& y) const {
    if (y.isEmpty()) return;

    NDArray frames = framesOf(x_);
    if (!window_.isEmpty()) {
      NDArray windowed = newFrames();
      kernels::map(formula::multiply, {frames, window_}, {windowed}, {}, DOUBLE);
      frames = std::move(windowed);
    }
    fourier::apply({length_}, frames, y);
  }

  /// `dWindow` is null if no window is among the inputs.
  void runGradient(const NDArray& g, const NDArray& dx, const NDArray* dWindow) const {
    if (g.isEmpty()) {
      if (!window_.isEmpty()) dWindow->nullify();
      return;
    }

    const NDArray dFrames = newFrames();
    fourier::apply(fourier::Transform{length_}.reversed(), g, dFrames);
    if (!window_.isEmpty()) {
      kernels::reduce(kernels::Fold::Sum, formula::multiply, {dFrames, framesOf(x_)},
                      AxisSet::of({0, 1, 3}, 4), *dWindow);
      kernels::map(formula::multiply, {dFrames, window_}, {dFrames});
    }

    // Frames overlap, but their pieces of one step's length do not.
    const NDArray sums(Shape(DOUBLE, x_.dims()));
    for (LongType first = 0; first < length_; first += std::min(step_, length_)) {
      const LongType count = std::min(step_, length_ - first);
      const NDArray piece = views::slice(framesOf(sums), 2, first, count);
      kernels::map(formula::add, {piece, views::slice(dFrames, 2, first, count)}, {piece});
    }
    kernels::assign(sums, dx);
  }

 private:
  Dims frameDims() const { return {x_.sizeAt(0), frames_, length_, x_.sizeAt(2)}; }

  /// In float32 a weak bin would round to 0, and models that take its phase would divide by that.
  NDArray newFrames() const { return NDArray::uninitialized(Shape(DOUBLE, frameDims())); }

  NDArray framesOf(const NDArray& signal) const {
    Dims strides = signal.strides();
    strides.insert(1, frames_ > 1 ? step_ * signal.strideAt(1) : 0);
    return signal.view(Shape(signal.dataType(), frameDims(), strides, 'c'));
  }

  NDArray x_;
  NDArray window_;
  LongType step_;
  LongType length_;
  LongType frames_;
  LongType bins_;
};

OpDescription& describeStft(OpDescription& op) {
  op.input("x").shaped("[B, T] or [B, T, 1] if real, and [B, T, 2] if complex");
  op.input("frame_step").indices().shaped("one number");
  op.optionalInput("window").shaped("[frame_length], or empty for ones");
  op.optionalInput("frame_length").indices().shaped("one number");
  op.about("by default the window's length, or else T");
  return op.boolArg("one_sided", true).about("gives the first frame_length / 2 + 1 bins");
}

}  // namespace

CUSTOM_OP_IMPL(stft, 2, 1, false, 0, 0) {
  StftCall(block, block.width()).run(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(stft) {
  return block.outputShapes(StftCall(block, block.width()).outputShape());
}

DECLARE_TYPES(stft) {
  allowSignalTypes(getOpDescriptor());
}

DESCRIBE_OP(stft) {
  op.summary("The Fourier transform of each whole frame of a signal, times the window.");
  describeStft(op).output("y").shaped("[B, frames, bins, 2]").gradient("stft_bp").onnx("STFT");
}

CUSTOM_OP_IMPL(stft_bp, 3, 1, false, 0, 0) {
  const int last = block.width() - 1;
  StftCall(block, last)
      .runGradient(block.input(last), block.output(0), last > 2 ? &block.output(1) : nullptr);
  return Status::OK;
}

DECLARE_SHAPE_FN(stft_bp) {
  const int last = block.width() - 1;
  requireDims("grad", block.input(last), StftCall(block, last).outputShape().dims());

  ShapeList* shapes = block.outputShapes(block.input(0).shape());
  if (last > 2) shapes->push_back(block.input(2).shape());
  return shapes;
}

DECLARE_TYPES(stft_bp) {
  allowSignalTypes(getOpDescriptor());
}

DESCRIBE_OP(stft_bp) {
  describeStft(op.summary("The gradients of stft.")).input("grad");
  op.output("grad_x").optionalOutput("grad_window");
}

}  // namespace sd::ops
