#include <algorithm>

#include "kernels/moving/dense.h"
#include "kernels/windows/channel_filter.h"
#include "kernels/windows/pooling.h"
#include "ops/convolution/geometry.h"

namespace sd::ops {
namespace {

/// For the inputs (x, w), then rates and strides unless those are arguments.
struct Dilation {
  Dilation(const Context& block, int inputCount) : x(block.input(0)), w(block.input(1)) {
    require(inputCount == 2 || inputCount == 4, "rates and strides must be given together");
    const Dims dims = layout.canonical(x.dims(), "x");
    require(w.rankOf() == 3 && w.sizeAt(2) == dims[1], "w must have shape [kH, kW, {}], got {}",
            dims[1], w.dims());
    requireTypeLike("w", w, "x", x);

    const Dims rates = inputCount == 4 ? fourOf(block.input(2), "rates") : fourFrom(block, 1);
    const Dims strides = inputCount == 4 ? fourOf(block.input(3), "strides") : fourFrom(block, 5);
    WindowArguments arguments;
    for (const int k : {1, 2}) {
      arguments.given.axes[k] = {
          .kernel = w.sizeAt(k - 1), .stride = strides[k], .dilation = rates[k]};
    }

    // As in TensorFlow, the pad is never negative, and without one a window must fit the image.
    const bool isSame = block.intArg(0) == 1;
    filter.window = arguments.over(DimSpan(dims).from(2), isSame ? Padding::Same : Padding::Valid);
    for (kernels::WindowAxis& axis : filter.window.axes) {
      axis.pad = std::max<LongType>(axis.pad, 0);
      require(isSame || axis.span() <= axis.input,
              "a dilated kernel of size {} does not fit into {}", axis.span(), axis.input);
    }
    outputDims = layout.arranged(dims[0], dims[1], outputLengths(filter.window));
  }

  static Dims fourOf(const NDArray& input, const char* name) {
    require(input.lengthOf() == 4, "{} must have 4 elements, got shape {}", name, input.dims());
    return kernels::readDims(input);
  }

  static Dims fourFrom(const Context& block, int first) {
    require(block.numI() >= 9, "4 rates and 4 strides must follow same_mode, got {} integers",
            block.numI() - 1);
    return block.intArgs().from(first).first(4);
  }

  /// [C, 1, kH, kW].
  static NDArray channelsFirst(const NDArray& weights) {
    return views::insertAxis(views::permute(weights, {2, 0, 1}), 1);
  }

  const NDArray& x;
  const NDArray& w;
  AxisLayout layout = AxisLayout::ofImages(2, true);
  kernels::ChannelFilter filter = {kernels::ChannelFilter::Kind::MaxOfSums, {}};
  Dims outputDims;
};

void allowDilationTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_FLOATS});
  op->setAllowedOutputTypes({ALL_FLOATS});
}

void describeDilationInputs(OpDescription& op) {
  op.input("x").shaped("[N, H, W, C]").input("w").shaped("[kH, kW, C]");
  op.optionalInput("rates").indices().about("four, in the order of the axes of x");
  op.optionalInput("strides").indices().about("four, in the order of the axes of x");
  op.intArg("same_mode", 0).about("1 for SAME padding, 0 for none");
  op.intArgs("rates_and_strides").about("all eight, unless they are inputs");
}

}  // namespace

CUSTOM_OP_IMPL(dilation2d, 2, 1, false, 0, 1) {
  const Dilation call(block, block.width());
  const NDArray lowest = NDArray::scalar(-kernels::largestFinite(call.x.dataType()));
  kernels::filterChannels(call.filter, call.layout.view(call.x), Dilation::channelsFirst(call.w),
                          lowest, call.layout.view(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(dilation2d) {
  const Dilation call(block, block.width());
  return block.outputShapes(Shape(call.w.dataType(), call.outputDims));
}

DECLARE_TYPES(dilation2d) {
  allowDilationTypes(getOpDescriptor());
}

DESCRIBE_OP(dilation2d) {
  op.summary("Grey-scale dilation: the maximum of x + w over each window.");
  describeDilationInputs(op);
  op.output("y").shaped("[N, oH, oW, C]").gradient("dilation2d_bp").tensorflow("Dilation2D");
}

CUSTOM_OP_IMPL(dilation2d_bp, 3, 2, false, 0, 1) {
  const Dilation call(block, block.width() - 1);
  kernels::filterChannelsGradient(
      call.filter, call.layout.view(call.x), Dilation::channelsFirst(call.w),
      call.layout.view(block.input(block.width() - 1)), call.layout.view(block.output(0)),
      Dilation::channelsFirst(block.output(1)));
  return Status::OK;
}

DECLARE_SHAPE_FN(dilation2d_bp) {
  const Dilation call(block, block.width() - 1);
  const NDArray& g = block.input(block.width() - 1);
  requireDims("grad", g, call.outputDims);
  requireTypeLike("grad", g, "x", call.x);
  return block.outputShapes(call.x.shape(), call.w.shape());
}

DECLARE_TYPES(dilation2d_bp) {
  allowDilationTypes(getOpDescriptor());
}

DESCRIBE_OP(dilation2d_bp) {
  op.summary("The gradients of dilation2d.");
  describeDilationInputs(op);
  op.input("grad").output("grad_x").output("grad_w");
}

}  // namespace sd::ops
