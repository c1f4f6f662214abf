// Arrays of several heads, which come as [B, H, T, D], or side by side as [B, T, H * D].
#pragma once

#include <string_view>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {

/// A view as [B, H, T, D]. `heads` may be 0 for an array that has this form already.
inline NDArray splitHeads(std::string_view name, const NDArray& array, LongType heads) {
  require(array.rankOf() == 3 || array.rankOf() == 4,
          "{} must be [batch, heads, time, features] or [batch, time, heads * features], got {}",
          name, array.dims());
  const DimSpan dims = array.dims();
  if (array.rankOf() == 4) {
    require(heads == 0 || heads == dims[1], "{} of shape {} must have {} heads", name, dims, heads);
    return array.view();
  }

  require(heads > 0 && dims[2] % heads == 0, "{} of shape {} cannot be split into {} heads", name,
          dims, heads);
  const LongType features = dims[2] / heads;
  const DimSpan strides = array.strides();
  return array.view(Shape(array.dataType(), {dims[0], heads, dims[1], features},
                          {strides[0], features * strides[2], strides[1], strides[2]}, 'c'));
}

/// Dense memory of the compute type for writing such an array, as [B, H, T, D].
struct HeadsOutput {
  HeadsOutput(const NDArray& target, DataType type, LongType heads)
      : dense(target, type), array(splitHeads("the output", dense.array(), heads)) {}

  kernels::DenseOutput dense;
  NDArray array;
};

inline constexpr const char* kHeadsShape = "[B, H, T, D] or [B, T, H * D]";

/// Throws unless `values` is one integer, or one for each example.
inline void requirePerExample(std::string_view name, const NDArray& values, LongType examples) {
  require(values.rankOf() <= 1 && (values.lengthOf() == 1 || values.dims() == DimSpan{examples}),
          "{} must be one number or have shape [{}], got shape {}", name, examples, values.dims());
}

}  // namespace sd::ops
