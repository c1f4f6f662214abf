#include "kernels/layers/local_response.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

kernels::LocalResponse localResponseOf(const Context& block) {
  requireRank("x", block.input(0), 4);
  require(block.intArg(0) >= 0, "depth must not be negative, got {}", block.intArg(0));

  const auto rounded = [&](int index) { return roundedTo(FLOAT32, block.floatArg(index)); };
  return {.radius = block.intArg(0), .bias = rounded(0), .alpha = rounded(1), .beta = rounded(2)};
}

OpDescription& describeLocalResponse(OpDescription& op) {
  op.input("x").shaped("[N, H, W, C]").intArg("depth").about("how many channels to either side");
  return op.floatArg("bias").floatArg("alpha").floatArg("beta");
}

}  // namespace

CONFIGURABLE_OP_IMPL(lrn, 1, 1, true, 3, 1) {
  kernels::localResponseNorm(block.input(0), localResponseOf(block), block.output(0));
  return Status::OK;
}

DECLARE_SYN(local_response_normalization, lrn);

DECLARE_TYPES(lrn) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lrn) {
  op.summary("x / (bias + alpha * sum(x^2))^beta, with the sum over neighbouring channels.");
  describeLocalResponse(op).output("y").gradient("lrn_bp").tensorflow("LRN");
}

CONFIGURABLE_OP_IMPL(lrn_bp, 2, 1, true, 3, 1) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));
  kernels::localResponseNormGradient(block.input(0), block.input(1), localResponseOf(block),
                                     block.output(0));
  return Status::OK;
}

DECLARE_TYPES(lrn_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(lrn_bp) {
  op.summary("The gradient of lrn.");
  describeLocalResponse(op).input("grad").output("grad_x");
}

}  // namespace sd::ops
