// The operators that hold subgraphs.
#include "engine/instructions/control_flow.h"

#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

void requireInputs(const Subgraph& graph, const char* name, int count) {
  require(graph.ownInputs == count, "{} must have {} inputs, got {}", name, count, graph.ownInputs);
}

void requireOutputs(const Subgraph& graph, const char* name, int least) {
  require(graph.outputs >= least, "{} must have {} outputs, got {}", name, least, graph.outputs);
}

std::vector<ScanAxis> scanAxes(const Ints& axes, const Ints& directions, int count) {
  std::vector<ScanAxis> result(count);
  for (const Ints* list : {&axes, &directions}) {
    require(list->empty() || std::ssize(*list) == count, "{} axes or directions are needed, got {}",
            count, list->size());
  }
  for (std::size_t k = 0; k < axes.size(); ++k) result[k].axis = axes[k];
  for (std::size_t k = 0; k < directions.size(); ++k) result[k].isReversed = directions[k] != 0;
  return result;
}

}  // namespace

ONNX_OPERATOR(If, 7) {
  Ids inputs = {node.input(0)};
  Subgraph whenTrue = node.subgraph("then_branch", inputs);
  Subgraph whenFalse = node.subgraph("else_branch", inputs);
  for (const Subgraph* branch : {&whenTrue, &whenFalse}) {
    requireInputs(*branch, "a branch", 0);
    requireOutputs(*branch, "a branch", node.outputCount());
  }
  node.giveAll(
      node.add(makeIf(std::move(whenTrue), std::move(whenFalse)), node.outputCount(), inputs));
}

ONNX_OPERATOR(Loop, 7) {
  Ids inputs = node.inputs();
  inputs.resize(std::max(node.inputCount(), 2), kAbsent);
  const int states = static_cast<int>(inputs.size()) - 2;

  Subgraph body = node.subgraph("body", inputs);
  requireInputs(body, "the body", 2 + states);
  requireOutputs(body, "the body", 1 + std::max(states, node.outputCount()));
  node.giveAll(node.add(makeLoop(std::move(body)), node.outputCount(), inputs));
}

ONNX_OPERATOR(Scan, 8) {
  const bool isBatched = node.version() == 8;
  const int arrays = node.inputCount() - (isBatched ? 1 : 0);
  const LongType scanned = node.intAttribute("num_scan_inputs");
  require(scanned >= 1 && scanned <= arrays, "num_scan_inputs must be in [1, {}], got {}", arrays,
          scanned);
  const int states = arrays - static_cast<int>(scanned);

  Ids inputs = node.inputs();
  Subgraph body = node.subgraph("body", inputs);
  requireInputs(body, "the body", arrays);
  requireOutputs(body, "the body", std::max(states, node.outputCount()));

  ScanLayout layout = {
      scanAxes(node.intsAttribute("scan_input_axes"),
               node.intsAttribute(isBatched ? "directions" : "scan_input_directions"),
               arrays - states),
      scanAxes(node.intsAttribute("scan_output_axes"), node.intsAttribute("scan_output_directions"),
               body.outputs - states)};
  const auto make = isBatched ? makeBatchedScan : makeScan;
  node.giveAll(node.add(make(std::move(body), std::move(layout)), node.outputCount(), inputs));
}

ONNX_OPERATOR(SequenceMap, 17) {
  Ids inputs = node.inputs();
  require(node.has(0), "input 0 is missing");

  Subgraph body = node.subgraph("body", inputs);
  requireInputs(body, "the body", node.inputCount());
  requireOutputs(body, "the body", node.outputCount());
  node.giveAll(node.add(makeSequenceMap(std::move(body)), node.outputCount(), inputs));
}

}  // namespace sd::engine
