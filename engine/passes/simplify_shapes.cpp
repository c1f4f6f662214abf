#include <algorithm>
#include <numeric>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

/// An input's extent is read from the input, so that every layer shares it. Another is read where
/// the file does, which keeps no further array alive.
Symbol placeOf(const Rewriter& graph, const Symbol& element, const Symbol& identity) {
  const bool isOfInput = identity.kind == Symbol::Kind::Extent && !graph.producerOf(identity.value);
  return identity.isNumber() || isOfInput ? identity : element;
}

/// A vector of the symbols from `first` on that one value can give. Moves `first` past them.
ValueId takePiece(Rewriter& graph, Symbols::const_iterator& first, Symbols::const_iterator end) {
  const Symbol start = *first++;
  if (start.isNumber()) {
    Ints numbers = {start.number};
    for (; first != end && first->isNumber(); ++first) numbers.push_back(first->number);
    return graph.constant(vectorOf(numbers));
  }

  Symbol next = {start.kind, start.value, start.number + 1};
  for (; first != end && *first == next; ++first) ++next.number;
  if (start.kind == Symbol::Kind::Extent) {
    return graph.call("extents", {start.value}, {.ints = {start.number, next.number}});
  }

  const auto bound = [&](LongType index) { return graph.constant(vectorOf({index})); };
  if (graph.rankOf(start.value) == 0) return graph.call("unsqueeze", {start.value, bound(0)});
  return graph.call("slice_axes", {start.value, bound(start.number), bound(next.number)});
}

/// Exporters take every extent of a list by a Shape, a Gather and an Unsqueeze of its own.
ValueId gatherList(Rewriter& graph, Match node) {
  if (!node.is("concatenate")) return kAbsent;

  std::optional<Symbols> places = graph.facts(node.output()).elements;
  const std::optional<Symbols> identities = graph.symbolsIn(node.output());
  if (!places || !identities || places->empty()) return kAbsent;

  for (std::size_t k = 0; k < places->size(); ++k) {
    if ((*places)[k].value == node.output()) return kAbsent;
    (*places)[k] = placeOf(graph, (*places)[k], (*identities)[k]);
  }

  Ids pieces;
  for (auto next = places->cbegin(); next != places->cend();) {
    pieces.push_back(takePiece(graph, next, places->cend()));
  }
  return pieces.size() == 1 ? pieces[0] : graph.call("concatenate", pieces);
}

/// Before an Expand, PyTorch puts 1 for every -1 of the list, which an extent never is.
ValueId dropSearchForNegatives(Rewriter& graph, Match node) {
  const Match test = graph.made(node[0], "equals", 2);
  if (!node.is("if_else", 3) || test[0] != node[2]) return kAbsent;

  const std::optional<Symbols> list = graph.symbolsIn(node[2]);
  const auto isSize = [](const Symbol& size) {
    return size.kind != Symbol::Kind::Element && size.number >= 0;
  };
  const bool findsNone = list && std::ranges::all_of(*list, isSize) &&
                         graph.integersIn(test[1]) == Ints(list->size(), -1) &&
                         graph.facts(node.output()).dims == graph.facts(node[2]).dims;
  return findsNone ? node[2] : kAbsent;
}

/// The array whose axes, all but the last `kept`, a view joins into one.
ValueId unflattened(const Rewriter& graph, ValueId value, int kept) {
  const Match view = graph.made(value, "view", 2);
  const std::optional<Symbols> list = graph.symbolsIn(view[1]);
  const std::optional<Symbols> dims = graph.facts(view[0]).dims;
  const bool joins = list && dims && std::ssize(*list) == 1 + kept && std::ssize(*dims) >= kept &&
                     list->front() == Symbol::of(-1) &&
                     std::equal(list->begin() + 1, list->end(), dims->end() - kept);
  return joins ? view[0] : kAbsent;
}

/// PyTorch swaps the last two axes of keys by way of rank 3.
ValueId transposeDirectly(Rewriter& graph, Match node) {
  const Match turn = graph.made(node[0], "permute", 1);
  if (!node.is("view", 2) || !turn || turn.arguments().ints != Ints{0, 2, 1}) return kAbsent;

  const ValueId x = unflattened(graph, turn[0], 2);
  std::optional<Symbols> dims = graph.facts(x).dims;
  if (!dims) return kAbsent;

  Ints axes(dims->size());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes.rbegin()[0], axes.rbegin()[1]);
  std::swap(dims->rbegin()[0], dims->rbegin()[1]);
  return dims == graph.symbolsIn(node[1]) ? graph.call("permute", {x}, {.ints = axes}) : kAbsent;
}

/// Gemm takes only matrices.
ValueId multiplyDirectly(Rewriter& graph, Match node) {
  const Match layer = graph.made(node[0], "linear_layer");
  if (!node.is("view", 2) || !layer || !graph.hasOneUse(node[0])) return kAbsent;
  if (layer.size() > 2 && graph.rankOf(layer[2]) != 1) return kAbsent;

  const ValueId x = unflattened(graph, layer[0], 1);
  std::optional<Symbols> dims = graph.facts(x).dims;
  const std::optional<Symbols> product = graph.facts(node[0]).dims;
  if (!dims || !product || product->empty()) return kAbsent;

  dims->back() = product->back();
  if (dims != graph.symbolsIn(node[1])) return kAbsent;

  graph.speakFor(layer);
  return graph.call("linear_layer", {x, layer[1], layer[2]}, layer.arguments());
}

}  // namespace

void simplifyShapes(Graph& graph) {
  Rewriter::apply(graph,
                  {&gatherList, &dropSearchForNegatives, &transposeDirectly, &multiplyDirectly});
}

}  // namespace sd::engine
