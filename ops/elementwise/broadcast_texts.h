#pragma once

#include <numeric>
#include <string_view>

#include "kernels/moving/dense.h"
#include "ndops/strings.h"
#include "ndops/views.h"

namespace sd::ops {

/// The elements of an array of strings, which has no strides to stretch, as if broadcast to `dims`.
class BroadcastTexts {
 public:
  BroadcastTexts(const NDArray& array, DimSpan dims) : reader_(array) {
    const NDArray own = NDArray::uninitialized(Shape(INT64, array.dims()));
    std::iota(own.data<LongType>(), own.data<LongType>() + own.lengthOf(), LongType{0});
    positions_ = kernels::readIntegers(views::broadcast(own, dims));
  }

  /// By row-major position in `dims`.
  std::string_view operator[](LongType position) const {
    return reader_.texts()[positions_[position]];
  }

 private:
  strings::Reader reader_;
  PoolVector<LongType> positions_;
};

}  // namespace sd::ops
