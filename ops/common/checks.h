// The argument checks that families share. Each takes the name of what it checks first, then that,
// and then what it must be like.
#pragma once

#include <string_view>

#include "ndops/ndarray.h"

namespace sd::ops {

inline void requireDims(std::string_view name, const NDArray& array, DimSpan dims) {
  require(array.dims() == dims, "{} must have shape {}, got {}", name, dims, array.dims());
  require(!array.shape().isShapeless(), "{} must not be the rank-0 empty array", name);
}

inline void requireRank(std::string_view name, const NDArray& array, int rank) {
  require(array.rankOf() == rank, "{} must have rank {}, got shape {}", name, rank, array.dims());
}

inline void requireTypeLike(std::string_view name, const NDArray& array, std::string_view modelName,
                            const NDArray& model) {
  require(array.dataType() == model.dataType(), "{} must be {} like {}, got {}", name,
          model.dataType(), modelName, array.dataType());
}

inline void requireShapeLike(std::string_view name, const NDArray& array,
                             std::string_view modelName, const NDArray& model) {
  require(array.isSameShape(model), "{} must have the shape {} of {}, got {}", name, model.dims(),
          modelName, array.dims());
}

/// The same dimensions and dtype.
inline void requireArrayLike(std::string_view name, const NDArray& array,
                             std::string_view modelName, const NDArray& model) {
  requireShapeLike(name, array, modelName, model);
  requireTypeLike(name, array, modelName, model);
}

inline void requireOneType(const NDArray& x, const NDArray& y) {
  require(x.dataType() == y.dataType(), "the inputs must have one dtype, got {} and {}",
          x.dataType(), y.dataType());
}

}  // namespace sd::ops
