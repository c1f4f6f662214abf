// Reading and setting the state of the context's generator.
#include <cstdint>

#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(get_seed, -2, 1, false, 0, 0) {
  block.output(0).assign(block.getRng().rootState());
  return Status::OK;
}

DECLARE_SHAPE_FN(get_seed) {
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(get_seed) {
  getOpDescriptor()->setAllowedOutputTypes(INT64);
}

DESCRIBE_OP(get_seed) {
  op.summary("The root state of the call's random generator.");
  op.output("seed").shaped("[]").typed("int64").draws();
}

CUSTOM_OP_IMPL(set_seed, -2, 1, false, 0, -2) {
  const bool hasArgument = block.numI() > 0;
  require(hasArgument || block.width() > 0,
          "a seed is needed, as an integer argument or as input 0");
  if (!hasArgument) {
    require(block.input(0).lengthOf() == 1, "seed_input must be a scalar, got shape {}",
            block.input(0).dims());
  }

  const LongType seed = hasArgument ? block.intArg(0) : block.input(0).e<LongType>(0);
  block.randomGenerator().setStates(block.getRng().rootState(), static_cast<std::int32_t>(seed));
  block.output(0).nullify();
  return Status::OK;
}

DECLARE_SHAPE_FN(set_seed) {
  return block.outputShapes(Shape::scalar(FLOAT32));
}

DECLARE_TYPES(set_seed) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(set_seed) {
  op.summary("Sets the node state of the call's random generator, and keeps its root state.");
  op.optionalInput("seed_input").output("zero").shaped("[]").typed("float32");
  op.optionalIntArg("seed").draws();
}

}  // namespace sd::ops
