// The standard's attention operators, and rotary embeddings.
#include "engine/onnx/operators/attention_call.h"

namespace sd::engine {
namespace {

void lowerRotation(Lowering& node, Ids inputs) {
  node.give(node.call(
      "rotary_embedding", std::move(inputs),
      {.ints = {node.intAttribute("num_heads", 0), node.intAttribute("rotary_embedding_dim", 0)},
       .bools = {node.flag("interleaved")}}));
}

}  // namespace

// The softmax is computed in float32 at least, whatever softmax_precision says.
ONNX_OPERATOR(Attention, 23) {
  const LongType keyHeads = node.intAttribute("kv_num_heads", 0);
  AttentionCall call = {.query = node.input(0),
                        .key = splitIntoHeads(node, node.input(1), keyHeads),
                        .value = splitIntoHeads(node, node.input(2), keyHeads),
                        .mask = node.optionalInput(3),
                        .keyLengths = node.optionalInput(6),
                        .heads = node.intAttribute("q_num_heads", 0),
                        .leftWindow = node.intAttribute("left_window_size", -1),
                        .rightWindow = node.intAttribute("right_window_size", -1),
                        .isCausal = node.flag("is_causal")};

  if (node.has(6)) call.putQueriesLast(node, node.input(6));
  call.prependPast(node, node.optionalInput(4), node.optionalInput(5));
  node.give(1, call.key);
  node.give(2, call.value);

  if (node.wants(3)) {
    call.scoresStage = node.intAttribute("qk_matmul_output_mode", 0);
    require(call.scoresStage >= 0, "qk_matmul_output_mode must not be negative");
  }
  const Ids outputs = call.lower(node);
  node.give(outputs[0]);
  if (node.wants(3)) node.give(3, outputs[1]);
}

ONNX_OPERATOR(LinearAttention, 27) {
  const LongType rule =
      node.choice("update_rule", "gated_delta", {"linear", "gated", "delta", "gated_delta"});
  const bool isGated = rule % 2 == 1;
  const bool isDelta = rule >= 2;
  require(node.has(4) == isGated && node.has(5) == isDelta,
          "decay belongs to the gated update rules, and beta to the delta rules");

  Ids inputs = {node.input(0),         node.input(1),         node.input(2),
                node.optionalInput(3), node.optionalInput(4), node.optionalInput(5)};
  if (isGated || isDelta) {
    // The op knows its inputs by position.
    const ValueId zero = node.call("cast_like", {node.scalar(0), node.input(0)});
    for (const int k : {3, 4}) inputs[k] = node.has(k) ? inputs[k] : zero;
  }

  node.giveAll(
      node.callAll("linear_attention", node.wants(2) ? 3 : 2, std::move(inputs),
                   {.floats = {node.floatAttribute("scale", 0)},
                    .ints = {node.intAttribute("q_num_heads"), node.intAttribute("kv_num_heads"),
                             node.intAttribute("v_num_heads", 0)},
                    .bools = {node.wants(2)}}));
}

ONNX_OPERATOR(RotaryEmbedding, 23) {
  lowerRotation(node, {node.input(0), node.input(1), node.input(2), node.optionalInput(3)});
}

MICROSOFT_OPERATOR(RotaryEmbedding) {
  require(node.floatAttribute("scale", 1) == 1, "a scale other than 1 is not supported");
  require(!node.flag("is_packed_batching"), "is_packed_batching is not supported");
  lowerRotation(node, {node.input(0), node.input(2), node.input(3), node.input(1)});
}

}  // namespace sd::engine
