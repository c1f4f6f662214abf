// A product, an elementwise run that scales and masks it, a softmax, and another product.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

constexpr int kLongestRun = 10;

// Beside a score, a value as low as this is as good as their sum.
constexpr double kHighestFilling = -1e9;

struct Scaled {
  ValueId value;
  double factor = 1;
};

/// `value` as another times a finite number.
std::optional<Scaled> asScaled(const Rewriter& graph, ValueId value) {
  const Match node = graph.producerOf(value);
  std::optional<Scaled> scaled;
  if (const auto product = graph.withNumber(node, "multiply")) {
    scaled = {product->value, product->number};
  } else if (const auto divisor = graph.numberBeside(node[1], node[0]);
             divisor && node.is("divide", 2)) {
    scaled = {node[0], 1 / *divisor};
  }
  return scaled && std::isnormal(scaled->factor) ? scaled : std::nullopt;
}

bool castsBetweenFloats(const Rewriter& graph, Match node) {
  return node.is("cast_like", 2) && isFloat(graph.dtypeOf(node[0]).value_or(BOOL)) &&
         isFloat(graph.dtypeOf(node[1]).value_or(BOOL));
}

/// The scores as softcap tanh(scale product / softcap) plus some terms.
struct Scores {
  struct Term {
    /// Something to add, or else the bools that choose between 0 and `filling`.
    Scaled added;
    std::optional<double> filling = {};
    bool fillsWhereTrue = false;
  };

  Match product = {};
  double scale = 1;
  double softcap = 0;
  std::vector<Term> terms = {};

  /// What the sum is raised to at least.
  ValueId floor = kAbsent;
};

/// `found` has what the steps after `value` do to it.
std::optional<Scores> traceScores(const Rewriter& graph, ValueId value, Scores found, int depth) {
  const Match node = graph.producerOf(value);
  if (depth == 0 || !graph.hasOneUse(value)) return std::nullopt;

  const auto goOn = [&](ValueId inner, std::optional<Scores::Term> term = {}) {
    Scores own = found;
    if (term) own.terms.push_back(*term);
    return traceScores(graph, inner, own, depth - 1);
  };

  if (node.is("matmul", 2) && node.intArg(0, 0) == 0 && node.intArg(2, 0) == 0) {
    found.product = node;
    found.scale *= node.floatArg(0, 1);
    return found;
  }
  if (const std::optional<Scaled> scaled = asScaled(graph, value)) {
    found.scale *= scaled->factor;
    return goOn(scaled->value);
  }
  if (castsBetweenFloats(graph, node)) return goOn(node[0]);
  if (found.softcap != 0 || found.scale <= 0) return std::nullopt;

  if (node.is("tanh", 1)) {
    found.softcap = found.scale;
    return goOn(node[0]);
  }
  for (int k = 0; k < 2; ++k) {
    std::optional<Scores> traced;
    if (node.is("add", 2)) {
      traced = goOn(node[k], Scores::Term{{node[1 - k], found.scale}});
    } else if (node.is("if_else", 3)) {
      const double filling = graph.numberBeside(node[2 - k], node[1 + k]).value_or(0) * found.scale;
      if (filling <= kHighestFilling)
        traced = goOn(node[1 + k], Scores::Term{{node[0]}, filling, k == 1});
    } else if (node.is("max_or_nan", 2) && depth == kLongestRun &&
               graph.numberBeside(node[1 - k], node[k]).value_or(0) <= kHighestFilling) {
      found.floor = node[1 - k];
      traced = goOn(node[k]);
    }
    if (traced) return traced;
  }
  return std::nullopt;
}

/// Looks through what may lie between the softmax and its product: casts, and zeros for NaN.
Match softmaxBehind(const Rewriter& graph, ValueId weights) {
  int uses = 1;
  for (int step = 0; step < kLongestRun && graph.usesOf(weights) == uses; ++step) {
    const Match node = graph.producerOf(weights);
    if (node.is("softmax", 1)) {
      const bool isOverKeys = graph.isLastAxis(node.intArg(0, -1), node[0]);
      return isOverKeys ? node : Match();
    }

    const bool dropsNan = node.is("if_else", 3) && graph.numberBeside(node[1], node[2]) == 0 &&
                          graph.made(node[0], "isnan", 1)[0] == node[2];
    if (!dropsNan && !castsBetweenFloats(graph, node)) break;

    weights = node[dropsNan ? 2 : 0];
    uses = dropsNan ? 2 : 1;
  }
  return {};
}

ValueId biasOf(Rewriter& graph, const Scores& scores, DataType type) {
  const auto number = [&](double value) { return graph.constant(NDArray::scalar(value, type)); };

  ValueId bias = kAbsent;
  for (auto term = scores.terms.rbegin(); term != scores.terms.rend(); ++term) {
    ValueId own = term->added.value;
    if (term->filling) {
      const ValueId kept = bias != kAbsent ? bias : number(0);
      const ValueId filled = graph.call("cast_like", {number(*term->filling), kept});
      bias = graph.call("if_else",
                        term->fillsWhereTrue ? Ids{own, filled, kept} : Ids{own, kept, filled});
      continue;
    }
    if (term->added.factor != 1) own = graph.call("multiply", {own, number(term->added.factor)});
    bias = bias != kAbsent ? graph.call("add", {bias, own}) : own;
  }
  return bias != kAbsent && scores.floor != kAbsent ? graph.call("max_or_nan", {bias, scores.floor})
                                                    : bias;
}

/// A factor of the scores may be scaled in their place.
ValueId withoutScale(const Rewriter& graph, ValueId factor, double& scale) {
  const std::optional<Scaled> scaled = asScaled(graph, factor);
  if (!scaled || graph.dtypeOf(scaled->value) != graph.dtypeOf(factor)) return factor;

  scale *= scaled->factor;
  return scaled->value;
}

ValueId recogniseProducts(Rewriter& graph, Match node) {
  const bool isPlain =
      node.is("matmul", 2) && node.floatArg(0, 1) == 1 &&
      std::ranges::count(node.arguments().ints, 0) == std::ssize(node.arguments().ints);
  const Match softmax = isPlain ? softmaxBehind(graph, node[0]) : Match();
  const std::optional<Scores> scores =
      softmax ? traceScores(graph, softmax[0], {}, kLongestRun) : std::nullopt;
  if (!scores) return kAbsent;

  double scale = scores->scale;
  const ValueId query = withoutScale(graph, scores->product[0], scale);
  ValueId key = withoutScale(graph, scores->product[1], scale);
  const ValueId value = node[1];
  const int keyRank = graph.rankOf(key).value_or(0);
  if (graph.rankOf(query) < 2 || keyRank < 2 || graph.rankOf(value) < 2) return kAbsent;

  // The result has the dtype of the queries.
  const std::optional<DataType> type = graph.dtypeOf(query);
  if (type != graph.dtypeOf(value)) return kAbsent;

  if (scores->product.intArg(1, 0) == 0) {
    Ints axes(keyRank);
    std::iota(axes.begin(), axes.end(), 0);
    std::swap(axes.rbegin()[0], axes.rbegin()[1]);
    key = graph.call("permute", {key}, {.ints = axes});
  }

  graph.speakFor(softmax);
  const ValueId bias = biasOf(graph, *scores, computeType(type.value_or(FLOAT32)));
  return graph.call("attend", {query, key, value, bias}, {.floats = {scale, scores->softcap}});
}

}  // namespace

void recogniseAttention(Graph& graph) {
  Rewriter::apply(graph, {&recogniseProducts});
}

}  // namespace sd::engine
