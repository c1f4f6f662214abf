// The attention operators of com.microsoft.
#include "engine/onnx/operators/attention_call.h"

namespace sd::engine {
namespace {

constexpr LongType kMostHeads = LongType{1} << 20;
constexpr LongType kPastTheEnd = std::numeric_limits<LongType>::max();

LongType headCount(const Lowering& node, std::string_view attribute) {
  const LongType heads = node.intAttribute(attribute);
  require(heads > 0 && heads <= kMostHeads, "{} must be in [1, {}], got {}", attribute, kMostHeads,
          heads);
  return heads;
}

void refuseInput(const Lowering& node, int input, std::string_view name) {
  require(!node.has(input), "the input {} is not supported", name);
}

void refuseFlag(const Lowering& node, std::string_view name) {
  require(!node.flag(name), "the attribute {} is not supported", name);
}

ValueId rangeAlong(Lowering& node, ValueId array, LongType axis, LongType start, LongType end) {
  return node.call("slice_axes",
                   {array, node.integers({start}), node.integers({end}), node.integers({axis})});
}

/// [B, T, H, D] as [B, T, H * D].
ValueId sideBySide(Lowering& node, ValueId array) {
  return node.call("view", {array, node.integers({0, 0, -1})});
}

/// From [B, T, H * D] that holds the heads of query, key and value one after another.
AttentionCall unpackHeads(Lowering& node, ValueId packed, LongType heads, LongType keyHeads) {
  const ValueId all = splitIntoHeads(node, packed, heads + 2 * keyHeads);
  const ValueId query = rangeAlong(node, all, 1, 0, heads);
  return {.query = sideBySide(node, node.call("permute", {query}, {.ints = {0, 2, 1, 3}})),
          .key = rangeAlong(node, all, 1, heads, heads + keyHeads),
          .value = rangeAlong(node, all, 1, heads + keyHeads, kPastTheEnd),
          .heads = heads};
}

AttentionCall unpackBySizes(Lowering& node, ValueId packed, LongType heads) {
  const Ints sizes = node.intsAttribute("qkv_hidden_sizes");
  require(sizes.size() == 3, "qkv_hidden_sizes must have 3 values, got {}", sizes.size());

  const LongType keysEnd = checkedSum(sizes[0], sizes[1]);
  return {.query = rangeAlong(node, packed, 2, 0, sizes[0]),
          .key = splitIntoHeads(node, rangeAlong(node, packed, 2, sizes[0], keysEnd), heads),
          .value = splitIntoHeads(node, rangeAlong(node, packed, 2, keysEnd, kPastTheEnd), heads),
          .heads = heads};
}

/// Either may be absent. The keys must be complete.
void maskByPadding(Lowering& node, ValueId padding, ValueId bias, AttentionCall& call) {
  call.isCausal = node.flag("unidirectional");
  if (call.isCausal) call.putQueriesLast(node, AttentionCall::timeOf(node, call.key));

  call.mask = bias;
  if (padding == kAbsent) return;

  call.mask = node.call("padding_bias", {padding, call.query, call.key},
                        {.floats = {node.floatAttribute("mask_filter_value", -10000)}});
  if (bias != kAbsent) call.mask = node.call("add", {call.mask, bias});
}

/// The three as they were given, or from [B, T, H, 3, D] or [B, T, H, 2, D].
AttentionCall multiHeadInputs(Lowering& node) {
  const auto part = [&](int input, LongType index) {
    return sideBySide(node,
                      node.call("take", {node.input(input), node.integer(index)}, {.ints = {3}}));
  };
  if (!node.has(1)) return {.query = part(0, 0), .key = part(0, 1), .value = part(0, 2)};
  if (!node.has(2)) return {.query = node.input(0), .key = part(1, 0), .value = part(1, 1)};
  return {.query = node.input(0), .key = node.input(1), .value = node.input(2)};
}

/// `bias` has those of query, key and value in a row.
void addProjectionBias(Lowering& node, ValueId bias, ValueId keyRank, AttentionCall& call) {
  const ValueId queryEnd = node.call("extents", {call.query}, {.ints = {2, 3}});
  const ValueId keyEnd = node.call("add", {queryEnd, queryEnd});
  call.query =
      node.call("add", {call.query, node.call("slice_axes", {bias, node.integers({0}), queryEnd})});

  // Keys and values of rank 4 come from a cache, and have their bias already.
  const ValueId lacksBias = node.call("subtract", {node.integer(4), keyRank});
  const auto plusBias = [&](ValueId array, ValueId start, ValueId end) {
    const ValueId own =
        node.call("multiply", {node.call("slice_axes", {bias, start, end}), lacksBias});
    return node.call("add", {array, node.call("view", {own, node.integers({call.heads, 1, -1})})});
  };
  call.key = plusBias(call.key, queryEnd, keyEnd);
  call.value = plusBias(call.value, keyEnd, node.integers({kPastTheEnd}));
}

/// The per-head norms and the rotation that GroupQueryAttention may apply to query or key.
ValueId prepareGroupedInput(Lowering& node, ValueId array, LongType heads, int normWeight,
                            std::string_view epsilonName, ValueId positions) {
  if (node.has(normWeight)) {
    const double epsilon =
        node.floatAttribute(epsilonName, node.floatAttribute("qk_norm_epsilon", 1e-6F));
    const ValueId byHead =
        node.call("permute", {splitIntoHeads(node, array, heads)}, {.ints = {0, 2, 1, 3}});
    array = sideBySide(
        node, node.call("rms_norm", {byHead, node.input(normWeight)}, {.floats = {epsilon}}));
  }
  if (!node.flag("do_rotary")) return array;

  return node.call("rotary_embedding", {array, node.input(7), node.input(8), positions},
                   {.ints = {heads}, .bools = {node.flag("rotary_interleaved")}});
}

/// Those of a first prompt count on from the very first, whatever the others say.
ValueId statedPositions(Lowering& node) {
  const ValueId time = AttentionCall::timeOf(node, node.input(0));
  const ValueId first =
      rangeAlong(node, node.call("view", {node.input(9), node.integers({-1})}), 0, 0, 1);
  const ValueId counted = node.call(
      "add",
      {node.call("range", {node.integer(0), time, node.integer(1)}, {.bools = {true}}), first});
  const ValueId total = node.call("cast_like", {node.input(6), time});
  return node.call("if_else", {node.call("equals", {time, total}), counted, node.input(9)});
}

void refuseGroupedVariants(const Lowering& node) {
  for (const std::string_view name : {"k_quant_type", "v_quant_type"}) {
    node.choice(name, "NONE", {"NONE"});
  }
  refuseFlag(node, "sliding_window_cache");
  refuseFlag(node, "qk_output");
  refuseInput(node, 16, "query_seqlens");
}

}  // namespace

MICROSOFT_OPERATOR(Attention) {
  refuseFlag(node, "do_rotary");
  refuseFlag(node, "past_present_share_buffer");

  const LongType heads = headCount(node, "num_heads");
  const ValueId packed = node.call(
      "linear_layer", {node.input(0), node.input(1), node.optionalInput(2)}, {.bools = {false}});
  AttentionCall call = node.hasAttribute("qkv_hidden_sizes")
                           ? unpackBySizes(node, packed, heads)
                           : unpackHeads(node, packed, heads, heads);

  if (node.has(4)) {
    const auto past = [&](LongType index) {
      return node.call("take", {node.input(4), node.integer(index)}, {.ints = {0}});
    };
    call.prependPast(node, past(0), past(1));
  }
  if (node.wants(1)) node.give(1, node.call("stack", {call.key, call.value}));

  maskByPadding(node, node.optionalInput(3), node.optionalInput(5), call);
  node.give(call.lower(node)[0]);
}

MICROSOFT_OPERATOR(MultiHeadAttention) {
  refuseInput(node, 8, "past_sequence_length");
  refuseInput(node, 9, "cache_indirection");

  AttentionCall call = multiHeadInputs(node);
  const ValueId givenKey = call.key;
  call.heads = headCount(node, "num_heads");
  call.key = splitIntoHeads(node, call.key, call.heads);
  call.value = splitIntoHeads(node, call.value, call.heads);
  if (node.has(3)) addProjectionBias(node, node.input(3), node.call("rank", {givenKey}), call);

  call.prependPast(node, node.optionalInput(6), node.optionalInput(7));
  node.give(1, call.key);
  node.give(2, call.value);

  constexpr LongType kMaskedScores = 2;
  if (node.wants(3)) call.scoresStage = kMaskedScores;
  maskByPadding(node, node.optionalInput(4), node.optionalInput(5), call);

  const Ids outputs = call.lower(node);
  node.give(outputs[0]);
  if (node.wants(3)) node.give(3, outputs[1]);
}

MICROSOFT_OPERATOR(GroupQueryAttention) {
  refuseGroupedVariants(node);
  const LongType heads = headCount(node, "num_heads");
  const LongType keyHeads = headCount(node, "kv_num_heads");
  AttentionCall call = node.has(1) ? AttentionCall{node.input(0), node.input(1), node.input(2)}
                                   : unpackHeads(node, node.input(0), heads, keyHeads);
  call.heads = heads;

  // The queries are the last of each example's keys, unless they are a first prompt with padding.
  const ValueId lastKeys = node.call("view", {node.input(5), node.integers({-1})});
  call.keyLengths = node.call("add", {lastKeys, node.integer(1)});
  call.putQueriesLast(node, call.keyLengths);
  call.queryStart = node.call("maximum", {call.queryStart, node.integer(0)});

  const ValueId positions = node.has(9) ? statedPositions(node) : call.queryStart;
  call.query = prepareGroupedInput(node, call.query, heads, 14, "q_norm_epsilon", positions);
  call.key = prepareGroupedInput(node, call.key, keyHeads, 15, "k_norm_epsilon", positions);

  const auto cached = [&](ValueId rows, int past) {
    rows = splitIntoHeads(node, rows, keyHeads);
    if (!node.has(3) && !node.has(4)) return rows;
    return node.call("extend_cache", {node.input(past), rows, call.queryStart, node.input(6)});
  };
  call.key = cached(call.key, 3);
  call.value = cached(call.value, 4);
  node.give(1, call.key);
  node.give(2, call.value);

  // This window counts the query's own position.
  const LongType window = node.intAttribute("local_window_size", -1);
  require(window == -1 || window > 0, "local_window_size must be positive or -1, got {}", window);
  call.leftWindow = window > 0 ? window - 1 : -1;
  call.isCausal = node.flag("causal", true);
  call.mask = node.optionalInput(10);

  call.sinks = node.optionalInput(11);
  if (call.sinks == kAbsent && node.intAttribute("smooth_softmax", 0) == 1) {
    call.sinks = node.constant(NDArray(Shape::vector(FLOAT32, heads)));
  }
  node.give(call.lower(node)[0]);
}

}  // namespace sd::engine
