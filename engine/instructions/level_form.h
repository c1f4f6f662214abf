#pragma once

#include <memory>
#include <string>

#include "blas/integer/quantised_weights.h"
#include "engine/instructions/product.h"

namespace sd::engine {

/// The constants of a matrix that its file has quantised, and how they lie.
struct QuantisedMatrix {
  std::shared_ptr<const Constant> levels;
  std::shared_ptr<const Constant> scales;

  /// May be null.
  std::shared_ptr<const Constant> zeroPoints;

  bool areOutputsFirst;

  /// Of a level in `levels`, where the first lies in the lowest bits of a byte.
  int storedBits;

  LongType inputs;
  LongType blockSize;
  bool allowsBytes;
};

using PackLevels = FunctionRef<std::shared_ptr<const blas::QuantisedWeights>()>;

/// The form that all products by the matrix share, from `pack` if no one holds it. It takes the
/// place of the levels and the scales.
std::shared_ptr<const MatrixForm> formOfLevels(const QuantisedMatrix& matrix, PackLevels pack);

}  // namespace sd::engine
