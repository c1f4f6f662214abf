#include "kernels/random/distributions.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

struct Multinomial {
  explicit Multinomial(const Context& block) {
    const NDArray& logits = block.input(0);
    require(logits.rankOf() == 2 && !logits.isEmpty(),
            "logits must be a matrix that is not empty, got shape {}", logits.dims());
    classAxis = 1 - normalizeAxis(block.intArg(0, 1), 2);

    const NDArray& count = block.input(1);
    require(count.lengthOf() == 1, "num_samples must be one number, got shape {}", count.dims());
    samples = count.e<LongType>(0);
    require(samples > 0, "num_samples must be positive, got {}", samples);

    const LongType code = block.intArg(1, INT64);
    type = code < 0 ? INT64 : dataTypeFromCode(code);
    require(type == INT32 || type == INT64, "dtype must be int32 or int64, got {}", type);
  }

  NDArray batchFirst(const NDArray& matrix) const {
    return classAxis == 1 ? matrix.view() : views::transpose(matrix);
  }

  int classAxis;
  LongType samples;
  DataType type;
};

}  // namespace

CUSTOM_OP_IMPL(random_multinomial, 2, 1, false, 0, 0) {
  const Multinomial call(block);
  const NDArray& logits = block.input(0);
  const LongType draws = checkedProduct(logits.lengthOf(), call.samples);
  kernels::fillCategorical(takeRepeatableDraws(block, 2, draws), call.batchFirst(logits),
                           call.batchFirst(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(random_multinomial) {
  const Multinomial call(block);
  Dims dims = block.input(0).dims();
  dims[call.classAxis] = call.samples;
  return block.outputShapes(Shape(call.type, dims, block.input(0).ordering()));
}

DECLARE_TYPES(random_multinomial) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(random_multinomial) {
  op.summary("Draws class indices for each item of a matrix of unnormalised log-probabilities.");
  op.input("logits").input("num_samples").indices();
  op.output("classes").shaped("logits, with num_samples in place of the classes").typed("by dtype");
  op.intArg("batch_axis", 1).about("0 if each row is an item").intArg("dtype", INT64).dtypeCode();
  describeSeed(op);
}

}  // namespace sd::ops
