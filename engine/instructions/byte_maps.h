// Work on levels that needs no weights.
#pragma once

#include "engine/instructions/instruction.h"
#include "kernels/levels/levels.h"

namespace sd::engine {

/// Any function of one array.
class ByteTable final : public Instruction {
 public:
  /// `results` are the levels for the bytes 0 to 255.
  ByteTable(DataType inputType, const NDArray& results);

  std::string_view name() const override { return "byte_table"; }
  void run(Operands operands, Session& session) const override;

  DataType inputType() const { return inputType_; }

 private:
  DataType inputType_;
  DataType type_;
  kernels::LevelTable table_;
};

/// A sum or a product of two arrays, which are broadcast as in NumPy.
class ByteArithmetic final : public Instruction {
 public:
  struct Types {
    DataType first;
    DataType second;
    DataType result;
  };

  ByteArithmetic(const kernels::LevelArithmetic& arithmetic, Types types)
      : arithmetic_(arithmetic), types_(types) {}

  std::string_view name() const override;
  void run(Operands operands, Session& session) const override;

  const kernels::LevelArithmetic& arithmetic() const { return arithmetic_; }
  Types types() const { return types_; }

  /// The same, for the inputs in the other order.
  std::shared_ptr<const ByteArithmetic> commuted() const;

 private:
  kernels::LevelArithmetic arithmetic_;
  Types types_;
};

/// The float32 mean of each channel of images, with or without their spatial axes.
class ByteMean final : public Instruction {
 public:
  ByteMean(DataType inputType, float scale, int zeroPoint, bool keepsAxes)
      : inputType_(inputType), scale_(scale), zeroPoint_(zeroPoint), keepsAxes_(keepsAxes) {}

  std::string_view name() const override { return "byte_mean"; }
  void run(Operands operands, Session& session) const override;

 private:
  DataType inputType_;
  float scale_;
  int zeroPoint_;
  bool keepsAxes_;
};

}  // namespace sd::engine
