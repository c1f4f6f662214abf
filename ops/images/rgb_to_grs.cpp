#include <array>

#include "formulas/arithmetic.h"
#include "ops/common/dtype_rules.h"
#include "ops/images/colour_channels.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

constexpr std::array<double, 3> kGreyWeights = {0.2989F, 0.5870F, 0.1140F};

Shape greyShape(const Context& block) {
  const NDArray& images = block.input(0);
  Dims dims = images.dims();
  dims[channelAxis(block)] = 1;
  return {images.dataType(), dims, images.ordering()};
}

}  // namespace

CUSTOM_OP_IMPL(rgb_to_grs, 1, 1, false, 0, 0) {
  return mixPixels(block, {kGreyWeights}, block.input(0));
}

DECLARE_SHAPE_FN(rgb_to_grs) {
  return block.outputShapes(greyShape(block));
}

DECLARE_TYPES(rgb_to_grs) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_grs) {
  op.summary("Converts RGB to one grey channel. Integers are truncated.").gradient("rgb_to_grs_bp");
  op.input("images").output("grey").shaped("images with one channel").intArg("channel_axis", -1);
}

CONFIGURABLE_OP_IMPL(rgb_to_grs_bp, 2, 1, false, 0, 0) {
  const NDArray& gradient = imageGradient(block, greyShape(block).dims());
  const NDArray& out = block.output(0);
  if (out.isEmpty()) return Status::OK;

  for (int channel = 0; channel < 3; ++channel) {
    kernels::map(formula::scale, {gradient}, {views::slice(out, channelAxis(block), channel, 1)},
                 {kGreyWeights[channel]}, out.dataType());
  }
  return Status::OK;
}

DECLARE_TYPES(rgb_to_grs_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_grs_bp) {
  op.summary("The gradient of rgb_to_grs.");
  op.input("images").input("grad").output("grad_images").intArg("channel_axis", -1);
}

}  // namespace sd::ops
