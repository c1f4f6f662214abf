#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// transpose ignores what follows a whole permutation, and permute refuses it.
enum class SurplusAxes { Refused, Ignored };

NDArray permuted(const NDArray& array, const NDArray* input, const Context& block,
                 SurplusAxes surplus) {
  const Dims listed = shapes::listOr(input, block.intArgs());
  if (listed.empty()) return views::transpose(array);

  const DimSpan axes = listed;
  return views::permute(array, surplus == SurplusAxes::Ignored ? axes.first(array.rankOf()) : axes);
}

NDArray permutedInput(const Context& block, SurplusAxes surplus) {
  return permuted(block.input(0), block.optionalInput(1), block, surplus);
}

}  // namespace

CUSTOM_OP_IMPL(permute, 1, 1, true, 0, -2) {
  kernels::copy(permutedInput(block, SurplusAxes::Refused), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(permute) {
  return block.outputShapes(permutedInput(block, SurplusAxes::Refused).shape().dense());
}

DECLARE_TYPES(permute) {
  shapes::allowCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(permute) {
  op.summary("A copy of x whose axis k is axis perm[k] of x. By default the axes are reversed.");
  op.input("x").optionalInput("perm_input").indices().output("y").shaped("x permuted");
  op.intArgs("perm").gradient("permute_bp");
}

CUSTOM_OP_IMPL(transpose, 1, 1, false, 0, 0) {
  kernels::copy(permutedInput(block, SurplusAxes::Ignored), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(transpose) {
  return block.outputShapes(permutedInput(block, SurplusAxes::Ignored).shape().dense());
}

DECLARE_TYPES(transpose) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(transpose) {
  op.summary("A copy of x with its axes reversed, or in the order of perm, as numpy.transpose.");
  op.input("x").optionalInput("perm_input").indices().output("y").shaped("x permuted");
  op.intArgs("perm").gradient("permute_bp").onnx("Transpose").tensorflow("Transpose");
}

CUSTOM_OP_IMPL(permute_bp, 2, 1, false, 0, -2) {
  const NDArray y = permuted(block.output(0), block.optionalInput(2), block, SurplusAxes::Ignored);
  kernels::copy(shapes::gradientOf(y.dims(), block.input(1)), y);
  return Status::OK;
}

DECLARE_SHAPE_FN(permute_bp) {
  const NDArray y = permuted(block.input(0), block.optionalInput(2), block, SurplusAxes::Ignored);
  return shapes::gradientShapes(block, y.dims(), block.input(1));
}

DECLARE_TYPES(permute_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(permute_bp) {
  op.summary("The gradient of permute and transpose: grad with its axes put back.");
  op.input("x").input("grad").optionalInput("perm_input").indices();
  op.output("grad_x").intArgs("perm");
}

}  // namespace sd::ops
