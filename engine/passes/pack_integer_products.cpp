// Dynamically quantised files spell a layer as cast(matmul_integer) * (a_scale * b_scale) + bias.
#include <algorithm>

#include "engine/instructions/byte_product.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

/// Whether it is known to have at most one element, and no more than one axis.
bool isAtMostOneNumber(const Rewriter& graph, ValueId value) {
  const std::optional<Dims> dims = graph.facts(value).fixedDims();
  return dims && (dims->empty() || (dims->size() == 1 && (*dims)[0] <= 1));
}

/// A constant of `type` that is one number, or a vector with one for each output.
template <class T>
std::optional<std::vector<T>> numbersForOutputs(const Rewriter& graph, ValueId value, DataType type,
                                                LongType outputs) {
  const Constant* known = graph.constantOf(value);
  if (known == nullptr || known->shape().dataType() != type || known->shape().rank() > 1) {
    return std::nullopt;
  }

  std::vector<T> numbers = known->value()->tensor().asVectorT<T>();
  if (numbers.size() == 1) numbers.resize(outputs, T{numbers[0]});
  return std::ssize(numbers) == outputs ? std::optional(std::move(numbers)) : std::nullopt;
}

/// A call of matmul_integer whose weights can be packed.
struct ConstantByteProduct {
  static std::optional<ConstantByteProduct> of(const Rewriter& graph, Match node) {
    const Constant* b = graph.constantOf(node[1]);
    if (!node.is("matmul_integer") || node.size() < 3 || b == nullptr || b->shape().rank() != 2 ||
        b->shape().isEmpty() || !isAtMostOneNumber(graph, node[2])) {
      return std::nullopt;
    }

    const DataType type = b->shape().dataType();
    const LongType outputs = b->shape().dims()[1];
    auto zeroPoints = node.size() > 3
                          ? numbersForOutputs<std::int32_t>(graph, node[3], type, outputs)
                          : std::vector<std::int32_t>{0};
    if ((type != INT8 && type != UINT8) || !zeroPoints) return std::nullopt;
    if (std::ranges::count(*zeroPoints, zeroPoints->front()) == outputs) zeroPoints->resize(1);
    return ConstantByteProduct{node, b, outputs, std::move(*zeroPoints)};
  }

  ByteWeights pack() const { return {ByteMatrixForm::of(*b), zeroPoints}; }

  Match node;
  const Constant* b;
  LongType outputs;
  std::vector<std::int32_t> zeroPoints;
};

ValueId packScaledSums(Rewriter& graph, ValueId floats, ValueId scale, ValueId bias) {
  const Match cast = graph.made(floats, "cast_like", 2);
  const auto product = ConstantByteProduct::of(graph, graph.made(cast[0], "matmul_integer"));
  if (!product || graph.dtypeOf(floats) != FLOAT32 || !graph.hasOneUse(floats) ||
      !graph.hasOneUse(cast[0])) {
    return kAbsent;
  }

  const auto floatsIn = [&](ValueId value) {
    return numbersForOutputs<float>(graph, value, FLOAT32, product->outputs);
  };
  auto addends = bias != kAbsent ? floatsIn(bias) : std::vector<float>(product->outputs);
  if (!addends) return kAbsent;

  const auto addLayer = [&](ValueId aScale, std::vector<float> scales) {
    graph.speakFor(product->node);
    return graph.add(std::make_shared<ScaledIntegerProduct>(product->pack(), std::move(scales),
                                                            std::move(*addends)),
                     {product->node[0], product->node[2], aScale});
  };
  if (auto scales = floatsIn(scale)) {
    return addLayer(graph.constant(NDArray::scalar(1.0F)), std::move(*scales));
  }

  const Match both = graph.made(scale, "multiply", 2);
  for (int k = 0; k < both.size(); ++k) {
    const ValueFacts aScale = graph.facts(both[k]);
    const bool isOneNumber = aScale.rank() == 0 || aScale.dims == Symbols{Symbol::of(1)};
    auto scales = floatsIn(both[1 - k]);
    if (scales && isOneNumber && aScale.dtype == FLOAT32) {
      return addLayer(both[k], std::move(*scales));
    }
  }
  return kAbsent;
}

ValueId packScaling(Rewriter& graph, Match scaling, ValueId bias) {
  if (!scaling.is("multiply", 2)) return kAbsent;

  const ValueId layer = packScaledSums(graph, scaling[0], scaling[1], bias);
  return layer != kAbsent ? layer : packScaledSums(graph, scaling[1], scaling[0], bias);
}

ValueId packBiasedByteProduct(Rewriter& graph, Match node) {
  for (int k = 0; k < 2 && node.is("add", 2); ++k) {
    if (!graph.hasOneUse(node[k])) continue;

    const ValueId layer = packScaling(graph, graph.producerOf(node[k]), node[1 - k]);
    if (layer != kAbsent) return layer;
  }
  return kAbsent;
}

ValueId packScaledByteProduct(Rewriter& graph, Match node) {
  return packScaling(graph, node, kAbsent);
}

ValueId packByteProduct(Rewriter& graph, Match node) {
  const auto product = ConstantByteProduct::of(graph, node);
  if (!product) return kAbsent;
  return graph.add(std::make_shared<IntegerProduct>(product->pack()), {node[0], node[2]});
}

}  // namespace

void packIntegerProducts(Graph& graph) {
  if (std::ranges::none_of(graph.nodes,
                           [](const Node& node) { return Match(&node).is("matmul_integer"); })) {
    return;
  }

  // The longest pattern first, since each ends after the next.
  for (const auto rule : {&packBiasedByteProduct, &packScaledByteProduct, &packByteProduct}) {
    Rewriter::apply(graph, {rule});
  }
}

}  // namespace sd::engine
