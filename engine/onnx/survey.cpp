#include "engine/onnx/survey.h"

#include "engine/onnx/operators.h"
#include "engine/onnx/own_domain.h"

namespace sd::engine {
namespace {

/// Each function is visited once, however often it is called.
class Survey {
 public:
  explicit Survey(const Import& import) : import_(import) {}

  LongType countNodes(const std::vector<proto::Node>& nodes, int depth) {
    requireShallow(depth);

    LongType count = 0;
    for (const proto::Node& node : nodes) {
      count += 1 + countNodes(node.attributes, depth);
      if (const proto::Function* function = import_.functionFor(node)) {
        count += countNodes(*function, depth);
      } else if (findOperator(node.domain, node.type) == nullptr) {
        const std::string prefix = node.domain.empty() ? "" : std::string(node.domain) + '.';
        unsupported_.try_emplace(prefix + std::string(node.type), nameOf(node));
      }
      requireFewNodes(count);
    }
    return count;
  }

  void requireAllSupported() const {
    std::string listed;
    for (const auto& [type, node] : unsupported_) {
      listed.append(listed.empty() ? "" : ", ").append(type);
      listed.append(" (node '").append(node).append("')");
    }
    require(listed.empty(), "these operators are not supported: {}", listed);
  }

 private:
  LongType countNodes(const std::vector<proto::Attribute>& attributes, int depth) {
    LongType count = 0;
    for (const proto::Attribute& attribute : attributes) {
      for (const proto::Graph& graph : attribute.graphs)
        count += countNodes(graph.nodes, depth + 1);
    }
    return count;
  }

  LongType countNodes(const proto::Function& function, int depth) {
    if (const auto known = counts_.find(&function); known != counts_.end()) return known->second;

    const LongType count =
        countNodes(function.nodes, depth + 1) + countNodes(function.defaults, depth);
    counts_.emplace(&function, count);
    return count;
  }

  const Import& import_;
  std::map<const proto::Function*, LongType> counts_;
  std::map<std::string, std::string_view> unsupported_;
};

}  // namespace

void survey(const Import& import) {
  requireKnownOwnVersion(import.model.opsets);
  for (const proto::Function& each : import.model.functions) requireKnownOwnVersion(each.opsets);

  Survey whole(import);
  whole.countNodes(import.model.graph.nodes, 0);
  whole.requireAllSupported();
}

}  // namespace sd::engine
