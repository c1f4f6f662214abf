// Non-temporal stores. An ordinary store first reads the line that it overwrites, which wastes
// a third of the memory traffic of a copy that is too large for the caches anyway.
#pragma once

#include "kernels/moving/plane.h"

namespace sd::kernels {

/// Whether a copy of `count` elements outgrows a usual last-level cache, of 32 MiB.
inline bool exceedsCaches(DataType type, LongType count) {
  return count * elementSize(type) > (LongType{16} << 20);
}

/// As copyPlane. It streams long dense rows that come from dense rows or from one value each.
void streamPlane(const Plane& source, const Plane& target, Extent extent);

}  // namespace sd::kernels
