// YIQ and YUV, which are linear in RGB.
#include <array>

#include "ndops/op.h"
#include "ops/images/channels.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

using ColourMatrix = std::array<double, 9>;

// clang-format off
constexpr ColourMatrix kRgbToYiq = {0.299,       0.587,       0.114,
                                    0.59590059, -0.27455667, -0.32134392,
                                    0.2115,     -0.52273617,  0.31119955};
constexpr ColourMatrix kYiqToRgb = {1,  0.95598634,  0.6208248,
                                    1, -0.27201283, -0.64720424,
                                    1, -1.10674021,  1.70423049};
constexpr ColourMatrix kRgbToYuv = { 0.299,       0.587,       0.114,
                                    -0.14714119, -0.2888691,   0.43601035,
                                     0.61497538, -0.51496512, -0.10001026};
constexpr ColourMatrix kYuvToRgb = {1,  0,            1.13988303,
                                    1, -0.394642334, -0.58062185,
                                    1,  2.03206185,   0};
// clang-format on

Status convertColoursBack(Context& block, const ColourMatrix& matrix) {
  ColourMatrix transposed{};
  for (int k = 0; k < 9; ++k) transposed[k] = matrix[k % 3 * 3 + k / 3];

  const NDArray& gradient = imageGradient(block, block.input(0).dims());
  return mixPixels(block, {transposed}, gradient);
}

void describeConversion(OpDescription& op, const char* summary, const char* gradient) {
  op.summary(summary).gradient(gradient);
  op.input("images").output("converted").intArg("channel_axis", -1);
}

void describeConversionGradient(OpDescription& op, const char* summary) {
  op.summary(summary);
  op.input("images").input("grad").output("grad_images").intArg("channel_axis", -1);
}

}  // namespace

CONFIGURABLE_OP_IMPL(rgb_to_yiq, 1, 1, true, 0, 0) {
  return mixPixels(block, {kRgbToYiq}, block.input(0));
}

DECLARE_TYPES(rgb_to_yiq) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_yiq) {
  describeConversion(op, "Converts RGB to YIQ.", "rgb_to_yiq_bp");
}

CONFIGURABLE_OP_IMPL(rgb_to_yiq_bp, 2, 1, false, 0, 0) {
  return convertColoursBack(block, kRgbToYiq);
}

DECLARE_TYPES(rgb_to_yiq_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_yiq_bp) {
  describeConversionGradient(op, "The gradient of rgb_to_yiq.");
}

CONFIGURABLE_OP_IMPL(yiq_to_rgb, 1, 1, true, 0, 0) {
  return mixPixels(block, {kYiqToRgb}, block.input(0));
}

DECLARE_TYPES(yiq_to_rgb) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(yiq_to_rgb) {
  describeConversion(op, "Converts YIQ to RGB.", "yiq_to_rgb_bp");
}

CONFIGURABLE_OP_IMPL(yiq_to_rgb_bp, 2, 1, false, 0, 0) {
  return convertColoursBack(block, kYiqToRgb);
}

DECLARE_TYPES(yiq_to_rgb_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(yiq_to_rgb_bp) {
  describeConversionGradient(op, "The gradient of yiq_to_rgb.");
}

CONFIGURABLE_OP_IMPL(rgb_to_yuv, 1, 1, true, 0, 0) {
  return mixPixels(block, {kRgbToYuv}, block.input(0));
}

DECLARE_TYPES(rgb_to_yuv) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_yuv) {
  describeConversion(op, "Converts RGB to YUV.", "rgb_to_yuv_bp");
}

CONFIGURABLE_OP_IMPL(rgb_to_yuv_bp, 2, 1, false, 0, 0) {
  return convertColoursBack(block, kRgbToYuv);
}

DECLARE_TYPES(rgb_to_yuv_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(rgb_to_yuv_bp) {
  describeConversionGradient(op, "The gradient of rgb_to_yuv.");
}

CONFIGURABLE_OP_IMPL(yuv_to_rgb, 1, 1, true, 0, 0) {
  return mixPixels(block, {kYuvToRgb}, block.input(0));
}

DECLARE_TYPES(yuv_to_rgb) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(yuv_to_rgb) {
  describeConversion(op, "Converts YUV to RGB.", "yuv_to_rgb_bp");
}

CONFIGURABLE_OP_IMPL(yuv_to_rgb_bp, 2, 1, false, 0, 0) {
  return convertColoursBack(block, kYuvToRgb);
}

DECLARE_TYPES(yuv_to_rgb_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(yuv_to_rgb_bp) {
  describeConversionGradient(op, "The gradient of yuv_to_rgb.");
}

}  // namespace sd::ops
