// Small whole numbers, whose sums of products are exact in any order.
#pragma once

#include "blas/matrix.h"
#include "harness/op_test.h"

namespace sd::test {

inline NDArray smallIntegers(Sampler& sampler, DimSpan dims, DataType type = FLOAT32) {
  NDArray values = sampler.indices(dims, 5, DOUBLE);
  for (LongType k = 0; k < values.lengthOf(); ++k) values.data<double>()[k] -= 2;
  return values.cast(type);
}

inline blas::Matrix<float> matrixOf(const NDArray& array) {
  return {array.data<float>(), array.sizeAt(0), array.sizeAt(1), array.strides()[0],
          array.strides()[1]};
}

inline NDArray plainProduct(const NDArray& left, const NDArray& right) {
  const NDArray a = left.dup('c');
  const NDArray b = right.dup('c');
  const LongType depth = a.sizeAt(1);
  const LongType columns = b.sizeAt(1);
  NDArray c = f32.zeros({a.sizeAt(0), columns});

  for (LongType i = 0; i < a.sizeAt(0); ++i) {
    float* sums = c.data<float>() + i * columns;
    for (LongType k = 0; k < depth; ++k) {
      const float factor = a.data<float>()[i * depth + k];
      const float* row = b.data<float>() + k * columns;
      for (LongType j = 0; j < columns; ++j) sums[j] += factor * row[j];
    }
  }
  return c;
}

}  // namespace sd::test
