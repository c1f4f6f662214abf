#include <algorithm>

#include "engine/instructions/convolution.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

using blas::FilterKind;

/// Whether the kernel is one pixel, every stride 1 and every pad 0.
bool readsOwnPixel(Match node, DimSpan kernel) {
  const int rank = kernel.size();
  for (int k = 0; k < 3 * rank; ++k) {
    const LongType plain = k < rank ? 1 : 0;
    if (node.intArg(2 + k, plain) != plain) return false;
  }
  return productOf(kernel) == 1;
}

/// Nothing for what the op does better, and for what it refuses.
std::optional<FilterKind> filterKindOf(Match node, DimSpan w) {
  const LongType groups = node.intArg(0, 1);
  if (w.size() < 3 || w.size() > 2 + kernels::kSpatialAxes || groups < 1 || w[0] % groups != 0) {
    return std::nullopt;
  }

  const bool isTransposed = node.is("transposed_convolution");
  if (groups > 1 && (isTransposed ? w[0] / groups : w[1]) == 1) {
    const bool suits = !isTransposed && w[0] == groups && groups >= blas::kFewestDepthwiseChannels;
    return suits ? std::optional(FilterKind::Depthwise) : std::nullopt;
  }
  if (isTransposed) return FilterKind::Transposed;
  return groups == 1 && readsOwnPixel(node, w.from(2)) ? FilterKind::Pointwise : FilterKind::Plain;
}

ValueId packConvolution(Rewriter& graph, Match node) {
  if ((!node.is("convolution") && !node.is("transposed_convolution")) || node.size() > 3) {
    return kAbsent;
  }

  // A file may store its weights in 16 bits, and widen them as it runs.
  const std::optional<DataType> type = graph.dtypeOf(node[1]);
  const Match cast = type == FLOAT32 ? graph.made(node[1], "cast_like", 2) : Match();
  const Constant* w = graph.constantOf(cast ? cast[0] : node[1]);
  if (!type || w == nullptr || w->shape().isEmpty() || !isFloat(w->shape().dataType()) ||
      computeType(w->shape().dataType()) != FLOAT32) {
    return kAbsent;
  }

  // A convolution of constants is folded.
  const std::optional<FilterKind> kind = filterKindOf(node, w->shape().dims());
  if (!kind || node[0] == kAbsent || graph.constantOf(node[0]) != nullptr) return kAbsent;

  const auto layer = std::make_shared<Convolution>(*w, *kind, node.arguments().ints, *type);
  return graph.add(layer, node[2] == kAbsent ? Ids{node[0]} : Ids{node[0], node[2]});
}

}  // namespace

void packConvolutions(Graph& graph) {
  Rewriter::apply(graph, {&packConvolution});
}

}  // namespace sd::engine
