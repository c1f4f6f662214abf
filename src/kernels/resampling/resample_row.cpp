#include "kernels/resampling/resample_row.h"

#include <cmath>

#define NDOPS_KERNEL_FILE "kernels/resampling/resample_row.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// Calls `compute(tag, output, channel)` for vectors that cover each output pixel in turn.
/// `highestSource(output)` is the last pixel that it reads.
///
/// A store may spill into the next pixel, which is written later. So 4 lanes serve an RGB pixel.
template <class T, class HighestSource, class Compute>
HWY_INLINE void forEachPixelVector(const RowResampling& plan, const HighestSource& highestSource,
                                   const Compute& compute) {
  const hn::ScalableTag<T> wide;
  const hn::CappedTag<T, 4> narrow;
  const hn::CappedTag<T, 1> single;
  constexpr LongType kWide = hn::MaxLanes(decltype(wide)());
  constexpr LongType kNarrow = hn::MaxLanes(decltype(narrow)());

  const LongType channels = plan.channels;
  const LongType outputs = plan.columns.outputs();
  const LongType margin = channels % kNarrow == 0 ? 0 : (kNarrow - 1) / channels + 1;
  const LongType sourcesWithRoom = plan.width - margin;
  const LongType outputsWithRoom = outputs - margin;

  LongType output = 0;
  if (channels <= kNarrow) {
    for (; output < outputsWithRoom && highestSource(output) < sourcesWithRoom; ++output) {
      compute(narrow, output, 0);
    }
  }
  for (; output < outputs; ++output) {
    const bool hasRoom = output < outputsWithRoom && highestSource(output) < sourcesWithRoom;
    const LongType narrowEnd = hasRoom ? channels : channels - kNarrow + 1;

    LongType channel = 0;
    for (; channel + kWide <= channels; channel += kWide) compute(wide, output, channel);
    for (; channel < narrowEnd; channel += kNarrow) compute(narrow, output, channel);
    for (; channel < channels; ++channel) compute(single, output, channel);
  }
}

template <class V>
HWY_INLINE V lerp(V from, V to, V fraction) {
  return hn::Add(from, hn::Mul(hn::Sub(to, from), fraction));
}

template <class T>
HWY_INLINE bool areAllFinite(const T* values, LongType count) {
  using V = Vec<T>;
  const auto isFinite = [](V x) HWY_ATTR { return abs(x) < kInfinity<T>; };

  const LongType whole = count - count % V::kLanes;
  Mask<T> finite = isFinite(V::load(values + whole, count - whole));
  for (LongType k = 0; k < whole; k += V::kLanes) finite = finite && isFinite(V::load(values + k));
  return !(!finite).any();
}

/// Returns whether all results are finite.
template <class T>
HWY_FLATTEN bool interpolateRun(const RowResampling& plan, const T* upper, const T* lower,
                                T fraction, T* out) {
  const AxisTap* const taps = plan.columns.data();
  const LongType channels = plan.channels;

  const auto rightSource = [=](LongType output) HWY_ATTR { return taps[2 * output + 1].source; };
  forEachPixelVector<T>(plan, rightSource, [=](auto tag, LongType output, LongType c) HWY_ATTR {
    const LongType left = taps[2 * output].source * channels + c;
    const LongType right = rightSource(output) * channels + c;
    const auto across = hn::Set(tag, static_cast<T>(taps[2 * output + 1].weight));
    const auto top = lerp(hn::LoadU(tag, upper + left), hn::LoadU(tag, upper + right), across);
    const auto base = lerp(hn::LoadU(tag, lower + left), hn::LoadU(tag, lower + right), across);
    hn::StoreU(lerp(top, base, hn::Set(tag, fraction)), tag, out + output * channels + c);
  });
  return areAllFinite(out, plan.columns.outputs() * channels);
}

template <class T>
HWY_FLATTEN void weighPixelRun(const RowResampling& plan, const T* row, T* out) {
  const AxisTaps::View columns = plan.columns.view();
  const LongType channels = plan.channels;

  // Taps ascend or descend.
  const auto highestSource = [=](LongType output) HWY_ATTR {
    const std::span<const AxisTap> taps = columns[output];
    return taps.empty() ? 0 : std::max(taps.front().source, taps.back().source);
  };
  forEachPixelVector<T>(plan, highestSource, [=](auto tag, LongType output, LongType c) HWY_ATTR {
    auto sum = hn::Zero(tag);
    const auto add = [&](const AxisTap& tap) HWY_ATTR {
      const auto weight = hn::Set(tag, static_cast<T>(tap.weight));
      sum = hn::MulAdd(hn::LoadU(tag, row + tap.source * channels + c), weight, sum);
    };

    const std::span<const AxisTap> taps = columns[output];
    std::size_t k = 0;
    for (; k + 4 <= taps.size(); k += 4) {
      add(taps[k]);
      add(taps[k + 1]);
      add(taps[k + 2]);
      add(taps[k + 3]);
    }
    for (; k < taps.size(); ++k) add(taps[k]);
    hn::StoreU(sum, tag, out + output * channels + c);
  });
}

template <int Size, class T>
HWY_INLINE void weighRowsOfSize(WeightedRows<T> group, LongType count, bool accumulate, T* sums) {
  using V = Vec<T>;
  const auto sumAt = [&](LongType k, auto... lanes) HWY_ATTR {
    V sum = accumulate ? V::load(sums + k, lanes...) : V(0);
    HWY_UNROLL(4)
    for (int row = 0; row < Size; ++row) {
      sum = fma(V::load(group.rows[row] + k, lanes...), group.weights[row], sum);
    }
    sum.store(sums + k, lanes...);
  };

  LongType k = 0;
  for (; k + V::kLanes <= count; k += V::kLanes) sumAt(k);
  if (k < count) sumAt(k, count - k);
}

template <class T>
HWY_FLATTEN void weighRowRuns(const WeightedRows<T>& group, LongType count, bool accumulate,
                              T* sums) {
  switch (group.size) {
    case 1: return weighRowsOfSize<1>(group, count, accumulate, sums);
    case 2: return weighRowsOfSize<2>(group, count, accumulate, sums);
    case 3: return weighRowsOfSize<3>(group, count, accumulate, sums);
    default: return weighRowsOfSize<4>(group, count, accumulate, sums);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

template <LongType kValue>
using Constant = std::integral_constant<LongType, kValue>;

/// Unlike lerp it avoids to - from, which can overflow, and is NaN for equal infinities.
double weightedMean(double from, double to, double fraction) {
  return from == to || fraction == 0 ? from : from * (1 - fraction) + to * fraction;
}

template <class T>
void redoNonFinite(const RowResampling& plan, const T* upper, const T* lower, T fraction, T* out) {
  for (LongType output = 0; output < plan.columns.outputs(); ++output) {
    const std::span<const AxisTap> taps = plan.columns[output];
    for (LongType c = 0; c < plan.channels; ++c, ++out) {
      if (std::isfinite(*out)) continue;

      const auto along = [&](const T* row) {
        return weightedMean(row[taps[0].source * plan.channels + c],
                            row[taps[1].source * plan.channels + c], taps[1].weight);
      };
      *out = static_cast<T>(weightedMean(along(upper), along(lower), fraction));
    }
  }
}

}  // namespace

void pickPixels(const AxisTaps& columns, LongType pixelBytes, const std::byte* row,
                std::byte* out) {
  const std::span<const AxisTap> taps(columns.data(), columns.outputs());
  const auto pick = [=](auto bytes) {
    std::byte* pixel = out;
    for (const AxisTap& tap : taps) {
      std::memcpy(pixel, row + tap.source * bytes, bytes);
      pixel += bytes;
    }
  };

  // With a constant size, memcpy becomes a plain move.
  switch (pixelBytes) {
    case 1: return pick(Constant<1>());
    case 2: return pick(Constant<2>());
    case 3: return pick(Constant<3>());
    case 4: return pick(Constant<4>());
    case 6: return pick(Constant<6>());
    case 8: return pick(Constant<8>());
    case 12: return pick(Constant<12>());
    case 16: return pick(Constant<16>());
    case 24: return pick(Constant<24>());
    default: return pick(pixelBytes);
  }
}

template <class T>
void interpolatePixels(const RowResampling& plan, const T* upper, const T* lower, T fraction,
                       T* out) {
  const bool areFinite = NDOPS_FOR_TARGET(interpolateRun<T>)(plan, upper, lower, fraction, out);
  if (!areFinite) redoNonFinite(plan, upper, lower, fraction, out);
}

template <class T>
void weighPixels(const RowResampling& plan, const T* row, T* out) {
  NDOPS_FOR_TARGET(weighPixelRun<T>)(plan, row, out);
}

template <class T>
void weighRows(const WeightedRows<T>& group, LongType count, bool accumulate, T* sums) {
  NDOPS_FOR_TARGET(weighRowRuns<T>)(group, count, accumulate, sums);
}

template void interpolatePixels(const RowResampling&, const float*, const float*, float, float*);
template void interpolatePixels(const RowResampling&, const double*, const double*, double,
                                double*);
template void weighPixels(const RowResampling&, const float*, float*);
template void weighPixels(const RowResampling&, const double*, double*);
template void weighRows(const WeightedRows<float>&, LongType, bool, float*);
template void weighRows(const WeightedRows<double>&, LongType, bool, double*);

}  // namespace sd::kernels

#endif
