// Normalisations, alone and with the sums that com.microsoft fuses into them.
#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

constexpr double kUsualEpsilon = 1e-5F;
constexpr double kFusedEpsilon = 1e-12F;

double epsilonOf(const Lowering& node) {
  return node.floatAttribute("epsilon", kUsualEpsilon);
}

/// y, and `statistics` more outputs if the node wants one of them. Statistics are computed in
/// float32 at least, whatever stash_type says.
Ids normaliseFromAxis(Lowering& node, std::string_view op, Ids inputs, int statistics) {
  const bool wantsStatistics = statistics > 0 && (node.wants(1) || node.wants(statistics));
  Ids outputs = node.callAll(op, wantsStatistics ? 1 + statistics : 1, std::move(inputs),
                             {.floats = {epsilonOf(node)},
                              .ints = {node.intAttribute("axis", -1)},
                              .bools = {wantsStatistics}});

  for (std::size_t k = 1; k < outputs.size(); ++k) {
    const DataType stashed = dtypeOfOnnx(node.intAttribute("stash_type", 1));
    outputs[k] = node.call("cast", {outputs[k]}, {.dtypes = {stashed}});
  }
  return outputs;
}

void lowerRmsNorm(Lowering& node) {
  Ids outputs = normaliseFromAxis(node, "rms_norm", {node.input(0), node.input(1)}, 1);
  outputs[0] = node.call("cast_like", {outputs[0], node.input(1)});
  node.giveAll(outputs);
}

/// Normalises the sum of the first two inputs and of a bias, and gives that sum too.
void lowerSkipNorm(Lowering& node, std::string_view op, Ids parameters, ValueId bias) {
  ValueId sum = node.call("add", {node.input(0), node.input(1)});
  if (bias != kAbsent) sum = node.call("add", {sum, bias});
  node.give(3, sum);

  const int statistics = op == "rms_norm" ? 1 : 2;
  const bool wantsStatistics = node.wants(1) || node.wants(2);
  parameters.insert(parameters.begin(), sum);
  const Ids outputs = node.callAll(
      op, wantsStatistics ? 1 + statistics : 1, std::move(parameters),
      {.floats = {node.floatAttribute("epsilon", kFusedEpsilon)}, .bools = {wantsStatistics}});

  node.give(outputs[0]);
  if (!wantsStatistics) return;
  node.give(1, statistics == 2 ? outputs[1] : node.call("zeros_as", {outputs[1]}));
  node.give(2, outputs.back());
}

void trainBatchNorm(Lowering& node) {
  const Ids batch =
      node.callAll("batch_norm_training", 3, {node.input(0), node.input(1), node.input(2)},
                   {.floats = {epsilonOf(node)}});
  node.give(batch[0]);

  const double momentum = node.floatAttribute("momentum", 0.9F);
  for (const int k : {1, 2}) {
    const ValueId running = node.input(2 + k);
    node.give(k, node.call("add", {node.call("multiply", {running, node.scalar(momentum)}),
                                   node.call("multiply", {batch[k], node.scalar(1 - momentum)})}));
    node.give(2 + k, node.call("cast_like", {batch[k], running}));
  }
}

}  // namespace

ONNX_OPERATOR(BatchNormalization, 7) {
  const bool isTraining =
      node.version() >= 14 ? node.flag("training_mode") : node.wants(1) || node.wants(2);
  const bool isSpatial = node.version() >= 9 || node.flag("spatial", true);
  require(isSpatial || !isTraining, "training with spatial = 0 is not supported");
  if (isTraining) return trainBatchNorm(node);

  const ValueId x = node.input(0);
  const ValueId gain = node.input(1);
  const ValueId bias = node.input(2);
  const ValueId mean = node.input(3);
  const ValueId variance = node.input(4);
  if (isSpatial) {
    node.give(node.call("batchnorm", {x, mean, variance, gain, bias},
                        {.floats = {epsilonOf(node)}, .ints = {1, 1, 1}}));
    return;
  }

  const ValueId spread = node.call("add", {variance, node.scalar(epsilonOf(node))});
  const ValueId scale = node.call("multiply", {gain, node.call("rsqrt", {spread})});
  const ValueId centred = node.call("subtract", {x, mean});
  node.give(node.call("add", {node.call("multiply", {centred, scale}), bias}));
}

ONNX_OPERATOR(InstanceNormalization, 7) {
  node.give(node.call("instance_norm", node.inputs(), {.floats = {epsilonOf(node)}}));
}

// Until opset 21 the parameters are for each group, which group_norm takes as well.
ONNX_OPERATOR(GroupNormalization, 18) {
  node.give(node.call("group_norm", node.inputs(),
                      {.floats = {epsilonOf(node)}, .ints = {node.intAttribute("num_groups")}}));
}

// Files from before opset 17 have ONNX Runtime's operator of the same name and meaning.
ONNX_OPERATOR(LayerNormalization, 7) {
  node.giveAll(normaliseFromAxis(node, "layer_normalization",
                                 {node.input(0), node.input(1), node.optionalInput(2)}, 2));
}

ONNX_OPERATOR(RMSNormalization, 23) {
  lowerRmsNorm(node);
}

// Not a standard operator, but published files have it in the default domain.
ONNX_OPERATOR(SimplifiedLayerNormalization, 7) {
  lowerRmsNorm(node);
}

MICROSOFT_OPERATOR(SimplifiedLayerNormalization) {
  lowerRmsNorm(node);
}

ONNX_OPERATOR(LpNormalization, 7) {
  const LongType p = node.intAttribute("p", 2);
  require(p == 1 || p == 2, "p must be 1 or 2, got {}", p);

  const ValueId norm = node.call(p == 1 ? "reduce_norm1" : "reduce_norm2", {node.input(0)},
                                 {.ints = {node.intAttribute("axis", -1)}, .bools = {true}});
  node.give(node.call("divide_no_nan", {node.input(0), norm}));
}

ONNX_OPERATOR(MeanVarianceNormalization, 9) {
  const Ints axes = node.hasAttribute("axes") ? node.intsAttribute("axes") : Ints{0, 2, 3};
  const Arguments overAxes = {.ints = axes, .bools = {true}};

  // A 16-bit float could hold neither the epsilon nor enough of the mean.
  const ValueId x = node.call("cast", {node.input(0)}, {.dtypes = {DOUBLE}});
  const ValueId centred = node.call("subtract", {x, node.call("reduce_mean", {x}, overAxes)});
  const ValueId deviation = node.call("add", {node.call("reduce_stdev", {x}, overAxes),
                                              node.scalar(node.floatAttribute("epsilon", 1e-9F))});
  node.give(node.call("cast_like", {node.call("divide", {centred, deviation}), node.input(0)}));
}

MICROSOFT_OPERATOR(SkipLayerNormalization) {
  lowerSkipNorm(node, "layer_normalization", {node.input(2), node.optionalInput(3)},
                node.optionalInput(4));
}

MICROSOFT_OPERATOR(SkipSimplifiedLayerNormalization) {
  lowerSkipNorm(node, "rms_norm", {node.input(2)}, node.optionalInput(3));
}

MICROSOFT_OPERATOR(EmbedLayerNormalization) {
  const ValueId words = node.input(0);
  const auto lookUp = [&](int table, ValueId ids) {
    return node.call("take", {node.input(table), ids}, {.ints = {0}});
  };
  const ValueId places =
      node.has(8) ? lookUp(3, node.input(8))
                  : node.call("slice_axes", {node.input(3), node.integers({0}),
                                             node.call("extents", {words}, {.ints = {1, 2}})});

  ValueId sum = node.call("add", {lookUp(2, words), places});
  if (node.has(1)) sum = node.call("add", {sum, lookUp(4, node.input(1))});
  node.give(2, sum);
  node.give(node.call("layer_normalization", {sum, node.input(5), node.input(6)},
                      {.floats = {node.floatAttribute("epsilon", kFusedEpsilon)}}));

  if (!node.wants(1)) return;
  const ValueId mask = node.has(7) ? node.input(7) : node.call("zeros_as", {words});
  node.give(1, node.call("reduce_sum", {mask}, {.ints = {1}}));
}

}  // namespace sd::engine
