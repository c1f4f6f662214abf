// A plugin whose ops are new. With NDOPS_TEST_RIVAL it also lays claim to selu.
#include <ops/declarable/CustomOperations.h>

namespace sd::ops {

OP_IMPL(halve, 1, 1, true) {
  const NDArray& x = block.input(0);
  if (x.rankOf() > 1) throw 42;  // NOLINT(hicpp-exception-baseclass): plugins may throw anything

  for (LongType i = 0; i < x.lengthOf(); ++i) block.output(0).p(i, x.e<double>(i) / 2);
  return Status::OK;
}
DECLARE_SAME_TYPE(halve)
DECLARE_SYN(Halve, halve);

DESCRIBE_OP(halve) {
  op.summary("x / 2.").input("x").output("y").gradient("halve_bp");
}

OP_IMPL(halve_bp, 1, 1, true) {
  return halve().execute({INPUT_VARIABLE(0)}, {OUTPUT_VARIABLE(0)});
}
DECLARE_SAME_TYPE(halve_bp)

DESCRIBE_OP(halve_bp) {
  op.summary("The gradient of halve.").input("grad").output("grad_x");
}

// As in libnd4j, these two have no descriptions.

OP_IMPL(quarter, 1, 1, true) {
  const NDArray& x = block.input(0);
  for (LongType i = 0; i < x.lengthOf(); ++i) block.output(0).p(i, x.e<double>(i) / 4);
  return Status::OK;
}
DECLARE_SAME_TYPE(quarter)

OP_IMPL(quarter_bp, 2, 1, true) {
  return quarter().execute({INPUT_VARIABLE(1)}, {OUTPUT_VARIABLE(0)});
}
DECLARE_SAME_TYPE(quarter_bp)

#ifdef NDOPS_TEST_RIVAL

OP_IMPL(selu, 1, 1, true) {
  block.output(0).assign(42);
  return Status::OK;
}
DECLARE_SAME_TYPE(selu)

#endif

}  // namespace sd::ops
