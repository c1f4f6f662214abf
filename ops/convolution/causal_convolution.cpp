#include "blas/convolution.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/common/dtype_rules.h"
#include "ops/convolution/filters.h"

namespace sd::ops {
namespace {

/// The window over the state followed by x.
kernels::WindowAxis causalWindow(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& w = block.input(1);
  requireRank("x", x, 3);
  requireRank("w", w, 3);
  requireDims("w", w, {x.sizeAt(1), 1, w.sizeAt(2)});
  requireTypeLike("w", w, "x", x);
  if (const NDArray* bias = biasUnlessEmpty(block, 2)) requireDims("bias", *bias, {x.sizeAt(1)});

  kernels::WindowAxis axis = {
      .output = x.sizeAt(2), .kernel = w.sizeAt(2), .dilation = block.intArg(0, 1)};
  checkWindowAxis(axis, kernels::kSpatialAxes - 1);
  axis.input = checkedSum(axis.output, axis.span() - 1);

  if (const NDArray* state = block.optionalInput(3)) {
    requireDims("state", *state, {x.sizeAt(0), x.sizeAt(1), axis.span() - 1});
    requireTypeLike("state", *state, "x", x);
  }
  return axis;
}

}  // namespace

CUSTOM_OP_IMPL(causal_convolution, 2, 2, false, 0, -2) {
  const NDArray& x = block.input(0);
  const kernels::WindowAxis axis = causalWindow(block);
  const LongType history = axis.input - axis.output;

  const NDArray signal =
      NDArray::uninitialized(Shape(x.dataType(), {x.sizeAt(0), x.sizeAt(1), axis.input}));
  const kernels::Literal zero(0);
  kernels::copy(block.width() > 3 ? block.input(3) : zero, views::slice(signal, 2, 0, history));
  kernels::copy(x, views::slice(signal, 2, history, axis.output));

  blas::Convolution convolution = {.window = {}, .groups = x.sizeAt(1)};
  convolution.window.axes.back() = axis;
  blas::convolve(convolution, withThreeSpatialAxes(signal), withThreeSpatialAxes(block.input(1)),
                 biasUnlessEmpty(block, 2), withThreeSpatialAxes(block.output(0)));
  kernels::copy(views::slice(signal, 2, axis.output, history), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(causal_convolution) {
  const NDArray& x = block.input(0);
  const LongType history = causalWindow(block).span() - 1;
  return block.outputShapes(Shape(x.dataType(), x.dims()),
                            Shape(x.dataType(), {x.sizeAt(0), x.sizeAt(1), history}));
}

DECLARE_TYPES(causal_convolution) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(causal_convolution) {
  op.summary(
      "Filters each channel of a signal that comes in pieces. The state is the (K - 1) dilation "
      "samples before x, and starts as zeros.");
  op.input("x").shaped("[N, C, L]").input("w").shaped("[C, 1, K]");
  op.optionalInput("bias").shaped("[C] or empty").optionalInput("state").shaped("[N, C, H]");
  op.output("y").shaped("like x").output("next_state").shaped("[N, C, H]");
  op.intArg("dilation", 1).onnx("CausalConvWithState");
}

}  // namespace sd::ops
