// YIQ and YUV, which are linear in RGB.
#include <array>

#include "ops/images/colour_channels.h"
#include "ops/images/image_arguments.h"

/// Multiplies each pixel by MATRIX. Its gradient is NAME_bp.
#define CONVERSION_OP_IMPL(NAME, MATRIX, SUMMARY)                      \
  CONFIGURABLE_OP_IMPL(NAME, 1, 1, true, 0, 0) {                       \
    return mixPixels(block, {MATRIX}, block.input(0));                 \
  }                                                                    \
  DECLARE_TYPES(NAME) {                                                \
    allowFloatImages(getOpDescriptor());                               \
  }                                                                    \
  DESCRIBE_OP(NAME) {                                                  \
    op.summary(SUMMARY).gradient(#NAME "_bp");                         \
    op.input("images").output("converted").intArg("channel_axis", -1); \
  }                                                                    \
  static_assert(true)

#define CONVERSION_GRADIENT_OP_IMPL(NAME, FORWARD, MATRIX)                             \
  CONFIGURABLE_OP_IMPL(NAME, 2, 1, false, 0, 0) {                                      \
    return convertColoursBack(block, MATRIX);                                          \
  }                                                                                    \
  DECLARE_TYPES(NAME) {                                                                \
    allowFloatImages(getOpDescriptor());                                               \
  }                                                                                    \
  DESCRIBE_OP(NAME) {                                                                  \
    op.summary("The gradient of " #FORWARD ".");                                       \
    op.input("images").input("grad").output("grad_images").intArg("channel_axis", -1); \
  }                                                                                    \
  static_assert(true)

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

}  // namespace

CONVERSION_OP_IMPL(rgb_to_yiq, kRgbToYiq, "Converts RGB to YIQ.");
CONVERSION_GRADIENT_OP_IMPL(rgb_to_yiq_bp, rgb_to_yiq, kRgbToYiq);

CONVERSION_OP_IMPL(yiq_to_rgb, kYiqToRgb, "Converts YIQ to RGB.");
CONVERSION_GRADIENT_OP_IMPL(yiq_to_rgb_bp, yiq_to_rgb, kYiqToRgb);

CONVERSION_OP_IMPL(rgb_to_yuv, kRgbToYuv, "Converts RGB to YUV.");
CONVERSION_GRADIENT_OP_IMPL(rgb_to_yuv_bp, rgb_to_yuv, kRgbToYuv);

CONVERSION_OP_IMPL(yuv_to_rgb, kYuvToRgb, "Converts YUV to RGB.");
CONVERSION_GRADIENT_OP_IMPL(yuv_to_rgb_bp, yuv_to_rgb, kYuvToRgb);

}  // namespace sd::ops
