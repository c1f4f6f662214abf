// Products of floats by weights that the file has quantised, which stay so in memory.
#include <algorithm>

#include "blas/integer/bit_blocks.h"
#include "engine/instructions/level_form.h"
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

// Smaller blocks would take more room for their scales than floats do.
constexpr LongType kLeastBlock = 4;

bool isAtMostFloat32(std::optional<DataType> type) {
  return type && isFloat(*type) && computeType(*type) == FLOAT32;
}

/// Unlike Constant::value, it does not make the constant keep an array.
NDArray borrowed(const Constant& constant) {
  if (constant.isSmall()) return constant.value()->tensor().view();
  return constant.rows(0, constant.shape().dims()[0]);
}

/// Whether an input is left out, or is a constant of numbers.
bool isAbsentOrKnown(const Rewriter& graph, ValueId value) {
  const Constant* known = graph.constantOf(value);
  return value == kAbsent || (known != nullptr && !isString(known->shape().dataType()));
}

bool isBiasFor(const Rewriter& graph, ValueId bias, LongType outputs) {
  return bias == kAbsent || graph.facts(bias).dims == Symbols{Symbol::of(outputs)};
}

ValueId packBitBlocks(Rewriter& graph, Match node) {
  if (!node.is("matmul_nbits")) return kAbsent;

  const ValueFacts x = graph.facts(node[0]);
  const std::optional<DataType> type = x.dtype ? x.dtype : graph.dtypeOf(node[2]);
  const auto w = graph.facts(node[1]).constant;
  const auto scales = graph.facts(node[2]).constant;
  const auto zeroPoints = graph.facts(node[3]).constant;
  const LongType accuracyLevel = node.intArg(1, 0);
  if (!w || w->shape().dataType() != UINT8 || !scales || !isAtMostFloat32(type) ||
      !isAtMostFloat32(scales->shape().dataType()) || !isAbsentOrKnown(graph, node[3]) ||
      accuracyLevel < 0 || accuracyLevel > 4) {
    return kAbsent;
  }

  const NDArray scaleArray = borrowed(*scales);
  const NDArray zeroPointArray = zeroPoints ? borrowed(*zeroPoints) : NDArray();
  const blas::BitBlocks blocks(w->shape(), node.intArg(0, 4), scaleArray, &zeroPointArray);
  LongType inputs = node.intArg(2, 0);
  if (inputs == 0 && x.rank() > 0 && x.dims->back().isNumber()) inputs = x.dims->back().number;
  if (inputs <= 0 || !blocks.fits(inputs) || !isBiasFor(graph, node[4], blocks.outputs())) {
    return kAbsent;
  }

  const QuantisedMatrix matrix = {.levels = w,
                                  .scales = scales,
                                  .zeroPoints = zeroPointArray.isEmpty() ? nullptr : zeroPoints,
                                  .areOutputsFirst = true,
                                  .storedBits = static_cast<int>(node.intArg(0, 4)),
                                  .inputs = inputs,
                                  .blockSize = blocks.blockSize(),
                                  .allowsBytes = accuracyLevel == 4};
  const auto form = formOfLevels(matrix, [&] {
    std::shared_ptr<const blas::QuantisedWeights> weights;
    blocks.withSource([&](LongType first, LongType count) { return w->rows(first, count); }, inputs,
                      matrix.allowsBytes,
                      [&](const blas::LevelSource& source) {
                        weights = std::make_shared<const blas::QuantisedWeights>(
                            source, blas::Lifetime::Lasting);
                      });
    return weights;
  });
  return graph.add(std::make_shared<Product>(form, *type),
                   node[4] != kAbsent ? Ids{node[0], node[4]} : Ids{node[0]});
}

/// A file's levels of 4 bits have become bytes on their way here.
bool fitsNibbles(const Constant& levels) {
  constexpr LongType kSlab = 64 << 10;
  const DimSpan dims = levels.shape().dims();
  const LongType step = divideRoundingUp(kSlab, dims[1]);
  const int shift = levels.shape().dataType() == INT8 ? 8 : 0;

  std::uint8_t bits = 0;
  for (LongType first = 0; first < dims[0] && bits < 16; first += step) {
    const NDArray slab = kernels::contiguous(levels.rows(first, std::min(step, dims[0] - first)));
    for (const std::byte level : std::span(slab.bytes(), slab.lengthOf())) {
      bits |= std::to_integer<int>(level) + shift;
    }
  }
  return bits < 16;
}

/// The scales or the zero points of a dequantised matrix, as floats that broadcast to
/// [outputs, blocks]. Throws if they vary in another way.
NDArray factorsByOutput(const Constant& factors, Match dequantising,
                        const QuantisedMatrix& matrix) {
  const NDArray array = kernels::contiguous(borrowed(factors), FLOAT32);
  if (array.lengthOf() == 1) return views::reshape(array, {1, 1});

  const int outputAxis = matrix.areOutputsFirst ? 0 : 1;
  const LongType outputs = matrix.levels->shape().dims()[outputAxis];
  const bool isAlongOutputs = normalizeAxis(dequantising.intArg(0, 1), 2) == outputAxis;
  if (dequantising.intArg(1, 0) == 0) {
    require(isAlongOutputs && array.dims() == DimSpan{outputs}, "not one for each output");
    return views::insertAxis(array, 1);
  }

  NDArray blocks = matrix.areOutputsFirst ? array.view() : views::transpose(array);
  require(!isAlongOutputs &&
              blocks.dims() == DimSpan{outputs, divideRoundingUp(matrix.inputs, matrix.blockSize)},
          "not one for each block of inputs");
  return blocks;
}

ValueId packDequantised(Rewriter& graph, Match node) {
  const Match source = graph.made(node[1], "dequantize_linear");
  if (!node.is("linear_layer") || node.size() > 3 || !source) return kAbsent;

  const std::optional<DataType> type = graph.dtypeOf(node[1]);
  const auto w = graph.facts(source[0]).constant;
  const auto scales = graph.facts(source[1]).constant;
  if (!w || w->shape().rank() != 2 || w->isSmall() || !scales || !isAtMostFloat32(type) ||
      !isAtMostFloat32(scales->shape().dataType()) || !isAbsentOrKnown(graph, source[2])) {
    return kAbsent;
  }

  const auto rows = [&](LongType first, LongType count) { return w->rows(first, count); };
  const blas::WeightSource levels = {w->shape(), node.boolArg(0, true), rows};
  const DataType levelType = w->shape().dataType();
  const LongType blockSize = source.intArg(1, 0);
  if ((levelType != INT8 && levelType != UINT8) || blockSize < 0 || blockSize % kLeastBlock != 0 ||
      graph.dtypeOf(source[2]).value_or(levelType) != levelType ||
      !isBiasFor(graph, node[2], levels.outputs())) {
    return kAbsent;
  }

  const QuantisedMatrix matrix = {
      .levels = w,
      .scales = scales,
      .zeroPoints = graph.facts(source[2]).constant,
      .areOutputsFirst = levels.areOutputsFirst,
      .storedBits = 8,
      .inputs = levels.inputs(),
      .blockSize = blockSize > 0 ? std::min(blockSize, levels.inputs()) : levels.inputs(),
      .allowsBytes = false};
  const NDArray scaleArray = factorsByOutput(*scales, source, matrix);
  const NDArray zeroPoints = matrix.zeroPoints ? factorsByOutput(*matrix.zeroPoints, source, matrix)
                                               : NDArray::scalar(0.0F);
  const auto form = formOfLevels(matrix, [&] {
    return std::make_shared<const blas::QuantisedWeights>(
        blas::LevelSource{levels, matrix.inputs, fitsNibbles(*w) ? 4 : 8, matrix.blockSize,
                          scaleArray, zeroPoints, matrix.allowsBytes},
        blas::Lifetime::Lasting);
  });
  return graph.add(std::make_shared<Product>(form, *type),
                   node[2] != kAbsent ? Ids{node[0], node[2]} : Ids{node[0]});
}

}  // namespace

void packQuantisedWeights(Graph& graph) {
  Rewriter::apply(graph, {&packBitBlocks, &packDequantised});
}

}  // namespace sd::engine
