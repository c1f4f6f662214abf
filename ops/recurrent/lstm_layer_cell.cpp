#include "ops/recurrent/lstm_activations.h"
#include "ops/recurrent/operands.h"

namespace sd::ops {
namespace {

struct LstmStepCall {
  explicit LstmStepCall(const Context& block) : settings(recurrent::readLstmActivations(block, 0)) {
    const recurrent::Layout layout =
        block.input(0).rankOf() == 1 ? recurrent::Layout::OneItem : recurrent::Layout::OneStep;
    recurrent::InputReader inputs(block, recurrent::rankOf(layout));
    const LongType units = inputs.unitsOf("wx", 0, 4);
    const Dims state = recurrent::withFeatures(inputs.x(), layout, units);

    recurrent::Layer& layer = operands.layer;
    layer.x = recurrent::timeMajor(inputs.x(), layout);
    layer.wx = inputs.take("wx", {layer.x.sizeAt(2), 4 * units});
    layer.wh = inputs.take("wr", {units, 4 * units});
    layer.bias = inputs.takeIf(block.boolArg(0), "b", {4 * units});
    layer.h0 = inputs.take("h_prev", state);
    operands.c0 = inputs.take("c_prev", state);
    operands.peepholes = inputs.takeIf(block.boolArg(1), "wp", {3 * units});
    inputCount = inputs.position();
  }

  recurrent::LstmSettings settings;
  recurrent::LstmOperands operands;
  int inputCount;
};

OpDescription& describeLstmStep(OpDescription& op) {
  op.input("x").shaped("[B, I] or [I]").input("wx").shaped("[I, 4H]").input("wr").shaped("[H, 4H]");
  op.optionalInput("b").shaped("[4H]");
  op.input("h_prev").shaped("[B, H] or [H]").input("c_prev").shaped("like h_prev");
  op.optionalInput("wp").shaped("[3H]").about("the peepholes");
  op.boolArg("has_bias").boolArg("has_peephole");
  return recurrent::describeLstmActivations(op);
}

}  // namespace

CUSTOM_OP_IMPL(lstmLayerCell, 5, 2, false, 1, 3) {
  const LstmStepCall call(block);
  const recurrent::Lstm step(call.operands, call.settings);
  recurrent::OutputWriter(block).write({recurrent::lastOf(step.h()), recurrent::lastOf(step.c())});
  return Status::OK;
}

DECLARE_SHAPE_FN(lstmLayerCell) {
  const LstmStepCall call(block);
  return block.outputShapes(call.operands.layer.h0.shape(), call.operands.c0.shape());
}

DECLARE_TYPES(lstmLayerCell) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstmLayerCell) {
  op.summary("One step of lstmLayer. Gates: input, forget, cell, output.");
  describeLstmStep(op).output("h").shaped("like h_prev").output("c").shaped("like c_prev");
  op.gradient("lstmLayerCellBp");
}

CUSTOM_OP_IMPL(lstmLayerCellBp, 7, 5, false, 1, 3) {
  const LstmStepCall call(block);
  const NDArray* dc = block.optionalInput(call.inputCount + 1);
  const recurrent::LstmOperands g =
      recurrent::Lstm(call.operands, call.settings)
          .differentiate({.h = block.input(call.inputCount).view(),
                          .c = dc != nullptr ? dc->view() : NDArray()});

  recurrent::OutputWriter outputs(block);
  outputs.write({g.layer.x, g.layer.wx, g.layer.wh});
  if (block.boolArg(0)) outputs.write({g.layer.bias});
  outputs.write({g.layer.h0, g.c0, g.peepholes});
  return Status::OK;
}

DECLARE_SHAPE_FN(lstmLayerCellBp) {
  const LstmStepCall call(block);
  ShapeList* results = block.outputShapes(call.operands.layer.h0.shape());
  if (block.width() > call.inputCount + 1) results->push_back(call.operands.c0.shape());
  return recurrent::gradientShapes(block, call.inputCount, *results);
}

DECLARE_TYPES(lstmLayerCellBp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(lstmLayerCellBp) {
  describeLstmStep(op.summary("The gradients of lstmLayerCell."));
  op.input("grad_h").optionalInput("grad_c").output("grad_x").output("grad_wx").output("grad_wr");
  op.optionalOutput("grad_b").output("grad_h_prev").output("grad_c_prev").optionalOutput("grad_wp");
}

}  // namespace sd::ops
