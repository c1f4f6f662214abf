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

/// Maps x to (x prescale - mean) scale.
template <class T>
struct Standardizer {
  HWY_INLINE Vec<T> operator()(Vec<T> x) const { return fma(x, prescale, -mean) * scale; }

  /// A power of two, and 1 unless the slice lies near an end of the range.
  Vec<T> prescale;
  Vec<T> mean;

  /// 0 for a slice without any spread, and NaN for one that is not finite.
  Vec<T> scale;
};

/// The slow path: the two-pass algorithm, on values rescaled so that no square overflows or
/// underflows. `mean` is a first estimate.
template <class T>
HWY_NOINLINE Standardizer<T> twoPassStandardizer(SliceGroup<T> group, Slice<T> x, Vec<T> mean,
                                                 T epsilon) {
  constexpr T kFar = kRootOfRange<T>;
  const Vec<T> top = group.maximum([&](auto at) HWY_ATTR { return abs(at(x)); });
  const Vec<T> prescale = where(top > kFar, 1 / kFar, where(top > 0 && top < 1 / kFar, kFar, 1));
  const auto distance = [&](auto at) HWY_ATTR { return at(x) * prescale - mean; };

  if ((prescale != 1).any()) {
    const Vec<T> guess = mean;
    mean = group.front(x) * prescale;
    mean = where(prescale == 1, guess, fma(group.sum(distance), group.share(), mean));
  }
  mean = fma(group.sum(distance), group.share(), mean);

  const Vec<T> floor = std::sqrt(epsilon) * prescale;
  const Vec<T> unit =
      max(floor, group.maximum([&](auto at) HWY_ATTR { return abs(distance(at)); }));
  const Vec<T> inverse = where(unit == 0, 0, 1 / unit);
  const Vec<T> squares = group.sum([&](auto at) HWY_ATTR {
    const Vec<T> part = distance(at) * inverse;
    return part * part;
  });
  const Vec<T> variance = fma(squares, group.share(), (floor * inverse) * (floor * inverse));
  return {prescale, mean, where(variance == 0, 0, inverse / sqrt(variance))};
}

/// Also prefetches the next group of x.
template <class T>
HWY_INLINE Standardizer<T> standardizerOf(const SliceGroup<T>& group, Slice<T> x, T epsilon) {
  // The shifted one-pass algorithm, about the slice's first element. It is exact for a constant
  // slice, and accurate unless that element is an outlier.
  constexpr int kOutlyingVariances = 8;
  const Vec<T> origin = group.front(x);
  const VecPair<T> sums = group.sums([&](auto at) HWY_ATTR {
    at.prefetch(x);
    const Vec<T> distance = at(x) - origin;
    return VecPair<T>{distance, distance * distance};
  });
  const Vec<T> shift = sums.first * group.share();
  const Vec<T> variance = fma(-shift, shift, sums.second * group.share()) + epsilon;
  const Standardizer<T> onePass = {1, origin + shift, 1 / sqrt(variance)};

  const Mask<T> isAccurate = variance >= std::numeric_limits<T>::min() && variance < kInfinity<T> &&
                             shift * shift <= kOutlyingVariances * variance;
  if (HWY_LIKELY(!(!isAccurate).any())) return onePass;

  const Standardizer<T> twoPass = twoPassStandardizer(group, x, onePass.mean, epsilon);
  return {where(isAccurate, 1, twoPass.prescale), where(isAccurate, onePass.mean, twoPass.mean),
          where(isAccurate, onePass.scale, twoPass.scale)};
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
          (at(g) - mean - standard(at(x)) * slope) * standard.scale * standard.prescale;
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
