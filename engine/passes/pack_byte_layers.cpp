// A layer starts as the sums or the floats of its call, and then takes over the calls that follow:
// quantising, a clip before that, and a quantised sum or product after it.
#include <algorithm>
#include <cmath>

#include "engine/instructions/byte_layers.h"
#include "engine/passes/byte_patterns.h"
#include "engine/passes/passes.h"

namespace sd::engine {
namespace {

/// A known parameter that is one number or a vector, for each output.
template <class T>
std::optional<std::vector<T>> forEachOutput(const Rewriter& graph, ValueId value, DataType type,
                                            LongType outputs) {
  const Constant* known = graph.constantOf(value);
  const std::optional<NDArray> numbers =
      known != nullptr ? known->value()->tensor().view()
                       : evaluateOnConstants(graph, graph.made(value, "dequantize_linear"));
  if (!numbers || numbers->dataType() != type) return std::nullopt;

  if (numbers->lengthOf() == 1) return std::vector<T>(outputs, numbers->e<T>(0));
  return numbers->dims() == DimSpan{outputs} ? std::optional(numbers->asVectorT<T>())
                                             : std::nullopt;
}

/// The constant bytes that a layer multiplies by.
struct StoredLevels {
  static std::optional<StoredLevels> find(const Rewriter& graph, ValueId levels, ValueId zeroPoint,
                                          bool isConvolution, int outputAxis) {
    const Constant* w = graph.constantOf(levels);
    if (w == nullptr) return std::nullopt;

    const Shape& shape = w->shape();
    const bool hasRank = isConvolution ? shape.rank() >= 3 && shape.rank() <= 5 : shape.rank() == 2;
    if (!hasRank || shape.isEmpty() || !kernels::isByteType(shape.dataType())) return std::nullopt;

    const LongType outputs = shape.dims()[outputAxis];
    const std::optional<std::vector<int>> zeroPoints =
        zeroPoint != kAbsent ? forEachOutput<int>(graph, zeroPoint, shape.dataType(), outputs)
                             : std::vector<int>(outputs);
    if (!zeroPoints) return std::nullopt;
    return StoredLevels{w, *zeroPoints, outputs, outputAxis};
  }

  /// Packs them, so it comes after everything that could refuse the node.
  ByteSums sumsFor(Match node) const {
    if (levels->shape().rank() == 2)
      return ByteSums::ofProduct(*levels, zeroPoints, outputAxis == 0);
    return ByteSums::ofConvolution(*levels, zeroPoints, node.arguments().ints);
  }

  const Constant* levels;
  std::vector<int> zeroPoints;
  LongType outputs;
  int outputAxis;
};

/// The scales of the sums, which are those of x and of the weights.
std::optional<ChannelScales> scalesOf(const Rewriter& graph, float xScale, ValueId wScale,
                                      LongType outputs) {
  const auto wScales = forEachOutput<float>(graph, wScale, FLOAT32, outputs);
  if (!wScales) return std::nullopt;

  ChannelScales scales(outputs);
  for (LongType k = 0; k < outputs; ++k) scales.factors[k] = xScale * (*wScales)[k];
  return scales;
}

/// The scales that give steps of y's levels. Nothing if one overflows.
std::optional<ChannelScales> inStepsOf(const ByteScale& y, ChannelScales scales) {
  for (std::vector<float>* numbers : {&scales.factors, &scales.shifts}) {
    for (float& number : *numbers) {
      number /= y.scale;
      if (!std::isfinite(number)) return std::nullopt;
    }
  }
  return scales;
}

/// A float convolution or product, of which both factors are dequantised.
ValueId packFloatLayer(Rewriter& graph, Match node) {
  const bool isConvolution = node.is("convolution");
  if ((!isConvolution && !node.is("linear_layer")) || node.size() > 3) return kAbsent;

  const std::optional<Dequantised> x = asDequantised(graph, node[0]);
  const Match stored = graph.made(node[1], "dequantize_linear");
  if (!x || !stored || graph.dtypeOf(node[1]) != FLOAT32 || stored.intArg(1, 0) != 0)
    return kAbsent;

  const int outputAxis = isConvolution || node.boolArg(0, true) ? 0 : 1;
  const auto w = StoredLevels::find(graph, stored[0], stored[2], isConvolution, outputAxis);
  if (!w) return kAbsent;

  std::optional<ChannelScales> scales = scalesOf(graph, x->scale, stored[1], w->outputs);
  const auto isShared = [&](ValueId id) {
    return id == kAbsent || graph.facts(id).fixedDims().value_or(Dims{0}) == Dims{1} ||
           graph.rankOf(id) == 0;
  };
  if (!scales || ((!isShared(stored[1]) || !isShared(stored[2])) &&
                  normalizeAxis(stored.intArg(0, 1), w->levels->shape().rank()) != outputAxis)) {
    return kAbsent;
  }

  // The bias of a product may be anything that broadcasts.
  const bool isVector = graph.facts(node[2]).dims == Symbols{Symbol::of(w->outputs)};
  const auto bias =
      isVector ? forEachOutput<float>(graph, node[2], FLOAT32, w->outputs) : std::nullopt;
  if (bias) std::ranges::copy(*bias, scales->shifts.begin());

  const bool addsBias = node[2] != kAbsent && !bias;
  if (addsBias && isConvolution) return kAbsent;

  const ValueId y = graph.add(std::make_shared<DequantisingLayer>(w->sumsFor(node), *scales),
                              {x->levels, graph.producerOf(node[0])[2]});
  return addsBias ? graph.call("add", {y, node[2]}) : y;
}

ValueId packQuantisedLayer(Rewriter& graph, Match node) {
  const bool isConvolution = node.is("quantized_convolution");
  if (!isConvolution && !node.is("quantized_matmul", 8)) return kAbsent;

  const std::optional<ByteScale> x = byteScaleOf(graph, node[1], node[2]);
  const std::optional<ByteScale> y = byteScaleOf(graph, node[6], node[7]);
  const auto w = StoredLevels::find(graph, node[3], node[5], isConvolution, isConvolution ? 0 : 1);
  if (!x || !y || !w) return kAbsent;

  std::optional<ChannelScales> scales = scalesOf(graph, x->scale, node[4], w->outputs);
  if (scales) scales = inStepsOf(*y, *scales);

  const auto bias = forEachOutput<int>(graph, node[8], INT32, w->outputs);
  if (!scales || (node[8] != kAbsent && !bias)) return kAbsent;
  if (bias) std::ranges::copy(*bias, scales->biases.begin());

  const RequantisingLayer::Parts parts = {w->sumsFor(node), *scales, y->type, y->range()};
  return graph.add(std::make_shared<RequantisingLayer>(parts), {node[0], node[2]});
}

ValueId packIntegerLayer(Rewriter& graph, Match node) {
  if (!node.is("convolution_integer")) return kAbsent;

  const auto w = StoredLevels::find(graph, node[1], node[3], true, 0);
  if (!w) return kAbsent;
  return graph.add(std::make_shared<IntegerLayer>(w->sumsFor(node)), {node[0], node[2]});
}

/// Dynamic scales and the bias then join the layer as a chain.
ValueId absorbCast(Rewriter& graph, Match node) {
  const Match producer = graph.producerOf(node[0]);
  const auto layer = instructionAs<IntegerLayer>(producer);
  if (!node.is("cast_like", 2) || graph.dtypeOf(node[1]) != FLOAT32 || !layer ||
      !graph.hasOneUse(node[0])) {
    return kAbsent;
  }

  graph.speakFor(producer);
  const ChannelScales unchanged(layer->sums().outputs());
  return graph.add(std::make_shared<DequantisingLayer>(layer->sums(), unchanged),
                   producer.node().inputs);
}

ValueId absorbQuantising(Rewriter& graph, Match node) {
  const std::optional<ByteScale> y = quantisingScaleOf(graph, node);
  if (!y) return kAbsent;

  const ClippedValue clipped = withoutClipping(graph, node[0], *y);
  const Match producer = graph.producerOf(clipped.value);
  const auto layer = instructionAs<DequantisingLayer>(producer);
  if (!layer || !graph.hasOneUse(clipped.value)) return kAbsent;

  const std::optional<ChannelScales> scales = inStepsOf(*y, layer->scales());
  if (!scales) return kAbsent;

  graph.speakFor(producer);
  const RequantisingLayer::Parts parts = {layer->sums(), *scales, y->type, clipped.range};
  return graph.add(std::make_shared<RequantisingLayer>(parts), producer.node().inputs);
}

ValueId absorbResidual(Rewriter& graph, Match node) {
  const auto arithmetic = instructionAs<ByteArithmetic>(node);
  for (int k = 0; k < 2 && arithmetic; ++k) {
    const Match producer = graph.producerOf(node[k]);
    const auto layer = instructionAs<RequantisingLayer>(producer);
    if (!layer || layer->parts().residual || !graph.hasOneUse(node[k])) continue;

    RequantisingLayer::Parts parts = layer->parts();
    parts.residual = k == 0 ? arithmetic : arithmetic->commuted();
    if (parts.residual->types().first != parts.type) continue;

    graph.speakFor(producer);
    return graph.add(std::make_shared<RequantisingLayer>(std::move(parts)),
                     {producer[0], producer[1], node[1 - k]});
  }
  return kAbsent;
}

}  // namespace

void packByteLayers(Graph& graph) {
  if (!callsAnyOf(graph, {"dequantize_linear", "convolution_integer", "quantized_convolution",
                          "quantized_matmul"})) {
    return;
  }
  Rewriter::apply(graph, {&packFloatLayer, &packQuantisedLayer, &packIntegerLayer, &absorbCast,
                          &absorbQuantising, &absorbResidual});
}

}  // namespace sd::engine
