#include "ops/recurrent/sequence_call.h"

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/recurrent/operands.h"

namespace sd::ops::recurrent {
namespace {

NDArray rowIfGiven(const NDArray& array, int row) {
  return array.isEmpty() ? NDArray() : views::pick(array, 0, row);
}

NDArray weightsOf(const NDArray& weights, int direction) {
  return views::transpose(views::pick(weights, 0, direction));
}

/// Between the order input, output, forget and the kernel's input, forget, output.
NDArray withLastPeepholesSwapped(const NDArray& peepholes) {
  if (peepholes.isEmpty()) return {};

  NDArray swapped = peepholes.dup();
  kernels::copy(blockOf(peepholes, 1, 3), blockOf(swapped, 2, 3));
  kernels::copy(blockOf(peepholes, 2, 3), blockOf(swapped, 1, 3));
  return swapped;
}

}  // namespace

SequenceCall::SequenceCall(Context& block, SequenceForm form) : block_(block), form_(form) {
  const LongType direction = block.intArg(0, 0);
  require(direction >= 0 && direction <= 2, "direction must be in [0, 2], got {}", direction);
  direction_ = static_cast<Direction>(direction);
  checkActivations();

  InputReader inputs(block, 3);
  const NDArray x = inputsOf(inputs.x(), 0);
  steps_ = x.sizeAt(0);
  batch_ = x.sizeAt(1);
  units_ = inputs.unitsOf("wh", 1);

  const LongType sums = form.gates * units_;
  all_.layer.wx = inputs.take("wx", {directions(), sums, x.sizeAt(2)});
  all_.layer.wh = inputs.take("wh", {directions(), sums, units_});
  all_.layer.bias = inputs.takeIf(is(kHasBias), "b", {directions(), 2 * sums});
  if (is(kHasLengths)) lengths_ = inputs.takeLengths("lengths", batch_);
  all_.layer.h0 = inputs.takeIf(is(kHasStart), "h0", stateDims());
  if (form.hasCellState) {
    all_.c0 = inputs.takeIf(is(kHasCellStart), "c0", stateDims());
    all_.peepholes = inputs.takeIf(is(kHasPeepholes), "peepholes", {directions(), 3 * units_});
  }
  inputCount_ = inputs.position();
}

void SequenceCall::checkActivations() const {
  const double clip = block_.floatArg(0, 0);
  require(clip >= 0, "clip must not be negative, got {}", clip);

  const DimSpan codes = block_.intArgs().from(1);
  const int count = directions() * form_.activations;
  require(codes.empty() || codes.size() == count, "there must be {} activations, got {}", count,
          codes.size());
  require(block_.numT() <= 1 || block_.numT() == 1 + 2 * codes.size(),
          "each of {} activations needs 2 parameters, got {} in all", codes.size(),
          block_.numT() - 1);
  for (const LongType code : codes) {
    require(code >= 0 && code <= static_cast<int>(kernels::GateActivation::Kind::ClampedAffine),
            "an activation's code must be in [0, 11], got {}", code);
  }
}

Dims SequenceCall::stateDims() const {
  return is(kBatchFirst) ? Dims{batch_, directions(), units_} : Dims{directions(), batch_, units_};
}

ShapeList* SequenceCall::shapes() const {
  require(block_.width() == inputCount_, "the flags announce {} inputs, got {}", inputCount_,
          block_.width());
  return resultShapes();
}

ShapeList* SequenceCall::resultShapes() const {
  const DataType type = block_.input(0).dataType();
  Dims sequence = stateDims();
  sequence.insert(is(kBatchFirst) ? 1 : 0, steps_);

  ShapeList* shapes = block_.outputShapes(Shape(type, sequence), Shape(type, stateDims()));
  if (form_.hasCellState) shapes->push_back(Shape(type, stateDims()));
  return shapes;
}

ShapeList* SequenceCall::gradientShapes() const {
  return recurrent::gradientShapes(block_, inputCount_, *resultShapes());
}

kernels::GateActivation SequenceCall::activationOf(int d, int index) const {
  using enum kernels::GateActivation::Kind;

  const auto usual = index == 0 && form_.gates > 1 ? Sigmoid : Tanh;
  const int k = d * form_.activations + index;
  const LongType code = block_.intArg(1 + k, static_cast<int>(usual));
  return {static_cast<kernels::GateActivation::Kind>(code), block_.floatArg(1 + 2 * k, 1),
          block_.floatArg(2 + 2 * k, 0), clipLimit(block_.floatArg(0, 0))};
}

LstmOperands SequenceCall::operandsOf(int d) const {
  const Layer& layer = all_.layer;
  return {{inputsOf(block_.input(0), d), weightsOf(layer.wx, d), weightsOf(layer.wh, d),
           rowIfGiven(layer.bias, d), stateOf(layer.h0, d)},
          stateOf(all_.c0, d),
          withLastPeepholesSwapped(rowIfGiven(all_.peepholes, d)),
          NDArray()};
}

Window SequenceCall::windowFor(int d) const {
  return windowOf(lengths_, steps_, isBackward(d));
}

void SequenceCall::write(int d, const Recurrence& layer, const NDArray& cells) const {
  kernels::copy(layer.sequenceOf(layer.h()), sequenceOf(block_.output(0), d));
  for (int k = 1; k <= (form_.hasCellState ? 2 : 1); ++k) {
    const NDArray last = stateOf(block_.output(k), d);
    kernels::copy(lastOf(k == 1 ? layer.h() : cells), last);
    clearEmptyItems(last);
  }
}

SequenceGradients SequenceCall::incoming(int d) const {
  const auto ofState = [&](int result) {
    NDArray g = stateOf(block_.input(inputCount_ + result), d).dup();
    clearEmptyItems(g);
    return g;
  };
  return {sequenceOf(block_.input(inputCount_), d), ofState(1),
          form_.hasCellState ? ofState(2) : NDArray()};
}

void SequenceCall::writeGradients(int d, const LstmOperands& g, const NDArray& stateBias) const {
  OutputWriter outputs(block_);
  const NDArray dx = inputsOf(outputs.next(), d);
  if (d == 0) {
    kernels::copy(g.layer.x, dx);
  } else {
    kernels::map(formula::add, {g.layer.x, dx}, {dx});
  }

  kernels::copy(g.layer.wx, weightsOf(outputs.next(), d));
  kernels::copy(g.layer.wh, weightsOf(outputs.next(), d));
  if (is(kHasBias)) {
    const NDArray both = views::pick(outputs.next(), 0, d);
    kernels::copy(g.layer.bias, blockOf(both, 0, 2));
    kernels::copy(stateBias.isEmpty() ? g.layer.bias : stateBias, blockOf(both, 1, 2));
  }
  if (is(kHasLengths)) outputs.next().nullify();
  if (is(kHasStart)) kernels::copy(g.layer.h0, stateOf(outputs.next(), d));
  if (!all_.c0.isEmpty()) kernels::copy(g.c0, stateOf(outputs.next(), d));
  if (!all_.peepholes.isEmpty()) {
    kernels::copy(withLastPeepholesSwapped(g.peepholes), views::pick(outputs.next(), 0, d));
  }
}

NDArray SequenceCall::inputsOf(const NDArray& x, int d) const {
  return timeMajor(x, is(kBatchFirst) ? Layout::BatchTimeFeature : Layout::TimeBatchFeature,
                   isBackward(d));
}

NDArray SequenceCall::sequenceOf(const NDArray& h, int d) const {
  return inputsOf(views::pick(h, is(kBatchFirst) ? 2 : 1, d), d);
}

NDArray SequenceCall::stateOf(const NDArray& states, int d) const {
  return states.isEmpty() ? NDArray() : views::pick(states, is(kBatchFirst) ? 1 : 0, d);
}

void SequenceCall::clearEmptyItems(const NDArray& state) const {
  const PoolVector<LongType> lengths = kernels::readIntegers(lengths_);
  for (LongType item = 0; item < std::ssize(lengths); ++item) {
    if (lengths[item] == 0) views::pick(state, 0, item).nullify();
  }
}

constexpr const char* kSequenceState = "[D, B, H], or [B, D, H] if batch_first";

OpDescription& describeSequence(OpDescription& op, SequenceForm form) {
  op.input("x").shaped("[T, B, I], or [B, T, I] if batch_first");
  op.input("wx").shaped("[D, G * H, I]").about("for D directions, and G blocks of H units");
  op.input("wh").shaped("[D, G * H, H]");
  op.optionalInput("b").shaped("[D, 2 * G * H], if given").about("that of wx, then that of wh");
  op.optionalInput("lengths").indices().shaped("B elements");
  op.optionalInput("h0").shaped(kSequenceState);
  if (form.hasCellState) {
    op.optionalInput("c0").shaped(kSequenceState);
    op.optionalInput("peepholes").shaped("[D, 3 * H], if given").about("input, output, forget");
  }

  op.floatArg("clip", 0).about("a bound on the sums before their activations, or 0 for none");
  op.floatArgs("activation_parameters").about("alpha and beta for each of the activations");
  op.intArg("direction", 0).about("0 forward, 1 backward, 2 both");
  op.intArgs("activations");
  op.about("for each direction in turn: the codes of lstmLayer, or 11 for affine within [0, 1]");
  op.boolArg("batch_first", false).boolArg("has_b", false).boolArg("has_lengths", false);
  op.boolArg("has_h0", false);
  return form.hasCellState ? op.boolArg("has_c0", false).boolArg("has_peepholes", false) : op;
}

void describeSequenceResults(OpDescription& op, SequenceForm form) {
  op.output("h").shaped("[T, D, B, H], or [B, T, D, H] if batch_first");
  op.output("h_last").shaped(kSequenceState);
  if (form.hasCellState) op.output("c_last").shaped(kSequenceState);
}

void describeSequenceGradients(OpDescription& op, SequenceForm form) {
  op.input("grad_h").input("grad_h_last");
  op.output("grad_x").output("grad_wx").output("grad_wh");
  op.optionalOutput("grad_b").optionalOutput("grad_lengths").optionalOutput("grad_h0");
  if (form.hasCellState) {
    op.input("grad_c_last").optionalOutput("grad_c0").optionalOutput("grad_peepholes");
  }
}

}  // namespace sd::ops::recurrent
