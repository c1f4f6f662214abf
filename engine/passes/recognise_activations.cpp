// A gated activation is P(x) + Q(x) f(R(x)), for polynomials P, Q and R and one other function f.
// However its products and sums are ordered, multiplying them out gives the same coefficients.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

/// By rising power.
using Cubic = std::array<double, 4>;

// How far a pattern reaches back from its end.
constexpr int kMostDepth = 9;

/// Exporters round the constants to x's dtype, and some models to six digits.
double toleranceFor(DataType type) {
  if (type == BFLOAT16) return 8e-3;
  return type == HALF ? 1e-3 : 4e-6;
}

Cubic sumOf(Cubic a, const Cubic& b, double weight) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] += weight * b[k];
  return a;
}

/// NaN if the degree gets too high, which is close to nothing.
Cubic productOf(const Cubic& a, const Cubic& b) {
  Cubic product = {};
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (i + j < product.size()) product[i + j] += a[i] * b[j];
      if (i + j >= product.size() && a[i] * b[j] != 0) product[0] = NAN;
    }
  }
  return product;
}

/// plain + gated f, where `function` is the call of f.
struct Expression {
  Cubic plain = {};
  Cubic gated = {};
  Match function = {};
};

std::optional<Expression> combine(const Expression& a, const Expression& b, double weight) {
  if (a.function && b.function && a.function.output() != b.function.output()) return std::nullopt;
  return Expression{sumOf(a.plain, b.plain, weight), sumOf(a.gated, b.gated, weight),
                    a.function ? a.function : b.function};
}

std::optional<Expression> multiply(const Expression& a, const Expression& b) {
  if (a.function && b.function) return std::nullopt;
  return Expression{productOf(a.plain, b.plain),
                    sumOf(productOf(a.plain, b.gated), productOf(a.gated, b.plain), 1),
                    a.function ? a.function : b.function};
}

bool isGate(Match node) {
  return node.is("erf", 1) || node.is("tanh", 1) || node.is("sigmoid", 1) ||
         node.is("clipbyvalue", 1);
}

bool isArithmetic(Match node) {
  return node.is("add", 2) || node.is("subtract", 2) || node.is("multiply", 2) ||
         node.is("divide", 2) || node.is("square", 1) || node.is("cube", 1) || node.is("affine", 1);
}

/// Multiplies out values as functions of x.
struct Expander {
  std::optional<Expression> expand(ValueId value, int depth) const {
    if (value == x) return Expression{{0, 1}};
    if (const auto number = graph.numberBeside(value, x)) return Expression{{*number}};
    return depth > 0 ? expand(graph.producerOf(value), depth - 1) : std::nullopt;
  }

  std::optional<Expression> expand(Match node, int depth) const {
    if (isGate(node)) return Expression{{}, {1}, node};

    const std::optional<Expression> a = isArithmetic(node) ? expand(node[0], depth) : std::nullopt;
    if (!a) return std::nullopt;
    if (node.is("affine")) return combine({{node.floatArg(1, 0)}}, *a, node.floatArg(0, 1));
    if (node.size() == 1) {
      const std::optional<Expression> square = multiply(*a, *a);
      return square && node.is("cube") ? multiply(*square, *a) : square;
    }
    if (node.is("divide")) {
      const std::optional<double> divisor = graph.numberBeside(node[1], x);
      return divisor ? combine({}, *a, 1 / *divisor) : std::nullopt;
    }

    const std::optional<Expression> b = expand(node[1], depth);
    if (!b) return std::nullopt;
    return node.is("multiply") ? multiply(*a, *b) : combine(*a, *b, node.is("add") ? 1 : -1);
  }

  const Rewriter& graph;
  ValueId x;
};

ValueId callActivation(Rewriter& graph, ValueId x, const Expression& y, const Cubic& argument) {
  constexpr double kTanhSlope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  const Match f = y.function;

  const double tolerance = toleranceFor(graph.dtypeOf(x).value_or(FLOAT32));
  const auto isClose = [&](const Cubic& found, const Cubic& wanted) {
    return std::ranges::equal(found, wanted, [&](double own, double other) {
      return std::abs(own - other) <= tolerance * std::abs(other);
    });
  };

  if (isClose(y.plain, {0, 0.5}) && isClose(y.gated, {0, 0.5})) {
    const bool isExact = f.is("erf") && isClose(argument, {0, 1 / std::numbers::sqrt2});
    const bool isByTanh =
        f.is("tanh") && isClose(argument, {0, kTanhSlope, 0, 0.044715 * kTanhSlope});
    return isExact || isByTanh ? graph.call("gelu", {x}, {.ints = {isByTanh ? 1 : 0}}) : kAbsent;
  }
  if (!isClose(y.plain, {})) return kAbsent;

  if (f.is("sigmoid") && isClose(y.gated, {0, 1}) && isClose(argument, {0, argument[1]})) {
    return graph.call("swish", {x}, {.floats = {argument[1]}});
  }

  const double top = f.floatArg(1, 0);
  const bool isHard = f.is("clipbyvalue") && f.floatArg(0, 1) == 0 && top > 0 &&
                      isClose(y.gated, {0, 1 / top}) && isClose(argument, {top / 2, top / 6});
  return isHard ? graph.call("hardswish", {x}) : kAbsent;
}

/// The first that a few arithmetic steps lead back to.
Match gateBefore(const Rewriter& graph, Match node, int depth) {
  if (isGate(node)) return node;

  for (int k = 0; k < node.size() && depth > 0 && isArithmetic(node); ++k) {
    if (const Match gate = gateBefore(graph, graph.producerOf(node[k]), depth - 1)) return gate;
  }
  return {};
}

ValueId recogniseActivation(Rewriter& graph, Match node) {
  const Match gate = isArithmetic(node) ? gateBefore(graph, node, 4) : Match();

  // x is among what the gate's argument is made from.
  ValueId x = gate[0];
  for (int depth = 0; depth < kMostDepth && x != kAbsent; ++depth) {
    const Expander expander = {graph, x};
    const std::optional<Expression> y = expander.expand(node, kMostDepth);
    const std::optional<Expression> argument =
        y && y->function ? expander.expand(y->function[0], kMostDepth) : std::nullopt;
    if (y && argument && !argument->function && isFloat(graph.dtypeOf(x).value_or(FLOAT32))) {
      const ValueId result = callActivation(graph, x, *y, argument->plain);
      if (result != kAbsent) return result;
    }

    const Match step = graph.producerOf(x);
    x = isArithmetic(step) ? step[graph.constantOf(step[0]) != nullptr ? 1 : 0] : kAbsent;
  }
  return kAbsent;
}

}  // namespace

void recogniseActivations(Graph& graph) {
  Rewriter::apply(graph, {&recogniseActivation});
}

}  // namespace sd::engine
