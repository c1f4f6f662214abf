#include "formulas/comparisons.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

template <const kernels::MapKernel& Kernel>
void combineTruths(const NDArray& x, const NDArray& y, const NDArray& z) {
  if (x.dataType() == y.dataType()) return kernels::map(Kernel, {x, y}, {z}, {0.0});
  kernels::map(Kernel, {convertedTo(BOOL, x), convertedTo(BOOL, y)}, {z}, {0.0});
}

void negateTruths(const NDArray& x, const NDArray& y, kernels::Constants /*args*/) {
  kernels::map(formula::equal, {x, kernels::Literal(0)}, {y});
}

void allowBoolsOnly(OpDescriptor* op) {
  op->setAllowedInputTypes(BOOL)->setSameMode(true);
}

}  // namespace

BINARY_OP_IMPL(boolean_and, allowArithmeticTypes, mapPair<formula::numericAnd>) {
  describeBinary(op, "1 where both x and y are not 0, else 0, in the dtype of x.");
  op.promotes(OpFacts::Promotion::Never).tensorflow("LogicalAnd");
}

BINARY_BOOL_OP_IMPL(logical_and, combineTruths<formula::logicalAnd>) {
  describeBinary(op, "Whether both x and y are not 0.");
  op.onnx("And");
}

BINARY_OP_IMPL(boolean_or, allowArithmeticTypes, mapPair<formula::numericOr>) {
  describeBinary(op, "1 where x or y is not 0, else 0, in the dtype of x.");
  op.promotes(OpFacts::Promotion::Never).tensorflow("LogicalOr");
}

BINARY_BOOL_OP_IMPL(logical_or, combineTruths<formula::logicalOr>) {
  describeBinary(op, "Whether x or y is not 0.");
  op.onnx("Or");
}

BINARY_OP_IMPL(boolean_xor, allowArithmeticTypes, mapPair<formula::numericXor>) {
  describeBinary(op, "1 where just one of x and y is 0, else 0, in the dtype of x.");
  op.promotes(OpFacts::Promotion::Never);
}

BINARY_BOOL_OP_IMPL(logical_xor, combineTruths<formula::logicalXor>) {
  describeBinary(op, "Whether just one of x and y is 0.");
  op.onnx("Xor");
}

MAP_OP_IMPL(boolean_not, allowBoolsOnly, negateTruths) {
  describeMap(op, "The negation of bools.");
  op.onnx("Not").tensorflow("LogicalNot");
}

MAP_TO_DTYPE_OP_IMPL(logical_not, BOOL, negateTruths, false) {
  describeMap(op, "Whether x is 0.").shaped("like x");
}

}  // namespace sd::ops
