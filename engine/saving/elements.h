#pragma once

#include <string_view>

#include "engine/constant.h"

namespace sd::engine {

/// Gives `write` the bytes of a constant of numbers in row-major order, in pieces of a few
/// megabytes, so that a packed or strided one is never copied whole.
void writeElements(const Constant& constant, FunctionRef<void(std::string_view)> write);

inline std::size_t byteCountOf(const Shape& shape) {
  return shape.length() * elementSize(shape.dataType());
}

}  // namespace sd::engine
