// New arrays, and copies in another dtype.
#pragma once

#include <vector>

#include "bindings/common/handles.h"

namespace ndops {

inline Array zeros(ndops_dtype dtype, const std::vector<std::int64_t>& shape) {
  return make<Array>(ndops_array_new, dtype, static_cast<int>(shape.size()), shape.data());
}

/// The shape, or [0] for the array of rank 0 that has no element.
inline std::vector<std::int64_t> extentsOf(const Array& array) {
  const auto shape = shapeOf(array.get());
  if (shape.empty() && ndops_array_size(array.get()) == 0) return std::vector<std::int64_t>(1);
  return {shape.begin(), shape.end()};
}

/// A row-major copy.
inline Array converted(const Array& array, ndops_dtype dtype) {
  Array copy = zeros(dtype, extentsOf(array));
  if (ndops_array_size(copy.get()) == 0) return copy;

  ndops_array* const operands[] = {array.get(), copy.get()};
  ndops_arguments arguments = {};
  arguments.inputs = &operands[0];
  arguments.outputs = &operands[1];
  arguments.dtypes = &dtype;
  arguments.input_count = arguments.output_count = arguments.dtype_count = 1;
  check(ndops_call_run(make<Call>(ndops_call_new, "cast").get(), &arguments));
  return copy;
}

}  // namespace ndops
