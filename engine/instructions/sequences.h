// Between sequences and tensors, strings included.
#pragma once

#include <span>

#include "engine/instructions/instruction.h"

namespace sd::engine {

/// Along an axis that they have, or along a new one. There must be at least one.
NDArray concatenated(std::span<const NDArray> arrays, LongType axis, Session& session);
NDArray stacked(std::span<const NDArray> arrays, LongType axis, Session& session);

/// As views::slice and views::pick, but strings, which have no such views, are copied.
NDArray rangeAlong(const NDArray& array, int axis, LongType start, LongType count);
NDArray elementAlong(const NDArray& array, int axis, LongType index);

}  // namespace sd::engine
