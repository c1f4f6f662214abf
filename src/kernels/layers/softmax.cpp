#include "kernels/layers/softmax.h"

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/softmax.cpp"
#include "simd/each_target.h"
#include "kernels/layers/shifted_exp-inl.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

/// softmax(x) = exp(x - maximum) / total.
template <class T>
struct Normalisers {
  Vec<T> maximum;
  Vec<T> total;
};

/// Leaves exp(x - maximum) in `kept`, if `kStores`. Meanwhile prefetches x and `upcoming`.
template <bool kStores, class T>
HWY_INLINE Normalisers<T> exponentiate(const SliceGroup<T>& group, Slice<T> x, Slice<T> upcoming,
                                       Slice<T> kept = {}) {
  const Vec<T> maximum = group.maximum([&](auto at) HWY_ATTR { return at(x); });
  const Vec<T> total = group.template sum<true>([&](auto at) HWY_ATTR {
    at.prefetch(x, upcoming);
    const Vec<T> e = expOfShifted((kStores ? at.pastStores(x) : at(x)) - maximum);
    if constexpr (kStores) at.store(kept, e);
    return e;
  });
  return {maximum, total};
}

template <class T>
HWY_FLATTEN void softmaxLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> y = group.operand(1);
    const Vec<T> scale = 1 / exponentiate<true>(group, group.operand(0), y, y).total;
    group.each([&](auto at) HWY_ATTR { at.store(y, at(y) * scale); });
  }
}

template <class T>
HWY_FLATTEN void logSoftmaxLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(1);
    const Vec<T> maximum = group.maximum([&](auto at) HWY_ATTR { return at(x); });

    // The terms of 1 are counted apart, since a sum with them would lose a tiny rest.
    const VecPair<T> onesAndRest = group.template sums<true>([&](auto at) HWY_ATTR {
      at.prefetch(x, y);
      const Vec<T> shifted = at(x) - maximum;
      return where(shifted == 0, VecPair<T>{1, 0}, VecPair<T>{0, expOfShifted(shifted)});
    });
    const Vec<T> logTotal = log1p(onesAndRest.first - 1 + onesAndRest.second);
    group.each([&](auto at) HWY_ATTR { at.store(y, at.pastStores(x) - maximum - logTotal); });
  }
}

/// dx = y (g - Σ y g), where y = scale * e.
template <class T>
HWY_INLINE void applyJacobian(const SliceGroup<T>& group, Slice<T> e, Vec<T> scale, Slice<T> g,
                              Slice<T> dx) {
  const Vec<T> expected = scale * group.sum([&](auto at) HWY_ATTR { return at(e) * at(g); });
  group.each([&](auto at) HWY_ATTR { at.store(dx, scale * at(e) * (at(g) - expected)); });
}

template <class T>
HWY_FLATTEN void softmaxGradientLoop(const SliceTile& tile) {
  const SliceScratch<T> scratch(tile);
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> g = group.operand(1);
    const Vec<T> total = exponentiate<true>(group, group.operand(0), g, scratch.slice()).total;
    applyJacobian(group, scratch.slice(), 1 / total, g, group.operand(2));
  }
}

template <class T>
HWY_FLATTEN void jacobianLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    applyJacobian(group, group.operand(0), Vec<T>(1), group.operand(1), group.operand(2));
  }
}

template <class T>
HWY_FLATTEN void logSoftmaxGradientLoop(const SliceTile& tile) {
  const SliceScratch<T> scratch(tile);
  const Slice<T> e = scratch.slice();
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> g = group.operand(1);
    const Slice<T> dx = group.operand(2);
    const Vec<T> total = exponentiate<true>(group, group.operand(0), g, e).total;
    const Vec<T> share = group.sum([&](auto at) HWY_ATTR { return at(g); }) / total;
    group.each([&](auto at) HWY_ATTR { at.store(dx, at(g) - at(e) * share); });
  }
}

template <class T>
HWY_FLATTEN void normalisersLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Normalisers<T> norm = exponentiate<false>(group, x, x);
    group.setValue(1, norm.maximum);
    group.setValue(2, log(norm.total));
  }
}

template <class T>
struct Smoothing {
  HWY_INLINE explicit Smoothing(const SliceTile& tile)
      : kept(1 - tile.constants[0]), spread(tile.constants[0] / static_cast<double>(tile.length)) {}

  HWY_INLINE Vec<T> operator()(Vec<T> label) const { return fma(label, kept, spread); }

  Vec<T> kept;
  Vec<T> spread;
};

template <class T>
HWY_INLINE Vec<T> entropyTerm(Vec<T> label, Vec<T> minusLogP) {
  return where(label == 0, 0, label * minusLogP);
}

template <class T>
HWY_FLATTEN void crossEntropyLoop(const SliceTile& tile) {
  const Smoothing<T> smooth(tile);
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> labels = group.operand(1);
    const Normalisers<T> norm = exponentiate<false>(group, x, labels);
    const Vec<T> logTotal = log(norm.total);
    const Vec<T> loss = group.sum([&](auto at) HWY_ATTR {
      return entropyTerm(smooth(at(labels)), norm.maximum - at(x) + logTotal);
    });
    group.setValue(2, where(isNan(logTotal), logTotal, loss));
  }
}

template <class T>
HWY_FLATTEN void crossEntropyGradientLoop(const SliceTile& tile) {
  const Smoothing<T> smooth(tile);
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> labels = group.operand(1);
    const Vec<T> g = group.value(2);
    const Slice<T> dx = group.operand(3);
    const Slice<T> dLabels = group.operand(4);

    const Normalisers<T> norm = exponentiate<true>(group, x, labels, dx);
    const Vec<T> logTotal = log(norm.total);
    const Vec<T> share =
        group.sum([&](auto at) HWY_ATTR { return smooth(at(labels)); }) / norm.total;
    const Vec<T> loss = group.template sum<true>([&](auto at) HWY_ATTR {
      const Vec<T> label = smooth(at(labels));
      const Vec<T> minusLogP = norm.maximum - at(x) + logTotal;
      at.store(dx, g * (at(dx) * share - label));
      at.store(dLabels, g * smooth.kept * minusLogP);
      return entropyTerm(label, minusLogP);
    });
    group.setValue(5, where(isNan(logTotal), logTotal, loss));
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

void softmax(const NDArray& x, AxisSet axes, const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(softmaxLoop, 4), axes, {x}, {y});
}

void logSoftmax(const NDArray& x, AxisSet axes, const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(logSoftmaxLoop, 4), axes, {x}, {y});
}

void softmaxGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(softmaxGradientLoop, 5), axes, {x, g}, {dx});
}

void logSoftmaxGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(logSoftmaxGradientLoop, 5), axes, {x, g}, {dx});
}

void softmaxGradientFromOutput(const NDArray& y, const NDArray& g, AxisSet axes,
                               const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(jacobianLoop, 2), axes, {y, g}, {dx});
}

void softmaxNormalisers(const NDArray& x, AxisSet axes, const NDArray& top,
                        const NDArray& logTotal) {
  mapSlices(NDOPS_SLICE_KERNEL(normalisersLoop, 3), axes, {x}, {top, logTotal});
}

void softmaxCrossEntropy(const NDArray& logits, const NDArray& labels, double smoothing,
                         AxisSet axes, const NDArray& losses) {
  mapSlices(NDOPS_SLICE_KERNEL(crossEntropyLoop, 4), axes, {logits, labels}, {losses}, {smoothing});
}

void softmaxCrossEntropyGradient(const NDArray& logits, const NDArray& labels, const NDArray& g,
                                 double smoothing, AxisSet axes, const NDArray& dLogits,
                                 const NDArray& dLabels, const NDArray& losses) {
  mapSlices(NDOPS_SLICE_KERNEL(crossEntropyGradientLoop, 6), axes, {logits, labels, g},
            {dLogits, dLabels, losses}, {smoothing});
}

}  // namespace sd::kernels

#endif
