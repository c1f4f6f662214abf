#pragma once

#include <string_view>

#include "engine/constant.h"
#include "formats/onnx/writer.h"

namespace sd::engine {

/// Gives `write` the bytes of a constant of numbers in row-major order, in pieces of a few
/// megabytes, so that a packed or strided one is never copied whole.
void writeElements(const Constant& constant, FunctionRef<void(std::string_view)> write);

/// Its code in TensorProto.DataType. Throws if ONNX lacks it.
std::int32_t onnxTypeOf(DataType type);

/// Numbers are read only when they are written. `storedType` is the type that the tensor had in a
/// file, if any: integers of 2 or 4 bits, which were widened to bytes, are narrowed again.
ndops::onnx::Elements elementsOf(std::shared_ptr<const Constant> constant, int storedType = 0);

/// A tensor with no name, for an attribute.
ndops::onnx::Encoding tensorOf(NDArray&& array);

inline std::size_t byteCountOf(const Shape& shape) {
  return shape.length() * elementSize(shape.dataType());
}

}  // namespace sd::engine
