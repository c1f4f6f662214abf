// x / sqrt(mean(x²) + epsilon), where x may be another array less its mean, and then a gain and a
// bias.
#include <algorithm>
#include <numeric>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

constexpr LongType kMeanCode = 1;

struct Mean {
  bool operator==(const Mean&) const = default;

  ValueId of = kAbsent;

  /// In order, and from the end if the rank is known.
  Ints axes = {};
};

Mean meanIn(const Rewriter& graph, ValueId value) {
  const Match mean = graph.made(value, "reduce_by");
  if (mean.intArg(0, -1) != kMeanCode || !mean.boolArg(0, false)) return {};

  const Ints& ints = mean.arguments().ints;
  Ints axes = mean.size() > 1 ? graph.integersIn(mean[1]).value_or(Ints())
                              : Ints(ints.begin() + 1, ints.end());
  if (const std::optional<int> rank = graph.rankOf(mean[0])) {
    for (LongType& axis : axes) axis = normalizeAxis(axis, *rank) - *rank;
  }
  std::ranges::sort(axes);
  return axes.empty() ? Mean() : Mean{mean[0], axes};
}

ValueId baseOfSquare(const Rewriter& graph, ValueId value) {
  const Match node = graph.producerOf(value);
  return node.is("square", 1) || (node.is("multiply", 2) && node[0] == node[1]) ? node[0] : kAbsent;
}

ValueId radicandOfRoot(const Rewriter& graph, ValueId value) {
  const Match node = graph.producerOf(value);
  const bool isPower = node.is("raise_to", 2) && graph.numberBeside(node[1], node[0]) == 0.5;
  return node.is("sqrt", 1) || isPower ? node[0] : kAbsent;
}

ValueId radicandOfInverseRoot(const Rewriter& graph, ValueId value) {
  const Match node = graph.producerOf(value);
  if (node.is("reciprocal", 1)) return radicandOfRoot(graph, node[0]);
  if (node.is("divide", 2) && graph.numberBeside(node[0], node[1]) == 1) {
    return radicandOfRoot(graph, node[1]);
  }

  const bool isPower = node.is("raise_to", 2) && graph.numberBeside(node[1], node[0]) == -0.5;
  return node.is("rsqrt", 1) || isPower ? node[0] : kAbsent;
}

/// Over one axis that is not the last, such as the channels of images.
ValueId callAlong(Rewriter& graph, std::string_view op, Ids inputs, LongType axis, double epsilon) {
  const std::optional<int> rank = graph.rankOf(inputs[0]);
  if (!rank) return kAbsent;

  Ints there(*rank);
  std::iota(there.begin(), there.end(), 0);
  Ints back = there;
  const int own = normalizeAxis(axis, *rank);
  std::rotate(there.begin() + own, there.begin() + own + 1, there.end());
  std::rotate(back.begin() + own, back.end() - 1, back.end());

  inputs[0] = graph.call("permute", {inputs[0]}, {.ints = there});
  return graph.call("permute", {graph.call(op, inputs, {.floats = {epsilon}})}, {.ints = back});
}

ValueId normalise(Rewriter& graph, ValueId x, ValueId radicand) {
  const auto sum = graph.withNumber(graph.producerOf(radicand), "add");
  if (!sum || !(sum->number > 0)) return kAbsent;

  const Mean spread = meanIn(graph, sum->value);
  if (spread.of == kAbsent || baseOfSquare(graph, spread.of) != x) return kAbsent;

  const Match difference = graph.made(x, "subtract", 2);
  const bool isCentred =
      difference && meanIn(graph, difference[1]) == Mean{difference[0], spread.axes};
  const std::string_view op = isCentred ? "layer_normalization" : "rms_norm";
  const Ids inputs = {isCentred ? difference[0] : x,
                      graph.constant(NDArray::scalar(1, graph.dtypeOf(x).value_or(FLOAT32)))};

  Ints trailing(spread.axes.size());
  std::iota(trailing.begin(), trailing.end(), -std::ssize(trailing));
  if (spread.axes == trailing) {
    return graph.call(op, inputs, {.floats = {sum->number}, .ints = {trailing[0]}});
  }
  return trailing.size() == 1 ? callAlong(graph, op, inputs, spread.axes[0], sum->number) : kAbsent;
}

ValueId recogniseQuotient(Rewriter& graph, Match node) {
  if (node.is("divide", 2)) return normalise(graph, node[0], radicandOfRoot(graph, node[1]));

  for (int k = 0; k < 2 && node.is("multiply", 2); ++k) {
    const ValueId y = normalise(graph, node[k], radicandOfInverseRoot(graph, node[1 - k]));
    if (y != kAbsent) return y;
  }
  return kAbsent;
}

/// Whether `parameter` is known to have a value for each place along the last axis of x.
bool isParameterFor(const Rewriter& graph, ValueId parameter, ValueId x) {
  const std::optional<Symbols> dims = graph.facts(x).dims;
  return dims && !dims->empty() && graph.facts(parameter).dims == Symbols{dims->back()} &&
         graph.dtypeOf(x) && graph.dtypeOf(parameter) == graph.dtypeOf(x);
}

ValueId absorbParameter(Rewriter& graph, Match node) {
  const bool isGain = node.is("multiply", 2);
  for (int k = 0; k < 2 && (isGain || node.is("add", 2)); ++k) {
    const Match norm = graph.producerOf(node[k]);
    const bool hasRoom = norm.is("layer_normalization", 2) || (isGain && norm.is("rms_norm", 2));
    if (!hasRoom || norm.node().outputs.size() != 1 || !graph.hasOneUse(node[k]) ||
        (isGain && graph.numberBeside(norm[1], norm[0]) != 1) ||
        !isParameterFor(graph, node[1 - k], norm[0])) {
      continue;
    }

    graph.speakFor(norm);
    return graph.add(norm.node().instruction,
                     isGain ? Ids{norm[0], node[1 - k]} : Ids{norm[0], norm[1], node[1 - k]});
  }
  return kAbsent;
}

}  // namespace

void recogniseNorms(Graph& graph) {
  Rewriter::apply(graph, {&recogniseQuotient, &absorbParameter});
}

}  // namespace sd::engine
