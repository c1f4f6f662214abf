#pragma once

#include <memory>

#include "blas/weights.h"
#include "engine/constant.h"
#include "engine/instructions/layer.h"

namespace sd::engine {

/// A constant matrix in the form that products read.
class MatrixForm final : public Constant::Store {
 public:
  MatrixForm(std::shared_ptr<const blas::Weights> weights, bool areOutputsFirst)
      : weights_(std::move(weights)), areOutputsFirst_(areOutputsFirst) {}

  /// The one that all products by `matrix` share. The first to ask says how it is quantised.
  static std::shared_ptr<const MatrixForm> of(const Constant& matrix, bool areOutputsFirst,
                                              Quantization quantization = Quantization::None);

  const blas::Weights& weights() const { return *weights_; }
  void read(LongType first, const NDArray& rows) const override;

 private:
  std::shared_ptr<const blas::Weights> weights_;
  bool areOutputsFirst_;
};

/// linear_layer with packed weights. Inputs: x, which must have `type`, and perhaps a vector to
/// add.
class Product final : public Layer {
 public:
  Product(std::shared_ptr<const MatrixForm> matrix, DataType type)
      : matrix_(std::move(matrix)), type_(type) {}

  std::string_view name() const override { return "packed_product"; }
  Result resultFor(std::span<const Input> inputs, Session& session) const override;
  void compute(std::span<const Input> inputs, const NDArray& y,
               blas::Epilogue epilogue) const override;

 private:
  std::shared_ptr<const MatrixForm> matrix_;
  DataType type_;
};

}  // namespace sd::engine
