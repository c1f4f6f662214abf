// convertElement over raw memory, on the calling thread. Source and target must not overlap.
#pragma once

#include "kernels/moving/plane.h"
#include "ndops/data_type.h"

namespace sd::kernels {

void convert(DataType from, const void* source, DataType to, void* target, LongType count);

void convert(const Plane& source, const Plane& target, Extent extent);

}  // namespace sd::kernels
