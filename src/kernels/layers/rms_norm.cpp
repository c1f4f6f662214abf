#include "kernels/layers/rms_norm.h"

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/rms_norm.cpp"
#include "simd/each_target.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

/// The slow path, for slices whose squares leave the range: they are measured against the largest.
template <class T>
HWY_NOINLINE Vec<T> rescaledInverseRms(SliceGroup<T> group, Slice<T> x, T epsilon) {
  const Vec<T> floor = std::sqrt(epsilon);
  const Vec<T> top = group.maximum([&](auto at) HWY_ATTR { return abs(at(x)); });
  const Vec<T> unit = max(max(top, floor), std::numeric_limits<T>::min());
  const Vec<T> squares = group.sum([&](auto at) HWY_ATTR {
    const Vec<T> part = at(x) / unit;
    return part * part;
  });
  const Vec<T> meanSquare = fma(squares, group.share(), (floor / unit) * (floor / unit));
  return where(meanSquare == 0, 0, 1 / unit / sqrt(meanSquare));
}

/// Also prefetches the next group of x.
template <class T>
HWY_INLINE Vec<T> inverseRms(const SliceGroup<T>& group, Slice<T> x, T epsilon) {
  const Vec<T> squares = group.sum([&](auto at) HWY_ATTR {
    at.prefetch(x);
    return at(x) * at(x);
  });
  const Vec<T> meanSquare = fma(squares, group.share(), epsilon);
  const Vec<T> inverse = 1 / sqrt(meanSquare);

  const Mask<T> isInRange =
      meanSquare >= std::numeric_limits<T>::min() && meanSquare < kInfinity<T>;
  if (HWY_LIKELY(!(!isInRange).any())) return inverse;
  return where(isInRange, inverse, rescaledInverseRms(group, x, epsilon));
}

/// The operands are x, gain and y. The constant is epsilon.
template <class T>
HWY_FLATTEN void rmsNormLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> gain = group.operand(1);
    const Slice<T> y = group.operand(2);
    const Vec<T> scale = inverseRms<T>(group, x, tile.constants[0]);
    group.each([&](auto at) HWY_ATTR {
      at.prefetch(y);
      at.store(y, at.pastStores(x) * scale * at(gain));
    });
  }
}

/// The operands are x, g, gain, gainTerms and dx.
template <class T>
HWY_FLATTEN void rmsNormGradientLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> g = group.operand(1);
    const Slice<T> gain = group.operand(2);
    const Slice<T> gainTerms = group.operand(3);
    const Slice<T> dx = group.operand(4);
    const Vec<T> scale = inverseRms<T>(group, x, tile.constants[0]);

    const Vec<T> slope = group.share() * group.sum([&](auto at) HWY_ATTR {
      const Vec<T> term = at(g) * (at(x) * scale);
      at.store(gainTerms, term);
      return term * at(gain);
    });
    group.each([&](auto at)
                   HWY_ATTR { at.store(dx, (at(g) * at(gain) - at(x) * scale * slope) * scale); });
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

void rmsNorm(const NDArray& x, const NDArray& gain, AxisSet axes, double epsilon,
             const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(rmsNormLoop, 2), axes, {x, gain}, {y}, {epsilon});
}

void rmsNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                     double epsilon, const NDArray& dx, const NDArray& gainTerms) {
  mapSlices(NDOPS_SLICE_KERNEL(rmsNormGradientLoop, 4), axes, {x, g, gain}, {gainTerms, dx},
            {epsilon});
}

}  // namespace sd::kernels

#endif
