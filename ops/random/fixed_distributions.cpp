// Distributions whose parameters are float arguments.
#include "kernels/random/distributions.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

OpDescription& describeSampler(OpDescription& op, const char* summary) {
  op.summary(summary).draws().input("shape").indices();
  return op.output("samples").shaped("by shape").typed("float32");
}

}  // namespace

/// FILL gets the remaining arguments as its parameters. The body of the description follows.
#define SAMPLER_OP_IMPL(NAME, TARGS, FILL, ...)                                                  \
  CUSTOM_OP_IMPL(NAME, 1, 1, true, TARGS, 0) {                                                   \
    FILL(takeDraws(block, block.output(0).lengthOf()), __VA_ARGS__, block.output(0));            \
    return Status::OK;                                                                           \
  }                                                                                              \
  DECLARE_SHAPE_FN(NAME) {                                                                       \
    return block.outputShapes(sampleShape(block, FLOAT32));                                      \
  }                                                                                              \
  DECLARE_TYPES(NAME) {                                                                          \
    getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_FLOATS}); \
  }                                                                                              \
  DESCRIBE_OP(NAME)

SAMPLER_OP_IMPL(random_normal, 2, kernels::fillNormal, block.floatArg(0), block.floatArg(1)) {
  describeSampler(op, "Samples of a normal distribution.");
  op.floatArg("mean").floatArg("stddev");
}

DECLARE_SYN(randomnormal, random_normal);

SAMPLER_OP_IMPL(random_bernoulli, 1, kernels::fillBernoulli, block.floatArg(0)) {
  describeSampler(op, "Samples that are 1 with the given probability, and otherwise 0.");
  op.floatArg("probability");
}

SAMPLER_OP_IMPL(random_exponential, 1, kernels::fillExponential, block.floatArg(0)) {
  describeSampler(op, "Samples of an exponential distribution, whose mean is 1 / rate.");
  op.floatArg("rate");
}

}  // namespace sd::ops
