#include <limits>

#include "kernels/random/distributions.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

NDArray largestOf(DataType type) {
  if (type == HALF) return NDArray::scalar(65504, type);
  if (type == BFLOAT16) return NDArray::scalar(0x1.FEp127, type);
  return dispatch<ComputeTypes>(
      type, []<class T>() { return NDArray::scalar(std::numeric_limits<T>::max()); });
}

struct UniformRange {
  explicit UniformRange(const Context& block) : type(dataTypeFromCode(block.intArg(0, FLOAT32))) {
    require(isFloat(type) || isInteger(type), "dtype must be a float or integer type, got {}",
            type);

    const bool hasArguments = block.width() < 2 && block.numT() >= 2;
    low = NDArray::scalar(hasArguments ? block.floatArg(0) : 0, type);
    high = hasArguments ? NDArray::scalar(block.floatArg(1), type) : largestOf(type);
    if (block.width() > 1) low = bound(block.input(1), "min_input");
    if (block.width() > 2) high = bound(block.input(2), "max_input");
  }

  NDArray bound(const NDArray& input, const char* name) const {
    require(input.dataType() == type, "{} must be {} like the output, got {}", name, type,
            input.dataType());
    require(!input.isEmpty(), "{} must not be empty", name);
    return input.view();
  }

  DataType type;
  NDArray low;
  NDArray high;
};

}  // namespace

CUSTOM_OP_IMPL(randomuniform, -1, 1, true, 0, -2) {
  const UniformRange range(block);
  const NDArray& out = block.output(0);
  require(out.dataType() == range.type, "the output must be {} as dtype says, got {}", range.type,
          out.dataType());

  const graph::RandomGenerator generator = takeRepeatableDraws(block, 1, out.lengthOf());
  if (isFloat(range.type)) {
    kernels::fillUniform(generator, range.low.e<double>(0), range.high.e<double>(0), out);
  } else {
    kernels::fillUniformIntegers(generator, range.low, range.high, out);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(randomuniform) {
  return block.outputShapes(sampleShape(block, UniformRange(block).type));
}

DECLARE_TYPES(randomuniform) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(randomuniform) {
  op.summary("Uniform samples in [min, max), by default from 0 to the largest value of the dtype.");
  op.input("shape").indices().optionalInput("min_input").optionalInput("max_input");
  op.output("samples").shaped("by shape").typed("by dtype");
  op.optionalFloatArg("min").optionalFloatArg("max").intArg("dtype", FLOAT32).dtypeCode();
  describeSeed(op.tensorflow("RandomUniform").tensorflow("RandomUniformInt"));
}

}  // namespace sd::ops
