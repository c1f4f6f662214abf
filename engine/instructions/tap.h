// A tap passes a value on. No pass looks through one, so the value stays apart from all others and
// its gradient can be asked for.
#pragma once

#include "engine/graph.h"

namespace sd::engine {

Node tapNode(ValueId input, ValueId output);
bool isTap(const Node& node);

/// Puts a tap behind each of `values`, whose ids then stand for the taps' outputs.
void insertTaps(Graph& graph, const Ids& values);

/// Drops all taps but those that give `kept`.
void removeTaps(Graph& graph, const Ids& kept = {});

/// Just the dtype and the dims.
inline ValueFacts outlineOf(const ValueFacts& facts) {
  return {.dtype = facts.dtype, .dims = facts.dims};
}

}  // namespace sd::engine
