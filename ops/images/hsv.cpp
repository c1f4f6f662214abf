// Hue, saturation and value.
#include "formulas/colour.h"
#include "ops/images/colour_channels.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {

CONFIGURABLE_OP_IMPL(rgb_to_hsv, 1, 1, true, 0, 0) {
  return mapPixels(block, formula::rgbToHsv);
}

DECLARE_TYPES(rgb_to_hsv) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_hsv) {
  op.summary("Converts RGB to hue, saturation and value. The hue is in [0, 1].");
  op.input("images").output("converted").intArg("channel_axis", -1).tensorflow("RGBToHSV");
}

CONFIGURABLE_OP_IMPL(hsv_to_rgb, 1, 1, true, 0, 0) {
  return mapPixels(block, formula::hsvToRgb);
}

DECLARE_TYPES(hsv_to_rgb) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(hsv_to_rgb) {
  op.summary("Converts hue in [0, 1], saturation and value to RGB.");
  op.input("images").output("converted").intArg("channel_axis", -1).tensorflow("HSVToRGB");
}

CONFIGURABLE_OP_IMPL(adjust_hue, 1, 1, true, 0, 0) {
  const NDArray& images = block.input(0);
  if (images.isEmpty()) return Status::OK;

  requireImageAxes(images);
  const double delta = amountOf(block, 1, "delta");
  require(delta >= -1 && delta <= 1, "delta must be in [-1, 1], got {}", delta);
  return mapPixels(block, formula::shiftHue, {delta});
}

DECLARE_TYPES(adjust_hue) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_hue) {
  op.summary("Turns the hue of RGB images by delta, which is in [-1, 1] turns.");
  op.input("images").optionalInput("delta_input").output("adjusted");
  op.optionalFloatArg("delta").intArg("channel_axis", -1).tensorflow("AdjustHue");
}

CONFIGURABLE_OP_IMPL(adjust_saturation, 1, 1, true, 0, 0) {
  const NDArray& images = block.input(0);
  if (images.isEmpty()) return Status::OK;

  requireImageAxes(images);
  const double factor = amountOf(block, 1, "factor");
  return mapPixels(block, formula::scaleSaturation, {factor});
}

DECLARE_TYPES(adjust_saturation) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(adjust_saturation) {
  op.summary("Multiplies the saturation of RGB images by factor, and limits it to [0, 1].");
  op.input("images").optionalInput("factor_input").output("adjusted");
  op.optionalFloatArg("factor").intArg("channel_axis", -1).tensorflow("AdjustSaturation");
}

}  // namespace sd::ops
