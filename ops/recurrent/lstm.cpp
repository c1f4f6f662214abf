// The LSTM with a projection of its state.
#include "ndops/op.h"
#include "ops/recurrent/lstm_engine.h"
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

/// Follows x and the initial states.
OpDescription& describeProjectedLstm(OpDescription& op) {
  op.input("wx").input("wh").input("wc").input("wp").input("b");
  op.intArg("peephole").intArg("projection");
  return op.floatArg("cell_clip").floatArg("projection_clip").floatArg("forget_bias");
}

void describeProjectedLstmGradient(OpDescription& op) {
  describeProjectedLstm(op).input("grad_h").input("grad_c");
  op.output("grad_wx").output("grad_wh").output("grad_wc").output("grad_wp").output("grad_b");
}

}  // namespace

CUSTOM_OP_IMPL(lstm, 8, 2, false, 3, 2) {
  return ProjectedLstmCall(block, Layout::TimeBatchFeature).run();
}

DECLARE_SHAPE_FN(lstm) {
  return ProjectedLstmCall(block, Layout::TimeBatchFeature).shapes();
}

DECLARE_TYPES(lstm) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstm) {
  op.summary("lstmCell over x of shape [time, batch, features], giving both states at each step.");
  describeProjectedLstm(op.input("x").input("h0").input("c0"));
  op.output("h").output("c").gradient("lstm_bp");
}

CUSTOM_OP_IMPL(lstm_bp, 10, 8, false, 3, 2) {
  return ProjectedLstmCall(block, Layout::TimeBatchFeature).differentiate();
}

DECLARE_SHAPE_FN(lstm_bp) {
  return ProjectedLstmCall(block, Layout::TimeBatchFeature).gradientShapes();
}

DECLARE_TYPES(lstm_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstm_bp) {
  op.summary("The gradients of lstm.").input("x").input("h0").input("c0");
  describeProjectedLstmGradient(op.output("grad_x").output("grad_h0").output("grad_c0"));
}

CUSTOM_OP_IMPL(lstmCell, 8, 2, false, 3, 2) {
  return ProjectedLstmCall(block, Layout::OneStep).run();
}

DECLARE_SHAPE_FN(lstmCell) {
  return ProjectedLstmCall(block, Layout::OneStep).shapes();
}

DECLARE_TYPES(lstmCell) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstmCell) {
  op.summary("One LSTM step with peepholes and a projection. Gates: input, forget, cell, output.");
  describeProjectedLstm(op.input("x").input("h_prev").input("c_prev"));
  op.output("h").output("c").gradient("lstmCell_bp");
}

CUSTOM_OP_IMPL(lstmCell_bp, 10, 8, false, 3, 2) {
  return ProjectedLstmCall(block, Layout::OneStep).differentiate();
}

DECLARE_SHAPE_FN(lstmCell_bp) {
  return ProjectedLstmCall(block, Layout::OneStep).gradientShapes();
}

DECLARE_TYPES(lstmCell_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstmCell_bp) {
  op.summary("The gradients of lstmCell.").input("x").input("h_prev").input("c_prev");
  describeProjectedLstmGradient(op.output("grad_x").output("grad_h_prev").output("grad_c_prev"));
}

}  // namespace sd::ops
