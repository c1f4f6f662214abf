#pragma once

#include "blas/epilogue.h"
#include "engine/instructions/instruction.h"

namespace sd::engine {

/// An instruction that holds prepared weights, and makes its result block by block. To its epilogue
/// the result is a matrix with a column for each channel, and the other axes in their order as
/// rows.
class Layer : public Instruction {
 public:
  struct Result {
    /// From the outermost axis in memory to the innermost.
    Dims axisOrder() const;

    /// An uninitialised float32 array in that order.
    NDArray allocate() const;

    /// That array in `type`.
    NDArray converted(NDArray computed) const;

    DataType type;
    Dims dims;
    int channelAxis;
  };

  /// Throws if the inputs do not fit the weights.
  virtual Result resultFor(std::span<const Input> inputs, Session& session) const = 0;

  /// `y` is from Result::allocate, and not empty.
  virtual void compute(std::span<const Input> inputs, const NDArray& y,
                       blas::Epilogue epilogue) const = 0;

  void run(Operands operands, Session& session) const final;
  const Layer* asLayer() const final { return this; }
};

}  // namespace sd::engine
