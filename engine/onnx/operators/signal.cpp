// Fourier transforms, their windows, and mel filters.
#include "engine/onnx/lowering.h"
#include "formats/onnx/proto.h"

namespace sd::engine {
namespace {

DataType outputTypeOf(const Lowering& node) {
  return dtypeOfOnnx(node.intAttribute("output_datatype", proto::kFloat));
}

void lowerCosineWindow(Lowering& node, std::vector<double> coefficients) {
  node.give(node.call("cosine_window", {node.input(0)},
                      {.floats = std::move(coefficients),
                       .bools = {node.flag("periodic", true)},
                       .dtypes = {outputTypeOf(node)}}));
}

}  // namespace

ONNX_OPERATOR(DFT, 17) {
  const LongType fallback = node.version() < 20 ? node.intAttribute("axis", 1) : -2;
  const ValueId axis = node.has(2) ? node.input(2) : node.integer(fallback);
  node.give(node.call("fft", {node.input(0), axis, node.optionalInput(1)},
                      {.bools = {node.flag("inverse"), node.flag("onesided")}}));
}

ONNX_OPERATOR(STFT, 17) {
  const ValueId window =
      node.has(2) ? node.input(2) : node.constant(NDArray(Shape::vector(FLOAT32, 0)));
  node.give(node.call("stft", {node.input(0), node.input(1), window, node.optionalInput(3)},
                      {.bools = {node.flag("onesided", true)}}));
}

ONNX_OPERATOR(HannWindow, 17) {
  lowerCosineWindow(node, {0.5, 0.5});
}

ONNX_OPERATOR(HammingWindow, 17) {
  if (node.version() < 29) return lowerCosineWindow(node, {25.0 / 46, 21.0 / 46});
  lowerCosineWindow(node, {node.floatAttribute("alpha", 0.54), node.floatAttribute("beta", 0.46)});
}

ONNX_OPERATOR(BlackmanWindow, 17) {
  lowerCosineWindow(node, {0.42, 0.5, 0.08});
}

ONNX_OPERATOR(MelWeightMatrix, 17) {
  node.give(node.call("mel_weight_matrix", node.inputs(), {.dtypes = {outputTypeOf(node)}}));
}

}  // namespace sd::engine
