#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

ValueId likelihoodLoss(Lowering& node, ValueId logProbabilities) {
  Ints ints = {node.choice("reduction", "mean", {"none", "sum", "mean"})};
  if (node.hasAttribute("ignore_index")) ints.push_back(node.intAttribute("ignore_index"));
  return node.call("nll_loss", {logProbabilities, node.input(1), node.optionalInput(2)},
                   {.ints = ints});
}

}  // namespace

ONNX_OPERATOR(NegativeLogLikelihoodLoss, 12) {
  node.give(likelihoodLoss(node, node.input(0)));
}

ONNX_OPERATOR(SoftmaxCrossEntropyLoss, 12) {
  const ValueId logProbabilities = node.call("log_softmax", {node.input(0)}, {.ints = {1}});
  node.giveAll({likelihoodLoss(node, logProbabilities), logProbabilities});
}

}  // namespace sd::engine
