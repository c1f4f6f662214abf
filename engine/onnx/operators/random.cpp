// The operators that draw. One with a seed gives the same draws in every run.
#include <bit>
#include <cstdint>

#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// The ops take 0 for no seed, and give related streams for seeds that differ only in high bits.
LongType scrambledSeed(std::uint64_t seed) {
  return static_cast<LongType>(((seed + 1) * 0x9E3779B97F4A7C15U) >> 34U) + 1;
}

LongType floatSeedOf(const Lowering& node) {
  if (!node.hasAttribute("seed")) return 0;
  return scrambledSeed(
      std::bit_cast<std::uint32_t>(static_cast<float>(node.floatAttribute("seed"))));
}

ValueId sampleLike(Lowering& node, std::string_view op, ValueId like,
                   std::vector<double> parameters) {
  Arguments arguments = {.floats = std::move(parameters), .ints = {floatSeedOf(node)}};
  if (node.hasAttribute("dtype")) arguments.dtypes = {dtypeOfOnnx(node.intAttribute("dtype"))};
  return node.call(op, {like}, std::move(arguments));
}

void sampleUniform(Lowering& node, ValueId like) {
  node.give(sampleLike(node, "random_uniform_like", like,
                       {node.floatAttribute("low", 0), node.floatAttribute("high", 1)}));
}

void sampleNormal(Lowering& node, ValueId like) {
  node.give(sampleLike(node, "random_normal_like", like,
                       {node.floatAttribute("mean", 0), node.floatAttribute("scale", 1)}));
}

ValueId zerosOfShapeAttribute(Lowering& node) {
  require(node.hasAttribute("shape"), "the attribute shape is missing");
  return node.call("expand", {node.scalar(0, FLOAT32), node.integers(node.intsAttribute("shape"))});
}

/// Without a training_mode, nothing is dropped.
void keepEverything(Lowering& node) {
  node.give(node.input(0));
  if (!node.wants(1)) return;

  const ValueId ones = node.call("ones_as", {node.input(0)});
  node.give(1, node.version() < 10 ? ones : node.call("cast", {ones}, {.dtypes = {BOOL}}));
}

}  // namespace

ONNX_OPERATOR(RandomUniform, 7) {
  sampleUniform(node, zerosOfShapeAttribute(node));
}

ONNX_OPERATOR(RandomUniformLike, 7) {
  sampleUniform(node, node.input(0));
}

ONNX_OPERATOR(RandomNormal, 7) {
  sampleNormal(node, zerosOfShapeAttribute(node));
}

ONNX_OPERATOR(RandomNormalLike, 7) {
  sampleNormal(node, node.input(0));
}

ONNX_OPERATOR(Bernoulli, 15) {
  // In 16 bits a draw could round to 1.
  const ValueId x = node.input(0);
  const ValueId probabilities = node.call("cast_like", {x, node.scalar(0, FLOAT32)});
  const ValueId draws =
      node.call("random_uniform_like", {probabilities}, {.ints = {floatSeedOf(node)}});
  const ValueId outcomes = node.call("less", {draws, probabilities});

  if (!node.hasAttribute("dtype")) return node.give(node.call("cast_like", {outcomes, x}));
  node.give(node.call("cast", {outcomes}, {.dtypes = {dtypeOfOnnx(node.intAttribute("dtype"))}}));
}

ONNX_OPERATOR(Multinomial, 7) {
  const DataType type =
      node.hasAttribute("dtype") ? dtypeOfOnnx(node.intAttribute("dtype")) : INT32;
  const ValueId count = node.integer(node.intAttribute("sample_size", 1));
  node.give(node.call("random_multinomial", {node.input(0), count},
                      {.ints = {0, type, floatSeedOf(node)}}));
}

ONNX_OPERATOR(Dropout, 7) {
  if (!node.has(2)) return keepEverything(node);

  const ValueId rate = node.has(1) ? node.input(1) : node.scalar(0.5);
  const LongType seed = node.hasAttribute("seed") ? scrambledSeed(node.intAttribute("seed")) : 0;
  node.giveAll(node.callAll("dropout_with_mask", node.wants(1) ? 2 : 1,
                            {node.input(0), rate, node.input(2)}, {.ints = {seed}}));
}

}  // namespace sd::engine
