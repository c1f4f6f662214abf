// A chain grows forwards from its first node, for as long as elementwise calls read its values, and
// is then cut back to where only its last value is read from outside.
#include <algorithm>
#include <set>

#include "engine/instructions/call.h"
#include "engine/instructions/fused_chain.h"
#include "engine/passes/passes.h"
#include "engine/session.h"

namespace sd::engine {
namespace {

using kernels::Chain;

constexpr std::size_t kMostNodes = 24;

// A value that more nodes read cannot stay inside a chain.
constexpr std::size_t kMostReaders = 2 * kMostNodes;

/// Makes the chain of some calls, and the graph of its pieces.
class ChainBuilder {
 public:
  explicit ChainBuilder(const Graph& graph) : graph_(graph) {}

  const Ids& operands() const { return operands_; }

  void addOperand(ValueId id) {
    const int index = static_cast<int>(operands_.size());
    operands_.push_back(id);
    pieces_.inputs.push_back(remember(id, {Chain::Source::Kind::Operand, index}, {}).piece);
  }

  void addCall(const Node& node, const kernels::FormulaCall& formula) {
    Chain::Link link = {formula.kernel, {}, {}};
    Node piece = node;
    for (ValueId& id : piece.inputs) {
      const Known known = find(id, !link.inputs.empty());
      link.inputs.push_back(known.source);
      id = known.piece;
    }
    for (const double number : formula.numbers) {
      if (std::ssize(link.inputs) < formula.kernel->signature.inputs) {
        link.inputs.push_back(addNumber(number));
      } else {
        link.constants.push_back(number);
      }
    }

    if (links_.empty()) leaders_ = static_cast<int>(operands_.size());
    const int index = static_cast<int>(links_.size());
    piece.outputs = {remember(node.outputs[0], {Chain::Source::Kind::Link, index}, {}).piece};
    name_.append(links_.empty() ? "" : "+").append(node.instruction->name());
    links_.push_back(std::move(link));
    pieces_.outputs = piece.outputs;
    pieces_.nodes.push_back(std::move(piece));
  }

  std::shared_ptr<const FusedChain> finish() {
    return std::make_shared<const FusedChain>(Chain(std::move(links_), std::move(numbers_)),
                                              leaders_, Program(pieces_), name_);
  }

 private:
  struct Known {
    ValueId id;
    Chain::Source source;
    ValueId piece;
  };

  /// A call has the dtype of its first input, so only a later one can be any number.
  Known find(ValueId id, bool mayBeNumber) {
    const auto found = std::ranges::find(known_, id, &Known::id);
    if (found != known_.end()) return *found;

    const ValueFacts& facts = graph_.values[id];
    if (mayBeNumber && facts.constant && facts.rank() == 0 && isFloat(facts.dtype.value_or(BOOL))) {
      return {id, addNumber(facts.constant->value()->tensor().e<double>(0)),
              pieces_.addValue(facts)};
    }
    addOperand(id);
    return known_.back();
  }

  Known remember(ValueId id, Chain::Source source, ValueFacts facts) {
    return known_.emplace_back(Known{id, source, pieces_.addValue(std::move(facts))});
  }

  Chain::Source addNumber(double number) {
    numbers_.push_back(number);
    return {Chain::Source::Kind::Number, static_cast<int>(numbers_.size()) - 1};
  }

  const Graph& graph_;
  Ids operands_;
  int leaders_ = 0;
  std::vector<Known> known_;
  std::vector<Chain::Link> links_;
  std::vector<double> numbers_;
  Graph pieces_;
  std::string name_;
};

class ChainFuser {
 public:
  explicit ChainFuser(Graph& graph)
      : graph_(graph),
        uses_(graph.countUses()),
        readers_(graph.values.size()),
        formulas_(graph.nodes.size()) {
    Session session;
    for (int index = 0; index < std::ssize(graph.nodes); ++index) {
      const Node& node = graph.nodes[index];
      for (const ValueId id : node.inputs) {
        if (id != kAbsent) readers_[id].push_back(index);
      }

      const Call* call = node.instruction->asCall();
      if (call == nullptr || node.outputs.size() != 1) continue;
      if (!isFloat(graph.values[node.outputs[0]].dtype.value_or(FLOAT32))) continue;
      formulas_[index] = call->formula(static_cast<int>(node.inputs.size()), session);
    }
  }

  /// Layers choose first.
  void run() {
    for (int index = 0; index < std::ssize(graph_.nodes); ++index) {
      const auto& instruction = graph_.nodes[index].instruction;
      if (instruction && instruction->asLayer() != nullptr) fuse(grow(index));
    }
    for (int index = 0; index < std::ssize(graph_.nodes); ++index) {
      if (formulas_[index].kernel != nullptr) fuse(grow(index));
    }
    std::erase_if(graph_.nodes, [](const Node& node) { return node.instruction == nullptr; });
  }

 private:
  ValueId outputOf(int node) const { return graph_.nodes[node].outputs[0]; }

  /// Whether a call is known to stretch the chain's values, which would be computed many times.
  bool stretches(int node, int head) const {
    const std::optional<Symbols>& wide = graph_.values[outputOf(node)].dims;
    const std::optional<Symbols>& own = graph_.values[outputOf(head)].dims;
    return wide && own &&
           !std::ranges::equal(*own, *wide, [](const Symbol& from, const Symbol& to) {
             return from != Symbol::of(1) || to == from;
           });
  }

  std::vector<int> grow(int head) const {
    std::vector<int> nodes;
    std::size_t best = 1;
    std::set<int> candidates = {head};
    std::set<ValueId> inside;
    std::set<ValueId> outside;
    int usesOutside = 0;

    while (!candidates.empty() && nodes.size() < kMostNodes) {
      const int next = candidates.extract(candidates.begin()).value();
      if (next != head && (formulas_[next].kernel == nullptr || stretches(next, head))) break;

      for (const ValueId id : graph_.nodes[next].inputs) {
        if (inside.contains(id)) {
          --usesOutside;
        } else if (formulas_[next].kernel != nullptr) {
          outside.insert(id);
        }
      }
      if (outside.size() >= Chain::kMostOperands) break;

      nodes.push_back(next);
      if (usesOutside == 0) best = nodes.size();

      const std::vector<int>& readers = readers_[outputOf(next)];
      if (readers.size() > kMostReaders) break;
      candidates.insert(readers.begin(), readers.end());
      inside.insert(outputOf(next));
      usesOutside += uses_[outputOf(next)];
    }
    nodes.resize(best);
    return nodes;
  }

  /// The new node stands where the last one did.
  void fuse(const std::vector<int>& nodes) {
    if (nodes.size() < 2) return;

    const Node head = graph_.nodes[nodes[0]];
    const bool hasLayer = head.instruction->asLayer() != nullptr;
    ChainBuilder builder(graph_);
    if (hasLayer) builder.addOperand(head.outputs[0]);

    for (const int index : nodes) {
      if (formulas_[index].kernel != nullptr)
        builder.addCall(graph_.nodes[index], formulas_[index]);
      formulas_[index] = {};
      graph_.nodes[index].instruction = nullptr;
    }

    Node& fused = graph_.nodes[nodes.back()];
    fused.origin = head.origin;
    fused.inputs = hasLayer ? head.inputs : Ids();
    fused.inputs.insert(fused.inputs.end(), builder.operands().begin() + (hasLayer ? 1 : 0),
                        builder.operands().end());
    if (hasLayer) {
      fused.instruction = std::make_shared<FusedLayer>(
          head.instruction, static_cast<int>(head.inputs.size()), builder.finish());
    } else {
      fused.instruction = builder.finish();
    }
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<std::vector<int>> readers_;

  /// Of each node that a chain may still take.
  std::vector<kernels::FormulaCall> formulas_;
};

}  // namespace

void fuseChains(Graph& graph) {
  ChainFuser(graph).run();
}

}  // namespace sd::engine
