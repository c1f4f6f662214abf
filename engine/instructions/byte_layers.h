// Convolutions and products of bytes by packed bytes. They differ in what becomes of a block of
// sums while it is in cache. Their inputs are the levels x and their zero point, which may be
// absent.
#pragma once

#include <optional>
#include <string>

#include "blas/byte_convolution.h"
#include "engine/constant.h"
#include "engine/instructions/byte_maps.h"
#include "engine/instructions/layer.h"

namespace sd::engine {

/// The sums of x by constant weights.
class ByteSums {
 public:
  /// `arguments` are the integers of the op convolution. There is a zero point for each output.
  static ByteSums ofConvolution(const Constant& w, std::span<const int> zeroPoints,
                                std::vector<LongType> arguments);
  static ByteSums ofProduct(const Constant& w, std::span<const int> zeroPoints,
                            bool areOutputsFirst);

  std::string_view name() const { return convolution_ ? "byte_convolution" : "byte_product"; }
  LongType outputs() const;

  /// Throws if the inputs do not fit.
  Layer::Result resultFor(std::span<const Input> inputs, DataType type) const;

  /// For a result that is not empty.
  void compute(std::span<const Input> inputs, blas::SumSink sink) const;

 private:
  class Form;

  ByteSums(std::shared_ptr<const Form> form, std::optional<std::vector<LongType>> convolution)
      : form_(std::move(form)), convolution_(std::move(convolution)) {}

  std::shared_ptr<const Form> form_;
  std::optional<std::vector<LongType>> convolution_;
};

/// Owns the numbers of a kernels::Rescaling. They start as those that change nothing.
struct ChannelScales {
  explicit ChannelScales(LongType channels)
      : biases(channels + kernels::Rescaling::kSlack),
        factors(biases.size(), 1),
        shifts(biases.size()) {}

  kernels::Rescaling view() const { return {biases.data(), factors.data(), shifts.data()}; }

  std::vector<std::int32_t> biases;
  std::vector<float> factors;
  std::vector<float> shifts;
};

/// Gives the sums themselves.
class IntegerLayer final : public Instruction {
 public:
  explicit IntegerLayer(ByteSums sums) : sums_(std::move(sums)) {}

  std::string_view name() const override { return sums_.name(); }
  void run(Operands operands, Session& session) const override;

  const ByteSums& sums() const { return sums_; }

 private:
  ByteSums sums_;
};

/// Gives float32.
class DequantisingLayer final : public Layer {
 public:
  DequantisingLayer(ByteSums sums, ChannelScales scales)
      : sums_(std::move(sums)), scales_(std::move(scales)) {}

  std::string_view name() const override { return sums_.name(); }
  Result resultFor(std::span<const Input> inputs, Session& session) const override;
  void compute(std::span<const Input> inputs, const NDArray& y,
               blas::Epilogue epilogue) const override;

  const ByteSums& sums() const { return sums_; }
  const ChannelScales& scales() const { return scales_; }

 private:
  ByteSums sums_;
  ChannelScales scales_;
};

/// Gives levels. With a `residual`, they are its first operand, and a third input is its second.
class RequantisingLayer final : public Instruction {
 public:
  struct Parts {
    ByteSums sums;
    ChannelScales scales;
    DataType type;
    kernels::LevelRange range;
    std::shared_ptr<const ByteArithmetic> residual = {};
  };

  explicit RequantisingLayer(Parts parts);

  std::string_view name() const override { return name_; }
  void run(Operands operands, Session& session) const override;

  const Parts& parts() const { return parts_; }

 private:
  Parts parts_;
  std::string name_;
};

}  // namespace sd::engine
