#include "engine/saving/loaded_part.h"

#include <algorithm>

#include "engine/onnx/node_order.h"
#include "engine/saving/elements.h"

namespace sd::engine {
namespace {

namespace proto = ndops::onnx;

using Names = std::unordered_set<std::string_view>;

/// Null unless it is a Constant node whose elements the outline has left out.
const proto::Tensor* hollowValueOf(const proto::Node& node) {
  if (node.type != "Constant" || !node.domain.empty()) return nullptr;

  const auto value = std::ranges::find_if(
      node.attributes, [](const proto::Attribute& each) { return !each.tensors.empty(); });
  return value != node.attributes.end() ? value->tensors.data() : nullptr;
}

bool givesAnyOf(const proto::Node& node, const Names& names) {
  return std::ranges::any_of(node.outputs,
                             [&](auto name) { return !name.empty() && names.contains(name); });
}

}  // namespace

LoadedPart::LoadedPart(std::string_view outline, ConstantLookup constantNamed)
    : model_(proto::parseModel(outline)),
      constantNamed_(std::move(constantNamed)),
      nodes_(inRunningOrder(model_.graph.nodes)) {
  const proto::Graph& graph = model_.graph;
  for (const proto::Tensor& tensor : graph.initializers) names_.insert(tensor.name);
  for (const proto::ValueInfo& input : graph.inputs) names_.insert(input.name);
  for (const proto::Node* node : nodes_) names_.insert(node->outputs.begin(), node->outputs.end());

  // What has no name was never loaded, and so has no elements to write.
  std::erase_if(nodes_, [&](const proto::Node* node) { return !givesAnyOf(*node, names_); });
  std::erase_if(model_.graph.initializers, [](const auto& tensor) { return tensor.name.empty(); });

  for (const std::string_view message : graph.valueInfos) {
    if (const auto info = proto::parseValueInfo(message)) valueInfos_.push_back(*info);
  }
  for (const auto* infos : {&graph.outputs, &graph.inputs, &std::as_const(valueInfos_)}) {
    for (const proto::ValueInfo& info : *infos) infos_.try_emplace(info.name, info);
  }
}

const proto::ValueInfo* LoadedPart::infoOf(std::string_view name) const {
  const auto found = infos_.find(name);
  return found != infos_.end() && names_.contains(name) ? &found->second : nullptr;
}

void LoadedPart::prune(Names wanted) {
  Names everRead;
  std::vector<const proto::Node*> kept;
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    const std::vector<std::string_view> read = namesReadBy(**node);
    everRead.insert(read.begin(), read.end());
    if (!givesAnyOf(**node, wanted)) continue;

    wanted.insert(read.begin(), read.end());
    kept.push_back(*node);
  }
  nodes_.assign(kept.rbegin(), kept.rend());

  proto::Graph& graph = model_.graph;
  std::erase_if(graph.initializers, [&](const proto::Tensor& tensor) {
    everRead.insert(tensor.name);
    return !wanted.contains(tensor.name);
  });

  // An input that the model never read stays, since its callers feed it.
  std::erase_if(graph.inputs, [&](const proto::ValueInfo& input) {
    return everRead.contains(input.name) && !wanted.contains(input.name);
  });
  std::erase_if(valueInfos_, [&](const auto& info) { return !wanted.contains(info.name); });
}

std::shared_ptr<const Constant> LoadedPart::constantOf(std::string_view name) const {
  std::shared_ptr<const Constant> constant = constantNamed_(std::string(name));
  require(constant != nullptr, "the constant '{}' has no value", name);
  return constant;
}

std::size_t LoadedPart::weightBytes() const {
  std::size_t bytes = 0;
  for (const proto::Tensor& tensor : model_.graph.initializers) {
    bytes += byteCountOf(constantOf(tensor.name)->shape());
  }
  for (const proto::Node* node : nodes_) {
    if (hollowValueOf(*node) != nullptr)
      bytes += byteCountOf(constantOf(node->outputs[0])->shape());
  }
  return bytes;
}

proto::GraphParts LoadedPart::parts(const Names& outputs, proto::TensorWriter& tensors) const {
  proto::GraphParts parts;
  for (const proto::Node* node : nodes_) {
    if (const proto::Tensor* value = hollowValueOf(*node)) {
      const proto::Elements elements = elementsOf(constantOf(node->outputs[0]), value->type);
      parts.nodes.push_back(tensors.constantNode(node->message, elements));
    } else {
      parts.nodes.emplace_back(node->message);
    }
  }
  for (const proto::Tensor& tensor : model_.graph.initializers) {
    const proto::Elements elements = elementsOf(constantOf(tensor.name), tensor.type);
    parts.initializers.push_back(tensors.tensor(tensor.message, elements));
  }
  for (const proto::ValueInfo& input : model_.graph.inputs)
    parts.inputs.emplace_back(input.message);
  for (const proto::ValueInfo& info : valueInfos_) {
    if (!outputs.contains(info.name)) parts.valueInfos.emplace_back(info.message);
  }
  return parts;
}

}  // namespace sd::engine
