// The gradient of the weights is the transposed patches times the gradient of y: the same tables of
// offsets as in the convolution, with rows and columns changing places.
#include "blas/convolution/direct.h"
#include "blas/convolution/patch_view.h"
#include "blas/convolution/shared_sum.h"
#include "blas/gemm/blocking.h"
#include "ndops/dispatch.h"
#include "threads/thread_count.h"

namespace sd::blas::direct {
namespace {

/// The channels of x and of y, within a group, whose weights one task sums.
struct Part {
  LongType inputs;
  LongType outputs;
};

/// As large as the cache allows, and then halved until there are `wanted` parts.
template <class T>
Part choosePart(Part whole, LongType taps, LongType wanted) {
  constexpr LongType kFewestChannels = 64 / sizeof(T);
  const LongType panel = microKernels<T>().panelColumns;
  const LongType widest = blocking<T>().columns / 2;

  Part part = {std::min(whole.inputs, widest), std::min(whole.outputs, widest)};
  const auto count = [&] {
    return divideRoundingUp(whole.inputs, part.inputs) *
           divideRoundingUp(whole.outputs, part.outputs);
  };
  while (count() < wanted) {
    const bool canHalveInputs = part.inputs > kFewestChannels;
    if (part.outputs > panel && (part.outputs >= part.inputs * taps || !canHalveInputs)) {
      part.outputs = roundUp(part.outputs / 2, panel);
    } else if (canHalveInputs) {
      part.inputs = roundUp(part.inputs / 2, kFewestChannels);
    } else {
      break;
    }
  }
  return part;
}

/// Sets `sums`, a [kD, kH, kW, C, M] with dense rows, to what some boxes contribute.
template <class T>
void correlateBoxes(const Plan& plan, const Boxes& boxes, kernels::IndexInterval share,
                    const NDArray& x, const NDArray& y, const NDArray& sums) {
  const PoolVector<LongType> places = offsetsOf(sums.dims().first(4), sums.strides().first(4));
  const IndexedMatrix<T> result = {sums.data<T>(), std::ssize(places), sums.sizeAt(4),
                                   places.data()};

  for (LongType index = share.begin; index < share.end; ++index) {
    const NDArray slopes = targetsIn(y, plan, boxes[index]);
    const PatchView patches(x, plan, boxes[index], dataTypeOf<T>());
    const PoolVector<LongType> pixels = patches.periodOffsets(slopes.dims().first(kBoxAxes));
    const PoolVector<LongType> taps =
        patches.tapOffsets({plan[0].phases.data(), plan[1].phases.data(), plan[2].phases.data()});

    multiplyByPanels<T>(
        {patches.data<T>(), std::ssize(taps), std::ssize(pixels), taps.data(), pixels.data()},
        PackedMatrix<T>(slopes).panels(), result, index == share.begin ? 0 : 1, nullptr);
  }
}

template <class T>
void correlate(const Convolution& convolution, const NDArray& x, const NDArray& y,
               const NDArray& w) {
  const Plan plan = planOf(convolution.window, Direction::Plain);
  const Boxes boxes(y.sizeAt(0), plan, blocking<T>().depth);
  const SharedSum total(boxes.count(), views::permute(w, {2, 3, 4, 1, 0}), dataTypeOf<T>());

  // Every share of every group is a task already.
  const LongType groups = convolution.groups;
  const LongType pieces = total.shares() * groups;
  const LongType threads = availableThreads();
  const Part whole = {w.sizeAt(1), w.sizeAt(0) / groups};
  const LongType taps = convolution.window.taps();
  const Part part =
      choosePart<T>(whole, taps, pieces % threads == 0 ? 1 : divideRoundingUp(2 * threads, pieces));
  const LongType down = divideRoundingUp(whole.inputs, part.inputs);
  const LongType across = divideRoundingUp(whole.outputs, part.outputs);

  const auto runTask = [&](LongType share, LongType group, LongType top, LongType left) {
    const LongType inputs = std::min(part.inputs, whole.inputs - top);
    const LongType outputs = std::min(part.outputs, whole.outputs - left);
    const LongType firstOutput = group * whole.outputs + left;
    correlateBoxes<T>(
        plan, boxes, total.termsOf(share), views::slice(x, 4, group * whole.inputs + top, inputs),
        views::slice(y, 4, firstOutput, outputs),
        views::slice(views::slice(total.sumOf(share), 3, top, inputs), 4, firstOutput, outputs));
  };

  const LongType cost = boxes.size() * boxes.count() / total.shares() *
                        (1 + taps * part.inputs * part.outputs / kProductsPerElement<T>);
  parallel_for(pieces * down * across, grainFor(cost), [&](LongType begin, LongType end) {
    for (LongType task = begin; task < end; ++task) {
      const LongType piece = task / across / down;
      runTask(piece / groups, piece % groups, task / across % down * part.inputs,
              task % across * part.outputs);
    }
  });
  total.commit();
}

}  // namespace

void correlateImages(const Convolution& convolution, const NDArray& x, const NDArray& y,
                     const NDArray& w) {
  dispatch<RealTypes>(computeType(x.dataType()), [&]<class T>() {
    correlate<T>(convolution, channelsLast(x), channelsLast(y), w);
  });
}

}  // namespace sd::blas::direct
