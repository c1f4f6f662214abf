// The operators that measure, make, reshape, cut, join or pad arrays.
#include <array>

#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

/// A list that is an attribute before opset `since`, and an input from then on. It may be absent.
ValueId listOperand(Lowering& node, std::string_view name, int input, int since) {
  if (node.version() >= since) return node.optionalInput(input);
  return node.hasAttribute(name) ? node.integers(node.intsAttribute(name)) : kAbsent;
}

ValueId requiredListOperand(Lowering& node, std::string_view name, int input, int since) {
  const ValueId list = listOperand(node, name, input, since);
  require(list != kAbsent, "{} is missing", name);
  return list;
}

/// An op cannot be called without an input that others follow, and so takes an empty one for none.
ValueId emptyIfAbsent(Lowering& node, ValueId value) {
  return value != kAbsent ? value : node.integers({});
}

void lowerDepthBlocks(Lowering& node, std::string_view op) {
  const bool isByChannel = node.choice("mode", "DCR", {"DCR", "CRD"}) == 1;
  node.give(node.call(op, {node.input(0)},
                      {.ints = {node.intAttribute("blocksize"), 0}, .bools = {isByChannel}}));
}

}  // namespace

ONNX_OPERATOR(Shape, 7) {
  Ints bounds = {node.intAttribute("start", 0)};
  if (node.hasAttribute("end")) bounds.push_back(node.intAttribute("end"));
  node.give(node.call("extents", {node.input(0)}, {.ints = bounds}));
}

ONNX_OPERATOR_IS(Size, 7, "size");

ONNX_OPERATOR(ConstantOfShape, 9) {
  const ValueId value = node.hasAttribute("value") ? node.constant(node.tensorAttribute("value"))
                                                   : node.scalar(0, FLOAT32);
  node.give(node.call("fill", {node.input(0), value}));
}

/// Each value is worked out in double and rounded once, which no stash_type could better.
ONNX_OPERATOR(Range, 11) {
  node.give(node.call("range", {node.input(0), node.input(1), node.input(2)}, {.bools = {true}}));
}

ONNX_OPERATOR(EyeLike, 9) {
  Arguments typed;
  if (node.hasAttribute("dtype")) typed.dtypes = {dtypeOfOnnx(node.intAttribute("dtype"))};
  const ValueId k = node.integer(node.intAttribute("k", 0));
  const ValueId upper = node.call("triangle", {node.call("ones_as", {node.input(0)}, typed), k});
  node.give(node.call("triangle", {upper, k}, {.bools = {false}}));
}

ONNX_OPERATOR(Trilu, 14) {
  node.give(node.call("triangle", {node.input(0), node.optionalInput(1)},
                      {.bools = {node.flag("upper", true)}}));
}

ONNX_OPERATOR(Reshape, 7) {
  node.give(node.call("view", {node.input(0), node.input(1)}, {.bools = {node.flag("allowzero")}}));
}

ONNX_OPERATOR(Flatten, 7) {
  node.give(node.call("flatten_2d", {node.input(0)}, {.ints = {node.intAttribute("axis", 1)}}));
}

ONNX_OPERATOR(Squeeze, 7) {
  node.give(node.call("drop_axes", {node.input(0), listOperand(node, "axes", 1, 13)}));
}

ONNX_OPERATOR(Unsqueeze, 7) {
  node.give(node.call("unsqueeze", {node.input(0), requiredListOperand(node, "axes", 1, 13)}));
}

ONNX_OPERATOR(Transpose, 7) {
  node.give(node.call("permute", {node.input(0)}, {.ints = node.intsAttribute("perm")}));
}

ONNX_OPERATOR_IS(Expand, 8, "expand");

ONNX_OPERATOR(Tile, 7) {
  node.give(node.call("tile", {node.input(0), node.input(1)}, {.bools = {true}}));
}

ONNX_OPERATOR(Concat, 7) {
  node.give(node.call("concatenate", node.inputs(), {.ints = {node.intAttribute("axis")}}));
}

ONNX_OPERATOR(Split, 7) {
  const int count = node.outputCount();
  const LongType stated = node.intAttribute("num_outputs", count);
  require(stated == count, "num_outputs is {}, but the node has {} outputs", stated, count);
  node.giveAll(node.callAll("chunk", count, {node.input(0), listOperand(node, "split", 1, 13)},
                            {.ints = {count, node.intAttribute("axis", 0)}}));
}

ONNX_OPERATOR(Slice, 7) {
  const ValueId starts = requiredListOperand(node, "starts", 1, 10);
  const ValueId ends = requiredListOperand(node, "ends", 2, 10);
  const ValueId axes = listOperand(node, "axes", 3, 10);
  node.give(node.call("slice_axes",
                      {node.input(0), starts, ends, node.has(4) ? emptyIfAbsent(node, axes) : axes,
                       node.optionalInput(4)}));
}

ONNX_OPERATOR(Pad, 7) {
  constexpr std::array<LongType, 4> kModesOfTheOp = {0, 1, 3, 4};
  const LongType mode = node.choice("mode", "constant", {"constant", "reflect", "edge", "wrap"});
  const ValueId pads = requiredListOperand(node, "pads", 1, 11);
  const ValueId value = node.version() < 11 ? node.scalar(node.floatAttribute("value", 0))
                                            : emptyIfAbsent(node, node.optionalInput(2));
  node.give(node.call("pad_axes", {node.input(0), pads, value, node.optionalInput(3)},
                      {.ints = {kModesOfTheOp.at(mode)}}));
}

ONNX_OPERATOR(CenterCropPad, 18) {
  const ValueId axes =
      node.hasAttribute("axes") ? node.integers(node.intsAttribute("axes")) : kAbsent;
  ValueId sizes = node.call("extents", {node.input(0)});
  if (axes != kAbsent) sizes = node.call("take", {sizes, axes});

  // An odd amount has its larger half at the end, whether it is added or cropped.
  const ValueId amounts = node.call("reversesubtract", {sizes, node.input(1)});
  const ValueId before = node.call("truncatediv", {amounts, node.integer(2)});
  const ValueId pads = node.call("concatenate", {before, node.call("subtract", {amounts, before})});
  node.give(node.call("pad_axes", {node.input(0), pads, node.integers({}), axes}));
}

ONNX_OPERATOR(DepthToSpace, 7) {
  lowerDepthBlocks(node, "depth_to_space");
}

ONNX_OPERATOR(SpaceToDepth, 7) {
  lowerDepthBlocks(node, "space_to_depth");
}

ONNX_OPERATOR(ReverseSequence, 10) {
  node.give(
      node.call("reverse_sequence", {node.input(0), node.input(1)},
                {.ints = {node.intAttribute("time_axis", 0), node.intAttribute("batch_axis", 1)}}));
}

}  // namespace sd::engine
