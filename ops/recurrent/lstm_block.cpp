// TensorFlow's block LSTM, which gives its gates as well as its states.
#include <algorithm>
#include <array>

#include "formulas/activations.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/recurrent/lstm_recurrence.h"
#include "ops/recurrent/operands.h"

namespace sd::ops {
namespace {

class BlockLstmCall {
 public:
  /// A sequence has max_length before x.
  BlockLstmCall(Context& block, bool isSequence)
      : block_(block),
        first_(isSequence ? 1 : 0),
        layout_(isSequence ? layoutOf(block.intArg(1)) : recurrent::Layout::OneStep),
        hasPeepholes_(block.intArg(0) != 0),
        settings_({.cell = {.clip = recurrent::clipLimit(block.floatArg(1)),
                            .forgetBlock = 2,
                            .candidateBlock = 1},
                   .forgetBias = block.floatArg(0)}) {
    recurrent::InputReader inputs(block, recurrent::rankOf(layout_), first_);
    recurrent::Layer& layer = operands_.layer;
    layer.x = timeMajor(inputs.x());
    const LongType features = layer.x.sizeAt(2);
    units_ = inputs.unitsOf("the initial c");

    operands_.c0 = inputs.take("the initial c", {layer.x.sizeAt(1), units_});
    layer.h0 = inputs.take("the initial y", {layer.x.sizeAt(1), units_});
    const NDArray w = inputs.take("w", {features + units_, 4 * units_});
    layer.wx = views::slice(w, 0, 0, features);
    layer.wh = views::slice(w, 0, features, units_);

    for (const std::string_view name : {"wci", "wcf", "wco"}) {
      const NDArray peephole = inputs.takeUnchecked();
      require(!hasPeepholes_ || peephole.lengthOf() == units_,
              "{} must have {} elements, got shape {}", name, units_, peephole.dims());
    }
    layer.bias = inputs.take("b", {4 * units_});
  }

  ShapeList* shapes() const {
    const NDArray& x = block_.input(first_);
    const Shape shape(x.dataType(), recurrent::withFeatures(x, layout_, units_));
    return block_.outputShapes(shape, shape, shape, shape, shape, shape, shape);
  }

  ShapeList* gradientShapes() const {
    return recurrent::gradientShapes(block_, first_ + 8, *shapes());
  }

  Status run() {
    const LongType steps = stepsToTake();
    const recurrent::Lstm layer = runLayer(steps);
    const auto result = [&](Result index) { return timeMajor(block_.output(index)); };

    for (const Gate& gate : kGates) {
      kernels::map(*gate.activation, {recurrent::blockOf(layer.sums(), gate.block, 4)},
                   {result(gate.result)});
      views::slice(result(gate.result), 0, steps, layer.steps() - steps).nullify();
    }
    const NDArray c = layer.sequenceOf(layer.c());
    kernels::copy(c, result(kCell));
    kernels::map(formula::tanh, {c}, {result(kSquashedCell)});
    kernels::copy(layer.sequenceOf(layer.h()), result(kState));
    return Status::OK;
  }

  Status differentiate() {
    const recurrent::Lstm layer = runLayer(stepsToTake());
    const auto incoming = [&](Result index) { return timeMajor(block_.input(first_ + 8 + index)); };

    NDArray dSums = layer.sums().ulike();
    for (const Gate& gate : kGates) {
      kernels::map(*gate.gradient,
                   {recurrent::blockOf(layer.sums(), gate.block, 4), incoming(gate.result)},
                   {recurrent::blockOf(dSums, gate.block, 4)});
    }
    NDArray dc = kernels::mapped(formula::tanhGradient,
                                 {recurrent::afterEachStep(layer.c()), incoming(kSquashedCell)});
    kernels::map(formula::add, {dc, incoming(kCell)}, {dc});

    writeGradients(
        layer.differentiate({.h = incoming(kState), .c = std::move(dc), .sums = std::move(dSums)}));
    return Status::OK;
  }

 private:
  enum Result { kInput, kCell, kForget, kOutput, kCandidate, kSquashedCell, kState };

  struct Gate {
    Result result;
    int block;
    const kernels::MapKernel* activation;
    const kernels::MapKernel* gradient;
  };

  static constexpr Gate kGates[] = {{kInput, 0, &formula::sigmoid, &formula::sigmoidGradient},
                                    {kCandidate, 1, &formula::tanh, &formula::tanhGradient},
                                    {kForget, 2, &formula::sigmoid, &formula::sigmoidGradient},
                                    {kOutput, 3, &formula::sigmoid, &formula::sigmoidGradient}};

  static recurrent::Layout layoutOf(LongType code) {
    using enum recurrent::Layout;
    require(code >= 0 && code <= 2, "data_format must be 0, 1 or 2, got {}", code);
    return std::array{TimeBatchFeature, BatchFeatureTime, BatchTimeFeature}[code];
  }

  NDArray timeMajor(const NDArray& sequence) const {
    return recurrent::timeMajor(sequence, layout_);
  }

  LongType stepsToTake() const {
    if (first_ == 0) return 1;

    const NDArray& limit = block_.input(0);
    require(limit.lengthOf() == 1 && limit.e<LongType>(0) >= 0,
            "max_length must be a single number that is not negative");
    return std::min(limit.e<LongType>(0), operands_.layer.x.sizeAt(0));
  }

  recurrent::Lstm runLayer(LongType steps) {
    const NDArray& x = operands_.layer.x;
    if (hasPeepholes_) {
      operands_.peepholes = NDArray::uninitialized(Shape(computeType(x.dataType()), {3 * units_}));
      for (int k = 0; k < 3; ++k) {
        recurrent::blockOf(operands_.peepholes, k, 3).assign(block_.input(first_ + 4 + k));
      }
    }

    recurrent::Window window;
    if (steps < x.sizeAt(0)) window.lengths.assign(x.sizeAt(1), steps);
    return {operands_, settings_, std::move(window)};
  }

  void writeGradients(const recurrent::LstmOperands& g) const {
    recurrent::OutputWriter outputs(block_);
    if (first_ > 0) outputs.next().nullify();
    kernels::copy(g.layer.x, timeMajor(outputs.next()));
    outputs.write({g.c0, g.layer.h0});

    const NDArray& dw = outputs.next();
    const LongType features = g.layer.wx.sizeAt(0);
    kernels::copy(g.layer.wx, views::slice(dw, 0, 0, features));
    kernels::copy(g.layer.wh, views::slice(dw, 0, features, units_));

    for (int k = 0; k < 3; ++k) {
      outputs.write({hasPeepholes_ ? recurrent::blockOf(g.peepholes, k, 3) : NDArray::scalar(0)});
    }
    outputs.write({g.layer.bias});
  }

  Context& block_;
  int first_;
  recurrent::Layout layout_;
  bool hasPeepholes_;
  recurrent::LstmSettings settings_;
  recurrent::LstmOperands operands_;
  LongType units_;
};

OpDescription& describeBlockLstmInputs(OpDescription& op, const char* xShape, const char* c,
                                       const char* y) {
  op.input("x").shaped(xShape).input(c).shaped("[B, H]").input(y).shaped("[B, H]");
  op.input("w").shaped("[I + H, 4H]");
  for (const char* name : {"wci", "wcf", "wco"}) op.input(name).shaped("H elements");
  op.input("b").shaped("[4H]").intArg("peephole").about("whether wci, wcf and wco are used");
  return op.floatArg("forget_bias").floatArg("cell_clip").about("0 for none");
}

OpDescription& describeBlockLstmSequence(OpDescription& op) {
  op.input("max_length").indices().shaped("one number");
  describeBlockLstmInputs(op, "[T, B, I], [B, I, T] or [B, T, I]", "c0", "y0");
  return op.intArg("data_format").about("0, 1 or 2: which of its three shapes x has");
}

void describeBlockLstmResults(OpDescription& op, const char* shape) {
  for (const char* name : {"i", "c", "f", "o", "g", "tanh_c", "y"}) {
    op.output(name).shaped(shape).typed("like x");
  }
}

/// Follows the gradients of x and of the initial states.
void describeBlockLstmGradient(OpDescription& op) {
  op.input("grad_i").input("grad_c").input("grad_f").input("grad_o");
  op.input("grad_g").input("grad_tanh_c").input("grad_y").output("grad_w");
  op.output("grad_wci").output("grad_wcf").output("grad_wco").output("grad_b");
}

}  // namespace

CUSTOM_OP_IMPL(lstmBlock, 9, 7, false, 2, 2) {
  return BlockLstmCall(block, true).run();
}

DECLARE_SHAPE_FN(lstmBlock) {
  return BlockLstmCall(block, true).shapes();
}

DECLARE_TYPES(lstmBlock) {
  recurrent::allowRecurrentTypes(getOpDescriptor(), 1);
}

DESCRIBE_OP(lstmBlock) {
  op.summary("lstmBlockCell over the first max_length steps of a sequence, and zeros after them.");
  describeBlockLstmResults(describeBlockLstmSequence(op), "x with H features");
  op.gradient("lstmBlock_bp").tensorflow("BlockLSTM");
}

CUSTOM_OP_IMPL(lstmBlock_bp, 16, 9, false, 2, 2) {
  return BlockLstmCall(block, true).differentiate();
}

DECLARE_SHAPE_FN(lstmBlock_bp) {
  return BlockLstmCall(block, true).gradientShapes();
}

DECLARE_TYPES(lstmBlock_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor(), 1);
}

DESCRIBE_OP(lstmBlock_bp) {
  describeBlockLstmSequence(op.summary("The gradients of lstmBlock."));
  op.output("grad_max_length").output("grad_x").output("grad_c0").output("grad_y0");
  describeBlockLstmGradient(op);
}

RECURRENT_OP_IMPL(lstmBlockCell, 8, 7, 2, 1, BlockLstmCall(block, false)) {
  op.summary("One LSTM step with all its parts. Gates: input i, cell g, forget f, output o.");
  describeBlockLstmResults(describeBlockLstmInputs(op, "[B, I]", "c_prev", "y_prev"), "[B, H]");
  op.gradient("lstmBlockCell_bp").tensorflow("LSTMBlockCell");
}

RECURRENT_GRADIENT_OP_IMPL(lstmBlockCell_bp, 15, 8, 2, 1, BlockLstmCall(block, false)) {
  op.summary("The gradients of lstmBlockCell.");
  describeBlockLstmInputs(op, "[B, I]", "c_prev", "y_prev");
  describeBlockLstmGradient(op.output("grad_x").output("grad_c_prev").output("grad_y_prev"));
}

}  // namespace sd::ops
