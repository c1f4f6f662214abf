#include "kernels/normalisation.h"

#include "kernels/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/normalisation.cpp"
#include "simd/each_target.h"
#include "kernels/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

template <class T>
HWY_INLINE Vec<T> zeroForNan(Vec<T> x) {
  return where(isNan(x), 0, x);
}

/// The standard deviation for slices whose squares would overflow or underflow.
template <class T>
HWY_NOINLINE Vec<T> rescaledDeviation(SliceGroup<T> group, Slice<T> x, Vec<T> mean) {
  const Vec<T> unit = group.maximum([&](auto at) HWY_ATTR { return abs(at(x) - mean); });
  return unit * sqrt(group.mean([&](auto at) HWY_ATTR {
           const Vec<T> distance = (at(x) - mean) / unit;
           return distance * distance;
         }));
}

template <class T>
struct Standardizer {
  /// Prefetches x and `upcoming`.
  HWY_INLINE Standardizer(const SliceGroup<T>& group, Slice<T> x, Slice<T> upcoming) {
    // Measured from one of its elements, the mean of a constant slice is exact.
    const Vec<T> origin = group.front(x);
    mean = origin + group.mean([&](auto at) HWY_ATTR {
      at.prefetch(x);
      return at(x) - origin;
    });
    const Vec<T> variance = group.mean([&](auto at) HWY_ATTR {
      at.prefetch(upcoming);
      const Vec<T> distance = at(x) - mean;
      return distance * distance;
    });

    Vec<T> deviation = sqrt(variance);
    const Mask<T> isLost = variance == kInfinity<T> || variance < std::numeric_limits<T>::min();
    if (isLost.any()) deviation = where(isLost, rescaledDeviation(group, x, mean), deviation);
    scale = 1 / deviation;
  }

  HWY_INLINE Vec<T> operator()(Vec<T> x) const { return zeroForNan((x - mean) * scale); }

  Vec<T> mean;
  Vec<T> scale;
};

/// The operands are x and y, or x, gain, bias and y.
template <class T>
HWY_FLATTEN void standardizeLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(tile.operands - 1);
    const Standardizer<T> standard(group, x, y);
    if (tile.operands == 2) {
      group.each([&](auto at) HWY_ATTR { at.store(y, standard(at(x))); });
      continue;
    }

    const Slice<T> gain = group.operand(1);
    const Slice<T> bias = group.operand(2);
    group.each([&](auto at) HWY_ATTR { at.store(y, fma(standard(at(x)), at(gain), at(bias))); });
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
    const Standardizer<T> standard(group, x, g);

    if (tile.operands > 3) {
      const Slice<T> gain = group.operand(2);
      const Slice<T> gainTerms = group.operand(3);
      const Slice<T> gained = scratch.slice();
      group.each([&](auto at) HWY_ATTR {
        at.store(gained, at(g) * at(gain));
        at.store(gainTerms, at(g) * standard(at(x)));
      });
      g = gained;
    }

    const Vec<T> mean = group.mean([&](auto at) HWY_ATTR { return at(g); });
    const Vec<T> slope = group.mean([&](auto at) HWY_ATTR { return at(g) * standard(at(x)); });
    group.each([&](auto at) HWY_ATTR {
      at.store(dx, zeroForNan((at(g) - mean - standard(at(x)) * slope) * standard.scale));
    });
  }
}

/// Values that are summed over a window around each element.
template <class T>
class Window {
 public:
  explicit Window(const SliceTile& tile)
      : radius_(static_cast<LongType>(tile.constants[0])), values_(tile, radius_) {}

  template <class At>
  HWY_INLINE void set(At at, Vec<T> value) const {
    at.store(values_.slice(), value);
  }

  template <class At>
  HWY_INLINE Vec<T> sum(At at) const {
    Vec<T> total = 0;
    for (LongType shift = -radius_; shift <= radius_; ++shift) {
      total = total + at(values_.slice(shift));
    }
    return total;
  }

 private:
  LongType radius_;
  SliceScratch<T> values_;
};

template <class T>
HWY_NOINLINE Vec<T> inversePower(Vec<T> base, Vec<T> exponent) {
  if ((base < 0).any()) return eachLane([](T b, T e) { return std::pow(b, -e); }, base, exponent);
  return where(exponent == 0, 1, exp(-exponent * log(base)));
}

template <class T>
HWY_FLATTEN void localResponseLoop(const SliceTile& tile) {
  const Vec<T> bias = tile.constants[1];
  const Vec<T> alpha = tile.constants[2];
  const Vec<T> beta = tile.constants[3];
  const Window<T> squares(tile);

  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(1);
    group.each([&](auto at) HWY_ATTR { squares.set(at, at(x) * at(x)); });
    group.each([&](auto at) HWY_ATTR {
      at.store(y, at(x) * inversePower(fma(alpha, squares.sum(at), bias), beta));
    });
  }
}

template <class T>
HWY_FLATTEN void localResponseGradientLoop(const SliceTile& tile) {
  const Vec<T> bias = tile.constants[1];
  const Vec<T> alpha = tile.constants[2];
  const Vec<T> beta = tile.constants[3];
  const Window<T> squares(tile);
  const Window<T> influences(tile);
  const SliceScratch<T> direct(tile);

  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> g = group.operand(1);
    const Slice<T> dx = group.operand(2);
    group.each([&](auto at) HWY_ATTR { squares.set(at, at(x) * at(x)); });
    group.each([&](auto at) HWY_ATTR {
      const Vec<T> base = fma(alpha, squares.sum(at), bias);
      const Vec<T> scaled = at(g) * inversePower(base, beta);
      at.store(direct.slice(), scaled);
      influences.set(at, scaled * at(x) / base);
    });
    group.each([&](auto at) HWY_ATTR {
      at.store(dx, at(direct.slice()) - 2 * alpha * beta * at(x) * influences.sum(at));
    });
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

void mapChannels(const SliceKernel& kernel, const LocalResponse& response, Operands inputs,
                 const NDArray& output) {
  const auto radius = static_cast<double>(std::min(response.radius, output.sizeAt(-1)));
  mapSlices(kernel, AxisSet::of({-1}, output.rankOf()), inputs, {output},
            {radius, response.bias, response.alpha, response.beta});
}

}  // namespace

void standardize(const NDArray& x, AxisSet axes, const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeLoop, 2), axes, {x}, {y});
}

void standardizeGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeGradientLoop, 4), axes, {x, g}, {dx});
}

void layerNorm(const NDArray& x, const NDArray& gain, const NDArray& bias, AxisSet axes,
               const NDArray& y) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeLoop, 2), axes, {x, gain, bias}, {y});
}

void layerNormGradient(const NDArray& x, const NDArray& g, const NDArray& gain, AxisSet axes,
                       const NDArray& dx, const NDArray& gainTerms) {
  mapSlices(NDOPS_SLICE_KERNEL(standardizeGradientLoop, 5), axes, {x, g, gain}, {gainTerms, dx});
}

void localResponseNorm(const NDArray& x, const LocalResponse& response, const NDArray& y) {
  mapChannels(NDOPS_SLICE_KERNEL(localResponseLoop, 8), response, {x}, y);
}

void localResponseNormGradient(const NDArray& x, const NDArray& g, const LocalResponse& response,
                               const NDArray& dx) {
  mapChannels(NDOPS_SLICE_KERNEL(localResponseGradientLoop, 12), response, {x, g}, dx);
}

}  // namespace sd::kernels

#endif
