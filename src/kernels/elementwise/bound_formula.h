#pragma once

#include <cstddef>

#include "kernels/elementwise/map.h"

namespace sd::kernels {

/// A formula with its type and constants chosen, ready to run on dense memory. Fused kernels can
/// use it for a step that the caller picks, such as an activation.
class BoundFormula {
 public:
  static constexpr int kMaxConstants = 12;

  /// Throws if the formula does not take `type`, or takes more constants.
  BoundFormula(const MapKernel& kernel, DataType type, Constants constants = {});

  DataType inputType() const { return type_; }
  DataType outputType() const { return loops_.yieldsBool ? BOOL : type_; }
  int inputs() const { return inputs_; }
  int outputs() const { return loops_.outputs; }

  /// The leading columns that make up whole steps of a MapLoop.
  LongType wholeSteps(LongType columns) const { return columns & -step_; }

  /// For `columns` that are whole steps.
  void runRows(const std::byte* const* inputs, unsigned repeated, std::byte* const* outputs,
               LongType columns, const MapRows& rows) const {
    loop_(inputs, repeated, outputs, constants_, columns, rows);
  }

  /// One row. Touches exactly `count` elements. `repeated` is as for MapLoop.
  void run(const std::byte* const* inputs, unsigned repeated, std::byte* const* outputs,
           LongType count) const {
    const LongType whole = wholeSteps(count);
    if (whole > 0) runRows(inputs, repeated, outputs, whole, kOneRow);
    if (whole < count) runTail(inputs, repeated, outputs, whole, count - whole);
  }

 private:
  static constexpr LongType kNoStrides[kMaxOperands] = {};
  static constexpr MapRows kOneRow = {1, kNoStrides, kNoStrides};

  void runTail(const std::byte* const* inputs, unsigned repeated, std::byte* const* outputs,
               LongType start, LongType count) const;

  const MapLoops& loops_;
  MapLoop loop_;
  DataType type_;
  int inputs_;
  LongType step_;
  alignas(double) std::byte constants_[kMaxConstants * sizeof(double)];
};

}  // namespace sd::kernels
