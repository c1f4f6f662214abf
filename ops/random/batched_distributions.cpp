// Distributions with an array of parameters, each of which is sampled.
#include "kernels/random/distributions.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

Dims gammaDims(const Context& block) {
  const DimSpan alpha = block.input(1).dims();
  return block.width() > 2 ? broadcastDims(alpha, block.input(2).dims()) : Dims(alpha);
}

ShapeList* batchedSampleShape(Context& block, DimSpan parameterDims) {
  const DataType type = block.dtypeArg(0, block.input(1).dataType());
  require(isFloat(type), "dtype must be a float type, got {}", type);
  for (int k = 1; k < block.width(); ++k) {
    require(!block.input(k).shape().isShapeless(), "input {} must not be the rank-0 empty array",
            k);
  }
  return block.outputShapes(sampleShape(block, type, parameterDims));
}

void allowBatchedSamples(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

}  // namespace

CUSTOM_OP_IMPL(random_gamma, 2, 1, false, 0, 0) {
  const NDArray& out = block.output(0);
  const Dims dims = gammaDims(block);
  const NDArray beta = block.width() > 2 ? block.input(2).view() : NDArray::scalar(1.0);

  kernels::fillGamma(takeSeededDraws(block, out.lengthOf()), views::broadcast(block.input(1), dims),
                     views::broadcast(beta, dims), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_gamma) {
  return batchedSampleShape(block, gammaDims(block));
}

DECLARE_TYPES(random_gamma) {
  allowBatchedSamples(getOpDescriptor());
  // After beta, ND4J sends shape and alpha once more.
  getOpDescriptor()->setAllowedInputTypes(3, {ALL_INTS});
}

DESCRIBE_OP(random_gamma) {
  op.summary("Samples of gamma distributions with mean alpha / beta.");
  op.input("shape").indices().input("alpha").optionalInput("beta");
  op.output("samples").shaped("shape, followed by that of alpha and beta, broadcast");
  describeSeed(op.typed("by dtype, or like alpha"));
  op.optionalDtypeArg("dtype").tensorflow("RandomGamma");
}

CUSTOM_OP_IMPL(random_poisson, 2, 1, false, 0, 0) {
  const NDArray& out = block.output(0);
  kernels::fillPoisson(takeSeededDraws(block, out.lengthOf()), block.input(1), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_poisson) {
  return batchedSampleShape(block, block.input(1).dims());
}

DECLARE_TYPES(random_poisson) {
  allowBatchedSamples(getOpDescriptor());
}

DESCRIBE_OP(random_poisson) {
  op.summary("Samples of Poisson distributions.").input("shape").indices().input("rate");
  op.output("samples").shaped("shape, followed by that of rate").typed("by dtype, or like rate");
  describeSeed(op);
  op.optionalDtypeArg("dtype").tensorflow("RandomPoisson").tensorflow("RandomPoissonV2");
}

}  // namespace sd::ops
