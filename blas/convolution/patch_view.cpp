#include "blas/convolution/patch_view.h"

#include <cstring>

#include "kernels/moving/copy.h"

namespace sd::blas::direct {
namespace {

using kernels::IndexInterval;
using kernels::kSpatialAxes;

/// From the first source that some periods read to the last, padding included.
IndexInterval spanOf(const AxisPlan& axis, IndexInterval periods) {
  return {axis.lowestOrigin + periods.begin * axis.sourceStep,
          axis.highestOrigin + (periods.end - 1) * axis.sourceStep + 1};
}

bool readsPadding(const Plan& plan, const Box& box) {
  for (int k = 0; k < kSpatialAxes; ++k) {
    const IndexInterval span = spanOf(plan[k], box[1 + k]);
    if (span.begin < 0 || span.end > plan[k].sources) return true;
  }
  return false;
}

/// The i in [0, count) for which first + i step is in [0, limit).
IndexInterval stepsInside(LongType first, LongType step, LongType count, LongType limit) {
  const LongType begin = first < 0 ? divideRoundingUp(-first, step) : 0;
  const LongType end = first < limit ? divideRoundingUp(limit - first, step) : 0;
  return {begin, std::min(end, count)};
}

}  // namespace

PoolVector<LongType> offsetsOf(DimSpan dims, DimSpan strides) {
  PoolVector<LongType> offsets(productOf(dims));
  LongType done = offsets.empty() ? 0 : 1;
  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    const LongType stride = strides[axis];
    for (LongType i = 1; i < dims[axis]; ++i) {
      for (LongType k = 0; k < done; ++k) offsets[i * done + k] = offsets[k] + i * stride;
    }
    done *= dims[axis];
  }
  return offsets;
}

PatchView::PatchView(const NDArray& sources, const Plan& plan, const Box& box, DataType type) {
  NDArray images = views::slice(sources, 0, box[0].begin, box[0].size());
  const bool hasChannelsLast = images.strideAt(4) == 1 || images.sizeAt(4) == 1;
  if (images.dataType() != type || !hasChannelsLast || readsPadding(plan, box)) {
    copyBox(images, plan, box, type);
    return;
  }

  pixels_ = std::move(images);
  for (int k = 0; k < kSpatialAxes; ++k) {
    const LongType step = plan[k].sourceStep;
    placements_[k] = {false, box[1 + k].size(), step, box[1 + k].begin * step};
  }
}

void PatchView::copyBox(const NDArray& sources, const Plan& plan, const Box& box, DataType type) {
  Dims dims = sources.dims();
  for (int k = 0; k < kSpatialAxes; ++k) {
    const LongType periods = box[1 + k].size();
    const LongType span = spanOf(plan[k], box[1 + k]).size();
    const bool hasRunPerTap = periods * plan[k].kernel < span;
    placements_[k] = {hasRunPerTap, periods, hasRunPerTap ? 1 : plan[k].sourceStep,
                      -plan[k].lowestOrigin};
    dims[1 + k] = hasRunPerTap ? periods * plan[k].kernel : span;
  }

  // Pixels that lie a large power of two apart would crowd into a few sets of the cache.
  const LongType line = 64 / elementSize(type);
  if (dims[4] % (4 * line) == 0) dims[4] += line;

  const NDArray memory = NDArray::uninitialized(Shape(type, dims));
  if (readsPadding(plan, box)) std::memset(memory.bytes(), 0, memory.lengthOf() * memory.sizeOfT());
  pixels_ = views::slice(memory, 4, 0, sources.sizeAt(4));
  copyRuns(sources, pixels_, plan, box, 0);
}

void PatchView::copyRuns(const NDArray& sources, const NDArray& pixels, const Plan& plan,
                         const Box& box, int axis) const {
  if (axis == kSpatialAxes) return kernels::copy(sources, pixels);

  const AxisPlan& own = plan[axis];
  const IndexInterval periods = box[1 + axis];
  const auto copyRun = [&](LongType source, LongType step, LongType count, LongType place) {
    const IndexInterval run = stepsInside(source, step, count, own.sources);
    if (run.size() <= 0) return;
    copyRuns(views::slice(sources, 1 + axis, source + run.begin * step, run.size(), step),
             views::slice(pixels, 1 + axis, place + run.begin, run.size()), plan, box, axis + 1);
  };

  if (!placements_[axis].hasRunPerTap) {
    const IndexInterval span = spanOf(own, periods);
    return copyRun(span.begin, 1, span.size(), 0);
  }
  for (const Phase& phase : own.phases) {
    for (LongType t = 0; t < phase.taps; ++t) {
      copyRun(phase.origin + t * phase.originStep + periods.begin * own.sourceStep, own.sourceStep,
              periods.size(), (phase.firstTap + t * phase.tapStep) * periods.size());
    }
  }
}

PoolVector<LongType> PatchView::periodOffsets(DimSpan counts) const {
  Dims strides = pixels_.strides().first(kBoxAxes);
  for (int k = 0; k < kSpatialAxes; ++k) strides[1 + k] *= placements_[k].periodStep;
  return offsetsOf(counts, strides);
}

PoolVector<LongType> PatchView::tapOffsets(const Phases& phases) const {
  Dims dims;
  Dims strides;
  LongType first = 0;
  for (int k = 0; k < kSpatialAxes; ++k) {
    const Phase& phase = *phases[k];
    const Placement& placed = placements_[k];
    const LongType stride = pixels_.strides()[1 + k];

    dims.push_back(phase.taps);
    if (placed.hasRunPerTap) {
      first += stride * phase.firstTap * placed.periods;
      strides.push_back(stride * phase.tapStep * placed.periods);
    } else {
      first += stride * (phase.origin + placed.shift);
      strides.push_back(stride * phase.originStep);
    }
  }
  dims.push_back(pixels_.sizeAt(4));
  strides.push_back(1);

  PoolVector<LongType> offsets = offsetsOf(dims, strides);
  for (LongType& offset : offsets) offset += first;
  return offsets;
}

}  // namespace sd::blas::direct
