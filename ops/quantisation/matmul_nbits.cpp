// A linear layer whose weights are packed into 2, 4 or 8 bits, with a scale for each block.
#include "blas/integer/bit_blocks.h"
#include "blas/product.h"
#include "formulas/quantisation.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

class PackedLayer {
 public:
  explicit PackedLayer(const Context& block)
      : x_(block.input(0)),
        weights_(block.input(1)),
        bias_(block.optionalInput(4)),
        blocks_(weights_.shape(), block.intArg(0, 4), block.input(2), block.optionalInput(3)),
        allowsBytes_(block.intArg(1, 0) == 4) {
    require(x_.rankOf() > 0 && blocks_.fits(x_.sizeAt(-1)),
            "the last axis of x must fill {} blocks of {}, got shape {}", blocks_.blocks(),
            blocks_.blockSize(), x_.dims());
    if (bias_ != nullptr) requireDims("bias", *bias_, {blocks_.outputs()});

    const LongType accuracyLevel = block.intArg(1, 0);
    const LongType depth = block.intArg(2, 0);
    require(accuracyLevel >= 0 && accuracyLevel <= 4, "accuracy_level must be in [0, 4], got {}",
            accuracyLevel);
    require(depth == 0 || depth == x_.sizeAt(-1), "the depth K is {}, but x has shape {}", depth,
            x_.dims());
  }

  Shape outputShape() const {
    Dims dims = x_.dims();
    dims.back() = blocks_.outputs();
    return {x_.dataType(), dims};
  }

  void apply(const NDArray& y) const {
    if (y.isEmpty()) return;

    const DataType type = computeType(x_.dataType());
    const LongType rows = y.lengthOf() / blocks_.outputs();
    const NDArray x = views::reshape(kernels::contiguous(x_, type), {rows, x_.sizeAt(-1)});
    const kernels::DenseOutput result(y, type);
    const NDArray sums = views::reshape(result.array(), {rows, blocks_.outputs()});
    if (type == DOUBLE) {
      multiplyDoubles(x, sums);
    } else {
      multiplyFloats(x, sums);
    }
    result.commit();
  }

 private:
  void multiplyFloats(const NDArray& x, const NDArray& y) const {
    const NDArray bias = bias_ != nullptr ? kernels::contiguous(*bias_, FLOAT32) : NDArray();
    const auto rows = [&](LongType first, LongType count) {
      return views::slice(weights_, 0, first, count);
    };
    blocks_.withSource(rows, x.sizeAt(1), allowsBytes_, [&](const blas::LevelSource& source) {
      const blas::QuantisedWeights w(source, blas::Lifetime::OneCall);
      w.multiply({x.data<float>(), x.sizeAt(0), w.inputs(), w.inputs()},
                 bias_ != nullptr ? bias.data<float>() : nullptr,
                 {y.data<float>(), y.sizeAt(0), w.outputs(), w.outputs()}, blas::kNoEpilogue);
    });
  }

  void multiplyDoubles(const NDArray& x, const NDArray& y) const {
    const Dims dims = {blocks_.outputs(), blocks_.blocks(), blocks_.blockSize()};
    const auto forBlocks = [](const NDArray& array) {
      return views::insertAxis(array, array.rankOf());
    };

    const NDArray w = NDArray::uninitialized(Shape(DOUBLE, dims));
    kernels::map(formula::fromLevel,
                 {views::reshape(blocks_.levelsOf(weights_), dims),
                  forBlocks(blocks_.scales(DOUBLE)), forBlocks(blocks_.zeroPoints(DOUBLE))},
                 {w}, {}, DOUBLE);

    if (bias_ != nullptr) kernels::copy(*bias_, y);
    const Shape columns(DOUBLE, {x.sizeAt(1), dims[0]}, {1, dims[1] * dims[2]}, 'f');
    blas::multiply(x, w.view(columns), y, 1, bias_ != nullptr ? 1 : 0);
  }

  const NDArray& x_;
  const NDArray& weights_;
  const NDArray* bias_;
  blas::BitBlocks blocks_;
  bool allowsBytes_;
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
  op.intArg("accuracy_level", 0)
      .about("up to 4, which lets x be rounded to 8 bits in groups of 32");
  op.intArg("depth", 0).about("if not 0, what K must be");
  op.output("y").shaped("[..., N]").onnx("MatMulNBits");
}

}  // namespace sd::ops
