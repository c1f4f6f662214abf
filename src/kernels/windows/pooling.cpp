#include "kernels/windows/pooling.h"

#include "kernels/moving/dense.h"
#include "kernels/windows/byte_pooling.h"
#include "kernels/windows/channel_groups.h"

#define NDOPS_KERNEL_FILE "kernels/windows/pooling.cpp"
#include "simd/each_target.h"

#include "kernels/windows/window_loops-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
HWY_INLINE T divisorOf(const Pooling& pooling, const WindowBlock& block) {
  if (pooling.kind == Pooling::Kind::Sum) return 1;
  if (pooling.kind == Pooling::Kind::Mean) return static_cast<T>(block.taps.size());

  T size = 1;
  for (const WindowAxis& axis : pooling.window.axes) size *= static_cast<T>(axis.kernel);
  return size;
}

template <class T>
HWY_INLINE Vec<T> integerPower(Vec<T> base, LongType exponent) {
  Vec<T> power = exponent % 2 != 0 ? base : Vec<T>(1);
  for (exponent /= 2; exponent > 0; exponent /= 2) {
    base = base * base;
    if (exponent % 2 != 0) power = power * base;
  }
  return power;
}

template <class T>
HWY_NOINLINE Vec<T> nthRoot(Vec<T> x, LongType exponent) {
  if (exponent == 1) return x;
  return exponent == 2 ? sqrt(x) : exp(log(x) / Vec<T>(exponent));
}

/// |cell|^exponent, kept from underflowing to 0. So a total of 0 means a window of zeros.
template <class T>
HWY_INLINE Vec<T> normTerm(Vec<T> cell, LongType exponent) {
  return max(min(abs(cell), std::numeric_limits<T>::min()), integerPower(abs(cell), exponent));
}

template <class T>
HWY_INLINE Mask<T> mayBeOutOfRange(Vec<T> total) {
  constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
  constexpr T kSmallest = std::numeric_limits<T>::min() / kEpsilon / kEpsilon;
  return (total > 0 && total < kSmallest) || total == kInfinity<T>;
}

/// A window's norm is unit times root.
template <class T>
struct WindowNorm {
  Vec<T> unit;
  Vec<T> root;
};

/// The slow path: `suspects` lanes are divided by their largest magnitude, so no power overflows.
template <class T>
HWY_NOINLINE WindowNorm<T> rescaledNorm(std::span<const Tap> taps, Cells<T> x, LongType exponent,
                                        Mask<T> suspects) {
  Vec<T> largest = 0;
  for (const Tap tap : taps) largest = max(abs(x[tap.pixel]), largest);
  const Vec<T> unit = where(suspects && largest < kInfinity<T>, largest, 1);

  Vec<T> total = 0;
  for (const Tap tap : taps) total = total + integerPower(abs(x[tap.pixel]) / unit, exponent);
  return {unit, nthRoot(total, exponent)};
}

/// `fallback` is the result for a window without a cell.
template <class T>
void poolMaxima(const WindowBlock& block, const ChannelGroup& group, T fallback) {
  using Limits = std::numeric_limits<T>;
  const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  const T start = block.taps.empty() ? fallback : lowest;

  foldWindows<T>(
      block, group, [=](auto) HWY_ATTR { return Vec<T>(start); },
      [](Vec<T> total, Vec<T> cell, Tap, auto) HWY_ATTR { return max(cell, total); },
      [&](Vec<T> total, [[maybe_unused]] Cells<T> x) HWY_ATTR {
        if constexpr (Limits::has_infinity) {
          // Only a second look tells a window of -inf from one of NaN.
          total = nanIfAllNan(block.taps, x, total == Vec<T>(lowest), total);
        }
        return total;
      });
}

template <class T>
void poolSums(const Pooling& pooling, const WindowBlock& block, const ChannelGroup& group) {
  const auto zero = [](auto) HWY_ATTR { return Vec<T>(0); };

  if (pooling.kind == Pooling::Kind::Norm) {
    const LongType exponent = pooling.exponent;
    foldWindows<T>(
        block, group, zero,
        [=](Vec<T> total, Vec<T> cell, Tap, auto)
            HWY_ATTR { return total + normTerm(cell, exponent); },
        [&](Vec<T> total, Cells<T> x) HWY_ATTR {
          const Mask<T> suspects = mayBeOutOfRange(total);
          if (HWY_LIKELY(!suspects.any())) return nthRoot(total, exponent);

          const WindowNorm<T> norm = rescaledNorm(block.taps, x, exponent, suspects);
          return norm.unit * norm.root;
        });
  } else {
    const T divisor = divisorOf<T>(pooling, block);
    foldWindows<T>(
        block, group, zero,
        [](Vec<T> total, Vec<T> cell, Tap, auto) HWY_ATTR { return total + cell; },
        [=](Vec<T> total, auto) HWY_ATTR { return total / Vec<T>(divisor); });
  }
}

template <class T>
void spreadMaxima(const WindowBlock& block, const ChannelGroup& group) {
  const std::span<const Tap> taps = block.taps;
  spreadOverWindows<T>(block, group, [=](Vec<T> g, Cells<T> x, auto give, auto) HWY_ATTR {
    const auto cellAt = [=](Tap tap) HWY_ATTR { return x.read(tap.pixel); };
    giveToFirstMaximum(taps, g, cellAt, give);
  });
}

template <class T>
void spreadNorms(const WindowBlock& block, const ChannelGroup& group, LongType exponent) {
  spreadOverWindows<T>(block, group, [=](Vec<T> g, Cells<T> x, auto give, auto) HWY_ATTR {
    const auto giveSlopes = [&](const auto& shareOfNorm) HWY_ATTR {
      for (const Tap tap : block.taps) {
        const Vec<T> cell = x[tap.pixel];
        const Vec<T> slope = copySign(integerPower(shareOfNorm(abs(cell)), exponent - 1), cell);
        give(tap, where(cell == 0, 0, g * slope));
      }
    };

    Vec<T> total = 0;
    for (const Tap tap : block.taps) total = total + normTerm(x[tap.pixel], exponent);

    const Mask<T> suspects = mayBeOutOfRange(total);
    if (HWY_LIKELY(!suspects.any())) {
      const Vec<T> norm = nthRoot(total, exponent);
      giveSlopes([&](Vec<T> size) HWY_ATTR { return size / norm; });
    } else {
      const WindowNorm<T> norm = rescaledNorm(block.taps, x, exponent, suspects);
      giveSlopes([&](Vec<T> size) HWY_ATTR { return size / norm.unit / norm.root; });
    }
  });
}

template <class T>
void spreadGradient(const Pooling& pooling, const WindowBlock& block, const ChannelGroup& group) {
  if (pooling.kind == Pooling::Kind::Max) return spreadMaxima<T>(block, group);
  if (pooling.kind == Pooling::Kind::Norm) return spreadNorms<T>(block, group, pooling.exponent);

  const T divisor = divisorOf<T>(pooling, block);
  spreadOverWindows<T>(block, group, [=](Vec<T> g, auto, auto give, auto) HWY_ATTR {
    const Vec<T> share = g / Vec<T>(divisor);
    for (const Tap tap : block.taps) give(tap, share);
  });
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

using MaximumTypes = TypeList<float, double, std::int64_t, std::uint64_t>;

// A float32 sum of more cells than this would lose too many digits.
constexpr LongType kLongestFloatSum = 4096;

DataType maximumType(DataType type) {
  return isInteger(type) && type != UINT64 ? INT64 : computeType(type);
}

DataType sumType(DataType type, const Window& window) {
  LongType cells = 1;
  for (const WindowAxis& axis : window.axes) cells *= std::min(axis.kernel, axis.input);
  return cells > kLongestFloatSum ? DOUBLE : computeType(type);
}

template <class T>
T maximumOfEmptyWindow(DataType type) {
  if (isUnsigned(type)) return 0;
  if constexpr (std::is_integral_v<T>) {
    return -static_cast<T>(std::numeric_limits<LongType>::max() >> (64 - 8 * elementSize(type)));
  } else {
    return static_cast<T>(-largestFinite(type));
  }
}

void poolBlocks(const Window& window, DataType type, const NDArray& x, const NDArray& y,
                BlockVisitor visit) {
  forEachWindowBlock(window, {type, Grouping::AcrossImages}, {x}, y, visit);
}

/// For one channel. A window without a number gives its first cell.
template <class T>
void locateInBlock(const WindowBlock& block, const T* x, const T* y, LongType origin,
                   LongType pixelStep, LongType* positions) {
  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType column = 0; column < block.columns; ++column) {
      const LongType shift = block.shiftAt(row, column);
      const LongType output = block.outputAt(row, column);

      LongType pixel = block.taps.empty() ? 0 : block.taps.front().pixel;
      for (auto tap = block.taps.rbegin(); tap != block.taps.rend(); ++tap) {
        pixel = x[shift + tap->pixel] == y[output] ? tap->pixel : pixel;
      }
      positions[output] = block.taps.empty() ? -1 : origin + (shift + pixel) * pixelStep;
    }
  }
}

}  // namespace

double largestFinite(DataType type) {
  switch (type) {
    case HALF: return 0x1.FFCp15;
    case BFLOAT16: return 0x1.FEp127;
    case FLOAT32: return std::numeric_limits<float>::max();
    default: return std::numeric_limits<double>::max();
  }
}

void pool(const Pooling& pooling, const NDArray& x, const NDArray& y) {
  if (y.isEmpty()) return;

  if (pooling.kind == Pooling::Kind::Max) {
    if (tryPoolByteMaxima(pooling.window, x, y)) return;

    dispatch<MaximumTypes>(maximumType(x.dataType()), [&]<class T>() {
      const T fallback = maximumOfEmptyWindow<T>(x.dataType());
      poolBlocks(pooling.window, dataTypeOf<T>(), x, y, [&](const auto& block, const auto& group) {
        NDOPS_FOR_TARGET(poolMaxima<T>)(block, group, fallback);
      });
    });
  } else {
    dispatch<RealTypes>(sumType(x.dataType(), pooling.window), [&]<class T>() {
      poolBlocks(pooling.window, dataTypeOf<T>(), x, y, [&](const auto& block, const auto& group) {
        NDOPS_FOR_TARGET(poolSums<T>)(pooling, block, group);
      });
    });
  }
}

void poolGradient(const Pooling& pooling, const NDArray& x, const NDArray& g, const NDArray& dx) {
  if (dx.isEmpty()) return;

  const GroupPlan plan = {computeType(x.dataType()), Grouping::AcrossImages, true};
  const auto spread =
      dispatch<RealTypes>(plan.type, []<class T>() { return NDOPS_FOR_TARGET(spreadGradient<T>); });

  const bool readsX = pooling.kind == Pooling::Kind::Max || pooling.kind == Pooling::Kind::Norm;
  const Operands::Entry inputs[] = {g, x};
  forEachWindowBlock(pooling.window, plan, {inputs, readsX ? 2 : 1}, dx,
                     [&](const auto& block, const auto& group) { spread(pooling, block, group); });
}

void locateMaxima(const Window& window, const NDArray& x, const NDArray& y, LongType channelStep,
                  LongType pixelStep, const NDArray& positions) {
  if (positions.isEmpty()) return;

  const DataType type = maximumType(x.dataType());
  const NDArray cells = contiguous(x, type);
  const NDArray maxima = contiguous(y, type);
  const DenseOutput result(positions, INT64);

  const WindowWalk walk(window);
  const LongType channels = x.sizeAt(1);
  const LongType inputs = window.inputPixels();
  const LongType outputs = window.outputPixels();
  dispatch<MaximumTypes>(type, [&]<class T>() {
    parallel_for(x.sizeAt(0) * channels, grainFor(inputs), [&](LongType begin, LongType end) {
      for (LongType plane = begin; plane < end; ++plane) {
        walk.forEachBlock([&](const WindowBlock& block) {
          locateInBlock(block, cells.data<T>() + plane * inputs, maxima.data<T>() + plane * outputs,
                        plane % channels * channelStep, pixelStep,
                        result.data<LongType>() + plane * outputs);
        });
      }
    });
  });
  result.commit();
}

}  // namespace sd::kernels

#endif
