// The plain recurrent layer, h = tanh(x wx + h wh + b), in one direction or both.
#pragma once

#include <array>

#include "ops/recurrent/operands.h"
#include "ops/recurrent/recurrence.h"

namespace sd::ops::recurrent {

/// A static op is time-major, and joins the sequences of its directions into one output.
struct RnnForm {
  int sequences() const { return isStatic ? 1 : directions; }
  int results() const { return sequences() + directions; }

  bool isStatic;
  int directions;
};

/// A checked call of one of the four ops, or of its gradient: that gets the same inputs, and then
/// the gradient of each result.
class RnnCall {
 public:
  RnnCall(Context& block, RnnForm form, bool isGradient = false);

  ShapeList* shapes() const;
  ShapeList* gradientShapes() const {
    return recurrent::gradientShapes(block_, inputCount_, *shapes());
  }
  Status run() const;
  Status differentiate() const;

 private:
  LongType unitsOf(int direction) const { return layers_[direction].wh.sizeAt(0); }
  bool joinsDirections() const { return form_.sequences() < form_.directions; }
  int sequenceIndex(int direction) const { return joinsDirections() ? 0 : direction; }
  Window windowFor(int direction) const;

  /// One direction's part of an output sequence, with the steps in that direction's order.
  NDArray partOf(const NDArray& sequence, int direction) const;

  Context& block_;
  RnnForm form_;
  Layout layout_;
  int inputCount_;
  std::array<Layer, 2> layers_;
  NDArray lengths_;
};

}  // namespace sd::ops::recurrent
