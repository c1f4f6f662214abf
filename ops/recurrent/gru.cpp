// The GRU whose reset gate acts after the product with the state.
#include "kernels/moving/copy.h"
#include "ops/recurrent/gru_recurrence.h"
#include "ops/recurrent/operands.h"

namespace sd::ops {
namespace {

recurrent::Layer gruLayerOf(const Context& block) {
  recurrent::InputReader inputs(block, 3);
  const NDArray& x = inputs.x();
  const LongType units = inputs.unitsOf("h0");

  NDArray h0 = inputs.take("h0", {x.sizeAt(1), units});
  return {x.view(), inputs.take("wx", {x.sizeAt(2), 3 * units}),
          inputs.take("wh", {units, 3 * units}), inputs.take("b", {3 * units}), std::move(h0)};
}

ShapeList* gruShapes(Context& block) {
  const recurrent::Layer layer = gruLayerOf(block);
  const NDArray& h0 = layer.h0;
  return block.outputShapes(
      Shape(h0.dataType(), {layer.x.sizeAt(0), h0.sizeAt(0), h0.sizeAt(1)}, h0.ordering()));
}

OpDescription& describeGruInputs(OpDescription& op) {
  op.input("x").shaped("[T, B, I]").input("h0").shaped("[B, H]");
  return op.input("wx").shaped("[I, 3H]").input("wh").shaped("[H, 3H]").input("b").shaped("[3H]");
}

}  // namespace

CUSTOM_OP_IMPL(gru, 5, 1, false, 0, 0) {
  const recurrent::Gru layer(gruLayerOf(block));
  kernels::copy(layer.sequenceOf(layer.h()), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(gru) {
  return gruShapes(block);
}

DECLARE_TYPES(gru) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(gru) {
  op.summary("A GRU over a sequence. Gates: reset, update, candidate.");
  describeGruInputs(op).output("h").shaped("[T, B, H]").gradient("gru_bp");
}

CUSTOM_OP_IMPL(gru_bp, 6, 5, false, 0, 0) {
  const recurrent::Layer g = recurrent::Gru(gruLayerOf(block)).differentiate(block.input(5)).layer;
  recurrent::OutputWriter(block).write({g.x, g.h0, g.wx, g.wh, g.bias});
  return Status::OK;
}

DECLARE_SHAPE_FN(gru_bp) {
  return recurrent::gradientShapes(block, 5, *gruShapes(block));
}

DECLARE_TYPES(gru_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(gru_bp) {
  describeGruInputs(op.summary("The gradients of gru.")).input("grad");
  op.output("grad_x").output("grad_h0").output("grad_wx").output("grad_wh").output("grad_b");
}

}  // namespace sd::ops
