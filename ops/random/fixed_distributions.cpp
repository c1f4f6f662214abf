// Distributions whose parameters are float arguments.
#include "kernels/random/distributions.h"
#include "ndops/op.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

void allowFloatSamples(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_FLOATS});
}

}  // namespace

CUSTOM_OP_IMPL(random_normal, 1, 1, true, 2, 0) {
  const NDArray& out = block.output(0);
  kernels::fillNormal(takeDraws(block, out.lengthOf()), block.floatArg(0), block.floatArg(1), out);
  return Status::OK;
}

DECLARE_SYN(randomnormal, random_normal);

DECLARE_SHAPE_FN(random_normal) {
  return block.outputShapes(sampleShape(block, FLOAT32));
}

DECLARE_TYPES(random_normal) {
  allowFloatSamples(getOpDescriptor());
}

DESCRIBE_OP(random_normal) {
  op.summary("Samples of a normal distribution.");
  op.input("shape").output("samples").floatArg("mean").floatArg("stddev");
}

CUSTOM_OP_IMPL(random_bernoulli, 1, 1, true, 1, 0) {
  const NDArray& out = block.output(0);
  kernels::fillBernoulli(takeDraws(block, out.lengthOf()), block.floatArg(0), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_bernoulli) {
  return block.outputShapes(sampleShape(block, FLOAT32));
}

DECLARE_TYPES(random_bernoulli) {
  allowFloatSamples(getOpDescriptor());
}

DESCRIBE_OP(random_bernoulli) {
  op.summary("Samples that are 1 with the given probability, and otherwise 0.");
  op.input("shape").output("samples").floatArg("probability");
}

CUSTOM_OP_IMPL(random_exponential, 1, 1, true, 1, 0) {
  const NDArray& out = block.output(0);
  kernels::fillExponential(takeDraws(block, out.lengthOf()), block.floatArg(0), out);
  return Status::OK;
}

DECLARE_SHAPE_FN(random_exponential) {
  return block.outputShapes(sampleShape(block, FLOAT32));
}

DECLARE_TYPES(random_exponential) {
  allowFloatSamples(getOpDescriptor());
}

DESCRIBE_OP(random_exponential) {
  op.summary("Samples of an exponential distribution, whose mean is 1 / rate.");
  op.input("shape").output("samples").floatArg("rate");
}

}  // namespace sd::ops
