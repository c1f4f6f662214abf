#include <algorithm>

#include "engine/instructions/call.h"
#include "engine/instructions/tap.h"
#include "engine/passes/infer_facts.h"
#include "engine/passes/passes.h"
#include "engine/session.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

// A fold may give this many elements more than it reads, so a small file cannot fill the memory.
constexpr LongType kFreeElements = 1 << 16;

class Folder {
 public:
  Folder(Graph& graph, bool readsWeights)
      : graph_(graph), readsWeights_(readsWeights), uses_(graph.countUses()) {}

  void visit(const Node& node) {
    if (isTap(node)) graph_.values[node.outputs[0]] = outlineOf(graph_.values[node.inputs[0]]);

    const Call* call = node.instruction->asCall();
    if (call == nullptr) return;

    for (const ValueId id : node.outputs) graph_.values[id] = {};
    inferFacts(graph_, node);
    if (!call->isPure()) return;

    try {
      if (!foldList(node) && gatherInputs(node, *call)) askOp(node, *call);
    } catch (const Error&) {
      // Either the shapes depend on values, or the node is wrong. A run that reaches it will say
      // so.
      return;
    }
  }

 private:
  /// For extents that are fixed, though others of the same array vary.
  bool foldList(const Node& node) {
    if (node.outputs.size() != 1) return false;

    const ValueFacts& facts = graph_.values[node.outputs[0]];
    if (!facts.elements || !std::ranges::all_of(*facts.elements, &Symbol::isNumber) ||
        std::ranges::all_of(node.inputs, [&](ValueId id) { return isKnown(id); })) {
      return false;
    }

    Ints numbers;
    for (const Symbol& element : *facts.elements) numbers.push_back(element.number);
    setConstant(node.outputs[0],
                facts.rank() == 0 ? NDArray::scalar(numbers[0]) : vectorOf(numbers));
    return true;
  }

  bool isKnown(ValueId id) const {
    const std::shared_ptr<const Constant>& constant = graph_.values[id].constant;
    return constant && (readsWeights_ || constant->isSmall());
  }

  /// False if even a shape is unknown.
  bool gatherInputs(const Node& node, const Call& call) {
    const auto hasFixedShape = [&](ValueId id) {
      const ValueFacts& facts = graph_.values[id];
      return isKnown(id) || (facts.dtype && !isString(*facts.dtype) && facts.fixedDims());
    };
    if (!std::ranges::all_of(node.inputs, hasFixedShape)) return false;

    areValuesKnown_ = true;
    for (int k = 0; k < std::ssize(node.inputs); ++k) {
      areValuesKnown_ = areValuesKnown_ && (isKnown(node.inputs[k]) || call.readsOnlyShapeOf(k));
    }

    values_.clear();
    for (int k = 0; k < std::ssize(node.inputs); ++k) {
      values_.push_back(standInFor(node.inputs[k], call.readsOnlyShapeOf(k)));
    }
    inputs_.clear();
    for (const Value& value : values_) inputs_.push_back({&value, nullptr});
    return true;
  }

  /// Weights are read only for a call that can be folded.
  Value standInFor(ValueId id, bool givesOnlyShape) const {
    const ValueFacts& facts = graph_.values[id];
    if (isKnown(id) && (facts.constant->isSmall() || isString(*facts.dtype) ||
                        (areValuesKnown_ && !givesOnlyShape))) {
      return facts.constant->value()->view();
    }

    const Shape shape(facts.dtype.value(), facts.fixedDims().value());
    if (!givesOnlyShape) return NDArray(nullptr, shape);
    return views::broadcast(NDArray(Shape::scalar(shape.dataType())), shape.dims());
  }

  void askOp(const Node& node, const Call& call) {
    const std::vector<Shape> shapes = call.outputShapes(inputs_, session_);
    if (shapes.size() < node.outputs.size()) return;

    for (std::size_t k = 0; k < node.outputs.size(); ++k) {
      ValueFacts& facts = graph_.values[node.outputs[k]];
      if (!facts.elements) facts = factsOf(shapes[k]);
    }
    if (areValuesKnown_ && !staysInBytes(call) && isAffordable(node, call, shapes))
      fold(node, call);
    values_.clear();
  }

  /// Quantised weights, however small, wait for the passes that pack them as they are.
  bool staysInBytes(const Call& call) const {
    return !readsWeights_ && call.name() == "dequantize_linear" &&
           inputs_[0].tensor().lengthOf() > 1 && elementSize(inputs_[0].tensor().dataType()) == 1;
  }

  bool isAffordable(const Node& node, const Call& call, std::span<const Shape> outputs) const {
    LongType allowance = kFreeElements;
    for (int k = 0; k < std::ssize(node.inputs); ++k) {
      if (!call.readsOnlyShapeOf(k)) allowance += inputs_[k].tensor().lengthOf();
    }
    return std::ranges::all_of(outputs, [&](const Shape& shape) {
      return shape.length() <= std::min(allowance, largestConstant_ + kFreeElements);
    });
  }

  void fold(const Node& node, const Call& call) {
    std::vector<Value> outputs(node.outputs.size());
    call.run({inputs_, outputs}, session_);
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      setConstant(node.outputs[k], outputs[k].tensor().view());
    }

    // A result that only led to other folded ones need not wait for the end of the pass to go.
    for (const ValueId id : node.inputs) {
      if (--uses_[id] == 0) graph_.values[id].constant = nullptr;
    }
  }

  void setConstant(ValueId id, NDArray&& array) {
    graph_.values[id] = factsOf(std::make_shared<const Constant>(std::move(array)));
  }

  LongType lengthOfLargestConstant() const {
    LongType largest = 0;
    for (const ValueFacts& facts : graph_.values) {
      if (facts.constant) largest = std::max(largest, facts.constant->shape().length());
    }
    return largest;
  }

  Graph& graph_;
  bool readsWeights_;
  std::vector<int> uses_;
  LongType largestConstant_ = lengthOfLargestConstant();
  Session session_;

  std::vector<Value> values_;
  std::vector<Input> inputs_;
  bool areValuesKnown_ = false;
};

void fold(Graph& graph, bool readsWeights) {
  Folder folder(graph, readsWeights);
  for (const Node& node : graph.nodes) folder.visit(node);
  graph.prune();
}

}  // namespace

void foldSmallConstants(Graph& graph) {
  fold(graph, false);
}

void foldWeights(Graph& graph) {
  fold(graph, true);
}

}  // namespace sd::engine
