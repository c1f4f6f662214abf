#include "kernels/indexing/gather_rows.h"

#include "kernels/moving/prefetch.h"

#define NDOPS_KERNEL_FILE "kernels/indexing/gather_rows.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// How many rows ahead of the copy their memory is asked for.
constexpr LongType kRowsAhead = 6;

/// Past this many bytes, a call of memcpy pays for itself.
constexpr LongType kLongestInlineCopy = 2048;

HWY_INLINE void copyRow(const std::uint8_t* from, std::uint8_t* to, LongType bytes) {
  constexpr hn::ScalableTag<std::uint8_t> kTag;
  constexpr auto kStep = static_cast<LongType>(hn::MaxLanes(kTag));
  if (bytes < kStep || bytes > kLongestInlineCopy) {
    std::memcpy(to, from, bytes);
    return;
  }

  // The last vector may overlap the one before it.
  const LongType last = bytes - kStep;
  for (LongType i = 0; i < last; i += kStep) hn::StoreU(hn::LoadU(kTag, from + i), kTag, to + i);
  hn::StoreU(hn::LoadU(kTag, from + last), kTag, to + last);
}

void copyRows(const std::uint8_t* rows, LongType stride, LongType bytes, Indices indices,
              std::uint8_t* y) {
  const LongType count = std::ssize(indices);
  for (LongType k = 0; k < count; ++k) {
    if (k + kRowsAhead < count) prefetchRow(rows + indices[k + kRowsAhead] * stride, bytes);
    copyRow(rows + indices[k] * stride, y + k * bytes, bytes);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

void sd::kernels::gatherRows(const SliceGrid& x, const std::byte* group, Indices indices,
                             std::byte* y) {
  const auto copyRows = NDOPS_FOR_TARGET(copyRows);
  copyRows(reinterpret_cast<const std::uint8_t*>(group), x.sliceStride, x.length * x.elementStride,
           indices, reinterpret_cast<std::uint8_t*>(y));
}

#endif
