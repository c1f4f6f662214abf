#include "kernels/layers/local_response.h"

#include <cmath>
#include <numeric>

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/local_response.cpp"
#include "simd/each_target.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

/// Values that are summed over a window around each element.
template <class T>
class WindowSums {
 public:
  explicit WindowSums(const SliceTile& tile)
      : radius_(static_cast<LongType>(tile.constants[0])),
        bias_(tile.constants[1]),
        values_(tile, radius_) {}

  template <class At>
  HWY_INLINE void set(At at, Vec<T> value) const {
    at.store(values_.slice(), value);
  }

  /// Stores the squares of operand 0. Returns false if they may overflow or underflow.
  HWY_INLINE bool setSquares(const SliceGroup<T>& group) const {
    constexpr T kLargest = std::is_same_v<T, float> ? 0x1p64 : 0x1p512;
    const Slice<T> x = group.operand(0);
    Vec<T> top = 0;
    group.each([&](auto at) HWY_ATTR {
      const Vec<T> square = at(x) * at(x);
      set(at, square);
      top = max(square, top);
    });

    // Small squares matter only if there is no bias to outweigh them.
    Mask<T> isExtreme = top > kLargest;
    if (HWY_UNLIKELY(std::abs(bias_) < 1 / kLargest)) {
      group.each([&](auto at) HWY_ATTR {
        isExtreme = isExtreme || (at(x) != 0 && at(x) * at(x) < 1 / kLargest);
      });
    }
    return !isExtreme.any();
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
  double bias_;
  SliceScratch<T> values_;
};

/// The slow path: one number at a time, in a type that holds the square of any double. The
/// operands are x and y, or x, g and dx.
template <class T>
HWY_NOINLINE void normaliseInLongDouble(const SliceTile& tile, SliceGroup<T> group) {
  const auto radius = static_cast<LongType>(tile.constants[0]);
  const long double bias = tile.constants[1];
  const long double alpha = tile.constants[2];
  const long double beta = tile.constants[3];

  const LongType length = tile.length;
  PoolVector<long double> terms(length);
  PoolVector<long double> bases(length);
  const auto sumAround = [&](LongType k) {
    return std::accumulate(terms.begin() + std::max<LongType>(k - radius, 0),
                           terms.begin() + std::min(k + radius + 1, length), 0.0L);
  };

  for (int lane = 0; lane < (tile.isAlong ? 1 : Vec<T>::kLanes); ++lane) {
    const auto element = [&](int operand, LongType k) HWY_ATTR -> T& {
      const Slice<T> slice = group.operand(operand);
      return slice.data[tile.isAlong ? k : k * slice.step + lane];
    };
    const auto scaled = [&](int operand, LongType k)
                            HWY_ATTR { return element(operand, k) * std::pow(bases[k], -beta); };

    for (LongType k = 0; k < length; ++k) terms[k] = std::pow(element(0, k), 2.0L);
    for (LongType k = 0; k < length; ++k) bases[k] = bias + alpha * sumAround(k);
    if (tile.operands == 2) {
      for (LongType k = 0; k < length; ++k) element(1, k) = static_cast<T>(scaled(0, k));
      continue;
    }

    for (LongType k = 0; k < length; ++k) terms[k] = scaled(1, k) * element(0, k) / bases[k];
    for (LongType k = 0; k < length; ++k) {
      element(2, k) =
          static_cast<T>(scaled(1, k) - 2 * alpha * beta * element(0, k) * sumAround(k));
    }
  }
}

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

/// Nearly every network takes AlexNet's beta, for which square roots replace exp and log.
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
  const WindowSums<T> windows[] = {WindowSums<T>(tile), WindowSums<T>(tile)};

  // The squares are stored a group ahead, since a load that spans two recent stores stalls.
  SliceGroup<T> ahead(tile);
  bool isNextModerate = windows[0].setSquares(ahead);
  int turn = 0;
  for (SliceGroup<T> group(tile); group.exists(); group.advance(), turn ^= 1) {
    const bool isModerate = isNextModerate;
    ahead.advance();
    if (ahead.exists()) isNextModerate = windows[turn ^ 1].setSquares(ahead);
    if (HWY_UNLIKELY(!isModerate)) {
      normaliseInLongDouble(tile, group);
      continue;
    }

    const Slice<T> x = group.operand(0);
    const Slice<T> y = group.operand(1);
    const WindowSums<T>& squares = windows[turn];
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
  const WindowSums<T> squares(tile);
  const WindowSums<T> influences(tile);
  const SliceScratch<T> direct(tile);

  for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
    const Slice<T> x = group.operand(0);
    const Slice<T> g = group.operand(1);
    const Slice<T> dx = group.operand(2);
    if (HWY_UNLIKELY(!squares.setSquares(group))) {
      normaliseInLongDouble(tile, group);
      continue;
    }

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

void localResponseNorm(const NDArray& x, const LocalResponse& response, const NDArray& y) {
  mapChannels(NDOPS_SLICE_KERNEL(localResponseLoop, 8), response, {x}, y);
}

void localResponseNormGradient(const NDArray& x, const NDArray& g, const LocalResponse& response,
                               const NDArray& dx) {
  mapChannels(NDOPS_SLICE_KERNEL(localResponseGradientLoop, 12), response, {x, g}, dx);
}

}  // namespace sd::kernels

#endif
