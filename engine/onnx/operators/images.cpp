// Resizing, sampling at points, regions and boxes.
#include <algorithm>

#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// Upsample, and Resize before opset 11, which have no say in the coordinates.
void lowerAsymmetricResize(Lowering& node, ValueId scales) {
  constexpr LongType kAsymmetric = 4;
  constexpr LongType kCeilingIfShrinking = 4;

  // Older exporters write bilinear.
  const bool isNearest = node.choice("mode", "nearest", {"nearest", "linear", "bilinear"}) == 0;
  node.give(node.call("interpolate", {node.input(0), scales},
                      {.ints = {isNearest ? 0 : 1, kAsymmetric, kCeilingIfShrinking}}));
}

}  // namespace

ONNX_OPERATOR(Upsample, 7) {
  if (node.version() >= 9) return lowerAsymmetricResize(node, node.input(1));

  const std::vector<double> scales = node.floatsAttribute("scales");
  lowerAsymmetricResize(node, node.constant(NDArray('c', {std::ssize(scales)}, scales)));
}

ONNX_OPERATOR(Resize, 10) {
  if (node.version() == 10) return lowerAsymmetricResize(node, node.input(1));

  Ints ints = {
      node.choice("mode", "nearest", {"nearest", "linear", "cubic"}),
      node.choice("coordinate_transformation_mode", "half_pixel",
                  {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                   "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"}),
      node.choice("nearest_mode", "round_prefer_floor",
                  {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}),
      node.choice("keep_aspect_ratio_policy", "stretch", {"stretch", "not_larger", "not_smaller"})};
  for (const LongType axis : node.intsAttribute("axes")) ints.push_back(axis);

  const auto inputOrEmpty = [&](int index) {
    return node.has(index) ? node.input(index) : node.integers({});
  };
  node.give(node.call("interpolate",
                      {node.input(0), inputOrEmpty(2), inputOrEmpty(3), node.optionalInput(1)},
                      {.floats = {node.floatAttribute("cubic_coeff_a", -0.75),
                                  node.floatAttribute("extrapolation_value", 0)},
                       .ints = ints,
                       .bools = {node.flag("antialias"), node.flag("exclude_outside")}}));
}

ONNX_OPERATOR(GridSample, 16) {
  const LongType mode = node.version() >= 20
                            ? node.choice("mode", "linear", {"linear", "nearest", "cubic"})
                            : node.choice("mode", "bilinear", {"bilinear", "nearest", "bicubic"});
  const LongType padding = node.choice("padding_mode", "zeros", {"zeros", "border", "reflection"});
  node.give(node.call("grid_sample", {node.input(0), node.input(1)},
                      {.ints = {mode, padding}, .bools = {node.flag("align_corners")}}));
}

ONNX_OPERATOR(AffineGrid, 20) {
  node.give(node.call("affine_grid", {node.input(0), node.input(1)},
                      {.bools = {node.flag("align_corners")}}));
}

ONNX_OPERATOR(RoiAlign, 10) {
  const bool hasHalfPixels = node.choice("coordinate_transformation_mode",
                                         node.version() >= 16 ? "half_pixel" : "output_half_pixel",
                                         {"half_pixel", "output_half_pixel"}) == 0;
  const bool takesMaximum = node.choice("mode", "avg", {"avg", "max"}) == 1;

  // PyTorch's default ratio is -1, and means the same as 0.
  const LongType ratio = std::max<LongType>(node.intAttribute("sampling_ratio", 0), 0);
  node.give(node.call(
      "roi_align", {node.input(0), node.input(1), node.input(2)},
      {.floats = {node.floatAttribute("spatial_scale", 1)},
       .ints = {node.intAttribute("output_height", 1), node.intAttribute("output_width", 1), ratio},
       .bools = {hasHalfPixels, takesMaximum}}));
}

ONNX_OPERATOR(MaxRoiPool, 7) {
  const Ints size = node.intsAttribute("pooled_shape");
  require(size.size() == 2, "the attribute pooled_shape must have 2 numbers, got {}", size.size());
  node.give(node.call("max_roi_pool", {node.input(0), node.input(1)},
                      {.floats = {node.floatAttribute("spatial_scale", 1)}, .ints = size}));
}

ONNX_OPERATOR(NonMaxSuppression, 10) {
  const auto inputOrZero = [&](int index) {
    return node.has(index) ? node.input(index) : node.integer(0);
  };
  node.give(node.call(
      "batched_non_max_suppression",
      {node.input(0), node.input(1), inputOrZero(2), inputOrZero(3), node.optionalInput(4)},
      {.bools = {node.flag("center_point_box")}}));
}

}  // namespace sd::engine
