// With a multiplier m, each channel of x is repeated m times, so that every output channel has an
// input and a kernel of its own.
#include "blas/convolution/depthwise.h"

#include "blas/convolution/axis_plan.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "kernels/windows/channel_filter.h"
#include "ndops/views.h"

namespace sd::blas::depthwise {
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

void convolve(const Convolution& convolution, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y) {
  kernels::filterChannels({kDepthwiseFilter, convolution.window},
                          withAxesJoined(withChannelsRepeated(x, w.sizeAt(0)), 1),
                          withAxesJoined(inOutputOrder(w), 0),
                          bias != nullptr ? bias->view() : NDArray::scalar(0.0F), y);
}

/// Each phase is a plain convolution at stride 1, with its taps in reverse.
void convolveTransposed(const Convolution& convolution, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  const direct::Plan plan = direct::planOf(convolution.window, direct::Direction::Transposed);
  const NDArray sources = withAxesJoined(withChannelsRepeated(y, w.sizeAt(0)), 1);
  const NDArray weights = withAxesJoined(inOutputOrder(w), 0);
  const NDArray start = bias != nullptr ? bias->view() : NDArray::scalar(0.0F);
  if (!direct::reachesEveryTarget(plan)) {
    kernels::copy(views::reshape(start, {start.lengthOf(), 1, 1, 1}), x);
  }

  direct::forEachPhase(plan, [&](const direct::Phases& phases) {
    kernels::Window window;
    NDArray taps = weights.view();
    NDArray targets = x.view();
    for (int k = 0; k < kernels::kSpatialAxes; ++k) {
      const direct::Phase& phase = *phases[k];
      if (phase.target >= plan[k].targets) return;

      window.axes[k] = {.input = plan[k].sources,
                        .output = divideRoundingUp(plan[k].targets - phase.target, plan[k].period),
                        .kernel = phase.taps,
                        .pad = -phase.lastOrigin(),
                        .dilation = -phase.originStep};
      const LongType lastTap = phase.firstTap + (phase.taps - 1) * phase.tapStep;
      taps = views::slice(taps, 1 + k, lastTap, phase.taps, -phase.tapStep);
      targets = views::slice(targets, 2 + k, phase.target, window.axes[k].output, plan[k].period);
    }

    const kernels::DenseOutput sums(targets, computeType(y.dataType()));
    kernels::filterChannels({kDepthwiseFilter, window}, sources, taps, start, sums.array());
    sums.commit();
  });
}

void differentiate(const kernels::Window& window, const NDArray& x, const NDArray& w,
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

}  // namespace sd::blas::depthwise
