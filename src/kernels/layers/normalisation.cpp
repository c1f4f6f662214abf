#include "kernels/layers/normalisation.h"

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/normalisation.cpp"
#include "simd/each_target.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

template <class T>
HWY_INLINE Vec<T> zeroForNan(Vec<T> x) {
  return where(isNan(x), 0, x);
}

template <class T>
HWY_NOINLINE Vec<T> refinedMean(SliceGroup<T> group, Slice<T> x, Vec<T> estimate) {
  return fma(group.sum([&](auto at) HWY_ATTR { return at(x) - estimate; }), group.share(),
             estimate);
}

/// The standard deviation by a pass of its own, in units that no square overflows or underflows in.
template <class T>
HWY_NOINLINE Vec<T> carefulDeviation(SliceGroup<T> group, Slice<T> x, Vec<T> mean) {
  const Vec<T> unit = group.maximum([&](auto at) HWY_ATTR { return abs(at(x) - mean); });
  const Vec<T> inverse = 1 / unit;
  const Vec<T> squares = group.sum([&](auto at) HWY_ATTR {
    const Vec<T> distance = (at(x) - mean) * inverse;
    return distance * distance;
  });
  return unit * sqrt(squares * group.share());
}

template <class T>
struct Standardizer {
  /// Prefetches x.
  HWY_INLINE Standardizer(const SliceGroup<T>& group, Slice<T> x) {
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
    const Vec<T> variance = fma(-shift, shift, sums.second * group.share());
    mean = origin + shift;

    Vec<T> deviation = sqrt(variance);
    const Mask<T> isOutlier = shift * shift > kOutlyingVariances * variance;
    if (isOutlier.any()) mean = where(isOutlier, refinedMean(group, x, mean), mean);

    const Mask<T> isSound =
        variance >= std::numeric_limits<T>::min() && variance < kInfinity<T> && !isOutlier;
    if ((!isSound).any()) deviation = where(isSound, deviation, carefulDeviation(group, x, mean));
    scale = 1 / deviation;
    isDefined = scale < kInfinity<T>;
  }

  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return hn::IfThenElseZero(isDefined.raw, ((x - mean) * scale).raw);
  }

  Vec<T> mean;
  Vec<T> scale;

  /// Not for a slice that is constant or not finite.
  Mask<T> isDefined = {hn::FirstN(typename Vec<T>::Tag(), 0)};
};

/// The operands are x and y, or x, gain, bias and y.
template <class T>
HWY_FLATTEN void standardizeLoop(const SliceTile& tile) {
  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(tile.operands - 1);
    const Standardizer<T> standard(group, x);
    if (tile.operands == 2) {
      group.each([&](auto at) HWY_ATTR {
        at.prefetch(y);
        at.store(y, standard(at.pastStores(x)));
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
    const Standardizer<T> standard(group, x);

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

    const VecPair<T> sums = group.sums([&](auto at) HWY_ATTR {
      return VecPair<T>{at(g), at(g) * standard(at(x))};
    });
    const Vec<T> mean = sums.first * group.share();
    const Vec<T> slope = sums.second * group.share();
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

  /// Of operand 0.
  HWY_INLINE void setSquares(const SliceGroup<T>& group) const {
    const Slice<T> x = group.operand(0);
    group.each([&](auto at) HWY_ATTR { set(at, at(x) * at(x)); });
  }

  template <class At>
  HWY_INLINE Vec<T> sum(At at) const {
    Vec<T> total = at(values_.slice());
    for (LongType shift = 1; shift <= radius_; ++shift) {
      total = total + (at(values_.slice(-shift)) + at(values_.slice(shift)));
    }
    return total;
  }

 private:
  LongType radius_;
  SliceScratch<T> values_;
};

template <class T>
HWY_NOINLINE Vec<T> anyInversePower(Vec<T> base, T exponent) {
  if (exponent == 0 || (base < 0).any()) {
    return eachLane([exponent](T lane) { return std::pow(lane, -exponent); }, base);
  }
  return exp(-exponent * log(base));
}

template <class T>
HWY_INLINE Vec<T> inverseRoot(Vec<T> x) {
  return 1 / sqrt(x);
}

#if HWY_TARGET == HWY_AVX3
/// One step of Newton's method. At 0 and infinity it fails, but there the estimate is exact.
HWY_INLINE Vec<float> inverseRoot(Vec<float> x) {
  const Vec<float> estimate = hn::ApproximateReciprocalSqrt(x.raw);
  const Vec<float> refined = fma(fma(-x * estimate, estimate, 1), 0.5 * estimate, estimate);
  return where(isNan(refined), estimate, refined);
}
#endif

/// Nearly every network takes AlexNet's beta, for which roots will do.
constexpr double kUsualBeta = 0.75;

template <class T>
HWY_INLINE Vec<T> usualInversePower(Vec<T> base) {
  const Vec<T> root = inverseRoot(base);
  return root * sqrt(root);
}

template <class T>
HWY_INLINE Vec<T> inversePower(Vec<T> base, T exponent) {
  return exponent == kUsualBeta ? usualInversePower(base) : anyInversePower(base, exponent);
}

template <class T>
HWY_FLATTEN void localResponseLoop(const SliceTile& tile) {
  const auto bias = static_cast<T>(tile.constants[1]);
  const auto alpha = static_cast<T>(tile.constants[2]);
  const auto beta = static_cast<T>(tile.constants[3]);
  const Window<T> windows[] = {Window<T>(tile), Window<T>(tile)};

  // The squares are stored a group ahead: a load that spans two fresh stores has to wait for them.
  SliceGroup<T> ahead(tile);
  windows[0].setSquares(ahead);
  int turn = 0;
  for (SliceGroup<T> group(tile); group.exists(); group.advance(), turn ^= 1) {
    ahead.advance();
    if (ahead.exists()) windows[turn ^ 1].setSquares(ahead);

    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(1);
    const Window<T>& squares = windows[turn];
    const auto baseAt = [&](auto at) HWY_ATTR { return fma(squares.sum(at), alpha, bias); };
    if (beta == kUsualBeta) {
      group.each([&](auto at) HWY_ATTR { at.store(y, at(x) * usualInversePower(baseAt(at))); });
    } else {
      group.each([&](auto at) HWY_ATTR { at.store(y, at(x) * anyInversePower(baseAt(at), beta)); });
    }
  }
}

template <class T>
HWY_FLATTEN void localResponseGradientLoop(const SliceTile& tile) {
  const Vec<T> bias = tile.constants[1];
  const Vec<T> alpha = tile.constants[2];
  const auto beta = static_cast<T>(tile.constants[3]);
  const Window<T> squares(tile);
  const Window<T> influences(tile);
  const SliceScratch<T> direct(tile);

  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> g = group.operand(1);
    const Slice<T> dx = group.operand(2);
    squares.setSquares(group);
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
