#include "blas/convolution/direct.h"

#include <limits>
#include <span>

#include "blas/convolution/patch_view.h"
#include "blas/gemm/blocking.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "threads/thread_count.h"

namespace sd::blas::direct {
namespace {

using kernels::kSpatialAxes;

/// The size of a task: a box of about so many periods, and so many of one group's target channels.
struct TaskSize {
  LongType periods;
  LongType channels;
};

/// Of a group's pixels.
struct ChannelCounts {
  LongType sources;
  LongType targets;
};

/// Large tasks spend the least on fetching weights and copying pixels, so this halves the largest
/// that fits the cache only for as long as the threads then finish sooner.
template <class T>
TaskSize chooseTaskSize(const Plan& plan, LongType images, LongType groups, ChannelCounts channels,
                        LongType panelColumns) {
  constexpr LongType kFewestPeriods = 4 * kTileRows;
  constexpr LongType kMostPeriods = 1024;

  double taps = 1;
  double sourcesPerPeriod = 1;
  double targetsPerPeriod = 1;
  for (const AxisPlan& axis : plan) {
    taps *= static_cast<double>(axis.kernel);
    sourcesPerPeriod *= static_cast<double>(std::min(axis.sourceStep, axis.kernel));
    targetsPerPeriod *= static_cast<double>(std::min(axis.period, axis.targets));
  }

  const LongType widest = std::min(channels.targets, blocking<T>().columns);
  const double bytesPerPeriod =
      sizeof(T) * (sourcesPerPeriod * static_cast<double>(channels.sources) +
                   targetsPerPeriod * static_cast<double>(widest));
  const auto fitting =
      static_cast<LongType>(static_cast<double>(caches().level2) / 2 / bytesPerPeriod);

  const double copyCost = kFetchCost * sourcesPerPeriod / taps;
  const LongType threads = availableThreads();
  TaskSize best = {};
  double leastTime = std::numeric_limits<double>::infinity();

  for (LongType periods = std::clamp(fitting, 4 * kFewestPeriods, kMostPeriods);
       periods >= kFewestPeriods; periods /= 2) {
    const Boxes boxes(images, plan, periods);
    for (LongType panels = divideRoundingUp(widest, panelColumns); panels >= 1; panels /= 2) {
      const LongType width = std::min(panels * panelColumns, channels.targets);
      const LongType tasks = groups * boxes.count() * divideRoundingUp(channels.targets, width);
      const double time = static_cast<double>(divideRoundingUp(tasks, threads)) *
                          static_cast<double>(boxes.size() + kFetchCost) *
                          (static_cast<double>(width) + copyCost);
      if (time < leastTime) {
        leastTime = time;
        best = {periods, width};
      }
    }
  }
  return best;
}

/// Fills channels-last `targets` of a box, which are the columns of `matrices` from `left` on.
template <class T>
void convolveBox(const Plan& plan, const PatchView& patches,
                 std::span<const PackedMatrix<T>> matrices, LongType left, const T* bias,
                 const NDArray& targets) {
  const LongType channels = targets.sizeAt(4);
  if (!reachesEveryTarget(plan)) {
    bias == nullptr
        ? targets.nullify()
        : kernels::copy(NDArray(const_cast<T*>(bias), Shape::vector(dataTypeOf<T>(), channels)),
                        targets);
  }

  auto matrix = matrices.begin();
  forEachPhase(plan, [&](const Phases& phases) {
    const Panels<T> weights = matrix++->panels().from(0, left);

    T* first = targets.data<T>();
    Dims counts = targets.dims().first(kBoxAxes);
    Dims strides = targets.strides().first(kBoxAxes);
    for (int k = 0; k < kSpatialAxes; ++k) {
      if (phases[k]->target >= counts[1 + k]) return;
      first += phases[k]->target * strides[1 + k];
      counts[1 + k] = divideRoundingUp(counts[1 + k] - phases[k]->target, plan[k].period);
      strides[1 + k] *= plan[k].period;
    }

    const PoolVector<LongType> rows = patches.periodOffsets(counts);
    const PoolVector<LongType> taps = patches.tapOffsets(phases);
    const PoolVector<LongType> places = offsetsOf(counts, strides);
    multiplyByPanels<T>(
        {patches.data<T>(), std::ssize(rows), std::ssize(taps), rows.data(), taps.data()}, weights,
        {first, std::ssize(places), channels, places.data()}, bias != nullptr ? 1 : 0, bias);
  });
}

}  // namespace

NDArray channelsLast(const NDArray& images) {
  return views::permute(images, {0, 2, 3, 4, 1});
}

template <class T>
Filter<T>::Filter(const Convolution& convolution, Direction direction, const NDArray& w)
    : direction_(direction), groups_(convolution.groups) {
  const Plan plan = planOf(convolution.window, direction);
  const LongType filters = w.sizeAt(0) / groups_;

  for (LongType group = 0; group < groups_; ++group) {
    const NDArray own = views::slice(w, 0, group * filters, filters);
    forEachPhase(plan, [&](const Phases& phases) {
      NDArray taps = direction == Direction::Plain ? views::permute(own, {2, 3, 4, 1, 0})
                                                   : views::permute(own, {2, 3, 4, 0, 1});
      for (int k = 0; k < kSpatialAxes; ++k) {
        taps = views::slice(taps, k, phases[k]->firstTap, phases[k]->taps, phases[k]->tapStep);
      }
      matrices_.emplace_back(taps);
    });
  }
}

template <class T>
void Filter<T>::apply(const kernels::Window& window, const NDArray& sources, const NDArray* bias,
                      const NDArray& targets) const {
  constexpr DataType kType = dataTypeOf<T>();
  const Plan plan = planOf(window, direction_);
  const NDArray from = channelsLast(sources);
  const NDArray to = channelsLast(targets);
  const NDArray offsets = bias != nullptr ? kernels::contiguous(*bias, kType) : NDArray();
  const bool writesInPlace = to.dataType() == kType && (to.strideAt(4) == 1 || to.sizeAt(4) == 1);

  const ChannelCounts channels = {from.sizeAt(4) / groups_, to.sizeAt(4) / groups_};
  const TaskSize size = chooseTaskSize<T>(plan, to.sizeAt(0), groups_, channels,
                                          matrices_[0].panels().kernels->panelColumns);
  const Boxes boxes(to.sizeAt(0), plan, size.periods);
  const LongType parts = divideRoundingUp(channels.targets, size.channels);
  const std::size_t phaseCount = matrices_.size() / groups_;

  const auto runTask = [&](const Box& box, LongType group, LongType left) {
    const LongType firstChannel = group * channels.targets + left;
    const NDArray place = views::slice(targetsIn(to, plan, box), 4, firstChannel,
                                       std::min(size.channels, channels.targets - left));
    const NDArray sums =
        writesInPlace ? place.view() : NDArray::uninitialized(Shape(kType, place.dims()));
    const PatchView patches(views::slice(from, 4, group * channels.sources, channels.sources), plan,
                            box, kType);

    convolveBox<T>(plan, patches, std::span(matrices_).subspan(group * phaseCount, phaseCount),
                   left, bias != nullptr ? offsets.data<T>() + firstChannel : nullptr, sums);
    if (!writesInPlace) kernels::copy(sums, place);
  };

  const LongType cost = boxes.size() * size.channels *
                        (1 + window.taps() * channels.sources / kProductsPerElement<T>);
  parallel_for(boxes.count() * groups_ * parts, grainFor(cost), [&](LongType begin, LongType end) {
    for (LongType task = begin; task < end; ++task) {
      runTask(boxes[task / parts / groups_], task / parts % groups_, task % parts * size.channels);
    }
  });
}

template class Filter<float>;
template class Filter<double>;

}  // namespace sd::blas::direct
