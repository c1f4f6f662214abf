#include "kernels/elementwise/channel_affine.h"

#include <cstdlib>

#include "formulas/batch_norm.h"
#include "kernels/layers/slice_map.h"
#include "kernels/reducing/reduce.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/elementwise/channel_affine.cpp"
#include "simd/each_target.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

/// Operands 1 to 3 of a group.
template <class T>
struct Affine {
  HWY_INLINE explicit Affine(const SliceGroup<T>& group)
      : mean(group.value(1)), scale(group.value(2)), offset(group.value(3)) {}

  HWY_INLINE Vec<T> operator()(Vec<T> x) const { return fma(x - mean, scale, offset); }

  Vec<T> mean;
  Vec<T> scale;
  Vec<T> offset;
};

template <class T>
HWY_FLATTEN void affineLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Affine<T> affine(group);
    const Slice<T> y = group.operand(4);
    group.each([&](auto at) HWY_ATTR { at.store(y, affine(at.pastStores(x))); });
  }
}

template <class T>
HWY_FLATTEN void affineGradientLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Affine<T> affine(group);
    const Slice<T> g = group.operand(4);
    const Vec<T> meanG = group.value(5);
    const Vec<T> gain = group.value(6);
    const Slice<T> dx = group.operand(7);
    group.each([&](auto at) HWY_ATTR {
      at.store(dx, fma(at.pastStores(g) - meanG, gain, affine(at.pastStores(x))));
    });
  }
}

template <class T>
HWY_FLATTEN void channelSumsLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Vec<T> mean = group.value(1);
    const Slice<T> g = group.operand(2);
    const VecPair<T> centred = group.sums([&](auto at) HWY_ATTR {
      const Vec<T> distance = at(x) - mean;
      return VecPair<T>{distance, distance * at(g)};
    });
    group.setValue(3, centred.first);
    group.setValue(4, group.sum([&](auto at) HWY_ATTR { return at(g); }));
    group.setValue(5, centred.second);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

// Between these lengths, runs of one channel do better as slices than as the rows of a map.
constexpr LongType kShortestRun = simd::kVectorBytes / sizeof(float);
constexpr LongType kLongestRun = 4096;

/// The axis, among `axes` and not `taken`, along which the elements are closest; else -1.
int closestAxis(const NDArray& array, AxisSet axes, AxisSet taken) {
  const DimSpan strides = array.strides();
  int closest = -1;
  for (int axis = 0; axis < array.rankOf(); ++axis) {
    if (!axes.contains(axis) || taken.contains(axis) || array.dims()[axis] == 1) continue;
    if (closest < 0 || std::abs(strides[axis]) < std::abs(strides[closest])) closest = axis;
  }
  return closest;
}

/// The axes of `batch` that both arrays go through before they move on to another channel.
AxisSet runAxes(const NDArray& x, const NDArray& y, AxisSet batch) {
  const AxisSet all = AxisSet::all(x.rankOf());
  for (AxisSet run;;) {
    const int axis = closestAxis(x, all, run);
    if (axis < 0 || !batch.contains(axis) || axis != closestAxis(y, all, run)) return run;
    run.insert(axis);
  }
}

/// The axes of runs that suit a slice kernel, if need be after a copy of x; else none.
AxisSet suitableRun(const NDArray& x, const NDArray& y, AxisSet batch) {
  for (const NDArray* model : {&x, &y}) {
    const AxisSet run = runAxes(*model, y, batch);
    const LongType length = lengthAlong(x.dims(), run);
    if (length >= kShortestRun) return length <= kLongestRun ? run : AxisSet();
  }
  return {};
}

/// runAxes, and as many more of `batch` as a slice needs to be worth its set-up.
AxisSet sliceAxes(const NDArray& x, const NDArray& y, AxisSet batch) {
  AxisSet axes = runAxes(x, y, batch);
  while (lengthAlong(x.dims(), axes) < kShortestRun) {
    const int axis = closestAxis(x, batch, axes);
    if (axis < 0) break;
    axes.insert(axis);
  }
  return axes;
}

}  // namespace

void transformChannels(const NDArray& x, const ChannelAffine& affine, AxisSet batch,
                       const NDArray& y) {
  const Operands::Entry inputs[] = {x, affine.mean, affine.scale, affine.offset};
  const AxisSet run = suitableRun(x, y, batch);
  if (run.size() > 0) {
    mapSlices(NDOPS_SLICE_KERNEL(affineLoop, 1), run, {inputs, 4}, {y});
  } else {
    map(formula::batchNorm, {inputs, 4}, {y});
  }
}

void transformChannelsWithGradient(const NDArray& x, const ChannelAffine& affine, const NDArray& g,
                                   const NDArray& meanG, const NDArray& gain, AxisSet batch,
                                   const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(affineGradientLoop, 2), sliceAxes(x, dx, batch),
            {x, affine.mean, affine.scale, affine.offset, g, meanG, gain}, {dx});
}

void sumChannelsWithGradient(const NDArray& x, const NDArray& mean, const NDArray& g, AxisSet batch,
                             const ChannelSums& sums) {
  const AxisSet axes = sliceAxes(x, g, batch);
  const Shape perSlice(sums.g.dataType(), reducedDims(x.dims(), axes, true), x.ordering());
  const NDArray drift = NDArray::uninitialized(perSlice);
  const NDArray sumG = NDArray::uninitialized(perSlice);
  const NDArray covariance = NDArray::uninitialized(perSlice);
  mapSlices(NDOPS_SLICE_KERNEL(channelSumsLoop, 2), axes, {x, mean, g}, {drift, sumG, covariance});

  const auto finish = [batch](const NDArray& partials, const NDArray& totals) {
    if (partials.lengthOf() == totals.lengthOf()) {
      totals.assign(partials);
    } else {
      reduce(Fold::Sum, partials, batch, totals);
    }
  };
  finish(drift, sums.drift);
  finish(sumG, sums.g);
  finish(covariance, sums.covariance);
}

}  // namespace sd::kernels

#endif
