#pragma once

#include <memory>
#include <vector>

#include "blas/integer/byte_panels.h"
#include "engine/constant.h"
#include "engine/instructions/layer.h"

namespace sd::engine {

/// A constant matrix of bytes, [inputs, outputs], in the form that exact products read.
class ByteMatrixForm final : public Constant::Store {
 public:
  explicit ByteMatrixForm(const blas::WeightSource& source)
      : panels_(source, blas::Lifetime::Lasting) {}

  /// The one that all products by `matrix` share.
  static std::shared_ptr<const ByteMatrixForm> of(const Constant& matrix);

  const blas::BytePanels& panels() const { return panels_; }
  void read(LongType first, const NDArray& rows) const override;

 private:
  blas::BytePanels panels_;
};

/// The constant factor of matmul_integer.
struct ByteWeights {
  std::shared_ptr<const ByteMatrixForm> matrix;

  /// One number, or one for each output.
  std::vector<std::int32_t> zeroPoints;
};

/// matmul_integer with packed weights. Inputs: a, and its zero point, which is one number or empty.
class IntegerProduct final : public Instruction {
 public:
  explicit IntegerProduct(ByteWeights weights) : weights_(std::move(weights)) {}

  std::string_view name() const override { return "packed_integer_product"; }
  void run(Operands operands, Session& session) const override;

 private:
  ByteWeights weights_;
};

/// The same in float32, times a's scale, which is the third input, and a scale for each output,
/// plus a bias.
class ScaledIntegerProduct final : public Layer {
 public:
  ScaledIntegerProduct(ByteWeights weights, std::vector<float> scales, std::vector<float> bias)
      : weights_(std::move(weights)), scales_(std::move(scales)), bias_(std::move(bias)) {}

  std::string_view name() const override { return "scaled_integer_product"; }
  Result resultFor(std::span<const Input> inputs, Session& session) const override;
  void compute(std::span<const Input> inputs, const NDArray& y,
               blas::Epilogue epilogue) const override;

 private:
  ByteWeights weights_;
  std::vector<float> scales_;
  std::vector<float> bias_;
};

}  // namespace sd::engine
