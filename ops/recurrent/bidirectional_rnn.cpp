#include "ops/recurrent/rnn_call.h"

namespace sd::ops {
namespace {

constexpr recurrent::RnnForm kStaticTwoWay = {.isStatic = true, .directions = 2};
constexpr recurrent::RnnForm kDynamicTwoWay = {.isStatic = false, .directions = 2};

OpDescription& describeTwoWayInputs(OpDescription& op) {
  op.input("x").input("wx_fw").input("wh_fw").input("b_fw");
  op.input("wx_bw").input("wh_bw").input("b_bw");
  return op.optionalInput("h0_fw").optionalInput("h0_bw").optionalInput("lengths");
}

/// Follows the gradients of the sequences.
void describeTwoWayGradient(OpDescription& op) {
  op.input("grad_h_fw_final").input("grad_h_bw_final");
  op.output("grad_x").output("grad_wx_fw").output("grad_wh_fw").output("grad_b_fw");
  op.output("grad_wx_bw").output("grad_wh_bw").output("grad_b_bw");
  op.optionalOutput("grad_h0_fw").optionalOutput("grad_h0_bw").optionalOutput("grad_lengths");
}

}  // namespace

CUSTOM_OP_IMPL(static_bidirectional_rnn, 7, 3, false, 0, 0) {
  return recurrent::RnnCall(block, kStaticTwoWay).run();
}

DECLARE_SHAPE_FN(static_bidirectional_rnn) {
  return recurrent::RnnCall(block, kStaticTwoWay).shapes();
}

DECLARE_TYPES(static_bidirectional_rnn) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(static_bidirectional_rnn) {
  op.summary("static_rnn forward and backward in time, with the two sequences side by side.");
  describeTwoWayInputs(op).output("h").output("h_fw_final").output("h_bw_final");
  op.gradient("static_bidirectional_rnn_bp");
}

CUSTOM_OP_IMPL(static_bidirectional_rnn_bp, 10, 7, false, 0, 0) {
  return recurrent::RnnCall(block, kStaticTwoWay, true).differentiate();
}

DECLARE_SHAPE_FN(static_bidirectional_rnn_bp) {
  return recurrent::RnnCall(block, kStaticTwoWay, true).shapes();
}

DECLARE_TYPES(static_bidirectional_rnn_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(static_bidirectional_rnn_bp) {
  op.summary("The gradients of static_bidirectional_rnn.");
  describeTwoWayGradient(describeTwoWayInputs(op).input("grad_h"));
}

CUSTOM_OP_IMPL(dynamic_bidirectional_rnn, 7, 4, false, 0, 0) {
  return recurrent::RnnCall(block, kDynamicTwoWay).run();
}

DECLARE_SHAPE_FN(dynamic_bidirectional_rnn) {
  return recurrent::RnnCall(block, kDynamicTwoWay).shapes();
}

DECLARE_TYPES(dynamic_bidirectional_rnn) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(dynamic_bidirectional_rnn) {
  op.summary("dynamic_rnn forward and backward in time.");
  describeTwoWayInputs(op).output("h_fw").output("h_bw");
  op.output("h_fw_final").output("h_bw_final").intArg("time_major", 0);
  op.gradient("dynamic_bidirectional_rnn_bp");
}

CUSTOM_OP_IMPL(dynamic_bidirectional_rnn_bp, 11, 7, false, 0, 0) {
  return recurrent::RnnCall(block, kDynamicTwoWay, true).differentiate();
}

DECLARE_SHAPE_FN(dynamic_bidirectional_rnn_bp) {
  return recurrent::RnnCall(block, kDynamicTwoWay, true).shapes();
}

DECLARE_TYPES(dynamic_bidirectional_rnn_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(dynamic_bidirectional_rnn_bp) {
  op.summary("The gradients of dynamic_bidirectional_rnn.");
  describeTwoWayInputs(op).input("grad_h_fw").input("grad_h_bw");
  describeTwoWayGradient(op.intArg("time_major", 0));
}

}  // namespace sd::ops
