// Weights as ONNX Runtime's MatMulNBits has them: [outputs, blocks, bytes], with the first level in
// the lowest bits of a byte, and a scale for each block.
#pragma once

#include "blas/integer/quantised_weights.h"

namespace sd::blas {

class BitBlocks {
 public:
  /// Throws if the parts do not fit. `zeroPoints` may be null or empty.
  BitBlocks(const Shape& w, LongType bits, const NDArray& scales, const NDArray* zeroPoints);

  LongType outputs() const { return outputs_; }
  LongType blocks() const { return blocks_; }
  LongType blockSize() const { return blockSize_; }

  bool fits(LongType inputs) const { return divideRoundingUp(inputs, blockSize_) == blocks_; }

  // As [outputs, blocks] of a float dtype, or as one number.
  NDArray scales(DataType type) const;
  NDArray zeroPoints(DataType type) const;

  /// For some rows of w, a byte for each level, as [rows, blocks * blockSize].
  NDArray levelsOf(const NDArray& rows) const;

  /// Calls `use` with the source of weights whose w is read through `rows`.
  void withSource(FunctionRef<NDArray(LongType, LongType)> rows, LongType inputs, bool allowsBytes,
                  FunctionRef<void(const LevelSource&)> use) const;

 private:
  bool hasPackedZeroPoints() const { return zeroPoints_->dataType() == UINT8; }
  LongType zeroPointsInRow() const;

  const NDArray& scales_;
  const NDArray* zeroPoints_;
  LongType bits_;
  LongType outputs_;
  LongType blocks_;
  LongType blockSize_;
};

}  // namespace sd::blas
