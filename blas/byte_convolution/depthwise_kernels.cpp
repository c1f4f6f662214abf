#include "blas/byte_convolution/depthwise_kernels.h"

#define NDOPS_KERNEL_FILE "blas/byte_convolution/depthwise_kernels.cpp"
#include "simd/each_target.h"

#include "simd/dot_products-inl.h"

NDOPS_BEGIN_TARGET_CODE

using WordTag = hn::ScalableTag<std::int32_t>;

/// A product of pairs is the quickest of 32 bits, even with half of each pair unused.
template <class T, int kVectors, int kPixels>
HWY_INLINE void sumTaps(const blas::DepthwiseRun& run, LongType pixel, LongType first) {
  const hn::Rebind<T, WordTag> narrow;
  const Words centre = Words{} + run.zeroPoint;
  const T* x = reinterpret_cast<const T*>(run.x) + pixel * run.xStride + first;

  Words sums[kPixels * kVectors];
  HWY_UNROLL(8)
  for (Words& sum : sums) sum = Words{};

  for (const blas::DepthwiseRun::Tap tap : run.taps) {
    HWY_UNROLL(8)
    for (int k = 0; k < kPixels * kVectors; ++k) {
      const int channel = k / kPixels * kWords;
      const auto levels = hn::LoadU(narrow, x + tap.input + k % kPixels * run.xStride + channel);
      sums[k] = addPairProducts<false>(
          sums[k], __builtin_bit_cast(Words, hn::PromoteTo(WordTag(), levels)) - centre,
          loadWords(run.weights + first + tap.weight + channel));
    }
  }

  HWY_UNROLL(8)
  for (int k = 0; k < kPixels * kVectors; ++k) {
    storeWords(sums[k],
               run.sums + (pixel + k % kPixels) * run.sumStride + first + k / kPixels * kWords);
  }
}

template <class T, int kVectors, int kPixels>
HWY_INLINE void sumPixels(const blas::DepthwiseRun& run, LongType first) {
  LongType pixel = 0;
  for (; pixel + kPixels <= run.pixels; pixel += kPixels) {
    sumTaps<T, kVectors, kPixels>(run, pixel, first);
  }
  for (; pixel < run.pixels; ++pixel) sumTaps<T, kVectors, 1>(run, pixel, first);
}

/// The last vector overlaps the one before it.
template <class T>
HWY_FLATTEN void sumChannels(blas::DepthwiseRun run) {
  LongType next = 0;
  for (; next + 4 * kWords <= run.channels; next += 4 * kWords) sumPixels<T, 4, 2>(run, next);
  for (; next < run.channels; next += kWords) {
    sumPixels<T, 1, 4>(run, std::max<LongType>(std::min(next, run.channels - kWords), 0));
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

void sd::blas::convolveDepthwise(const DepthwiseRun& run) {
  if (run.isSigned) return NDOPS_FOR_TARGET(sumChannels<std::int8_t>)(run);
  NDOPS_FOR_TARGET(sumChannels<std::uint8_t>)(run);
}

#endif
