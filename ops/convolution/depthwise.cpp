// With a multiplier m, each channel of x is repeated m times, so that every output channel has an
// input and a kernel of its own.
#include "ops/convolution/depthwise.h"

#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "kernels/windows/channel_filter.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

constexpr auto kDepthwiseFilter = kernels::ChannelFilter::Kind::SumOfProducts;

/// `array` with the axes `first` and `first + 1` as one. It may be a copy.
NDArray withAxesJoined(const NDArray& array, int first) {
  Dims dims = array.dims().first(first);
  dims.push_back(array.sizeAt(first) * array.sizeAt(first + 1));
  dims.append(array.dims().from(first + 2));
  return views::reshape(array, dims);
}

/// [N, C, m, D, H, W].
NDArray withChannelsRepeated(const NDArray& x, LongType multiplier) {
  Dims dims = x.dims();
  dims.insert(2, multiplier);
  return views::broadcast(views::insertAxis(x, 2), dims);
}

/// [C, m, kD, kH, kW].
NDArray inOutputOrder(const NDArray& w) {
  return views::permute(w, {1, 0, 2, 3, 4});
}

}  // namespace

void convolveDepthwise(const blas::Convolution& convolution, const NDArray& x, const NDArray& w,
                       const NDArray* bias, const NDArray& y) {
  kernels::filterChannels({kDepthwiseFilter, convolution.window},
                          withAxesJoined(withChannelsRepeated(x, w.sizeAt(0)), 1),
                          withAxesJoined(inOutputOrder(w), 0),
                          bias != nullptr ? bias->view() : NDArray::scalar(0.0F), y);
}

void differentiateDepthwise(const kernels::Window& window, const NDArray& x, const NDArray& w,
                            const NDArray& g, const NDArray& dx, const NDArray& dw) {
  if (g.isEmpty()) {
    dx.nullify();
    dw.nullify();
    return;
  }

  const DataType type = computeType(x.dataType());
  const NDArray repeated = withChannelsRepeated(x, w.sizeAt(0));
  const kernels::DenseOutput dKernels(inOutputOrder(dw), type);
  const auto differentiateInto = [&](const NDArray& dRepeated) {
    kernels::filterChannelsGradient({kDepthwiseFilter, window}, withAxesJoined(repeated, 1),
                                    withAxesJoined(inOutputOrder(w), 0), g, dRepeated,
                                    withAxesJoined(dKernels.array(), 0));
  };

  if (w.sizeAt(0) == 1) {
    differentiateInto(dx);
  } else {
    const NDArray dRepeated = NDArray::uninitialized(Shape(type, repeated.dims()));
    differentiateInto(withAxesJoined(dRepeated, 1));
    kernels::reduce(kernels::Fold::Sum, dRepeated, AxisSet::of({2}, 6), dx);
  }
  dKernels.commit();
}

}  // namespace sd::ops
