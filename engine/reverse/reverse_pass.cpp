#include "engine/reverse/reverse_pass.h"

#include <algorithm>
#include <map>

#include "engine/instructions/node_call.h"
#include "engine/instructions/tap.h"
#include "engine/reverse/backward.h"
#include "engine/reverse/gradient_calls.h"

namespace sd::engine {
namespace {

template <class Kind>
const Kind* instructionOf(const Node& node) {
  return dynamic_cast<const Kind*>(node.instruction.get());
}

/// What Calls and NodeCalls have in common.
struct OpUse {
  /// The op is null for any other node, and for Merge.
  explicit OpUse(const Node& node) : inputCount(static_cast<int>(node.inputs.size())) {
    if (const Call* call = node.instruction->asCall()) {
      op = &call->op();
      arguments = &call->arguments();
    } else if (const auto* general = instructionOf<NodeCall>(node)) {
      op = general->op();
      arguments = &general->arguments();
      inputCount = general->inputCount();
    }
  }

  bool readsOnlyShapeOf(int input) const {
    if (op == nullptr) return false;

    const auto inputs = op->describe().parameters(ops::OpParameter::Kind::Input);
    return input < std::ssize(inputs) && inputs[input].givesOnlyShape;
  }

  ops::DeclarableOp* op = nullptr;
  const Arguments* arguments = nullptr;
  int inputCount;
};

bool isBranching(const Node& node) {
  const auto* general = instructionOf<NodeCall>(node);
  return general != nullptr && (general->isSwitch() || general->op() == nullptr);
}

/// Whether each value is a float that is computed from a wanted one.
std::vector<bool> findActive(const Graph& graph, std::span<const Node> nodes,
                             std::span<const ValueId> wanted) {
  std::vector<bool> isActive(graph.values.size());
  for (const ValueId id : wanted) isActive[id] = true;

  for (const Node& node : nodes) {
    const OpUse use(node);
    bool isReached = false;
    for (int k = 0; k < use.inputCount && !isReached; ++k) {
      isReached = node.inputs[k] != kAbsent && isActive[node.inputs[k]] && !use.readsOnlyShapeOf(k);
    }
    if (!isReached || (use.op != nullptr && use.op->describe().facts().stopsGradients)) continue;

    for (const ValueId id : node.outputs) {
      if (isFloat(graph.values[id].dtype.value_or(FLOAT32))) isActive[id] = true;
    }
  }
  return isActive;
}

/// The changes to the forward pass that its reverse passes need.
struct Additions {
  /// The record that a node fills, by its position.
  std::unordered_map<std::size_t, int> records;
  std::unordered_multimap<ValueId, Node> outlines;
};

class ReversePass {
 public:
  /// `position` is that of a PendingGradients.
  ReversePass(Graph& graph, std::size_t position, Additions& additions)
      : pending_(graph.nodes[position]),
        forward_(std::span(graph.nodes).first(position)),
        objectives_(
            std::span(pending_.inputs)
                .first(2 * std::size_t(instructionOf<PendingGradients>(pending_)->objectives()))),
        wanted_(std::span(pending_.inputs).subspan(objectives_.size())),
        graph_(graph, findActive(graph, forward_, wanted_),
               std::ranges::any_of(forward_, isBranching)),
        additions_(additions) {}

  /// The nodes that give the outputs of the PendingGradients.
  std::vector<Node> expand() {
    graph_.speakFor(pending_);
    for (std::size_t k = 0; k < objectives_.size(); k += 2)
      seed(objectives_[k], objectives_[k + 1]);

    for (std::size_t position = forward_.size(); position-- > 0;) {
      try {
        differentiate(position);
      } catch (const Error& error) {
        fail("node '{}': {}", forward_[position].origin->name, error.what());
      }
    }

    std::vector<Node> nodes = graph_.takeNodes();
    for (std::size_t k = 0; k < wanted_.size(); ++k) {
      nodes.push_back(tapNode(graph_.gradientOf(wanted_[k]), pending_.outputs[k]));
    }
    nodes.push_back({makeBarrier(), doubtful_, {pending_.outputs.back()}, pending_.origin});
    additions_.outlines.merge(graph_.takeOutlines());
    return nodes;
  }

 private:
  void seed(ValueId objective, ValueId weights) {
    if (!graph_.isActive(objective)) return;

    // The objective itself, so that whatever is wrong with it is found.
    Ids inputs = {objective};
    if (weights != kAbsent) inputs.push_back(weights);
    graph_.contribute(objective, graph_.add(makeSeed(), inputs));
  }

  void differentiate(std::size_t position) {
    const Node& node = forward_[position];
    const OpUse use(node);
    const auto* general = instructionOf<NodeCall>(node);

    std::vector<int> graded;
    Ids incoming;
    for (int k = 0; k < std::ssize(node.outputs); ++k) {
      if (graph_.gradientOf(node.outputs[k]) == kAbsent) continue;

      graded.push_back(general != nullptr ? general->picks()[k] : k);
      incoming.push_back(graph_.gradientOf(node.outputs[k]));
    }
    if (incoming.empty()) return;

    graph_.speakFor(node);
    if (isTap(node) || (general != nullptr && general->isSwitch())) {
      // Only the gradient from the branch that was taken is live.
      for (const ValueId term : incoming) graph_.contribute(node.inputs[0], term);
    } else if (use.op != nullptr) {
      differentiateCall(position, graded, incoming);
    } else if (general != nullptr) {
      const Ids terms =
          graph_.addAll(makeUnmerge(), use.inputCount, {node.outputs.back(), incoming[0]});
      for (int k = 0; k < use.inputCount; ++k) graph_.contribute(node.inputs[k], terms[k]);
    } else {
      require(!node.origin->onnxOperator.empty(), "a gradient cannot be differentiated again");
      fail("{} has no gradient", node.origin->onnxOperator);
    }
  }

  void differentiateCall(std::size_t position, const std::vector<int>& graded,
                         const Ids& incoming) {
    const Node& node = forward_[position];
    const OpUse use(node);
    const Call* call = node.instruction->asCall();
    const ops::GradientPlan plan =
        ops::planGradient(*use.op, use.inputCount,
                          call != nullptr ? static_cast<int>(node.outputs.size())
                                          : std::min(graded.back(), kMostOutputs) + 1);

    std::vector<bool> isServed(use.inputCount);
    for (const int input : plan.differentiatedInputs) {
      if (input >= 0) isServed[input] = true;
    }
    std::vector<int> served;
    std::vector<int> unserved;
    for (int k = 0; k < use.inputCount; ++k) {
      if (!graph_.isActive(node.inputs[k]) || use.readsOnlyShapeOf(k)) continue;
      (isServed[k] ? served : unserved).push_back(k);
    }

    if (call != nullptr && call->isPure() && unserved.empty() && !graph_.mayBeDead()) {
      requireGradientsThrough(*use.op, plan, graded);
      if (!applyGradientRule(graph_, node)) callGradientOp(graph_, node, {served});
      return;
    }

    Backward::Task task = {use.op, *use.arguments, use.inputCount, recordOf(position),
                           graded, unserved};
    for (int k = 0; k < std::ssize(plan.differentiatedInputs); ++k) {
      if (std::ranges::binary_search(served, plan.differentiatedInputs[k])) task.picks.push_back(k);
    }

    Ids inputs(node.inputs.begin(), node.inputs.begin() + use.inputCount);
    inputs.insert(inputs.end(), incoming.begin(), incoming.end());
    inputs.push_back(node.outputs.back());
    const Ids terms = graph_.addAll(std::make_shared<Backward>(task),
                                    static_cast<int>(task.picks.size()) + 1, inputs);

    for (std::size_t k = 0; k < task.picks.size(); ++k) {
      graph_.contribute(node.inputs[plan.differentiatedInputs[task.picks[k]]], terms[k]);
    }
    if (!unserved.empty()) doubtful_.push_back(terms.back());
  }

  int recordOf(std::size_t position) {
    const int next = static_cast<int>(additions_.records.size());
    return additions_.records.try_emplace(position, next).first->second;
  }

  // Which inputs get gradients does not depend on how many more outputs there are.
  static constexpr int kMostOutputs = 1 << 10;

  const Node& pending_;
  std::span<const Node> forward_;
  std::span<const ValueId> objectives_;
  std::span<const ValueId> wanted_;
  ReverseGraph graph_;
  Additions& additions_;

  /// The tokens of gradients that leave an active input out.
  Ids doubtful_;
};

}  // namespace

void PendingGradients::run(Operands /*operands*/, Session& /*session*/) const {
  fail("the reverse pass has not been expanded");
}

int expandGradients(Graph& graph) {
  Additions additions;
  std::map<std::size_t, std::vector<Node>> expansions;
  for (std::size_t position = 0; position < graph.nodes.size(); ++position) {
    if (instructionOf<PendingGradients>(graph.nodes[position]) == nullptr) continue;
    expansions[position] = ReversePass(graph, position, additions).expand();
  }

  std::vector<Node> nodes;
  const auto appendOutlines = [&](const Ids& values) {
    for (const ValueId id : values) {
      const auto [first, last] = additions.outlines.equal_range(id);
      for (auto entry = first; entry != last; ++entry) nodes.push_back(entry->second);
    }
  };

  appendOutlines(graph.inputs);
  for (std::size_t position = 0; position < graph.nodes.size(); ++position) {
    Node& node = graph.nodes[position];
    if (const auto expansion = expansions.find(position); expansion != expansions.end()) {
      std::ranges::move(expansion->second, std::back_inserter(nodes));
    } else {
      if (const auto record = additions.records.find(position); record != additions.records.end()) {
        node.instruction = std::make_shared<Recorded>(node.instruction, record->second);
      }
      nodes.push_back(node);
    }
    appendOutlines(node.outputs);
  }

  graph.nodes = std::move(nodes);
  removeTaps(graph);
  graph.prune();
  return static_cast<int>(additions.records.size());
}

}  // namespace sd::engine
