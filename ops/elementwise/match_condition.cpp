// The ops that take one of libnd4j's numbered conditions.
#include "kernels/elementwise/predicates.h"
#include "kernels/moving/dense.h"
#include "ops/common/formula_ops.h"
#include "ops/elementwise/truth_mask.h"

namespace sd::ops {
namespace {

constexpr double kDefaultEpsilon = 1e-5;

/// What choose tests, and against what.
struct Candidates {
  NDArray values;
  NDArray comparands;
};

Candidates candidatesOf(Context& block) {
  const NDArray& x = block.input(0);
  if (block.width() == 1) return {x.view(), NDArray::scalar(block.floatArg(0), x.dataType())};

  const NDArray& other = block.input(1);
  if (x.shape().isScalarLike()) return {other.view(), x.cast(other.dataType())};
  if (other.shape().isScalarLike()) return {x.view(), other.cast(x.dataType())};

  require(other.lengthOf() >= x.lengthOf(),
          "compare must be a scalar or have {} elements like x, got {}", x.lengthOf(),
          other.lengthOf());
  const Shape likeX = x.isEmpty() ? x.shape() : Shape(x.dataType(), x.dims());
  return {x.view(), kernels::contiguous(other, x.dataType()).view(likeX)};
}

TruthMask chosenAmong(const Candidates& candidates, LongType mode) {
  const NDArray& values = candidates.values;
  const NDArray flags = NDArray::uninitialized(values.shape().dense(BOOL));
  kernels::testCriterion(
      values, {candidates.comparands, kDefaultEpsilon, static_cast<double>(mode)}, flags);
  return TruthMask(flags);
}

/// Calls `use` with the criterion that the arguments spell.
template <class Use>
Status withCriterion(Context& block, const Use& use) {
  const NDArray comparand = NDArray::scalar(block.floatArg(0, 0), block.input(0).dataType());
  use(kernels::Criterion{comparand, block.floatArg(1, kDefaultEpsilon),
                         static_cast<double>(block.intArg(0))});
  return Status::OK;
}

/// Output 0 = y where input `tested` meets the criterion, else x.
Status replaceMatches(Context& block, int tested) {
  const NDArray& x = block.input(0);
  const NDArray y = convertedTo(x.dataType(), block.input(1));
  return withCriterion(block, [&](const kernels::Criterion& criterion) {
    kernels::replaceWhere(tested == 0 ? x : y, criterion, y, x, block.output(0));
  });
}

void describeCriterion(OpDescription& op, const char* modes = "as in match_condition") {
  op.intArg("mode").about(modes).floatArg("comparand", 0);
  op.floatArg("epsilon", kDefaultEpsilon).about("the tolerance of modes 0 and 1");
}

}  // namespace

CUSTOM_OP_IMPL(choose, -1, 2, false, -2, -1) {
  const Candidates candidates = candidatesOf(block);
  const TruthMask mask = chosenAmong(candidates, block.intArg(0));

  const kernels::DenseOutput chosen(block.output(0), candidates.values.dataType());
  mask.compress(candidates.values, chosen.array());
  chosen.commit();
  block.output(1).assign(mask.count());
  return Status::OK;
}

DECLARE_SHAPE_FN(choose) {
  const LongType count = chosenAmong(candidatesOf(block), block.intArg(0)).count();
  return block.outputShapes(Shape::vector(block.input(0).dataType(), count), Shape::scalar(INT64));
}

DECLARE_TYPES(choose) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedOutputTypes(0, {ALL_FLOATS})
      ->setAllowedOutputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(choose) {
  op.summary("The elements of x that meet a condition, in row-major order, and their number.");
  op.input("x").optionalInput("compare").about("the comparand, or one for each element");
  op.output("values").shaped("[count]").output("count").shaped("[]").typed("int64");
  op.intArg("mode").about("as in match_condition");
  op.optionalFloatArg("scalar").about("the comparand, if compare is not given");
}

CUSTOM_OP_IMPL(match_condition, 1, 1, false, -2, 1) {
  return withCriterion(block, [&](const kernels::Criterion& criterion) {
    kernels::testCriterion(block.input(0), criterion, block.output(0));
  });
}

DECLARE_SHAPE_FN(match_condition) {
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(match_condition) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(match_condition) {
  describeMap(op, "Whether x meets a condition on the comparand c.").shaped("like x");
  describeCriterion(
      op,
      "0: |x - c| <= epsilon, 1: |x - c| > epsilon, 2: x < c, 3: x > c, 4: x <= c, 5: x >= c, "
      "6: |x| < c, 7: |x| > c, 8: infinite, 9: NaN, 10: x == c, 11: x != c, 12: |x| >= c, "
      "13: |x| <= c, 14: finite, 15: not finite");
}

BROADCASTABLE_OP_IMPL(compare_and_replace, -2, 1) {
  return replaceMatches(block, 0);
}

DECLARE_TYPES(compare_and_replace) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(compare_and_replace) {
  describeCriterion(describeBinary(op, "y where x meets a condition, else x."));
}

BROADCASTABLE_OP_IMPL(compare_and_set, -2, 1) {
  return replaceMatches(block, 1);
}

DECLARE_TYPES(compare_and_set) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(compare_and_set) {
  describeCriterion(describeBinary(op, "y where y meets a condition, else x."));
}

}  // namespace sd::ops
