#include "kernels/windows/byte_pooling.h"

#include "ndops/parallel.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/windows/byte_pooling.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// There are at least `kMostLanes` channels. The last vector overlaps the one before it.
template <class T, int kMostLanes>
void poolByteRows(const WindowBlock& block, const T* x, LongType channels, T* y) {
  const hn::CappedTag<T, kMostLanes> tag;
  constexpr LongType kBytes = hn::MaxLanes(tag);

  using Limits = std::numeric_limits<T>;
  const T start = block.taps.empty() && Limits::is_signed ? -Limits::max() : Limits::lowest();
  const std::span<const Tap> taps = block.taps;

  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType column = 0; column < block.columns; ++column) {
      const T* cells = x + block.shiftAt(row, column) * channels;
      T* maxima = y + block.outputAt(row, column) * channels;
      for (LongType next = 0; next < channels; next += kBytes) {
        const LongType first = std::min(next, channels - kBytes);
        auto largest = hn::Set(tag, start);
        for (const Tap tap : taps) {
          largest = hn::Max(largest, hn::LoadU(tag, cells + tap.pixel * channels + first));
        }
        hn::StoreU(largest, tag, maxima + first);
      }
    }
  }
}

template <class T>
void poolByteMaxima(const WindowBlock& block, const T* x, LongType channels, T* y) {
  if (channels >= simd::kVectorBytes) {
    poolByteRows<T, simd::kVectorBytes>(block, x, channels, y);
  } else {
    poolByteRows<T, 16>(block, x, channels, y);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

bool sd::kernels::tryPoolByteMaxima(const Window& window, const NDArray& x, const NDArray& y) {
  const auto isChannelsLast = [](const NDArray& images) {
    return views::permute(images, Dims{0, 2, 3, 4, 1}).shape().isContiguous();
  };
  const LongType channels = x.sizeAt(1);
  if ((x.dataType() != INT8 && x.dataType() != UINT8) || y.dataType() != x.dataType() ||
      channels < 16 || x.isEmpty() || !isChannelsLast(x) || !isChannelsLast(y)) {
    return false;
  }

  const WindowWalk walk(window);
  const LongType inputs = window.inputPixels() * channels;
  const LongType outputs = window.outputPixels() * channels;
  dispatch<TypeList<std::int8_t, std::uint8_t>>(x.dataType(), [&]<class T>() {
    parallel_for(x.sizeAt(0), grainFor(inputs), [&](LongType begin, LongType end) {
      for (LongType image = begin; image < end; ++image) {
        // A byte costs a quarter of a float.
        walk.shareBlocks(channels / 4, [&](const WindowBlock& block) {
          NDOPS_FOR_TARGET(poolByteMaxima<T>)
          (block, x.data<T>() + image * inputs, channels, y.data<T>() + image * outputs);
        });
      }
    });
  });
  return true;
}

#endif
