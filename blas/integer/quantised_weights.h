// Weights that stay 4 or 8 bits wide in memory.
#pragma once

#include <optional>

#include "blas/integer/byte_panels.h"
#include "blas/integer/group_panels.h"
#include "blas/weights.h"

namespace sd::blas {

/// Weights that are quantised already. A level stands for (level - zero point) * scale.
struct LevelSource {
  /// Of int8 or uint8. It may have more inputs than are used.
  WeightSource levels;
  LongType inputs;

  /// If the levels are known to need no more, 4. Otherwise 8.
  int bits;

  /// So many neighbours among the inputs share a scale.
  LongType blockSize;

  // Floats that broadcast to [outputs, blocks].
  const NDArray& scales;
  const NDArray& zeroPoints;

  /// Whether the rows of x may be quantised to bytes.
  bool allowsBytes;
};

class QuantisedWeights final : public Weights {
 public:
  /// Nothing is rounded.
  QuantisedWeights(const LevelSource& source, Lifetime lifetime);

  /// Quantises floats to 4 or 8 bits, and then the rows of x to bytes.
  QuantisedWeights(const WeightSource& source, int bits);

  void multiply(Matrix<const float> x, const float* bias, Matrix<float> y,
                Epilogue epilogue) const override;
  void unpack(const Rectangle& part, const kernels::Plane& target) const override;

  /// As the source had them, to a plane of bytes.
  void unpackLevels(const Rectangle& part, const kernels::Plane& target) const;

  float scaleAt(LongType input, LongType output) const { return factorAt(input, output, 0); }

 private:
  void allocate(LongType storedInputs, Lifetime lifetime);
  void storeLevels(const std::uint8_t* levels, std::byte* group) const;
  void storeFactors(const float* factors, std::byte* row) const;
  void storeScales(const LevelSource& source) const;

  int levelAt(const std::byte* group, LongType input, LongType column) const;
  float factorAt(LongType input, LongType output, LongType bytesPastScale) const;

  GroupPanels panels_ = {&groupKernels(), {}, SumLimit::None, 0, nullptr, nullptr};
  NDArray storage_;
  std::optional<InputBalance> balance_;
  bool quantisesRows_ = true;

  /// What was added to signed levels.
  int shift_ = 0;
};

}  // namespace sd::blas
