// The weights of a layer, made ready once for all the products that they will be in.
#pragma once

#include <memory>

#include "blas/epilogue.h"
#include "blas/matrix.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// A matrix that is read a few rows at a time, so that it need never be in memory whole.
struct WeightSource {
  LongType inputs() const { return shape.dims()[areOutputsFirst ? 1 : 0]; }
  LongType outputs() const { return shape.dims()[areOutputsFirst ? 0 : 1]; }

  /// [inputs, outputs] or [outputs, inputs], and not empty.
  Shape shape;
  bool areOutputsFirst;

  /// `count` rows from `first` on, with any strides. Several threads call it at once.
  FunctionRef<NDArray(LongType first, LongType count)> rows;
};

/// A right-hand factor of [inputs, outputs]. Any number of threads may use it.
class Weights {
 public:
  Weights(LongType inputs, LongType outputs) : inputs_(inputs), outputs_(outputs) {}
  Weights(const Weights&) = delete;
  Weights& operator=(const Weights&) = delete;
  virtual ~Weights() = default;

  LongType inputs() const { return inputs_; }
  LongType outputs() const { return outputs_; }

  /// y = x w + bias. The rows of x and y are dense, and bias may be null. A row's bits depend
  /// neither on the other rows nor on the number of threads.
  virtual void multiply(Matrix<const float> x, const float* bias, Matrix<float> y,
                        Epilogue epilogue) const = 0;

  /// Writes a part of the matrix that it stands for, on the calling thread.
  virtual void unpack(const Rectangle& part, const kernels::Plane& target) const = 0;

 private:
  LongType inputs_;
  LongType outputs_;
};

/// For float32, float16 and bfloat16. Nothing is rounded, but float32 values that all fit one of
/// the 16-bit formats are kept in it, as those of many language models do.
std::shared_ptr<const Weights> packWeights(const WeightSource& source);

}  // namespace sd::blas
