#include "kernels/moving/streaming.h"

#define NDOPS_KERNEL_FILE "kernels/moving/streaming.cpp"
#include "simd/each_target.h"

// Only now, since each_target.h configures Highway.
#include <hwy/cache_control.h>

NDOPS_BEGIN_TARGET_CODE

/// For an aligned `to` and whole vectors. Offsets into `from` wrap around under `mask`.
void streamBytes(const std::byte* from, LongType mask, std::byte* to, LongType count) {
  const hn::ScalableTag<std::uint8_t> tag;
  for (LongType i = 0; i < count; i += hn::MaxLanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(from + (i & mask)));
    hn::Stream(bytes, tag, reinterpret_cast<std::uint8_t*>(to + i));
  }
  hwy::FlushStream();
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

/// Shorter rows do not repay their unaligned ends and the fence.
constexpr LongType kLeastStreamedBytes = 16384;

void streamRow(const Plane& source, const Plane& target, LongType length) {
  const LongType width = target.columnStride;
  const LongType lanes = simd::kVectorBytes / width;
  const LongType misalignment = reinterpret_cast<std::intptr_t>(target.data) % simd::kVectorBytes;

  // The head is at least a vector long, and so can serve as the pattern of a repeated value.
  const LongType head = 2 * lanes - misalignment / width;
  const LongType tail = length - (length - head) % lanes;
  copyPlane(source, target, {1, head});
  copyPlane(source.from(0, tail), target.from(0, tail), {1, length - tail});

  const bool repeats = source.columnStride == 0;
  const std::byte* from = repeats ? target.data : source.from(0, head).data;
  const auto stream = NDOPS_FOR_TARGET(streamBytes);
  stream(from, repeats ? simd::kVectorBytes - 1 : -1, target.from(0, head).data,
         (tail - head) * width);
}

}  // namespace

void streamPlane(const Plane& source, const Plane& target, Extent extent) {
  const LongType width = elementSize(target.type);
  const bool hasLongDenseRows =
      target.columnStride == width && extent.columns * width >= kLeastStreamedBytes;
  if (!hasLongDenseRows || (source.columnStride != width && source.columnStride != 0)) {
    copyPlane(source, target, extent);
    return;
  }

  for (LongType row = 0; row < extent.rows; ++row) {
    streamRow(source.from(row, 0), target.from(row, 0), extent.columns);
  }
}

}  // namespace sd::kernels

#endif
