// The LSTM with a projection of its state.
#include "ops/recurrent/lstm_recurrence.h"
#include "ops/recurrent/operands.h"

namespace sd::ops {
namespace {

using recurrent::Layout;

class ProjectedLstmCall {
 public:
  ProjectedLstmCall(Context& block, Layout layout) : block_(block), layout_(layout) {
    recurrent::InputReader inputs(block, recurrent::rankOf(layout));
    recurrent::Layer& layer = operands_.layer;
    layer.x = recurrent::timeMajor(inputs.x(), layout);
    const LongType width = inputs.unitsOf("the initial h");
    const LongType units = inputs.unitsOf("the initial c", 1);

    layer.h0 = inputs.take("the initial h", {layer.x.sizeAt(1), width});
    operands_.c0 = inputs.take("the initial c", {layer.x.sizeAt(1), units});
    layer.wx = inputs.take("wx", {layer.x.sizeAt(2), 4 * units});
    layer.wh = inputs.take("wh", {width, 4 * units});
    operands_.peepholes = inputs.take("wc", {3 * units});
    operands_.projection = inputs.take("wp", {units, width});
    layer.bias = inputs.take("b", {4 * units});

    if (block.intArg(0) == 0) operands_.peepholes = NDArray();
    if (block.intArg(1) == 0) {
      require(width == units, "without projection, h and c must be equally wide, got {} and {}",
              width, units);
      operands_.projection = NDArray();
    }
    settings_ = {.cell = {.clip = recurrent::clipLimit(block.floatArg(0))},
                 .forgetBias = block.floatArg(2),
                 .projectionClip = recurrent::clipLimit(block.floatArg(1))};
  }

  ShapeList* shapes() const {
    const NDArray& x = block_.input(0);
    const auto shapeFor = [&](const NDArray& state) {
      return Shape(x.dataType(), recurrent::withFeatures(x, layout_, state.sizeAt(1)),
                   state.ordering());
    };
    return block_.outputShapes(shapeFor(operands_.layer.h0), shapeFor(operands_.c0));
  }

  ShapeList* gradientShapes() const { return recurrent::gradientShapes(block_, 8, *shapes()); }

  Status run() const {
    const recurrent::Lstm layer(operands_, settings_);
    recurrent::OutputWriter(block_).write(
        {layer.sequenceOf(layer.h()), layer.sequenceOf(layer.c())});
    return Status::OK;
  }

  Status differentiate() const {
    const recurrent::LstmOperands g =
        recurrent::Lstm(operands_, settings_)
            .differentiate({.h = block_.input(8).view(), .c = block_.input(9).view()});

    const NDArray zero = NDArray::scalar(0);
    recurrent::OutputWriter(block_).write({g.layer.x, g.layer.h0, g.c0, g.layer.wx, g.layer.wh,
                                           g.peepholes.isEmpty() ? zero : g.peepholes,
                                           g.projection.isEmpty() ? zero : g.projection,
                                           g.layer.bias});
    return Status::OK;
  }

 private:
  Context& block_;
  Layout layout_;
  recurrent::LstmOperands operands_;
  recurrent::LstmSettings settings_;
};

void describeProjectedLstm(OpDescription& op, const char* xShape, const char* h, const char* c) {
  op.input("x").shaped(xShape).input(h).shaped("[B, P]").input(c).shaped("[B, H]");
  op.input("wx").shaped("[I, 4H]").input("wh").shaped("[P, 4H]");
  op.input("wc").shaped("[3H]").about("the peepholes of the input, forget and output gates");
  op.input("wp").shaped("[H, P]").about("the projection").input("b").shaped("[4H]");
  op.intArg("peephole").about("whether wc is used");
  op.intArg("projection").about("whether wp is used; if not, P must be H");
  op.floatArg("cell_clip").about("0 for none").floatArg("projection_clip").about("0 for none");
  op.floatArg("forget_bias");
}

void describeProjectedLstmGradient(OpDescription& op, const char* gradH, const char* gradC) {
  op.input("grad_h").input("grad_c").output("grad_x").output(gradH).output(gradC);
  op.output("grad_wx").output("grad_wh").output("grad_wc").output("grad_wp").output("grad_b");
}

}  // namespace

RECURRENT_OP_IMPL(lstm, 8, 2, 3, 2, ProjectedLstmCall(block, Layout::TimeBatchFeature)) {
  op.summary("lstmCell over a sequence, giving both states at each step.");
  describeProjectedLstm(op, "[T, B, I]", "h0", "c0");
  op.output("h").shaped("[T, B, P]").output("c").shaped("[T, B, H]").gradient("lstm_bp");
}

RECURRENT_GRADIENT_OP_IMPL(lstm_bp, 10, 8, 3, 2,
                           ProjectedLstmCall(block, Layout::TimeBatchFeature)) {
  describeProjectedLstm(op.summary("The gradients of lstm."), "[T, B, I]", "h0", "c0");
  describeProjectedLstmGradient(op, "grad_h0", "grad_c0");
}

RECURRENT_OP_IMPL(lstmCell, 8, 2, 3, 2, ProjectedLstmCall(block, Layout::OneStep)) {
  op.summary("One LSTM step with peepholes and a projection. Gates: input, forget, cell, output.");
  describeProjectedLstm(op, "[B, I]", "h_prev", "c_prev");
  op.output("h").shaped("[B, P]").output("c").shaped("[B, H]").gradient("lstmCell_bp");
}

RECURRENT_GRADIENT_OP_IMPL(lstmCell_bp, 10, 8, 3, 2, ProjectedLstmCall(block, Layout::OneStep)) {
  describeProjectedLstm(op.summary("The gradients of lstmCell."), "[B, I]", "h_prev", "c_prev");
  describeProjectedLstmGradient(op, "grad_h_prev", "grad_c_prev");
}

}  // namespace sd::ops
