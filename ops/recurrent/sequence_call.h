// The arrays and arguments that rnn_sequence, gru_sequence and lstm_sequence share.
#pragma once

#include "ops/recurrent/lstm_recurrence.h"

namespace sd::ops::recurrent {

struct SequenceForm {
  int gates;
  int activations;

  /// Then it has c0 and peepholes too, and gives c_last.
  bool hasCellState = false;
};

/// The gradients of one direction's results, with time running forward.
struct SequenceGradients {
  NDArray h;
  NDArray hLast;
  NDArray cLast;
};

class SequenceCall {
 public:
  SequenceCall(Context& block, SequenceForm form);

  ShapeList* shapes() const;
  ShapeList* gradientShapes() const;

 protected:
  int directions() const { return direction_ == Direction::Both ? 2 : 1; }

  /// The bool argument after those that describeSequence lists.
  bool variant() const {
    return block_.boolArg(kHasCellStart + (form_.hasCellState ? 2 : 0), false);
  }

  // For direction d, as Recurrence takes and gives them. The bias keeps its two halves.
  kernels::GateActivation activationOf(int d, int index) const;
  LstmOperands operandsOf(int d) const;
  Window windowFor(int d) const;
  void write(int d, const Recurrence& layer, const NDArray& cells = {}) const;
  SequenceGradients incoming(int d) const;

  /// The halves of the bias both get `g.layer.bias`, unless the state's has its own gradient.
  void writeGradients(int d, const LstmOperands& g, const NDArray& stateBias = {}) const;

 private:
  enum class Direction { Forward, Backward, Both };
  enum Flag { kBatchFirst, kHasBias, kHasLengths, kHasStart, kHasCellStart, kHasPeepholes };

  bool is(Flag flag) const { return block_.boolArg(flag, false); }
  bool isBackward(int d) const { return d == 1 || direction_ == Direction::Backward; }
  void checkActivations() const;
  Dims stateDims() const;
  ShapeList* resultShapes() const;

  NDArray inputsOf(const NDArray& x, int d) const;
  NDArray sequenceOf(const NDArray& h, int d) const;
  NDArray stateOf(const NDArray& states, int d) const;

  /// An item of length 0 ends in zeros, and so its initial states have no effect.
  void clearEmptyItems(const NDArray& state) const;

  Context& block_;
  SequenceForm form_;
  Direction direction_;
  LongType steps_;
  LongType batch_;
  LongType units_;
  LstmOperands all_;
  NDArray lengths_;
  int inputCount_;
};

/// The inputs and the arguments, but for a last bool.
OpDescription& describeSequence(OpDescription& op, SequenceForm form);
void describeSequenceResults(OpDescription& op, SequenceForm form);
void describeSequenceGradients(OpDescription& op, SequenceForm form);

}  // namespace sd::ops::recurrent
