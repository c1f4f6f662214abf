// Dropout. The gradient draws the mask again, from the same seed or the same generator.
#include "formulas/distributions.h"
#include "kernels/random/distributions.h"
#include "kernels/random/draws.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

struct DropoutMask {
  static constexpr LongType kRootState = 3019;

  explicit DropoutMask(Context& block)
      : generator(block.numI() > 0 ? graph::RandomGenerator(kRootState, seedArg(block, 0))
                                   : takeDraws(block, block.output(0).lengthOf())),
        probability(block.floatArg(0)) {
    require(probability > 0 && probability <= 1, "keep_probability must be in (0, 1], got {}",
            probability);
  }

  double threshold() const { return kernels::keepThreshold(probability); }

  graph::RandomGenerator generator;
  double probability;
};

Status drop(Context& block, const NDArray& values, const NDArray* noiseShape) {
  const DropoutMask mask(block);
  const NDArray& out = block.output(0);
  const DataType type = out.dataType();

  if (noiseShape == nullptr) {
    kernels::mapDraws(formula::dropoutDraw, {mask.generator, type}, {values}, out,
                      {mask.threshold(), mask.probability});
    return Status::OK;
  }

  const Dims dims = kernels::readDims(*noiseShape);
  require(
      areBroadcastable(dims, out.dims()) && DimSpan(broadcastDims(dims, out.dims())) == out.dims(),
      "noise_shape must broadcast to the shape {} of x, got {}", out.dims(), dims);
  if (out.isEmpty()) return Status::OK;

  const NDArray draws = NDArray::uninitialized(Shape(type, dims));
  kernels::fillUniform(mask.generator, 0, 1, draws);
  kernels::map(formula::dropoutDraw, {draws, values}, {out}, {mask.threshold(), mask.probability});
  return Status::OK;
}

NDArray dropoutGradient(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& g = block.input(1);
  require(g.lengthOf() == x.lengthOf(), "grad must have the {} elements of x, got shape {}",
          x.lengthOf(), g.dims());
  return views::pairWith(g, x);
}

void allowDropoutGradientTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(2, {ALL_NUMBERS})->setSameMode(true);
}

}  // namespace

CONFIGURABLE_OP_IMPL(dropout, 1, 1, true, 1, 0) {
  return drop(block, block.input(0), block.optionalInput(1));
}

DECLARE_TYPES(dropout) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setSameMode(true);
}

DESCRIBE_OP(dropout) {
  op.summary("Keeps each element with keep_probability, divided by it, and zeroes the others.");
  op.input("x").optionalInput("noise_shape").indices().about("of the mask, which is broadcast");
  op.output("y").floatArg("keep_probability").gradient("dropout_bp");
  op.optionalIntArg("seed").about("fixes the mask; without it, each call draws another");

  // Outside a graph 0 is a seed like any other, with which dropout_bp finds the same mask.
  op.zeroIsNoSeedInGraphs().draws();
}

CONFIGURABLE_OP_IMPL(dropout_bp, 2, 1, false, 1, 0) {
  return drop(block, dropoutGradient(block), block.optionalInput(2));
}

DECLARE_TYPES(dropout_bp) {
  allowDropoutGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(dropout_bp) {
  op.summary(
      "The gradient of dropout. Outside a graph, give both ops one seed, or their masks differ.");
  op.input("x").input("grad").optionalInput("noise_shape").indices().output("grad_x");
  op.floatArg("keep_probability").optionalIntArg("seed").draws();
}

CONFIGURABLE_OP_IMPL(alpha_dropout_bp, 2, 1, false, 4, 1) {
  const DropoutMask mask(block);
  kernels::mapDraws(formula::affineDropoutDraw, {mask.generator}, {dropoutGradient(block)},
                    block.output(0), {mask.threshold(), block.floatArg(1), 0, 0});
  return Status::OK;
}

DECLARE_TYPES(alpha_dropout_bp) {
  allowDropoutGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(alpha_dropout_bp) {
  op.summary(
      "The gradient of alpha dropout, which gives alpha * x + alpha1 where x is kept and "
      "alpha * beta + alpha1 elsewhere.");
  op.input("x").input("grad").optionalInput("noise_shape").indices().about("ignored");
  op.output("grad_x").floatArg("keep_probability");
  op.floatArg("alpha").floatArg("alpha1").floatArg("beta").intArg("seed");
}

}  // namespace sd::ops
