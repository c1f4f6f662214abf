// The weights of a convolution, made ready once for all the images that they will meet.
#pragma once

#include <memory>

#include "blas/epilogue.h"
#include "blas/matrix.h"
#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// How weights are used, which decides the form that they are packed into.
enum class FilterKind { Plain, Transposed, Pointwise, Depthwise };

/// The fewest channels of a depthwise filter, which fill a vector of any target.
inline constexpr LongType kFewestDepthwiseChannels = 16;

struct FilterSource {
  /// [M, C / groups, kernel...], or [C, M / groups, kernel...] if transposed. It is not empty.
  Shape shape;
  LongType groups;
  FilterKind kind;

  /// `count` rows from `first` on, with any strides. Several threads call it at once.
  FunctionRef<NDArray(LongType first, LongType count)> rows;
};

/// The arrays of one convolution. Images have a dense row for each pixel, in row-major order.
struct FilterCall {
  kernels::Window window;
  LongType images;
  Matrix<const float> x;

  /// May be null.
  const float* bias;
  Matrix<float> y;
  Epilogue epilogue;
};

/// Any number of threads may use it.
class Filter {
 public:
  Filter() = default;
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  virtual ~Filter() = default;

  /// The bits of y do not depend on the number of threads.
  virtual void apply(const FilterCall& call) const = 0;

  /// Fills a row-major array with the source's rows from `first` on.
  virtual void unpack(LongType first, const NDArray& rows) const = 0;
};

/// For float32, float16 and bfloat16. Nothing is rounded.
std::shared_ptr<const Filter> packFilter(const FilterSource& source);

}  // namespace sd::blas
