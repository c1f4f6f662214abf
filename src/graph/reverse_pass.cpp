#include "graph/reverse_pass.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "errors/message.h"
#include "ndops/gradient_plan.h"

namespace sd::graph {
namespace {

using Names = std::vector<std::string>;

class ReversePass {
 public:
  ReversePass(Definition& graph, const std::vector<Objective>& objectives,
              const std::vector<Gradient>& gradients)
      : graph_(graph), leadsToWanted_(graph.size()) {
    for (const Gradient& gradient : gradients) wanted_.insert(keyOf(gradient.withRespectTo));

    std::vector<int> roots;
    for (const Objective& objective : objectives)
      roots.push_back(graph.find(objective.value).vertex);
    const std::vector<int> order = graph.inRunningOrder(roots);
    for (const int index : order) leadsToWanted_[index] = passesGradientOn(graph[index]);

    for (const Objective& objective : objectives) seed(objective);
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): adding vertices moves them
      const Vertex forward = graph[*index];
      if (leadsToWanted_[*index]) inNode(forward, [&] { differentiate(forward); });
    }

    // Every result waits for every doubtful vertex. Through one barrier, that takes the sum of
    // their numbers in edges, and not the product.
    Vertex barrier;
    barrier.after = std::move(doubtful_);
    const std::string checked = add(std::move(barrier), Role::Barrier, "the objectives");
    for (const Gradient& gradient : gradients) conclude(gradient, checked);
  }

 private:
  /// One spelling for each value: the name of its node or variable, and the output's number.
  using Key = std::pair<std::string, int>;

  Key keyOf(const std::string& value) const {
    const Port port = graph_.find(value);
    return {port.vertex == Port::kVariable ? value : graph_[port.vertex].name, port.output};
  }

  bool needsGradient(const std::string& value) const {
    const int vertex = graph_.find(value).vertex;
    return wanted_.contains(keyOf(value)) || (vertex != Port::kVariable && leadsToWanted_[vertex]);
  }

  bool passesGradientOn(const Vertex& vertex) const {
    if (vertex.declared != nullptr && vertex.declared->describe().facts().stopsGradients)
      return false;
    return std::ranges::any_of(vertex.inputs,
                               [&](const std::string& input) { return needsGradient(input); });
  }

  /// Gives the vertex a name that tells a reader of an error what it is for.
  std::string add(Vertex vertex, Role role, const std::string& subject) {
    vertex.role = role;
    vertex.name = message("gradient of {} (#{})", subject, graph_.size());
    std::ranges::replace(vertex.name, ':', '.');
    graph_.add(std::move(vertex));
    return graph_[graph_.size() - 1].name;
  }

  std::string add(Names inputs, Role role, const std::string& subject) {
    Vertex vertex;
    vertex.inputs = std::move(inputs);
    return add(std::move(vertex), role, subject);
  }

  void contribute(const std::string& value, std::string term) {
    if (needsGradient(value)) terms_[keyOf(value)].push_back(std::move(term));
  }

  /// The sum of a value's terms. They are all known once its users have been differentiated.
  std::string total(const Key& key, Names& terms) {
    if (terms.size() > 1) terms = {add(terms, Role::Sum, key.first)};
    return terms.front();
  }

  void seed(const Objective& objective) {
    Names inputs = {objective.value};
    if (!objective.weights.empty()) inputs.push_back(objective.weights);
    contribute(objective.value, add(inputs, Role::Seed, objective.value));
  }

  void differentiate(const Vertex& forward) {
    std::vector<int> outputs;
    Names incoming;
    for (auto entry = terms_.lower_bound({forward.name, 0});
         entry != terms_.end() && entry->first.first == forward.name; ++entry) {
      outputs.push_back(entry->first.second);
      incoming.push_back(total(entry->first, entry->second));
    }
    if (incoming.empty()) return;

    if (forward.role == Role::Merge) {
      const std::string unmerge =
          add(Names{forward.name, incoming[0]}, Role::Unmerge, forward.name);
      for (int k = 0; k < std::ssize(forward.inputs); ++k) {
        contribute(forward.inputs[k], message("{}:{}", unmerge, k));
      }
      return;
    }

    require(forward.role == Role::Call, "a gradient cannot be differentiated again");
    if (forward.declared->signature().isDivergent()) {
      // Only the gradient from the branch that was taken is live.
      for (const std::string& term : incoming) contribute(forward.inputs[0], term);
    } else {
      differentiateCall(forward, outputs, incoming);
    }
  }

  void differentiateCall(const Vertex& forward, const std::vector<int>& outputs,
                         const Names& incoming) {
    const int inputCount = static_cast<int>(forward.inputs.size());
    const std::vector<int> differentiated =
        ops::planGradient(*forward.declared, inputCount, outputs.back() + 1).differentiatedInputs;

    Vertex backward = forward;
    backward.after.clear();
    backward.inputs.insert(backward.inputs.begin(), forward.name);
    backward.inputs.insert(backward.inputs.end(), incoming.begin(), incoming.end());
    backward.gradedOutputs = outputs;

    std::vector<bool> isServed(inputCount);
    for (const int input : differentiated) {
      if (input >= 0) isServed[input] = true;
    }
    for (int k = 0; k < inputCount; ++k) {
      if (!isServed[k] && needsGradient(forward.inputs[k])) backward.unservedInputs.push_back(k);
    }

    const bool hasUnserved = !backward.unservedInputs.empty();
    const std::string name = add(std::move(backward), Role::Backward, forward.name);
    if (hasUnserved) doubtful_.push_back(name);

    for (int k = 0; k < std::ssize(differentiated); ++k) {
      if (differentiated[k] < 0) continue;
      contribute(forward.inputs[differentiated[k]], message("{}:{}", name, k));
    }
  }

  void conclude(const Gradient& gradient, const std::string& barrier) {
    Vertex result;
    result.name = gradient.name;
    result.role = Role::GradientOrZeros;
    result.inputs = {gradient.withRespectTo};
    result.after = {barrier};

    const auto found = terms_.find(keyOf(gradient.withRespectTo));
    if (found != terms_.end()) result.inputs.push_back(total(found->first, found->second));
    graph_.add(std::move(result));
  }

  Definition& graph_;
  std::set<Key> wanted_;

  /// For each forward vertex, whether a wanted value is among what it is computed from.
  std::vector<bool> leadsToWanted_;

  /// The gradients that reach each value, one for each of its uses.
  std::map<Key, Names> terms_;

  /// Backward vertices that leave an input without a gradient. That is right for indices and
  /// shapes but would be a silent error for floats, which only a run can tell apart.
  Names doubtful_;
};

}  // namespace

void addReversePass(Definition& graph, const std::vector<Objective>& objectives,
                    const std::vector<Gradient>& gradients) {
  const ReversePass pass(graph, objectives, gradients);
}

}  // namespace sd::graph
