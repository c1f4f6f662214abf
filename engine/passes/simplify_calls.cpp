#include <algorithm>
#include <cmath>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

bool holdsFloats(const Rewriter& graph, ValueId value) {
  return isFloat(graph.dtypeOf(value).value_or(BOOL));
}

ValueId dropIdentity(Rewriter& graph, Match node) {
  const std::optional<DataType> type = graph.dtypeOf(node[0]);
  if (node.is("cast_like", 2) && type && type == graph.dtypeOf(node[1])) return node[0];

  if (node.is("concatenate", 1) || node.is("view", 2) || node.is("expand", 2)) {
    const std::optional<Symbols> dims = graph.facts(node[0]).dims;
    if (dims && dims == graph.facts(node.output()).dims) return node[0];
  }

  const auto product = graph.withNumber(node, "multiply");
  const bool isTimesOne = product && product->number == 1 && holdsFloats(graph, product->value) &&
                          graph.dtypeOf(product->value) == type;
  return isTimesOne ? product->value : kAbsent;
}

ValueId joinPermutations(Rewriter& graph, Match node) {
  const Match inner = graph.made(node[0], "permute", 1);
  const Ints& first = inner.arguments().ints;
  const int rank = static_cast<int>(first.size());
  if (!node.is("permute", 1) || rank == 0 || rank > kMaxRank ||
      AxisSet::of(first, rank).size() != rank) {
    return kAbsent;
  }

  Ints axes = node.arguments().ints;
  for (LongType& axis : axes) axis = normalizeAxis(first[normalizeAxis(axis, rank)], rank);
  if (std::ssize(axes) != rank) return kAbsent;

  const bool isInOrder = std::ranges::adjacent_find(axes, std::greater_equal()) == axes.end();
  if (isInOrder && graph.rankOf(inner[0]) == rank) return inner[0];
  return graph.call("permute", {inner[0]}, {.ints = axes});
}

/// In a view's list, 0 stands for the extent that the array has.
ValueId keepExtents(Rewriter& graph, Match node) {
  if (!node.is("view", 2) || graph.constantOf(node[1]) != nullptr) return kAbsent;

  const std::optional<Symbols> list = graph.symbolsIn(node[1]);
  const std::optional<Symbols> dims = graph.facts(node[0]).dims;
  if (!list || !dims) return kAbsent;

  Ints numbers;
  for (const Symbol& size : *list) {
    const bool isKept = numbers.size() < dims->size() && size == (*dims)[numbers.size()];
    if (!isKept && (!size.isNumber() || size.number == 0)) return kAbsent;
    numbers.push_back(isKept ? 0 : size.number);
  }
  return graph.call("view", {node[0], graph.constant(vectorOf(numbers))});
}

ValueId spellOutPower(Rewriter& graph, Match node) {
  const Constant* exponent = graph.constantOf(node[1]);
  if (!node.is("raise_to", 2) || exponent == nullptr || exponent->shape().length() != 1 ||
      isString(exponent->shape().dataType()) ||
      exponent->shape().rank() > graph.rankOf(node[0]).value_or(0)) {
    return kAbsent;
  }

  const auto power = exponent->value()->tensor().e<double>(0);
  if (power == 2) return graph.call("square", {node[0]});
  return power == 3 ? graph.call("cube", {node[0]}) : kAbsent;
}

ValueId fixBounds(Rewriter& graph, Match node) {
  if (!node.is("clipbyvalue", 3) || !node.arguments().floats.empty()) return kAbsent;

  const std::optional<double> low = graph.numberBeside(node[1], node[0]);
  const std::optional<double> high = graph.numberBeside(node[2], node[0]);
  if (!low || !high || !(*low < *high)) return kAbsent;
  return graph.call("clipbyvalue", {node[0]}, {.floats = {*low, *high}});
}

/// A product by a matrix of a fixed shape, which may be written as the transpose of another.
ValueId asLinearLayer(Rewriter& graph, Match node) {
  const bool isProduct = node.is("matmul", 2) && node.floatArg(0, 1) == 1 &&
                         node.intArg(0, 0) == 0 && node.intArg(2, 0) == 0;
  if (!isProduct && !node.is("linear_layer")) return kAbsent;

  const ValueFacts w = graph.facts(node[1]);
  if (w.rank() != 2 || !w.fixedDims() || !holdsFloats(graph, node[1])) return kAbsent;

  const Match turn = graph.made(node[1], "permute", 1);
  const bool isTurned =
      turn && (turn.arguments().ints.empty() || turn.arguments().ints == Ints{1, 0});
  if (!isProduct && !isTurned) return kAbsent;

  const bool areOutputsFirst = isProduct ? node.intArg(1, 0) != 0 : node.boolArg(0, true);
  return graph.call("linear_layer", {node[0], isTurned ? turn[0] : node[1], node[2]},
                    {.bools = {areOutputsFirst != isTurned}});
}

/// A table that is stored in 16 bits stays so, and only the rows that are looked up are widened.
ValueId widenAfterLookup(Rewriter& graph, Match node) {
  const Match cast = graph.made(node[0], "cast_like", 2);
  const Constant* table = graph.constantOf(cast[0]);
  if (!node.is("take", 2) || table == nullptr || !isHalfPrecision(table->shape().dataType())) {
    return kAbsent;
  }

  const ValueId rows = graph.call("take", {cast[0], node[1]}, node.arguments());
  return graph.call("cast_like", {rows, cast[1]}, cast.arguments());
}

ValueId absorbBias(Rewriter& graph, Match node) {
  for (int k = 0; k < 2 && node.is("add", 2); ++k) {
    const Match layer = graph.made(node[k], "linear_layer", 2);
    if (!layer || !graph.hasOneUse(node[k])) continue;

    const ValueFacts w = graph.facts(layer[1]);
    const ValueFacts bias = graph.facts(node[1 - k]);
    if (w.rank() != 2 || !w.dtype || bias.dtype != w.dtype) continue;
    if (bias.dims != Symbols{(*w.dims)[layer.boolArg(0, true) ? 0 : 1]}) continue;

    graph.speakFor(layer);
    return graph.call("linear_layer", {layer[0], layer[1], node[1 - k]}, layer.arguments());
  }
  return kAbsent;
}

/// With fixed statistics it is a product and a sum, which the layer before it can take over.
ValueId spellOutBatchNorm(Rewriter& graph, Match node) {
  if (!node.is("batchnorm", 5) || node.arguments().ints != Ints{1, 1, 1}) return kAbsent;

  const ValueFacts x = graph.facts(node[0]);
  if (x.rank() < 2 || !x.dtype || !isFloat(*x.dtype) || !(*x.dims)[1].isNumber()) return kAbsent;

  const LongType channels = (*x.dims)[1].number;
  std::vector<std::vector<double>> statistics;
  for (int k = 1; k < node.size(); ++k) {
    const Constant* known = graph.constantOf(node[k]);
    if (known == nullptr || known->shape().dims() != DimSpan{channels} ||
        !holdsFloats(graph, node[k])) {
      return kAbsent;
    }
    statistics.push_back(known->value()->tensor().asVectorT<double>());
  }

  std::vector<double> scales = statistics[2];
  std::vector<double> offsets = statistics[3];
  for (LongType k = 0; k < channels; ++k) {
    scales[k] /= std::sqrt(statistics[1][k] + node.floatArg(0, 0));
    offsets[k] -= statistics[0][k] * scales[k];
  }

  Dims dims = Dims::filled(static_cast<int>(x.dims->size()) - 1, 1);
  dims[0] = channels;
  const ValueId scale = graph.constant(NDArray('c', dims, scales, *x.dtype));
  const ValueId offset = graph.constant(NDArray('c', dims, offsets, *x.dtype));
  return graph.call("add", {graph.call("multiply", {node[0], scale}), offset});
}

}  // namespace

void simplifyCalls(Graph& graph) {
  Rewriter::apply(graph,
                  {&dropIdentity, &joinPermutations, &keepExtents, &spellOutPower, &fixBounds,
                   &asLinearLayer, &widenAfterLookup, &absorbBias, &spellOutBatchNorm});
}

}  // namespace sd::engine
