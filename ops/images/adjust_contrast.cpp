#include "formulas/colour.h"
#include "kernels/reducing/reduce.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

/// The means are shared by the whole batch, unless `perImage`. The map is its own adjoint, so it
/// serves a gradient as `values` too.
Status stretchContrast(Context& block, const NDArray& values, int factorInput, bool perImage) {
  if (values.isEmpty()) return Status::OK;

  requireImageAxes(values);
  const double factor = amountOf(block, factorInput, "factor");

  AxisSet axes;
  const int last = values.rankOf() - 1;
  for (int axis = perImage ? last - 2 : 0; axis < last; ++axis) axes.insert(axis);

  const NDArray sums = kernels::reduced(kernels::Fold::Sum, values, axes);
  const auto count = static_cast<double>(lengthAlong(values.dims(), axes));
  kernels::map(formula::adjustContrast, {values, sums}, {block.output(0)}, {count, factor});
  return Status::OK;
}

Status stretchContrastBack(Context& block, bool perImage) {
  const NDArray& gradient = imageGradient(block, block.input(0).dims());
  return stretchContrast(block, kernels::contiguous(gradient, block.input(0).dataType()), 2,
                         perImage);
}

void describeContrast(OpDescription& op) {
  op.input("images").shaped("[..., H, W, C]").optionalInput("factor_input");
  op.output("adjusted").optionalFloatArg("factor");
}

}  // namespace

CONFIGURABLE_OP_IMPL(adjust_contrast, 1, 1, true, 0, 0) {
  return stretchContrast(block, block.input(0), 1, /*perImage=*/false);
}

DECLARE_TYPES(adjust_contrast) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_contrast) {
  op.summary(
      "Scales by factor each value's distance from its channel's mean over the whole batch.");
  describeContrast(op.gradient("adjust_contrast_bp"));
}

CONFIGURABLE_OP_IMPL(adjust_contrast_bp, 2, 1, false, 0, 0) {
  return stretchContrastBack(block, /*perImage=*/false);
}

DECLARE_TYPES(adjust_contrast_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_contrast_bp) {
  op.summary("The gradient of adjust_contrast for its images.").optionalFloatArg("factor");
  op.input("images").input("grad").optionalInput("factor_input").output("grad_images");
}

CONFIGURABLE_OP_IMPL(adjust_contrast_v2, 1, 1, true, 0, 0) {
  return stretchContrast(block, block.input(0), 1, /*perImage=*/true);
}

DECLARE_TYPES(adjust_contrast_v2) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_contrast_v2) {
  op.summary("Scales by factor each value's distance from its channel's mean over its own image.");
  describeContrast(op.gradient("adjust_contrast_v2_bp").tensorflow("AdjustContrastv2"));
}

CONFIGURABLE_OP_IMPL(adjust_contrast_v2_bp, 2, 1, false, 0, 0) {
  return stretchContrastBack(block, /*perImage=*/true);
}

DECLARE_TYPES(adjust_contrast_v2_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_contrast_v2_bp) {
  op.summary("The gradient of adjust_contrast_v2 for its images.").optionalFloatArg("factor");
  op.input("images").input("grad").optionalInput("factor_input").output("grad_images");
}

}  // namespace sd::ops
