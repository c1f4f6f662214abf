// What each number of the scalar, pairwise and broadcast classes computes.
#pragma once

#include "kernels/elementwise/binary.h"
#include "ndops/numbered_ops.h"

namespace sd::numbered {

/// A kernels::BinaryFunction, or a function like one that also reads extra parameters.
class TwoOperandFunction {
 public:
  using WithExtras = void (*)(const NDArray& x, const NDArray& y, const NDArray& z, Extras);

  constexpr TwoOperandFunction() = default;
  constexpr TwoOperandFunction(kernels::BinaryFunction function) : plain_(function) {}
  constexpr TwoOperandFunction(WithExtras function) : withExtras_(function) {}

  explicit operator bool() const { return plain_ != nullptr || withExtras_ != nullptr; }

  void operator()(const NDArray& x, const NDArray& y, const NDArray& z, Extras extras) const {
    plain_ != nullptr ? plain_(x, y, z) : withExtras_(x, y, z, extras);
  }

 private:
  kernels::BinaryFunction plain_ = nullptr;
  WithExtras withExtras_ = nullptr;
};

/// Each throws for an unknown number.
TwoOperandFunction functionFor(scalar::Ops op);
TwoOperandFunction functionFor(pairwise::Ops op);
TwoOperandFunction functionFor(broadcast::Ops op);
TwoOperandFunction functionFor(scalar::BoolOps op);
TwoOperandFunction functionFor(scalar::IntOps op);

}  // namespace sd::numbered
