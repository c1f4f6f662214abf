// The ops that answer with one bool.
#include "formulas/comparisons.h"
#include "kernels/elementwise/predicates.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

Status statusOf(bool isTrue) {
  return isTrue ? Status::EQ_TRUE : Status::EQ_FALSE;
}

/// A long double holds every value of every dtype.
long double firstElement(Context& block, int index) {
  const NDArray& input = block.input(index);
  require(!input.isEmpty(), "input {} is empty", index);

  if (isUnsigned(input.dataType())) return input.e<std::uint64_t>(0);
  if (isInteger(input.dataType())) return input.e<LongType>(0);
  return input.e<double>(0);
}

/// Whether test(next, previous) holds for some neighbours in row-major order.
bool anyNeighbours(const kernels::MapKernel& test, const NDArray& x) {
  const LongType pairs = x.lengthOf() - 1;
  if (pairs < 1) return false;

  const NDArray flat = views::reshape(x, {x.lengthOf()});
  return kernels::anyOf(test, {views::slice(flat, 0, 1, pairs), views::slice(flat, 0, 0, pairs)});
}

void describeScalarComparison(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").operand().input("y").operand().output("z");
  op.promotes(OpFacts::Promotion::Always);
}

}  // namespace

#define SCALAR_COMPARISON_OP_IMPL(NAME, OPERATOR)                                  \
  BOOLEAN_OP_IMPL(NAME, 2, true) {                                                 \
    return statusOf(firstElement(block, 0) OPERATOR firstElement(block, 1));       \
  }                                                                                \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, allowTestTypes) {                                \
    describeScalarComparison(                                                      \
        op, "Whether x " #OPERATOR " y, exactly, for the first element of each."); \
  }                                                                                \
  static_assert(true)

SCALAR_COMPARISON_OP_IMPL(eq_scalar, ==);
DECLARE_SYN(Equals, eq_scalar);

SCALAR_COMPARISON_OP_IMPL(neq_scalar, !=);
DECLARE_SYN(NotEquals, neq_scalar);
DECLARE_SYN(notequals, neq_scalar);

SCALAR_COMPARISON_OP_IMPL(lt_scalar, <);

SCALAR_COMPARISON_OP_IMPL(lte_scalar, <=);
DECLARE_SYN(LessOrEquals, lte_scalar);
DECLARE_SYN(lessorequals, lte_scalar);

SCALAR_COMPARISON_OP_IMPL(gt_scalar, >);

SCALAR_COMPARISON_OP_IMPL(gte_scalar, >=);
DECLARE_SYN(GreaterOrEquals, gte_scalar);
DECLARE_SYN(greaterOrEquals, gte_scalar);

BOOLEAN_OP_IMPL(is_non_decreasing, 1, true) {
  return statusOf(!anyNeighbours(formula::less, block.input(0)));
}

DECLARE_TYPES(is_non_decreasing) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(is_non_decreasing) {
  describeMap(op, "Whether no element is less than the one before it, in row-major order.");
}

BOOLEAN_OP_IMPL(is_strictly_increasing, 1, true) {
  return statusOf(!anyNeighbours(formula::lessOrEqual, block.input(0)));
}

DECLARE_TYPES(is_strictly_increasing) {
  allowTestTypes(getOpDescriptor());
}

DESCRIBE_OP(is_strictly_increasing) {
  describeMap(op,
              "Whether no element is less than or equal to the one before it, in row-major order.");
}

BOOLEAN_OP_IMPL(is_numeric_tensor, 1, true) {
  const DataType type = block.input(0).dataType();
  return statusOf(isFloat(type) || isInteger(type));
}

DECLARE_TYPES(is_numeric_tensor) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes(BOOL);
}

DESCRIBE_OP(is_numeric_tensor) {
  describeMap(op, "Whether x has a float or an integer dtype.");
}

}  // namespace sd::ops
