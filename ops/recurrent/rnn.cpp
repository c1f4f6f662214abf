#include "ops/recurrent/rnn_call.h"

namespace sd::ops {
namespace {

constexpr recurrent::RnnForm kStaticRnn = {.isStatic = true, .directions = 1};
constexpr recurrent::RnnForm kDynamicRnn = {.isStatic = false, .directions = 1};

OpDescription& describeRnnInputs(OpDescription& op) {
  op.input("x").input("wx").input("wh").input("b");
  return op.optionalInput("h0").optionalInput("lengths");
}

void describeRnnGradient(OpDescription& op) {
  describeRnnInputs(op).input("grad_h").input("grad_h_final");
  op.output("grad_x").output("grad_wx").output("grad_wh").output("grad_b");
  op.optionalOutput("grad_h0").optionalOutput("grad_lengths");
}

}  // namespace

CUSTOM_OP_IMPL(static_rnn, 4, 2, false, 0, 0) {
  return recurrent::RnnCall(block, kStaticRnn).run();
}

DECLARE_SHAPE_FN(static_rnn) {
  return recurrent::RnnCall(block, kStaticRnn).shapes();
}

DECLARE_TYPES(static_rnn) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(static_rnn) {
  op.summary("A tanh recurrent layer over x of shape [time, batch, features].");
  describeRnnInputs(op).output("h").output("h_final");
  op.gradient("static_rnn_bp");
}

CUSTOM_OP_IMPL(static_rnn_bp, 6, 4, false, 0, 0) {
  return recurrent::RnnCall(block, kStaticRnn, true).differentiate();
}

DECLARE_SHAPE_FN(static_rnn_bp) {
  return recurrent::RnnCall(block, kStaticRnn, true).shapes();
}

DECLARE_TYPES(static_rnn_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(static_rnn_bp) {
  op.summary("The gradients of static_rnn.");
  describeRnnGradient(op);
}

CUSTOM_OP_IMPL(dynamic_rnn, 4, 2, false, 0, 0) {
  return recurrent::RnnCall(block, kDynamicRnn).run();
}

DECLARE_SHAPE_FN(dynamic_rnn) {
  return recurrent::RnnCall(block, kDynamicRnn).shapes();
}

DECLARE_TYPES(dynamic_rnn) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(dynamic_rnn) {
  op.summary("As static_rnn, with the batch axis first unless time_major.");
  describeRnnInputs(op).output("h").output("h_final").intArg("time_major", 0);
  op.gradient("dynamic_rnn_bp");
}

CUSTOM_OP_IMPL(dynamic_rnn_bp, 6, 4, false, 0, 0) {
  return recurrent::RnnCall(block, kDynamicRnn, true).differentiate();
}

DECLARE_SHAPE_FN(dynamic_rnn_bp) {
  return recurrent::RnnCall(block, kDynamicRnn, true).shapes();
}

DECLARE_TYPES(dynamic_rnn_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(dynamic_rnn_bp) {
  op.summary("The gradients of dynamic_rnn.");
  describeRnnGradient(op.intArg("time_major", 0));
}

}  // namespace sd::ops
