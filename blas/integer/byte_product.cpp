// The sum of (a - za) (b - zb) is that of a b, less za times b's, less zb times that of a - za.
#include "blas/integer/byte_product.h"

#include <algorithm>
#include <numeric>

#include "blas/integer/row_blocks.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

class ByteProduct {
 public:
  ByteProduct(const ByteFactors& factors, const SumScales* scales, Matrix<std::int32_t> y)
      : a_{reinterpret_cast<const std::uint8_t*>(factors.a.bytes()), factors.a.sizeAt(0),
           factors.a.sizeAt(1), factors.a.strideAt(0), factors.a.strideAt(1)},
        aShift_(factors.a.dataType() == INT8 ? 128 : 0),
        aZeroPoints_(factors.aZeroPoints),
        b_(factors.b),
        scales_(scales),
        y_(y) {
    const std::span<const std::int32_t> given = factors.bZeroPoints;
    if (std::ranges::count(given, b_.shift()) == std::ssize(given)) return;

    bZeroPoints_.resize(b_.outputs());
    for (LongType j = 0; j < b_.outputs(); ++j) {
      bZeroPoints_[j] = given[given.size() == 1 ? 0 : j] - b_.shift();
    }
  }

  void run(Epilogue epilogue) const {
    shareRowBlocks({y_.rows, y_.columns}, b_.inputs(), b_.width(),
                   [&](const Rectangle& block) { multiplyBlock(block, epilogue); });
  }

 private:
  std::int32_t zeroPointOf(LongType row) const {
    return aZeroPoints_[aZeroPoints_.size() == 1 ? 0 : row] + aShift_;
  }

  /// As unsigned bytes in dense rows, which can be read to the panels' depth.
  Matrix<const std::uint8_t> staged(Matrix<const std::uint8_t> rows, std::uint8_t* memory) const {
    const Matrix<std::uint8_t> copy = {memory, rows.rows, rows.columns, b_.depth()};
    copyMatrix(rows, copy);
    if (aShift_ != 0) {
      std::for_each(memory, memory + rows.rows * b_.depth(), [](auto& level) { level ^= 128; });
    }
    return copy;
  }

  void multiplyBlock(const Rectangle& block, Epilogue epilogue) const {
    const bool isReady = aShift_ == 0 && a_.columnStride == 1 && a_.columns == b_.depth();
    const Scratch<std::uint8_t> memory(isReady ? 0 : block.rows * b_.depth());
    Matrix<const std::uint8_t> a = a_.rowRange(block.top, block.rows);
    if (!isReady) a = staged(a, memory.data());

    std::int32_t rowSums[kMostBlockRows];
    for (LongType i = 0; !bZeroPoints_.empty() && i < a.rows; ++i) {
      const auto start = static_cast<std::int32_t>(-a.columns * zeroPointOf(block.top + i));
      rowSums[i] = std::accumulate(&a(i, 0), &a(i, 0) + a.columns, start);
    }

    const auto multiply = [&](LongType panel, LongType columns) {
      fetchFactors(panel * b_.width(), columns);
      const auto y = Rectangle{block.top, block.rows, panel * b_.width(), columns}.of(y_);
      if (columns == b_.width()) return b_.multiply(a, panel, y.data, y.rowStride);

      const Scratch<std::int32_t> whole(a.rows * b_.width());
      b_.multiply(a, panel, whole.data(), b_.width());
      copyMatrix({whole.data(), a.rows, columns, b_.width()}, y);
    };
    forEachPanelOf(block, b_.width(), multiply, [&](const Rectangle& part) {
      for (LongType i = 0; i < part.rows; ++i) finishRow(part, i, rowSums);
      epilogue(part);
    });
  }

  /// With few rows, waiting for these would take a good part of the time.
  void fetchFactors(LongType left, LongType columns) const {
    constexpr int kInLine = 16;
    for (LongType j = left; j < left + columns; j += kInLine) {
      __builtin_prefetch(columnSums_ + j);
      if (scales_ == nullptr) continue;

      __builtin_prefetch(scales_->ofColumns + j);
      __builtin_prefetch(scales_->bias + j);
    }
  }

  void finishRow(const Rectangle& part, LongType i, const std::int32_t* rowSums) const {
    std::int32_t* sums = &y_(part.top + i, part.left);
    if (!bZeroPoints_.empty()) {
      kernels_.subtract(sums, rowSums[i], &bZeroPoints_[part.left], part.columns);
    }

    const std::int32_t zeroPoint = zeroPointOf(part.top + i);
    const std::int32_t* columnSums = columnSums_ + part.left;
    if (scales_ == nullptr) return kernels_.subtract(sums, zeroPoint, columnSums, part.columns);

    kernels_.subtractAndScale(sums, zeroPoint, columnSums, scales_->ofA,
                              scales_->ofColumns + part.left, scales_->bias + part.left,
                              part.columns);
  }

  const ByteKernels& kernels_ = byteKernels();
  Matrix<const std::uint8_t> a_;
  std::int32_t aShift_;
  std::span<const std::int32_t> aZeroPoints_;
  const BytePanels& b_;
  const std::int32_t* columnSums_ = b_.columnSums();

  /// Empty if they are all 0.
  PoolVector<std::int32_t> bZeroPoints_;

  const SumScales* scales_;
  Matrix<std::int32_t> y_;
};

}  // namespace

void multiplyBytes(const ByteFactors& factors, Matrix<std::int32_t> y) {
  ByteProduct(factors, nullptr, y).run(kNoEpilogue);
}

void multiplyBytes(const ByteFactors& factors, const SumScales& scales, Matrix<float> y,
                   Epilogue epilogue) {
  auto* sums = reinterpret_cast<std::int32_t*>(y.data);
  ByteProduct(factors, &scales, {sums, y.rows, y.columns, y.rowStride}).run(epilogue);
}

}  // namespace sd::blas
