#include "blas/integer/bit_blocks.h"

#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

template <int kBits>
void spreadBits(const std::uint8_t* __restrict bytes, LongType count,
                std::uint8_t* __restrict levels) {
  constexpr int kPerByte = 8 / kBits;
  for (LongType i = 0; i < count; ++i) {
#pragma GCC unroll 4
    for (int k = 0; k < kPerByte; ++k) {
      levels[i * kPerByte + k] = (bytes[i] >> (k * kBits)) & ((1 << kBits) - 1);
    }
  }
}

}  // namespace

BitBlocks::BitBlocks(const Shape& w, LongType bits, const NDArray& scales,
                     const NDArray* zeroPoints)
    : scales_(scales),
      zeroPoints_(zeroPoints != nullptr && !zeroPoints->isEmpty() ? zeroPoints : nullptr),
      bits_(bits) {
  require(bits == 2 || bits == 4 || bits == 8, "bits must be 2, 4 or 8, got {}", bits);
  require(w.rank() == 3 && !w.isEmpty(), "w must have rank 3 and some elements, got shape {}",
          w.dims());
  outputs_ = w.dims()[0];
  blocks_ = w.dims()[1];
  blockSize_ = checkedProduct(w.dims()[2], 8 / bits);

  const auto requireRowsOf = [&](std::string_view name, const NDArray& array, LongType width) {
    require(array.lengthOf() == outputs_ * width,
            "{} must have {} rows of {} numbers, got shape {}", name, outputs_, width,
            array.dims());
  };
  requireRowsOf("scales", scales, blocks_);
  if (zeroPoints_ != nullptr) requireRowsOf("zero_points", *zeroPoints_, zeroPointsInRow());
}

LongType BitBlocks::zeroPointsInRow() const {
  return hasPackedZeroPoints() ? divideRoundingUp(blocks_, 8 / bits_) : blocks_;
}

NDArray BitBlocks::scales(DataType type) const {
  return views::reshape(kernels::contiguous(scales_, type), {outputs_, blocks_});
}

NDArray BitBlocks::zeroPoints(DataType type) const {
  if (zeroPoints_ == nullptr) return NDArray::scalar(1 << (bits_ - 1), type);

  NDArray rows = views::reshape(*zeroPoints_, {outputs_, zeroPointsInRow()});
  if (hasPackedZeroPoints()) rows = views::slice(levelsOf(rows), 1, 0, blocks_);
  return kernels::contiguous(rows, type);
}

NDArray BitBlocks::levelsOf(const NDArray& rows) const {
  const NDArray bytes = kernels::contiguous(rows);
  const Shape shape(UINT8, {rows.sizeAt(0), rows.lengthOf() / rows.sizeAt(0) * (8 / bits_)});
  if (bits_ == 8) return bytes.view(shape);

  NDArray levels = NDArray::uninitialized(shape);
  (bits_ == 4 ? spreadBits<4> : spreadBits<2>)(bytes.data<std::uint8_t>(), bytes.lengthOf(),
                                               levels.data<std::uint8_t>());
  return levels;
}

void BitBlocks::withSource(FunctionRef<NDArray(LongType, LongType)> rows, LongType inputs,
                           bool allowsBytes, FunctionRef<void(const LevelSource&)> use) const {
  const auto levels = [&](LongType first, LongType count) { return levelsOf(rows(first, count)); };
  use({.levels = {Shape(UINT8, {outputs_, blocks_ * blockSize_}), true, levels},
       .inputs = inputs,
       .bits = bits_ == 8 ? 8 : 4,
       .blockSize = blockSize_,
       .scales = scales(FLOAT32),
       .zeroPoints = zeroPoints(FLOAT32),
       .allowsBytes = allowsBytes});
}

}  // namespace sd::blas
