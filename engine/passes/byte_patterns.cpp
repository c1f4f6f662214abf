#include "engine/passes/byte_patterns.h"

#include <algorithm>
#include <cmath>

#include "engine/session.h"

namespace sd::engine {
namespace {

bool isOneKnownNumber(const Rewriter& graph, ValueId value) {
  const Constant* known = graph.constantOf(value);
  return known != nullptr && known->shape().length() == 1;
}

}  // namespace

std::optional<ByteScale> byteScaleOf(const Rewriter& graph, ValueId scale, ValueId zeroPoint,
                                     std::optional<DataType> type) {
  if (!isOneKnownNumber(graph, scale) || graph.dtypeOf(scale) != FLOAT32) return std::nullopt;

  ByteScale found = {type.value_or(BOOL), graph.constantOf(scale)->value()->tensor().e<float>(0),
                     0};
  if (zeroPoint != kAbsent) {
    if (!isOneKnownNumber(graph, zeroPoint)) return std::nullopt;

    const std::shared_ptr<const Value> level = graph.constantOf(zeroPoint)->value();
    found.type = level->tensor().dataType();
    if (!kernels::isByteType(found.type) || type.value_or(found.type) != found.type) {
      return std::nullopt;
    }
    found.zeroPoint = level->tensor().e<int>(0);
  }

  const bool isUsual =
      kernels::isByteType(found.type) && std::isnormal(found.scale) && found.scale > 0;
  return isUsual ? std::optional(found) : std::nullopt;
}

std::optional<Dequantised> asDequantised(const Rewriter& graph, ValueId value) {
  const Match node = graph.made(value, "dequantize_linear");
  const std::vector<DataType>& stated = node.arguments().dtypes;
  if (!node || node.intArg(1, 0) < 0 || (!stated.empty() && stated[0] != FLOAT32)) {
    return std::nullopt;
  }

  const std::optional<ByteScale> scale =
      byteScaleOf(graph, node[1], node[2], graph.dtypeOf(node[0]));
  return scale ? std::optional(Dequantised{*scale, node[0]}) : std::nullopt;
}

std::optional<ByteScale> quantisingScaleOf(const Rewriter& graph, Match node) {
  if (!node.is("quantize_linear") || node.intArg(1, 0) < 0 || node.intArg(2, 0) != 0) {
    return std::nullopt;
  }

  const std::vector<DataType>& stated = node.arguments().dtypes;
  if (!stated.empty()) return byteScaleOf(graph, node[1], node[2], stated[0]);
  return byteScaleOf(graph, node[1], node[2], node.size() > 2 ? graph.dtypeOf(node[2]) : UINT8);
}

ClippedValue withoutClipping(const Rewriter& graph, ValueId value, const ByteScale& scale) {
  const Match node = graph.producerOf(value);
  const bool isRelu = node.is("relu", 1) && node.floatArg(0, 1) == 0;
  const bool isClip = node.is("clipbyvalue", 1) && node.floatArg(0, 0) < node.floatArg(1, 0);
  const kernels::LevelRange all = scale.range();
  if ((!isRelu && !isClip) || !graph.hasOneUse(value)) return {value, all};

  const auto levelOf = [&](double bound) {
    const double level = std::rint(static_cast<float>(bound) / scale.scale);
    return static_cast<int>(std::clamp<double>(level + all.zeroPoint, all.lowest, all.highest));
  };
  return {node[0],
          {all.zeroPoint, levelOf(node.floatArg(0, 0)),
           isClip ? levelOf(node.floatArg(1, 0)) : all.highest}};
}

NDArray evaluate(Match node, std::span<const Value> inputs) {
  std::vector<Input> lent;
  for (const Value& value : inputs) lent.push_back({&value, nullptr});

  Session session;
  Value output;
  node.node().instruction->run({lent, {&output, 1}}, session);
  return output.tensor().view();
}

std::optional<NDArray> evaluateOnConstants(const Rewriter& graph, Match node) {
  const auto isKnown = [&](ValueId id) { return graph.constantOf(id) != nullptr; };
  if (!node || !std::ranges::all_of(node.node().inputs, isKnown)) return std::nullopt;

  // Unlike value(), rows() does not keep what it has read from the file.
  std::vector<Value> inputs;
  for (const ValueId id : node.node().inputs) {
    const Constant& known = *graph.constantOf(id);
    inputs.push_back(known.isSmall() ? known.value()->view()
                                     : Value(known.rows(0, known.shape().dims()[0])));
  }
  return evaluate(node, inputs);
}

bool callsAnyOf(const Graph& graph, std::initializer_list<std::string_view> ops) {
  return std::ranges::any_of(graph.nodes, [&](const Node& node) {
    return std::ranges::any_of(ops, [&](std::string_view op) { return Match(&node).is(op); });
  });
}

}  // namespace sd::engine
