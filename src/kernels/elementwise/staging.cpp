#include "kernels/elementwise/staging.h"

#include "ndops/memory_pool.h"

namespace sd::kernels {
namespace {

// Keeps the tiles from lying a multiple of 4 KiB apart, where their loads and stores would collide.
constexpr LongType kStagger = 320;

}  // namespace

Staging::~Staging() {
  if (memory_ != nullptr) poolRelease(memory_, tiles_ * (tileBytes_ + kStagger));
}

std::byte* Staging::tile(int index) {
  if (memory_ == nullptr) {
    memory_ = static_cast<std::byte*>(poolAllocate(tiles_ * (tileBytes_ + kStagger)));
  }
  return memory_ + index * (tileBytes_ + kStagger);
}

const std::byte* Staging::input(int index, const Plane& source, Extent extent, DataType type,
                                unsigned& repeated) {
  if (source.columnStride != 0 || (source.rowStride != 0 && extent.rows > 1)) {
    return dense(index, source, extent, type);
  }

  repeated |= 1U << index;
  return dense(index, source, {1, 1}, type);
}

const std::byte* Staging::stage(int index, const Plane& source, Extent extent, DataType type) {
  Contents& contents = contents_[index];
  if (contents.source != source.data || contents.extent != extent) {
    convert(source, densePlane(tile(index), type, extent), extent);
    contents = {source.data, extent};
  }
  return tile(index);
}

}  // namespace sd::kernels
