#include "kernels/layers/normalisation.h"

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/normalisation.cpp"
#include "simd/each_target.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

/// A power of two near the square root of the largest value.
template <class T>
constexpr T kRootOfRange = std::is_same_v<T, float> ? 0x1p64 : 0x1p512;

/// Maps x to (x shrink - mean) scale.
template <class T>
struct Standardizer {
  HWY_INLINE Vec<T> operator()(Vec<T> x) const { return fma(x, shrink, -mean) * scale; }

  /// A power of two, and 1 unless the slice lies near an end of the range.
  Vec<T> shrink;
  Vec<T> mean;

  /// 0 for a slice without any spread, and NaN for one that is not finite.
  Vec<T> scale;
};

/// By passes of their own, in units that no square overflows or underflows in. `mean` is a guess.
template <class T>
HWY_NOINLINE Standardizer<T> carefulStandardizer(SliceGroup<T> group, Slice<T> x, Vec<T> mean,
                                                 T epsilon) {
  constexpr T kFar = kRootOfRange<T>;
  const Vec<T> top = group.maximum([&](auto at) HWY_ATTR { return abs(at(x)); });
  const Vec<T> shrink = where(top > kFar, 1 / kFar, where(top > 0 && top < 1 / kFar, kFar, 1));
  const auto distance = [&](auto at) HWY_ATTR { return at(x) * shrink - mean; };

  if ((shrink != 1).any()) {
    const Vec<T> guess = mean;
    mean = group.front(x) * shrink;
    mean = where(shrink == 1, guess, fma(group.sum(distance), group.share(), mean));
  }
  mean = fma(group.sum(distance), group.share(), mean);

  const Vec<T> floor = std::sqrt(epsilon) * shrink;
  const Vec<T> unit =
      max(floor, group.maximum([&](auto at) HWY_ATTR { return abs(distance(at)); }));
  const Vec<T> inverse = where(unit == 0, 0, 1 / unit);
  const Vec<T> squares = group.sum([&](auto at) HWY_ATTR {
    const Vec<T> part = distance(at) * inverse;
    return part * part;
  });
  const Vec<T> variance = fma(squares, group.share(), (floor * inverse) * (floor * inverse));
  return {shrink, mean, where(variance == 0, 0, inverse / sqrt(variance))};
}

/// Prefetches x.
template <class T>
HWY_INLINE Standardizer<T> standardizerOf(const SliceGroup<T>& group, Slice<T> x, T epsilon) {
  // Measured from one of its elements, the mean of a constant slice is exact, and one pass finds
  // the variance too, unless that element is an outlier.
  constexpr int kOutlyingVariances = 8;
  const Vec<T> origin = group.front(x);
  const VecPair<T> sums = group.sums([&](auto at) HWY_ATTR {
    at.prefetch(x);
    const Vec<T> distance = at(x) - origin;
    return VecPair<T>{distance, distance * distance};
  });
  const Vec<T> shift = sums.first * group.share();
  const Vec<T> variance = fma(-shift, shift, sums.second * group.share()) + epsilon;
  const Standardizer<T> quick = {1, origin + shift, 1 / sqrt(variance)};

  const Mask<T> isSound = variance >= std::numeric_limits<T>::min() && variance < kInfinity<T> &&
                          shift * shift <= kOutlyingVariances * variance;
  if (HWY_LIKELY(!(!isSound).any())) return quick;

  const Standardizer<T> careful = carefulStandardizer(group, x, quick.mean, epsilon);
  return {where(isSound, 1, careful.shrink), where(isSound, quick.mean, careful.mean),
          where(isSound, quick.scale, careful.scale)};
}

template <class T>
HWY_INLINE Vec<T> zeroForNan(Vec<T> x) {
  return where(isNan(x), 0, x);
}

/// The operands are x and y, or x, gain, bias and y. The constant is epsilon.
template <class T>
HWY_FLATTEN void standardizeLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(tile.operands - 1);
    const Standardizer<T> standard = standardizerOf<T>(group, x, tile.constants[0]);
    if (tile.operands == 2) {
      group.each([&](auto at) HWY_ATTR {
        at.prefetch(y);
        at.store(y, zeroForNan(standard(at.pastStores(x))));
      });
      continue;
    }

    const Slice<T> gain = group.operand(1);
    const Slice<T> bias = group.operand(2);
    group.each([&](auto at) HWY_ATTR {
      at.prefetch(y);
      at.store(y, fma(standard(at.pastStores(x)), at(gain), at(bias)));
    });
  }
}

/// The operands are x, g and dx, or x, g, gain, gainTerms and dx.
template <class T>
HWY_FLATTEN void standardizeGradientLoop(const SliceTile& tile) {
  const SliceScratch<T> scratch(tile);
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    Slice<T> g = group.operand(1);
    const Slice<T> dx = group.operand(tile.operands - 1);
    const Standardizer<T> standard = standardizerOf<T>(group, x, tile.constants[0]);

    const bool isLayer = tile.operands > 3;
    if (isLayer) {
      const Slice<T> gain = group.operand(2);
      const Slice<T> gainTerms = group.operand(3);
      const Slice<T> gained = scratch.slice();
      group.each([&](auto at) HWY_ATTR {
        at.store(gained, at(g) * at(gain));
        at.store(gainTerms, at(g) * standard(at(x)));
      });
      g = gained;
    }

    const VecPair<T> sums = group.sums([&](auto at) HWY_ATTR {
      return VecPair<T>{at(g), at(g) * standard(at(x))};
    });
    const Vec<T> mean = sums.first * group.share();
    const Vec<T> slope = sums.second * group.share();
    group.each([&](auto at) HWY_ATTR {
      const Vec<T> result =
          (at(g) - mean - standard(at(x)) * slope) * standard.scale * standard.shrink;
      at.store(dx, isLayer ? result : zeroForNan(result));
    });
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

void standardize(const NDArray& x, AxisSet axes, const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeLoop, 2), axes, {x}, {y}, {0.0});
}

void standardizeGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeGradientLoop, 4), axes, {x, g}, {dx}, {0.0});
}

void layerNorm(const NDArray& x, const NDArray& gain, const NDArray& bias, AxisSet axes,
               double epsilon, const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeLoop, 2), axes, {x, gain, bias}, {y}, {epsilon});
}

void layerNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                       double epsilon, const NDArray& dx, const NDArray& gainTerms) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeGradientLoop, 5), axes, {x, g, gain}, {gainTerms, dx},
            {epsilon});
}

}  // namespace sd::kernels

#endif
