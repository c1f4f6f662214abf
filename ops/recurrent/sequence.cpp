// Recurrent layers in one or both directions, with weights as ONNX lays them out.
#include "ops/recurrent/gru_recurrence.h"
#include "ops/recurrent/operands.h"
#include "ops/recurrent/plain_recurrence.h"
#include "ops/recurrent/sequence_call.h"

namespace sd::ops {
namespace {

constexpr recurrent::SequenceForm kRnnForm = {.gates = 1, .activations = 1};
constexpr recurrent::SequenceForm kGruForm = {.gates = 3, .activations = 2};
constexpr recurrent::SequenceForm kLstmForm = {.gates = 4, .activations = 3, .hasCellState = true};

class RnnSequence : public recurrent::SequenceCall {
 public:
  explicit RnnSequence(Context& block) : SequenceCall(block, kRnnForm) {}

  Status run() const {
    for (int d = 0; d < directions(); ++d) write(d, runDirection(d));
    return Status::OK;
  }

  Status differentiate() const {
    for (int d = 0; d < directions(); ++d) {
      const recurrent::SequenceGradients g = incoming(d);
      writeGradients(d, {runDirection(d).differentiate(g.h, g.hLast), {}, {}, {}});
    }
    return Status::OK;
  }

 private:
  recurrent::PlainRnn runDirection(int d) const {
    return {recurrent::withOneBias(operandsOf(d).layer), windowFor(d), activationOf(d, 0)};
  }
};

class GruSequence : public recurrent::SequenceCall {
 public:
  explicit GruSequence(Context& block) : SequenceCall(block, kGruForm) {}

  Status run() const {
    for (int d = 0; d < directions(); ++d) write(d, runDirection(d));
    return Status::OK;
  }

  Status differentiate() const {
    for (int d = 0; d < directions(); ++d) {
      const recurrent::SequenceGradients in = incoming(d);
      recurrent::GruGradients g = runDirection(d).differentiate(in.h, in.hLast);
      writeGradients(d, {std::move(g.layer), {}, {}, {}}, g.stateBias);
    }
    return Status::OK;
  }

 private:
  recurrent::Gru runDirection(int d) const {
    const kernels::GruCell cell = {.gate = activationOf(d, 0),
                                   .candidate = activationOf(d, 1),
                                   .resetBlock = 1,
                                   .updateBlock = 0,
                                   .resetsFirst = !variant()};
    recurrent::Layer layer = operandsOf(d).layer;
    if (cell.resetsFirst || layer.bias.isEmpty()) {
      return recurrent::Gru(recurrent::withOneBias(layer), cell, windowFor(d));
    }

    const NDArray stateBias = recurrent::blockOf(layer.bias, 1, 2);
    layer.bias = recurrent::blockOf(layer.bias, 0, 2);
    return recurrent::Gru(layer, cell, windowFor(d), stateBias);
  }
};

class LstmSequence : public recurrent::SequenceCall {
 public:
  explicit LstmSequence(Context& block) : SequenceCall(block, kLstmForm) {}

  Status run() const {
    for (int d = 0; d < directions(); ++d) {
      const recurrent::Lstm layer = runDirection(d);
      write(d, layer, layer.c());
    }
    return Status::OK;
  }

  Status differentiate() const {
    for (int d = 0; d < directions(); ++d) {
      const recurrent::SequenceGradients g = incoming(d);
      writeGradients(d, runDirection(d).differentiate(
                            {.h = g.h.view(), .hLast = g.hLast.view(), .cLast = g.cLast.view()}));
    }
    return Status::OK;
  }

 private:
  recurrent::Lstm runDirection(int d) const {
    kernels::LstmCell cell = {.gate = activationOf(d, 0),
                              .candidate = activationOf(d, 1),
                              .output = activationOf(d, 2),
                              .forgetBlock = 2,
                              .candidateBlock = 3,
                              .outputBlock = 1,
                              .couplesGates = variant()};
    // The cell state is no sum, and so is not clipped.
    cell.output.limit = recurrent::clipLimit(0);

    recurrent::LstmOperands operands = operandsOf(d);
    operands.layer = recurrent::withOneBias(operands.layer);
    return {operands, {.cell = cell}, windowFor(d)};
  }
};

OpDescription& describeGruSequence(OpDescription& op) {
  recurrent::describeSequence(op, kGruForm).boolArg("linear_before_reset", false);
  return op.about("the reset gate acts on the product with wh, and not on h");
}

OpDescription& describeLstmSequence(OpDescription& op) {
  recurrent::describeSequence(op, kLstmForm).boolArg("input_forget", false);
  return op.about("the forget gate is one minus the input gate");
}

}  // namespace

RECURRENT_OP_IMPL(rnn_sequence, 3, 2, -2, -2, RnnSequence(block)) {
  op.summary("An RNN in one or both directions. Its one activation is tanh by default.");
  recurrent::describeSequenceResults(recurrent::describeSequence(op, kRnnForm), kRnnForm);
  op.gradient("rnn_sequence_bp").onnx("RNN");
}

RECURRENT_GRADIENT_OP_IMPL(rnn_sequence_bp, 5, 3, -2, -2, RnnSequence(block)) {
  op.summary("The gradients of rnn_sequence, one for each of its inputs.");
  recurrent::describeSequenceGradients(recurrent::describeSequence(op, kRnnForm), kRnnForm);
}

RECURRENT_OP_IMPL(gru_sequence, 3, 2, -2, -2, GruSequence(block)) {
  op.summary(
      "A GRU in one or both directions. Blocks: update, reset, candidate. The activations are "
      "those of the gates and the candidate, by default sigmoid and tanh.");
  recurrent::describeSequenceResults(describeGruSequence(op), kGruForm);
  op.gradient("gru_sequence_bp").onnx("GRU");
}

RECURRENT_GRADIENT_OP_IMPL(gru_sequence_bp, 5, 3, -2, -2, GruSequence(block)) {
  op.summary("The gradients of gru_sequence, one for each of its inputs.");
  recurrent::describeSequenceGradients(describeGruSequence(op), kGruForm);
}

RECURRENT_OP_IMPL(lstm_sequence, 3, 3, -2, -2, LstmSequence(block)) {
  op.summary(
      "An LSTM in one or both directions. Blocks: input, output, forget, candidate. The "
      "activations are those of the gates, the candidate and the cell state, by default sigmoid, "
      "tanh and tanh.");
  recurrent::describeSequenceResults(describeLstmSequence(op), kLstmForm);
  op.gradient("lstm_sequence_bp").onnx("LSTM");
}

RECURRENT_GRADIENT_OP_IMPL(lstm_sequence_bp, 6, 3, -2, -2, LstmSequence(block)) {
  op.summary("The gradients of lstm_sequence, one for each of its inputs.");
  recurrent::describeSequenceGradients(describeLstmSequence(op), kLstmForm);
}

}  // namespace sd::ops
