// The plain recurrent layers: static and dynamic, in one direction and in both.
#include "ops/recurrent/rnn_call.h"

namespace sd::ops {
namespace {

constexpr recurrent::RnnForm kStaticRnn = {.isStatic = true, .directions = 1};
constexpr recurrent::RnnForm kDynamicRnn = {.isStatic = false, .directions = 1};
constexpr recurrent::RnnForm kStaticTwoWay = {.isStatic = true, .directions = 2};
constexpr recurrent::RnnForm kDynamicTwoWay = {.isStatic = false, .directions = 2};

constexpr const char* kDynamicInput = "[B, T, I] or [T, B, I]";

void describeLengths(OpDescription& op) {
  op.optionalInput("lengths").indices().shaped("B elements").about("each item's number of steps");
}

OpDescription& describeRnnInputs(OpDescription& op, const char* xShape) {
  op.input("x").shaped(xShape).input("wx").shaped("[I, H]").input("wh").shaped("[H, H]");
  op.input("b").shaped("[2H]").about("two biases, which are added");
  describeLengths(op.optionalInput("h0").shaped("[B, H]; zeros if left out"));
  return op;
}

void describeRnnGradient(OpDescription& op) {
  op.input("grad_h").input("grad_h_final");
  op.output("grad_x").output("grad_wx").output("grad_wh").output("grad_b");
  op.optionalOutput("grad_h0").optionalOutput("grad_lengths");
}

OpDescription& describeTwoWayInputs(OpDescription& op, const char* xShape) {
  op.input("x").shaped(xShape);
  op.input("wx_fw").shaped("[I, Hf]").input("wh_fw").shaped("[Hf, Hf]");
  op.input("b_fw").shaped("[2Hf]");
  op.input("wx_bw").shaped("[I, Hb]").input("wh_bw").shaped("[Hb, Hb]");
  op.input("b_bw").shaped("[2Hb]");
  describeLengths(op.optionalInput("h0_fw").optionalInput("h0_bw"));
  return op;
}

/// Follows the gradients of the sequences.
void describeTwoWayGradient(OpDescription& op) {
  op.input("grad_h_fw_final").input("grad_h_bw_final");
  op.output("grad_x").output("grad_wx_fw").output("grad_wh_fw").output("grad_b_fw");
  op.output("grad_wx_bw").output("grad_wh_bw").output("grad_b_bw");
  op.optionalOutput("grad_h0_fw").optionalOutput("grad_h0_bw").optionalOutput("grad_lengths");
}

}  // namespace

RECURRENT_OP_IMPL(static_rnn, 4, 2, 0, 0, recurrent::RnnCall(block, kStaticRnn)) {
  op.summary("The plain recurrent layer, h = tanh(x wx + h wh + b).").gradient("static_rnn_bp");
  describeRnnInputs(op, "[T, B, I]").output("h").shaped("[T, B, H]");
  op.output("h_final").shaped("[B, H]");
}

RECURRENT_GRADIENT_OP_IMPL(static_rnn_bp, 6, 4, 0, 0, recurrent::RnnCall(block, kStaticRnn, true)) {
  op.summary("The gradients of static_rnn.");
  describeRnnGradient(describeRnnInputs(op, "[T, B, I]"));
}

RECURRENT_OP_IMPL(dynamic_rnn, 4, 2, 0, 0, recurrent::RnnCall(block, kDynamicRnn)) {
  op.summary("As static_rnn, with the batch axis first unless time_major.");
  describeRnnInputs(op, kDynamicInput).output("h").shaped("x with H features");
  op.output("h_final").shaped("[B, H]").intArg("time_major", 0).gradient("dynamic_rnn_bp");
}

RECURRENT_GRADIENT_OP_IMPL(dynamic_rnn_bp, 6, 4, 0, 0,
                           recurrent::RnnCall(block, kDynamicRnn, true)) {
  op.summary("The gradients of dynamic_rnn.").intArg("time_major", 0);
  describeRnnGradient(describeRnnInputs(op, kDynamicInput));
}

RECURRENT_OP_IMPL(static_bidirectional_rnn, 7, 3, 0, 0, recurrent::RnnCall(block, kStaticTwoWay)) {
  op.summary("static_rnn forward and backward in time, with the two sequences side by side.");
  describeTwoWayInputs(op, "[T, B, I]").output("h").shaped("[T, B, Hf + Hb]");
  op.output("h_fw_final").shaped("[B, Hf]").output("h_bw_final").shaped("[B, Hb]");
  op.gradient("static_bidirectional_rnn_bp");
}

RECURRENT_GRADIENT_OP_IMPL(static_bidirectional_rnn_bp, 10, 7, 0, 0,
                           recurrent::RnnCall(block, kStaticTwoWay, true)) {
  op.summary("The gradients of static_bidirectional_rnn.");
  describeTwoWayGradient(describeTwoWayInputs(op, "[T, B, I]").input("grad_h"));
}

RECURRENT_OP_IMPL(dynamic_bidirectional_rnn, 7, 4, 0, 0,
                  recurrent::RnnCall(block, kDynamicTwoWay)) {
  op.summary("dynamic_rnn forward and backward in time.").gradient("dynamic_bidirectional_rnn_bp");
  describeTwoWayInputs(op, kDynamicInput).intArg("time_major", 0);
  op.output("h_fw").shaped("x with Hf features").output("h_bw").shaped("x with Hb features");
  op.output("h_fw_final").shaped("[B, Hf]").output("h_bw_final").shaped("[B, Hb]");
}

RECURRENT_GRADIENT_OP_IMPL(dynamic_bidirectional_rnn_bp, 11, 7, 0, 0,
                           recurrent::RnnCall(block, kDynamicTwoWay, true)) {
  op.summary("The gradients of dynamic_bidirectional_rnn.");
  describeTwoWayInputs(op, kDynamicInput).input("grad_h_fw").input("grad_h_bw");
  describeTwoWayGradient(op.intArg("time_major", 0));
}

}  // namespace sd::ops
