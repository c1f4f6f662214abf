// A linear layer whose weights are packed into 2, 4 or 8 bits, with a scale for each block.
#include <algorithm>

#include "blas/product.h"
#include "formulas/quantisation.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

template <int kBits>
void spreadBits(const std::uint8_t* __restrict bytes, LongType count,
                std::uint8_t* __restrict levels) {
  constexpr int kPerByte = 8 / kBits;
  for (LongType i = 0; i < count; ++i) {
    for (int k = 0; k < kPerByte; ++k) {
      levels[i * kPerByte + k] = (bytes[i] >> (k * kBits)) & ((1 << kBits) - 1);
    }
  }
}

/// With a byte for each level along the last axis. The first lies in the lowest bits of a byte.
NDArray unpackedLevels(const NDArray& packed, LongType bits) {
  if (bits == 8) return packed.view();

  Dims dims = packed.dims();
  dims.back() *= 8 / bits;
  NDArray levels = NDArray::uninitialized(Shape(UINT8, dims));
  const NDArray bytes = kernels::contiguous(packed);
  (bits == 4 ? spreadBits<4> : spreadBits<2>)(bytes.data<std::uint8_t>(), bytes.lengthOf(),
                                              levels.data<std::uint8_t>());
  return levels;
}

class PackedLayer {
 public:
  explicit PackedLayer(const Context& block)
      : x_(block.input(0)),
        weights_(block.input(1)),
        scales_(block.input(2)),
        zeroPoints_(block.optionalInput(3)),
        bias_(block.optionalInput(4)),
        bits_(block.intArg(0, 4)) {
    require(bits_ == 2 || bits_ == 4 || bits_ == 8, "bits must be 2, 4 or 8, got {}", bits_);
    require(weights_.rankOf() == 3 && !weights_.isEmpty(),
            "w must have rank 3 and some elements, got shape {}", weights_.dims());
    outputs_ = weights_.sizeAt(0);
    blocks_ = weights_.sizeAt(1);
    blockSize_ = checkedProduct(weights_.sizeAt(2), 8 / bits_);
    require(x_.rankOf() > 0 && divideRoundingUp(x_.sizeAt(-1), blockSize_) == blocks_,
            "the last axis of x must fill {} blocks of {}, got shape {}", blocks_, blockSize_,
            x_.dims());

    requireRowsOf("scales", scales_, blocks_);
    if (zeroPoints_ != nullptr && zeroPoints_->isEmpty()) zeroPoints_ = nullptr;
    if (zeroPoints_ != nullptr) requireRowsOf("zero_points", *zeroPoints_, zeroPointsInRow());
    if (bias_ != nullptr) requireDims("bias", *bias_, {outputs_});
  }

  Shape outputShape() const {
    Dims dims = x_.dims();
    dims.back() = outputs_;
    return {x_.dataType(), dims};
  }

  void apply(const NDArray& y) const {
    if (y.isEmpty()) return;

    const DataType type = computeType(x_.dataType());
    const LongType depth = x_.sizeAt(-1);
    const LongType rows = y.lengthOf() / outputs_;
    const NDArray x = views::reshape(kernels::contiguous(x_, type), {rows, depth});
    const NDArray scales = views::reshape(scales_, {outputs_, blocks_, 1});
    const NDArray zeroPoints = zeroPointsOfBlocks();

    const kernels::DenseOutput result(y, type);
    const NDArray sums = views::reshape(result.array(), {rows, outputs_});
    if (bias_ != nullptr) kernels::copy(*bias_, sums);

    // The weights are widened a panel at a time, which stays in the cache for its product.
    constexpr LongType kPanel = 64;
    const auto multiplyPanel = [&](LongType first) {
      const LongType count = std::min(kPanel, outputs_ - first);
      const auto part = [&](const NDArray& array) { return views::slice(array, 0, first, count); };
      const NDArray panel = NDArray::uninitialized(Shape(type, {count, blocks_, blockSize_}));
      kernels::map(formula::fromLevel,
                   {unpackedLevels(part(weights_), bits_), part(scales), part(zeroPoints)}, {panel},
                   {}, type);

      const NDArray columns =
          panel.view(Shape(type, {depth, count}, {1, blocks_ * blockSize_}, 'f'));
      blas::multiply(x, columns, views::slice(sums, 1, first, count), 1, bias_ != nullptr ? 1 : 0);
    };
    parallel_for(divideRoundingUp(outputs_, kPanel), grainFor(kPanel * depth),
                 [&](LongType begin, LongType end) {
                   for (LongType k = begin; k < end; ++k) multiplyPanel(k * kPanel);
                 });
    result.commit();
  }

 private:
  void requireRowsOf(std::string_view name, const NDArray& array, LongType width) const {
    require(array.lengthOf() == outputs_ * width,
            "{} must have {} rows of {} numbers, got shape {}", name, outputs_, width,
            array.dims());
  }

  bool hasPackedZeroPoints() const { return zeroPoints_->dataType() == UINT8; }

  LongType zeroPointsInRow() const {
    return hasPackedZeroPoints() ? divideRoundingUp(blocks_, 8 / bits_) : blocks_;
  }

  NDArray zeroPointsOfBlocks() const {
    if (zeroPoints_ == nullptr) {
      return views::broadcast(NDArray::scalar(1 << (bits_ - 1), FLOAT32), {outputs_, 1, 1});
    }

    NDArray rows = views::reshape(*zeroPoints_, {outputs_, zeroPointsInRow()});
    if (hasPackedZeroPoints()) rows = views::slice(unpackedLevels(rows, bits_), 1, 0, blocks_);
    return views::insertAxis(rows, 2);
  }

  const NDArray& x_;
  const NDArray& weights_;
  const NDArray& scales_;
  const NDArray* zeroPoints_;
  const NDArray* bias_;
  LongType bits_;
  LongType outputs_;
  LongType blocks_;
  LongType blockSize_;
};

}  // namespace

CUSTOM_OP_IMPL(matmul_nbits, 3, 1, false, 0, -2) {
  PackedLayer(block).apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(matmul_nbits) {
  return block.outputShapes(PackedLayer(block).outputShape());
}

DECLARE_TYPES(matmul_nbits) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(1, UINT8)
      ->setAllowedInputTypes(3, {ALL_FLOATS, UINT8})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(matmul_nbits) {
  op.summary(
      "A linear layer on packed weights. Each output has K of them in blocks, of which the last "
      "may have room to spare, and a level q stands for (q - zero point) * scale of its block.");
  op.input("x").shaped("[..., K]");
  op.input("w").shaped("[N, blocks, bytes]").about("the first level lies in the lowest bits");
  op.input("scales").shaped("N * blocks elements");
  op.optionalInput("zero_points").shaped("N rows, of floats or packed as w");
  op.about("2^(bits - 1) if it is missing or empty");
  op.optionalInput("bias").shaped("[N]").intArg("bits", 4).about("2, 4 or 8");
  op.output("y").shaped("[..., N]").onnx("MatMulNBits");
}

}  // namespace sd::ops
