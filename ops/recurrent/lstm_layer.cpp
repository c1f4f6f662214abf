#include <array>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/recurrent/lstm_activations.h"
#include "ops/recurrent/operands.h"

namespace sd::ops {
namespace {

class LstmLayerCall {
 public:
  explicit LstmLayerCall(Context& block)
      : block_(block), settings_(recurrent::readLstmActivations(block, 2)) {
    readFormat();
    require(wants(kSequence) || wants(kLastH) || wants(kLastC), "no output is requested");

    recurrent::InputReader inputs(block, 3);
    const NDArray x = recurrent::timeMajor(inputs.x(), layout_);
    steps_ = x.sizeAt(0);
    batch_ = x.sizeAt(1);
    units_ = inputs.unitsOf("wx", 0, 4);

    recurrent::Layer& layer = all_.layer;
    layer.wx = inputs.take("wx", perDirection({x.sizeAt(2), 4 * units_}));
    layer.wh = inputs.take("wr", perDirection({units_, 4 * units_}));
    layer.bias = inputs.takeIf(wants(kBias), "b", perDirection({4 * units_}));
    if (wants(kLengths)) lengths_ = inputs.takeLengths("seq_len", batch_);
    layer.h0 = inputs.takeIf(wants(kInitialH), "h0", perDirection({batch_, units_}));
    all_.c0 = inputs.takeIf(wants(kInitialC), "c0", perDirection({batch_, units_}));
    all_.peepholes = inputs.takeIf(wants(kPeepholes), "wp", perDirection({3 * units_}));
    inputCount_ = inputs.position();
  }

  ShapeList* shapes() const {
    const NDArray& x = block_.input(0);
    ShapeList* shapes = block_.outputShapes();
    for (const Flag result : {kSequence, kLastH, kLastC}) {
      if (wants(result)) shapes->push_back(Shape(x.dataType(), dimsOf(result), x.ordering()));
    }
    return shapes;
  }

  ShapeList* gradientShapes() const {
    incomingGradients();
    return recurrent::gradientShapes(block_, inputCount_, *block_.outputShapes());
  }

  Status run() const {
    for (int d = 0; d < directions(); ++d) {
      const recurrent::Lstm layer = runDirection(d);
      recurrent::OutputWriter outputs(block_);

      if (wants(kSequence)) {
        const NDArray part = partOfSequence(outputs.next(), d);
        writeOrAdd(layer.sequenceOf(layer.h()), part, mode_ == Mode::Summed && d == 1);
      }
      if (wants(kLastH)) writeState(recurrent::lastOf(layer.h()), outputs.next(), d);
      if (wants(kLastC)) writeState(recurrent::lastOf(layer.c()), outputs.next(), d);
    }
    return Status::OK;
  }

  Status differentiate() const {
    const auto [dh, dLastH, dLastC] = incomingGradients();
    for (int d = 0; d < directions(); ++d) {
      const recurrent::LstmOperands g =
          runDirection(d).differentiate({.h = dh.isEmpty() ? NDArray() : partOfSequence(dh, d),
                                         .hLast = partOf(dLastH, d),
                                         .cLast = partOf(dLastC, d)});

      recurrent::OutputWriter outputs(block_);
      writeOrAdd(g.layer.x, recurrent::timeMajor(outputs.next(), layout_, isBackward(d)), d == 1);
      kernels::copy(g.layer.wx, partOf(outputs.next(), d));
      kernels::copy(g.layer.wh, partOf(outputs.next(), d));
      if (wants(kBias)) kernels::copy(g.layer.bias, partOf(outputs.next(), d));
      if (wants(kLengths)) outputs.next().nullify();
      if (wants(kInitialH)) writeState(g.layer.h0, outputs.next(), d);
      if (wants(kInitialC)) writeState(g.c0, outputs.next(), d);
      if (wants(kPeepholes)) kernels::copy(g.peepholes, partOf(outputs.next(), d));
    }
    return Status::OK;
  }

 private:
  enum class Mode { Forward, Backward, Summed, Joined, Stacked };

  /// The bool arguments.
  enum Flag { kBias, kLengths, kInitialH, kInitialC, kPeepholes, kSequence, kLastH, kLastC };

  static void writeOrAdd(const NDArray& source, const NDArray& target, bool adds) {
    if (adds) {
      kernels::map(formula::add, {source, target}, {target});
    } else {
      kernels::copy(source, target);
    }
  }

  void readFormat() {
    using enum recurrent::Layout;
    const LongType format = block_.intArg(0);
    const LongType mode = block_.intArg(1);
    require(format >= 0 && format <= 3, "data_format must be in [0, 3], got {}", format);
    require(mode >= 0 && mode <= 4, "direction_mode must be in [0, 4], got {}", mode);
    require(format < 3 || mode == 4, "data_format 3 needs direction_mode 4, got {}", mode);

    layout_ = std::array{TimeBatchFeature, BatchTimeFeature, BatchFeatureTime}[format % 3];
    mode_ = static_cast<Mode>(mode);
  }

  bool wants(Flag flag) const { return block_.boolArg(flag); }
  int directions() const { return mode_ >= Mode::Summed ? 2 : 1; }
  bool isBackward(int direction) const { return direction == 1 || mode_ == Mode::Backward; }

  Dims perDirection(Dims dims) const {
    if (directions() == 2) dims.insert(0, 2);
    return dims;
  }

  Dims dimsOf(Flag result) const {
    if (result != kSequence) return perDirection({batch_, units_});
    if (mode_ == Mode::Stacked) return {steps_, 2, batch_, units_};
    return recurrent::withFeatures(block_.input(0), layout_,
                                   mode_ == Mode::Joined ? 2 * units_ : units_);
  }

  NDArray partOf(const NDArray& array, int direction) const {
    return directions() == 2 && !array.isEmpty() ? views::pick(array, 0, direction) : array.view();
  }

  NDArray partOfSequence(const NDArray& h, int direction) const {
    if (mode_ == Mode::Stacked) {
      return recurrent::timeMajor(views::pick(h, 1, direction), recurrent::Layout::TimeBatchFeature,
                                  isBackward(direction));
    }
    NDArray all = recurrent::timeMajor(h, layout_, isBackward(direction));
    return mode_ == Mode::Joined ? recurrent::blockOf(all, direction, 2) : std::move(all);
  }

  /// Those of the three results; a single number stands for a whole one.
  std::array<NDArray, 3> incomingGradients() const {
    std::array<NDArray, 3> gradients;
    int next = inputCount_;
    for (const Flag result : {kSequence, kLastH, kLastC}) {
      if (!wants(result)) continue;

      const NDArray& g = block_.input(next++);
      require(g.shape().isScalarLike() || g.dims() == dimsOf(result),
              "input {} must be a gradient of shape {}, got {}", next - 1, dimsOf(result),
              g.dims());
      gradients[result - kSequence] = views::broadcast(g, dimsOf(result));
    }
    return gradients;
  }

  recurrent::Lstm runDirection(int d) const {
    const recurrent::Layer& layer = all_.layer;
    const recurrent::LstmOperands operands = {
        {recurrent::timeMajor(block_.input(0), layout_, isBackward(d)), partOf(layer.wx, d),
         partOf(layer.wh, d), partOf(layer.bias, d), partOf(layer.h0, d)},
        partOf(all_.c0, d),
        partOf(all_.peepholes, d),
        NDArray()};

    // A layer that only runs backward takes its data to be at the end, which it reads first.
    return {operands, settings_, recurrent::windowOf(lengths_, steps_, d == 1)};
  }

  /// An item of length 0 ends in zeros, and so its initial states have no effect.
  void writeState(const NDArray& state, const NDArray& output, int direction) const {
    const NDArray target = partOf(output, direction);
    kernels::copy(state, target);

    const PoolVector<LongType> lengths = kernels::readIntegers(lengths_);
    for (LongType item = 0; item < std::ssize(lengths); ++item) {
      if (lengths[item] == 0) views::pick(target, 0, item).nullify();
    }
  }

  Context& block_;
  recurrent::LstmSettings settings_;
  recurrent::Layout layout_;
  Mode mode_;
  LongType steps_;
  LongType batch_;
  LongType units_;
  recurrent::LstmOperands all_;
  NDArray lengths_;
  int inputCount_;
};

constexpr const char* kLayerState = "[B, H] for each direction";

OpDescription& describeLstmLayer(OpDescription& op) {
  op.input("x").shaped("[T, B, I], [B, T, I] or [B, I, T]");
  op.input("wx").shaped("[..., I, 4H]").input("wr").shaped("[..., H, 4H]");
  op.optionalInput("b").shaped("[4H] for each direction");
  op.optionalInput("seq_len").indices().shaped("B elements");
  op.optionalInput("h0").shaped(kLayerState).optionalInput("c0").shaped(kLayerState);
  op.optionalInput("wp").shaped("[3H] for each direction").about("the peepholes");
  op.intArg("data_format").about("0, 1 or 2: which shape x has; 3 is 0 with direction_mode 4");
  op.intArg("direction_mode");
  op.about("0 forward, 1 backward, or both with h 2 summed, 3 side by side, 4 stacked");
  recurrent::describeLstmActivations(op);
  op.boolArg("has_bias").boolArg("has_seq_len").boolArg("has_init_h").boolArg("has_init_c");
  op.boolArg("has_peephole").boolArg("return_sequence");
  return op.boolArg("return_last_h").boolArg("return_last_c");
}

}  // namespace

RECURRENT_OP_IMPL(lstmLayer, 3, 1, 1, 5, LstmLayerCall(block)) {
  op.summary(
      "An LSTM in one direction, or in both with a first axis of 2 on weights and states. Flags "
      "say which inputs and outputs are present.");
  describeLstmLayer(op).gradient("lstmLayer_bp");
  op.optionalOutput("h").shaped("x with H features; 2H side by side; [T, 2, B, H] stacked");
  op.optionalOutput("h_last").shaped(kLayerState).optionalOutput("c_last").shaped(kLayerState);
}

RECURRENT_GRADIENT_OP_IMPL(lstmLayer_bp, 4, 1, 1, 5, LstmLayerCall(block)) {
  describeLstmLayer(op.summary("The gradients of lstmLayer, one for each of its inputs."));
  op.optionalInput("grad_h").optionalInput("grad_h_last").optionalInput("grad_c_last");
  op.output("grad_x").output("grad_wx").output("grad_wr");
  op.optionalOutput("grad_b").optionalOutput("grad_seq_len").optionalOutput("grad_h0");
  op.optionalOutput("grad_c0").optionalOutput("grad_wp");
}

}  // namespace sd::ops
