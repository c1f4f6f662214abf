// Products of bytes by packed bytes, each less its zero point. The sums wrap at 32 bits.
#pragma once

#include <span>

#include "blas/integer/byte_panels.h"

namespace sd::blas {

struct ByteFactors {
  /// A matrix of int8 or uint8.
  const NDArray& a;
  const BytePanels& b;

  // Each is one number, or one for each row of a or column of b.
  std::span<const std::int32_t> aZeroPoints;
  std::span<const std::int32_t> bZeroPoints;
};

/// What turns a sum into sum * (ofA * ofColumns) + bias. Both vectors must be there.
struct SumScales {
  float ofA;
  const float* ofColumns;
  const float* bias;
};

// The rows of y are dense.
void multiplyBytes(const ByteFactors& factors, Matrix<std::int32_t> y);
void multiplyBytes(const ByteFactors& factors, const SumScales& scales, Matrix<float> y,
                   Epilogue epilogue);

}  // namespace sd::blas
