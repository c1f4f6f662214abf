#include "ops/common/string_numbers.h"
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

template <SurplusAxes Surplus>
std::optional<NDArray> permutedView(const Context& block, int /*output*/) {
  return permuted(block.input(0), block.optionalInput(1), block, Surplus);
}

Status copyPermuted(Context& block, SurplusAxes surplus) {
  return moveElements(block, [=](Context& call) {
    kernels::copy(permuted(call.input(0), call.optionalInput(1), call, surplus), call.output(0));
  });
}

ShapeList* permutedShape(Context& block, SurplusAxes surplus) {
  const NDArray& x = block.input(0);
  const NDArray y = permuted(viewable(x), block.optionalInput(1), block, surplus);
  return block.outputShapes(y.shape().dense(x.dataType()));
}

}  // namespace

CUSTOM_OP_IMPL(permute, 1, 1, true, 0, -2) {
  return copyPermuted(block, SurplusAxes::Refused);
}

DECLARE_SHAPE_FN(permute) {
  return permutedShape(block, SurplusAxes::Refused);
}

DECLARE_TYPES(permute) {
  shapes::allowStringCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(permute) {
  op.summary("A copy of x whose axis k is axis perm[k] of x. By default the axes are reversed.");
  op.input("x").optionalInput("perm_input").indices().output("y").shaped("x permuted");
  op.intArgs("perm").gradient("permute_bp").viewOf(permutedView<SurplusAxes::Refused>);
}

CUSTOM_OP_IMPL(transpose, 1, 1, false, 0, 0) {
  return copyPermuted(block, SurplusAxes::Ignored);
}

DECLARE_SHAPE_FN(transpose) {
  return permutedShape(block, SurplusAxes::Ignored);
}

DECLARE_TYPES(transpose) {
  shapes::allowStringCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(transpose) {
  op.summary("A copy of x with its axes reversed, or in the order of perm, as numpy.transpose.");
  op.input("x").optionalInput("perm_input").indices().output("y").shaped("x permuted");
  op.intArgs("perm").gradient("permute_bp").onnx("Transpose").tensorflow("Transpose");
  op.viewOf(permutedView<SurplusAxes::Ignored>);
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
  op.input("x").shapeOnly().input("grad").optionalInput("perm_input").indices();
  op.output("grad_x").intArgs("perm");
}

}  // namespace sd::ops
