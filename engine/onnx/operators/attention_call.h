// What the lowerings of the several attention operators share.
#pragma once

#include <limits>

#include "engine/onnx/lowering.h"

namespace sd::engine {

/// A call of scaled_dot_product_attention, whose description says what the members mean.
struct AttentionCall {
  /// y, and the scores if they are asked for.
  Ids lower(Lowering& node) const {
    Ids inputs = {query, key, value, mask, queryStart, keyLengths, sinks};
    while (inputs.size() > 3 && inputs.back() == kAbsent) inputs.pop_back();

    // An op knows its inputs by position, so gaps are filled with values that change nothing.
    const auto isGap = [&](std::size_t k) { return k < inputs.size() && inputs[k] == kAbsent; };
    if (isGap(3)) inputs[3] = node.scalar(1, BOOL);
    if (isGap(4)) inputs[4] = node.integer(0);
    if (isGap(5)) inputs[5] = node.integer(std::numeric_limits<LongType>::max());

    return node.callAll(
        "scaled_dot_product_attention", scoresStage < 0 ? 1 : 2, std::move(inputs),
        {.floats = {node.floatAttribute("scale", 0), node.floatAttribute("softcap", 0)},
         .ints = {heads, leftWindow, rightWindow, scoresStage},
         .bools = {isCausal}});
  }

  /// Puts the past before key and value, and the queries behind it. All are [B, H, T, D].
  void prependPast(Lowering& node, ValueId pastKey, ValueId pastValue) {
    require((pastKey == kAbsent) == (pastValue == kAbsent),
            "the past keys and the past values must be given together");
    if (pastKey == kAbsent) return;

    key = node.call("concatenate", {pastKey, key}, {.ints = {2}});
    value = node.call("concatenate", {pastValue, value}, {.ints = {2}});
    queryStart = timeOf(node, pastKey);
  }

  void putQueriesLast(Lowering& node, ValueId keyCounts) {
    queryStart = node.call("subtract", {keyCounts, timeOf(node, query)});
  }

  /// The length of an array of either form, as a vector of one number.
  static ValueId timeOf(Lowering& node, ValueId array) {
    return node.call("extents", {array}, {.ints = {-2, -1}});
  }

  ValueId query;
  ValueId key;
  ValueId value;
  ValueId mask = kAbsent;
  ValueId queryStart = kAbsent;
  ValueId keyLengths = kAbsent;
  ValueId sinks = kAbsent;
  LongType heads = 0;
  LongType leftWindow = -1;
  LongType rightWindow = -1;
  LongType scoresStage = -1;
  bool isCausal = false;
};

inline ValueId splitIntoHeads(Lowering& node, ValueId array, LongType heads) {
  return node.call("split_heads", {array}, {.ints = {heads}});
}

}  // namespace sd::engine
