#include <algorithm>

#include "engine/passes/rewriter.h"
#include "engine/reverse/gradient_calls.h"

namespace sd::engine {
namespace {

/// A call of one output, and the gradient `g` of that.
struct Differentiation : Match {
  bool wants(int input) const { return graph.isActive((*this)[input]); }

  /// Adds to the gradient of an input what `terms` gives, which is called only if that is wanted.
  void give(int input, FunctionRef<ValueId()> terms) const {
    if (wants(input)) graph.contribute((*this)[input], terms());
  }

  /// The same for terms like the output, which the input may have been broadcast to.
  void giveSummed(int input, FunctionRef<ValueId()> terms) const {
    give(input, [&] { return graph.summedFor((*this)[input], terms(), output()); });
  }

  /// Broadcasts as the call itself does.
  ValueId binary(std::string_view op, ValueId x, ValueId y) const {
    const auto broadcasting = call()->broadcastsAsNumpy() ? Call::Broadcasting::AsInNumpy
                                                          : Call::Broadcasting::AsInLibnd4j;
    return graph.add(std::make_shared<Call>(op, Arguments(), broadcasting), {x, y});
  }

  ReverseGraph& graph;
  ValueId g;
};

bool differentiateSum(const Differentiation& d) {
  if (!d.is("add", 2) && !d.is("subtract", 2)) return false;

  d.giveSummed(0, [&] { return d.g; });
  d.giveSummed(1, [&] { return d.is("add") ? d.g : d.graph.call("negative", {d.g}); });
  return true;
}

bool differentiateProduct(const Differentiation& d) {
  if (!d.is("multiply", 2)) return false;

  for (const int k : {1, 0}) d.giveSummed(k, [&] { return d.binary("multiply", d.g, d[1 - k]); });
  return true;
}

bool differentiateQuotient(const Differentiation& d) {
  if (!d.is("divide", 2) || d.wants(1)) return false;

  d.giveSummed(0, [&] { return d.binary("divide", d.g, d[1]); });
  return true;
}

/// The output tells as much as the input, and the next layer keeps it anyway.
bool differentiateRectifier(const Differentiation& d) {
  if (!d.is("relu", 1) || d.floatArg(0, 0) != 0) return false;

  d.give(0, [&] {
    const Call::GradientRoles roles = {{0}, 1};
    return d.graph.add(std::make_shared<Call>("relu_bp", d.arguments(), roles), {d.output(), d.g});
  });
  return true;
}

/// With frozen weights, the gradient of x is a layer that is packed like any other.
bool differentiateLinearLayer(const Differentiation& d) {
  if (!d.is("linear_layer") || d.size() > 3) return false;

  const bool areOutputsFirst = d.boolArg(0, true);
  const auto rowsOf = [&](ValueId x) { return d.graph.call("flatten_2d", {x}, {.ints = {-1}}); };
  d.giveSummed(2, [&] { return d.g; });
  d.give(1, [&] {
    const ValueId x = rowsOf(d[0]);
    const ValueId g = rowsOf(d.g);
    return d.graph.call("matmul", areOutputsFirst ? Ids{g, x} : Ids{x, g}, {.ints = {1}});
  });
  d.give(0, [&] {
    return d.graph.call("linear_layer", {d.g, d[1]}, {.bools = {!areOutputsFirst}});
  });
  return true;
}

bool differentiateMatmul(const Differentiation& d) {
  if (!d.is("matmul", 2) || d.intArg(2, 0) != 0 || d.wants(0) == d.wants(1)) return false;

  // An operand with fewer axes would first get a gradient for each matrix of the batch.
  const int own = d.wants(0) ? 0 : 1;
  const int otherRank = d.graph.facts(d[1 - own]).rank().value_or(0);
  if (otherRank < 2 || d.graph.facts(d[own]).rank() < otherRank) return false;

  const LongType turnsOwn = d.intArg(own, 0) != 0 ? 1 : 0;
  const LongType turnsOther = d.intArg(1 - own, 0) != 0 ? 0 : 1;
  const ValueId terms = d.graph.call(
      "matmul", own == 0 ? Ids{d.g, d[1]} : Ids{d[0], d.g},
      {.floats = {d.floatArg(0, 1)},
       .ints = own == 0 ? Ints{0, turnsOther, turnsOwn} : Ints{turnsOther, 0, turnsOwn}});
  d.graph.contribute(d[own], d.graph.add(makeSumLike(), {terms, d.graph.outlineOf(d[own])}));
  return true;
}

/// Apart, so that frozen filters keep no images alive.
bool differentiateConvolution(const Differentiation& d) {
  if (!d.is("convolution") && !d.is("transposed_convolution")) return false;

  if (d.wants(2)) callGradientOp(d.graph, d.node(), {.wanted = {2}, .outlined = {0, 1}});
  if (d.wants(1)) callGradientOp(d.graph, d.node(), {.wanted = {1}, .outlined = {1}});
  if (d.wants(0)) callGradientOp(d.graph, d.node(), {.wanted = {0}, .outlined = {0}});
  return true;
}

bool differentiateReshape(const Differentiation& d) {
  const char* gradient = d.call()->op().describe().gradient();
  const std::optional<DataType> type = d.graph.facts(d.output()).dtype;
  if (gradient == nullptr || std::string_view(gradient) != "reshape_bp" || !type ||
      type != d.graph.facts(d[0]).dtype) {
    return false;
  }

  d.give(0, [&] {
    const ValueId dims = d.graph.call("extents", {d.graph.outlineOf(d[0])});
    return d.graph.call("view", {d.g, dims}, {.bools = {true}});
  });
  return true;
}

bool differentiatePermutation(const Differentiation& d) {
  const Ints& axes = d.arguments().ints;
  const int rank = static_cast<int>(axes.size());
  const auto isInRange = [&](LongType axis) { return axis >= 0 && axis < rank; };
  if (!d.is("permute", 1) || !std::ranges::all_of(axes, isInRange)) return false;

  Ints inverse(rank);
  for (int k = 0; k < rank; ++k) inverse[axes[k]] = k;
  d.give(0, [&] { return d.graph.call("permute", {d.g}, {.ints = inverse}); });
  return true;
}

}  // namespace

bool applyGradientRule(ReverseGraph& graph, const Node& node) {
  if (node.outputs.size() != 1) return false;

  // Where nothing is known and all is wanted, the op's own gradient is as good.
  const auto isActive = [&](ValueId id) { return graph.isActive(id); };
  if (!graph.facts(node.outputs[0]).dtype && std::ranges::all_of(node.inputs, isActive)) {
    return false;
  }

  const Differentiation d = {Match(&node), graph, graph.gradientOf(node.outputs[0])};
  return differentiateSum(d) || differentiateProduct(d) || differentiateQuotient(d) ||
         differentiateRectifier(d) || differentiateLinearLayer(d) || differentiateMatmul(d) ||
         differentiateConvolution(d) || differentiatePermutation(d) || differentiateReshape(d);
}

}  // namespace sd::engine
