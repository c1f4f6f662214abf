// Which weights are trained if the user does not say. An ONNX file does not tell the parameters
// that were learnt from the tables that were not, so that is judged by their use and their values.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "graph/definition.h"

namespace sd::graph {
namespace {

/// How many of an operator's inputs may be learnt. The rest are statistics, bounds or tables.
std::size_t learntInputsOf(const NodeSummary& node) {
  constexpr std::pair<std::string_view, std::size_t> kLimits[] = {
      {"ArgMax", 0},   {"ArgMin", 0},      {"BatchNormalization", 3},
      {"CastLike", 1}, {"Clip", 1},        {"DequantizeLinear", 0},
      {"Equal", 0},    {"Greater", 0},     {"GreaterOrEqual", 0},
      {"Less", 0},     {"LessOrEqual", 0}, {"MatMulNBits", 1},
      {"Pad", 1},      {"Resize", 1},      {"RotaryEmbedding", 1},
      {"Shape", 0},    {"Size", 0},        {"Upsample", 1},
  };
  for (const auto& [op, limit] : kLimits) {
    if (node.op == op) return std::min(limit, node.inputs.size());
  }
  return node.inputs.size();
}

bool passesGradientsTo(const Vertex& vertex, std::size_t input) {
  if (vertex.role != Role::Call) return vertex.role == Role::Merge;

  const ops::OpDescription op = vertex.declared->describe();
  const std::vector<ops::OpParameter> inputs = op.parameters(ops::OpParameter::Kind::Input);
  if (op.facts().stopsGradients) return false;
  return input >= inputs.size() || !(inputs[input].givesOnlyShape || inputs[input].holdsIndices);
}

/// The names of all values that `loss` is computed from in a way that can be learnt.
std::unordered_set<std::string_view> sourcesOf(const Definition& graph, std::string_view loss) {
  std::unordered_map<std::string_view, const NodeSummary*> producers;
  if (graph.file() != nullptr) {
    for (const NodeSummary& node : graph.file()->nodes) {
      for (const std::string& output : node.outputs) producers[output] = &node;
    }
  }

  std::unordered_set<std::string_view> sources;
  std::vector<std::string_view> pending = {loss};
  while (!pending.empty()) {
    const std::string_view value = pending.back();
    pending.pop_back();
    if (value.empty() || !sources.insert(value).second) continue;

    if (const int index = graph.find(value).vertex(); index >= 0) {
      const Vertex& vertex = graph[index];
      for (std::size_t k = 0; k < vertex.inputs.size(); ++k) {
        if (passesGradientsTo(vertex, k)) pending.emplace_back(vertex.inputs[k]);
      }
    } else if (const auto found = producers.find(value); found != producers.end()) {
      const NodeSummary& node = *found->second;
      for (std::size_t k = 0; k < learntInputsOf(node); ++k) pending.emplace_back(node.inputs[k]);
    }
  }
  return sources;
}

/// Whether it holds 0 and just one other value, which keeps or bars what it is applied to.
bool isMask(const engine::Constant& weight) {
  constexpr double kBarrier = -1e4;
  bool hasZero = false;
  std::optional<double> other;

  // Row by row, since any other weight is told by its first few values.
  for (LongType row = 0; row < weight.shape().dims()[0]; ++row) {
    for (const double value : weight.rows(row, 1).asVectorT<double>()) {
      const bool fits = other ? value == *other : value == 1 || value <= kBarrier;
      if (value != 0 && !fits) return false;
      if (value != 0) other = value;
      hasZero = hasZero || value == 0;
    }
  }
  return hasZero && other;
}

}  // namespace

std::vector<std::string> Graph::trainableWeights(std::string_view loss) const {
  const std::unordered_set<std::string_view> sources = sourcesOf(*definition_, loss);

  std::vector<std::string> names;
  for (const Weight& weight : definition_->weights()) {
    const Shape& shape = weight.value->shape();
    if (!weight.isListed || !isFloat(shape.dataType()) || !sources.contains(weight.name)) continue;

    const bool isFromFile = weight.inFile != engine::kAbsent;
    if (!isFromFile || (shape.rank() > 0 && !isMask(*weight.value))) names.push_back(weight.name);
  }
  return names;
}

}  // namespace sd::graph
