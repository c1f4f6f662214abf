#include <algorithm>

#include "engine/instructions/call.h"
#include "engine/passes/passes.h"
#include "engine/session.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

// A fold may give this many elements more than it reads, so a small file cannot fill the memory.
constexpr LongType kFreeElements = 1 << 16;

class Folder {
 public:
  explicit Folder(Graph& graph)
      : graph_(graph),
        shapes_(graph.values.size()),
        uses_(graph.values.size()),
        isFolded_(graph.values.size()) {
    for (std::size_t id = 0; id < shapes_.size(); ++id) shapes_[id] = graph.values[id].shape;
    for (const ValueId id : graph.outputs) {
      if (id != kAbsent) ++uses_[id];
    }
    for (const Node& node : graph.nodes) {
      for (const ValueId id : node.inputs) {
        if (id != kAbsent) ++uses_[id];
      }
    }
  }

  void visit(const Node& node) {
    const Call* call = node.instruction->asCall();
    if (call == nullptr || !call->isPure() || !gatherInputs(node, *call)) return;

    try {
      const std::vector<Shape> shapes = call->outputShapes(inputs_, session_);
      if (shapes.size() < node.outputs.size()) return;

      for (std::size_t k = 0; k < node.outputs.size(); ++k) {
        shapes_[node.outputs[k]] = std::make_shared<const Shape>(shapes[k]);
      }
      if (areValuesKnown_ && isAffordable(node, *call, shapes)) fold(node, *call);
    } catch (const Error&) {
      // Either the shapes depend on values, or the node is wrong. A run that reaches it will say
      // so.
      return;
    }
  }

 private:
  /// False if even a shape is unknown.
  bool gatherInputs(const Node& node, const Call& call) {
    values_.clear();
    areValuesKnown_ = true;
    for (int k = 0; k < std::ssize(node.inputs); ++k) {
      const ValueId id = node.inputs[k];
      if (id == kAbsent) {
        values_.emplace_back();
      } else if (const auto& constant = graph_.values[id].constant) {
        values_.push_back(constant->view());
      } else if (!shapes_[id] || isString(shapes_[id]->dataType())) {
        return false;
      } else if (call.readsOnlyShapeOf(k)) {
        const NDArray zero(Shape::scalar(shapes_[id]->dataType()));
        values_.emplace_back(views::broadcast(zero, shapes_[id]->dims()));
      } else {
        values_.emplace_back(NDArray(nullptr, *shapes_[id]));
        areValuesKnown_ = false;
      }
    }

    inputs_.clear();
    for (const Value& value : values_) inputs_.push_back({&value, nullptr});
    return true;
  }

  bool isAffordable(const Node& node, const Call& call, std::span<const Shape> outputs) const {
    LongType allowance = kFreeElements;
    for (int k = 0; k < std::ssize(node.inputs); ++k) {
      if (!inputs_[k].isAbsent() && !call.readsOnlyShapeOf(k))
        allowance += inputs_[k].tensor().lengthOf();
    }
    return std::ranges::all_of(outputs, [&](const Shape& shape) {
      return shape.length() <= std::min(allowance, largestConstant_ + kFreeElements);
    });
  }

  void fold(const Node& node, const Call& call) {
    std::vector<Value> outputs(node.outputs.size());
    call.run({inputs_, outputs}, session_);
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      graph_.values[node.outputs[k]].constant =
          std::make_shared<const Value>(std::move(outputs[k]));
      isFolded_[node.outputs[k]] = true;
    }

    // A result that only led to other folded ones is not kept. Its node can still give it.
    for (const ValueId id : node.inputs) {
      if (id != kAbsent && --uses_[id] == 0 && isFolded_[id]) graph_.values[id].constant = nullptr;
    }
  }

  LongType lengthOfLargestConstant() const {
    LongType largest = 0;
    for (const ValueFacts& facts : graph_.values) {
      const bool isTensor = facts.constant && facts.constant->kind() == Value::Kind::Tensor;
      if (isTensor) largest = std::max(largest, facts.constant->tensor().lengthOf());
    }
    return largest;
  }

  Graph& graph_;
  std::vector<std::shared_ptr<const Shape>> shapes_;
  std::vector<int> uses_;
  std::vector<bool> isFolded_;
  LongType largestConstant_ = lengthOfLargestConstant();
  Session session_;

  std::vector<Value> values_;
  std::vector<Input> inputs_;
  bool areValuesKnown_ = false;
};

}  // namespace

void foldConstants(Graph& graph) {
  Folder folder(graph);
  for (const Node& node : graph.nodes) folder.visit(node);
}

}  // namespace sd::engine
