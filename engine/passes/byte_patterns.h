// What the passes over quantised arrays look for.
#pragma once

#include <optional>

#include "engine/passes/rewriter.h"
#include "kernels/levels/levels.h"

namespace sd::engine {

/// One scale and one zero point for a whole array of bytes, both known. The scale is a positive
/// float32.
struct ByteScale {
  kernels::LevelRange range() const { return kernels::LevelRange::of(type, zeroPoint); }

  DataType type;
  float scale;
  int zeroPoint;
};

/// `zeroPoint` may be kAbsent if `type` is known.
std::optional<ByteScale> byteScaleOf(const Rewriter& graph, ValueId scale, ValueId zeroPoint,
                                     std::optional<DataType> type = {});

/// A float32 value as the levels that it stands for.
struct Dequantised : ByteScale {
  ValueId levels;
};

std::optional<Dequantised> asDequantised(const Rewriter& graph, ValueId value);

/// Of a call of quantize_linear that uses all levels of a byte.
std::optional<ByteScale> quantisingScaleOf(const Rewriter& graph, Match node);

struct ClippedValue {
  ValueId value;
  kernels::LevelRange range;
};

/// A relu or a clip before quantising only narrows the range of the levels. Gives the value before
/// it, or else `value` itself.
ClippedValue withoutClipping(const Rewriter& graph, ValueId value, const ByteScale& scale);

/// Null unless the node's instruction is a T.
template <class T>
std::shared_ptr<const T> instructionAs(Match node) {
  return node ? std::dynamic_pointer_cast<const T>(node.node().instruction) : nullptr;
}

/// Runs a node of one output while the model is compiled.
NDArray evaluate(Match node, std::span<const Value> inputs);

/// Nothing unless all of its inputs are constants.
std::optional<NDArray> evaluateOnConstants(const Rewriter& graph, Match node);

/// Whether the graph calls one of these ops, which spares most models the passes.
bool callsAnyOf(const Graph& graph, std::initializer_list<std::string_view> ops);

}  // namespace sd::engine
