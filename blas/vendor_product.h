// Products by oneDNN and CBLAS, on the calling thread.
#pragma once

#include <algorithm>

#include "blas/blocked_product.h"

namespace sd::blas {

/// How a row-major gemm is told of a matrix.
struct GemmOperand {
  template <class T>
  explicit GemmOperand(Matrix<T> m)
      : isTransposed(m.columnStride != 1), stride(isTransposed ? m.columnStride : m.rowStride) {
    const Matrix<T> stored = isTransposed ? m.transposed() : m;
    isValid = stored.columnStride == 1 && stride >= stored.columns &&
              std::max(stride, stored.rows) <= std::numeric_limits<int>::max();
  }

  bool isTransposed;
  LongType stride;
  bool isValid;
};

/// Each matrix must be a valid GemmOperand.
void multiplyByVendor(const Product<float>& product);
void multiplyByVendor(const Product<double>& product);

/// OpenBLAS falls back on old instructions when it does not know the processor.
bool isVendorTuned(DataType type);

}  // namespace sd::blas
