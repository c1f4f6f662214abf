// Quantising, dequantising, and the products and convolutions of quantised arrays.
#include "engine/onnx/lowering.h"
#include "engine/onnx/operators/windows.h"
#include "formats/onnx/proto.h"
#include "ndops/strings.h"

namespace sd::engine {
namespace {

/// For an optional input that others follow, where an empty array stands for none.
ValueId inputOrEmpty(Lowering& node, int index) {
  return node.has(index) ? node.input(index) : node.constant(NDArray(Shape::vector(UINT8, 0)));
}

/// Throws if one is missing.
Ids firstInputs(const Lowering& node, int count) {
  Ids inputs;
  for (int k = 0; k < count; ++k) inputs.push_back(node.input(k));
  return inputs;
}

Ids withZeroPoints(Lowering& node, int first) {
  return {node.input(0), node.input(1), inputOrEmpty(node, first), node.optionalInput(first + 1)};
}

Arguments granularityOf(const Lowering& node) {
  return {.ints = {node.intAttribute("axis", 1), node.intAttribute("block_size", 0)}};
}

/// Levels of 2 and 4 bits are kept in bytes.
void appendLevelType(LongType code, Arguments& arguments) {
  const bool hasTwoBits = code == proto::kInt2 || code == proto::kUint2;
  if (hasTwoBits || code == proto::kInt4 || code == proto::kUint4) {
    arguments.ints.push_back(hasTwoBits ? 2 : 4);
    arguments.dtypes = {code == proto::kInt2 || code == proto::kInt4 ? INT8 : UINT8};
  } else if (code != 0) {
    arguments.dtypes = {dtypeOfOnnx(code)};
  }
}

void lowerQuantising(Lowering& node) {
  Ids inputs = firstInputs(node, 2);
  if (const LongType precision = node.intAttribute("precision", 0); precision != 0) {
    for (ValueId& id : inputs) id = node.call("cast", {id}, {.dtypes = {dtypeOfOnnx(precision)}});
  }
  inputs.push_back(node.optionalInput(2));

  const LongType code = node.intAttribute("output_dtype", 0);
  Arguments arguments = granularityOf(node);
  appendLevelType(code != 0 ? code : node.storedTypeOf(inputs[2]), arguments);
  node.give(node.call("quantize_linear", inputs, arguments));
}

void lowerDequantising(Lowering& node) {
  Arguments arguments = granularityOf(node);
  if (const LongType code = node.intAttribute("output_dtype", 0); code != 0) {
    arguments.dtypes = {dtypeOfOnnx(code)};
  }
  const Ids inputs = {node.input(0), node.input(1), node.optionalInput(2)};
  node.give(node.call("dequantize_linear", inputs, arguments));
}

/// Integer sums times two scales, plus the bias if there is one.
ValueId scaledSums(Lowering& node, ValueId sums, ValueId aScale, ValueId bScale, ValueId bias) {
  const ValueId scale = node.call("multiply", {aScale, bScale});
  const ValueId floats = node.call("cast_like", {sums, node.constant(NDArray::scalar(0.0F))});
  const ValueId y = node.call("cast_like", {node.call("multiply", {floats, scale}), bScale});
  return bias != kAbsent ? node.call("add", {y, bias}) : y;
}

Arguments codeGroupsOf(const Lowering& node) {
  const LongType axis = node.intAttribute("axis", -1);
  if (!node.hasAttribute("bits")) {
    return {.ints = {node.intAttribute("radix"), node.intAttribute("group_size"), axis}};
  }

  const LongType bits = node.intAttribute("bits");
  require(bits >= 1 && bits <= 8, "the attribute bits must be in [1, 8], got {}", bits);
  require(!node.hasAttribute("radix") && !node.hasAttribute("group_size"),
          "the attribute bits excludes radix and group_size");
  return {.ints = {LongType{1} << bits, 1, axis}};
}

}  // namespace

ONNX_OPERATOR(QuantizeLinear, 10) {
  lowerQuantising(node);
}

MICROSOFT_OPERATOR(QuantizeLinear) {
  lowerQuantising(node);
}

ONNX_OPERATOR(DequantizeLinear, 10) {
  lowerDequantising(node);
}

MICROSOFT_OPERATOR(DequantizeLinear) {
  lowerDequantising(node);
}

ONNX_OPERATOR(DynamicQuantizeLinear, 11) {
  node.giveAll(node.callAll("dynamic_quantize_linear", 3, {node.input(0)}));
}

ONNX_OPERATOR(MatMulInteger, 10) {
  node.give(node.call("matmul_integer", withZeroPoints(node, 2)));
}

ONNX_OPERATOR(ConvInteger, 10) {
  node.give(node.call("convolution_integer", withZeroPoints(node, 2), convolutionArguments(node)));
}

ONNX_OPERATOR(QLinearMatMul, 10) {
  node.give(node.call("quantized_matmul", firstInputs(node, 8)));
}

ONNX_OPERATOR(QLinearConv, 10) {
  Ids inputs = firstInputs(node, 8);
  inputs.push_back(node.optionalInput(8));
  node.give(node.call("quantized_convolution", inputs, convolutionArguments(node)));
}

MICROSOFT_OPERATOR(MatMulIntegerToFloat) {
  const ValueId sums = node.call("matmul_integer", withZeroPoints(node, 4));
  node.give(scaledSums(node, sums, node.input(2), node.input(3), node.optionalInput(6)));
}

MICROSOFT_OPERATOR(DynamicQuantizeMatMul) {
  const Ids a = node.callAll("dynamic_quantize_linear", 3, {node.input(0)});
  const ValueId sums =
      node.call("matmul_integer", {a[0], node.input(1), a[2], node.optionalInput(3)});
  node.give(scaledSums(node, sums, a[1], node.input(2), node.optionalInput(4)));
}

/// N and block_size repeat what the shapes say.
MICROSOFT_OPERATOR(MatMulNBits) {
  require(!node.has(4), "the input g_idx is not supported");
  require(!node.flag("weight_prepacked"), "weights that are packed for a GPU are not supported");

  Ids inputs = firstInputs(node, 3);
  inputs.insert(inputs.end(), {inputOrEmpty(node, 3), node.optionalInput(5)});
  const Ints arguments = {node.intAttribute("bits", 4), node.intAttribute("accuracy_level", 0),
                          node.intAttribute("K", 0)};
  node.give(node.call("matmul_nbits", inputs, {.ints = arguments}));
}

ONNX_OPERATOR(Pack, 29) {
  Arguments arguments = codeGroupsOf(node);
  arguments.dtypes = {dtypeOfOnnx(node.intAttribute("output_type", proto::kUint8))};
  node.give(node.call("pack_codes", {node.input(0)}, arguments));
}

ONNX_OPERATOR(Unpack, 29) {
  node.give(node.call("unpack_codes", firstInputs(node, 2), codeGroupsOf(node)));
}

ONNX_OPERATOR(DequantizePacked, 29) {
  constexpr std::string_view kPrefix = "gguf:";
  const std::string_view format = node.textAttribute("format", "");
  require(format.starts_with(kPrefix), "the format '{}' is not supported", format);

  const std::string_view name = format.substr(kPrefix.size());
  const DataType type = dtypeOfOnnx(node.intAttribute("output_dtype", proto::kFloat));
  node.give(node.call("dequantize_gguf",
                      {node.input(0), node.constant(strings::make({}, {&name, 1}))},
                      {.ints = node.intsAttribute("shape"), .dtypes = {type}}));
}

}  // namespace sd::engine
