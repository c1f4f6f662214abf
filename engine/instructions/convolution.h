#pragma once

#include <memory>
#include <vector>

#include "blas/filters.h"
#include "engine/constant.h"
#include "engine/instructions/layer.h"

namespace sd::engine {

/// convolution or transposed_convolution with packed weights. Inputs: x, which must have `type`,
/// and perhaps the bias.
class Convolution final : public Layer {
 public:
  /// `arguments` are the op's integers. They must suit `kind`, and their groups must divide `w`.
  Convolution(const Constant& w, blas::FilterKind kind, std::vector<LongType> arguments,
              DataType type);

  std::string_view name() const override { return "packed_convolution"; }
  Result resultFor(std::span<const Input> inputs, Session& session) const override;
  void compute(std::span<const Input> inputs, const NDArray& y,
               blas::Epilogue epilogue) const override;

 private:
  class Form;

  std::shared_ptr<const Form> form_;
  Dims weightDims_;
  std::vector<LongType> arguments_;
  bool isTransposed_;
  DataType type_;
};

}  // namespace sd::engine
