// x cos + concatenate(-x2, x1) sin, where x1 and x2 are the halves of the last axis of x.
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

/// The array whose first or second half `value` is.
ValueId wholeOfHalf(const Rewriter& graph, ValueId value, bool isSecond) {
  const Match slice = graph.made(value, "slice_axes");
  const auto only = [&](int input) {
    const Ints list = graph.integersIn(slice[input]).value_or(Ints());
    return list.size() == 1 ? std::optional(list[0]) : std::nullopt;
  };

  const std::optional<Symbols> dims = graph.facts(slice[0]).dims;
  const std::optional<LongType> axis = only(3);
  if (!dims || dims->empty() || !dims->back().isNumber() || !axis ||
      !graph.isLastAxis(*axis, slice[0]) || (slice.size() > 4 && only(4) != 1)) {
    return kAbsent;
  }

  const LongType size = dims->back().number;
  const bool isHalf =
      isSecond ? only(1) == size / 2 && only(2) >= size : only(1) == 0 && only(2) == size / 2;
  return size % 2 == 0 && isHalf ? slice[0] : kAbsent;
}

/// The array whose halves `value` swaps, with the sign of the second changed.
ValueId sourceOfTurn(const Rewriter& graph, ValueId value) {
  const Match joined = graph.made(value, "concatenate", 2);
  const ValueId x = wholeOfHalf(graph, joined[1], false);
  const bool turns = x != kAbsent && graph.isLastAxis(joined.intArg(0, 0), x) &&
                     wholeOfHalf(graph, graph.made(joined[0], "negative", 1)[0], true) == x;
  return turns && graph.hasOneUse(value) ? x : kAbsent;
}

ValueId recogniseRotation(Rewriter& graph, Match node) {
  for (int k = 0; k < 2 && node.is("add", 2); ++k) {
    const Match straight = graph.made(node[k], "multiply", 2);
    const Match turned = graph.made(node[1 - k], "multiply", 2);

    for (int side = 0; side < 2 && straight && turned; ++side) {
      const ValueId x = sourceOfTurn(graph, turned[side]);
      if (x == kAbsent || (straight[0] != x && straight[1] != x)) continue;
      if (!isFloat(graph.dtypeOf(x).value_or(BOOL))) continue;

      return graph.call("rotate_halves", {x, straight[straight[0] == x ? 1 : 0], turned[1 - side]});
    }
  }
  return kAbsent;
}

}  // namespace

void recogniseRotations(Graph& graph) {
  Rewriter::apply(graph, {&recogniseRotation});
}

}  // namespace sd::engine
