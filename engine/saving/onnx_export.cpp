#include "engine/saving/onnx_export.h"

#include <algorithm>

#include "engine/instructions/tap.h"
#include "engine/onnx/own_domain.h"
#include "engine/onnx/tensors.h"
#include "engine/saving/elements.h"
#include "engine/saving/model_files.h"
#include "engine/saving/spelling.h"

namespace sd::engine {
namespace {

/// For a graph that has none from a file.
constexpr int kUsualOpset = 20;

/// Well short of the 2 GiB that one file can hold.
constexpr std::size_t kLeastExternalBytes = std::size_t{1} << 30;

const std::string& outlineOfNothing() {
  static const std::string outline = proto::emptyOutline(kUsualOpset, "ndops");
  return outline;
}

/// From the axes of a ModelPort or of a ValueInfo.
template <class Axes>
KnownShape knownShapeOf(const std::optional<Axes>& axes) {
  if (!axes) return {};

  KnownShape shape = {{}, true};
  for (const auto& axis : *axes) shape.dims.push_back(std::max<LongType>(axis.extent, -1));
  return shape;
}

/// Adds what the engine can prove to what the file states.
void addFacts(const ValueFacts& facts, SavedValue& value) {
  if (facts.dtype) value.dtype = facts.dtype;
  if (!facts.dims) return;

  if (!value.shape.hasRank(static_cast<int>(facts.dims->size()))) {
    value.shape = {Ints(facts.dims->size(), -1), true};
  }
  for (int axis = 0; axis < value.shape.size(); ++axis) {
    if ((*facts.dims)[axis].isNumber()) value.shape.dims[axis] = (*facts.dims)[axis].number;
  }
}

class Exporter {
 public:
  explicit Exporter(const SavedGraph& graph)
      : graph_(graph),
        loaded_(graph.outline.empty() ? outlineOfNothing() : graph.outline, graph.constantNamed) {
    for (const SavedCall& call : graph.calls) {
      for (const std::string& name : call.inputs) introduce(name);
      for (const std::string& name : call.outputs) values_[name].name = name;
    }
    for (const std::string& name : graph.outputs) introduce(name);
    for (const std::string_view name : loaded_.names()) taken_.emplace(name);
    for (const auto& [name, value] : values_) taken_.insert(name);

    inferLoadedValues();
    for (const SavedCall& call : graph.calls) {
      try {
        spell(call);
      } catch (const Error& error) {
        fail("node '{}': {}", call.outputs[0], error.what());
      }
    }

    // A rule may have made an attribute of a constant, which is then not needed.
    std::unordered_set<std::string_view> read(graph.outputs.begin(), graph.outputs.end());
    for (const proto::NewNode& node : nodes_) read.insert(node.inputs.begin(), node.inputs.end());
    std::erase_if(constants_, [&](const SavedValue* each) { return !read.contains(each->name); });
    loaded_.prune(std::move(read));
  }

  std::size_t weightBytes() const {
    std::size_t bytes = loaded_.weightBytes();
    for (const SavedValue* each : constants_) bytes += byteCountOf(each->constant->shape());
    return bytes;
  }

  proto::Encoding encode(proto::TensorWriter& tensors) const {
    proto::GraphParts parts =
        loaded_.parts({graph_.outputs.begin(), graph_.outputs.end()}, tensors);
    for (const SavedValue* constant : constants_) addConstant(*constant, tensors, parts);
    for (const proto::NewNode& node : nodes_) parts.nodes.push_back(proto::nodeMessage(node));
    for (const SavedValue* input : inputs_) parts.inputs.push_back(infoOf(*input));

    for (const std::string& name : graph_.outputs) {
      const proto::ValueInfo* stated = loaded_.infoOf(name);
      parts.outputs.push_back(stated != nullptr ? proto::Encoding(stated->message)
                                                : infoOf(values_.at(name)));
    }
    return proto::modelMessage(graph_.outline.empty() ? outlineOfNothing() : graph_.outline, parts,
                               addedOpsets_);
  }

 private:
  const ModelPort* portOf(const std::string& input) const {
    const auto found = std::ranges::find(graph_.inputs, input, &ModelPort::name);
    return found != graph_.inputs.end() ? &*found : nullptr;
  }

  /// For a value that is read.
  void introduce(const std::string& name) {
    const auto [entry, isNew] = values_.try_emplace(name, SavedValue{name});
    if (!isNew) return;

    SavedValue& value = entry->second;
    const bool isLoaded = loaded_.names().contains(name);
    value.constant = graph_.constantNamed(name);
    if (value.constant) {
      addFacts(factsOf(value.constant), value);
      if (!isLoaded) constants_.push_back(&value);
    } else if (isLoaded) {
      const proto::ValueInfo* info = loaded_.infoOf(name);
      if (info != nullptr && info->isSequence) return;

      if (info != nullptr) value.shape = knownShapeOf(info->shape);
      if (info != nullptr && info->type != 0 && !isWidenedToBytes(info->type)) {
        value.dtype = dtypeOfOnnx(info->type);
      }
      if (info == nullptr || !graph_.calls.empty()) toInfer_.push_back(&value);
    } else {
      if (const ModelPort* port = portOf(name))
        value = {name, port->dtype, knownShapeOf(port->shape)};
      value.isOpenInput = !value.dtype;
      inputs_.push_back(&value);
    }
  }

  void inferLoadedValues() {
    if (toInfer_.empty()) return;

    Graph graph = graph_.model->graph;
    for (const proto::Tensor& weight : loaded_.model().graph.initializers) {
      const std::string name(weight.name);
      graph.values[graph_.model->names.at(name)] = factsOf(graph_.constantNamed(name));
    }
    graph.outputs.clear();
    for (const SavedValue* each : toInfer_)
      graph.outputs.push_back(graph_.model->names.at(each->name));
    removeTaps(graph);
    Passes().recognise(graph);

    for (std::size_t k = 0; k < toInfer_.size(); ++k) {
      if (graph.outputs[k] != kAbsent) addFacts(graph.values[graph.outputs[k]], *toInfer_[k]);
    }
  }

  /// Imports the domain if the model does not yet.
  int opsetOf(std::string_view domain, int usual) {
    for (const auto* opsets : {&loaded_.model().opsets, &std::as_const(addedOpsets_)}) {
      const auto found = std::ranges::find(*opsets, domain, &proto::Opset::domain);
      if (found != opsets->end()) return static_cast<int>(found->version);
    }
    addedOpsets_.push_back({domain, usual});
    return usual;
  }

  void spell(const SavedCall& call) {
    std::vector<SavedValue*> inputs(call.inputs.size());
    std::ranges::transform(call.inputs, inputs.begin(),
                           [&](const std::string& name) { return &values_.at(name); });
    SavedValue& result = values_.at(call.outputs[0]);

    Spelling spelling(result.name, inputs, call.arguments, opsetOf("", kUsualOpset), taken_);
    const std::optional<SavedValue> standard =
        call.outputs.size() == 1 ? spellInStandardOperators(call.op, spelling) : std::nullopt;
    if (standard) {
      result = {result.name, standard->dtype, standard->shape};
      std::ranges::move(spelling.finish(), std::back_inserter(nodes_));
      return;
    }

    opsetOf(kOwnDomain, kOwnVersion);
    nodes_.push_back(
        {call.op, call.inputs, call.outputs, attributesOf(call.arguments), kOwnDomain});

    const Call own(call.op, call.arguments, Call::Broadcasting::AsInLibnd4j);
    if (own.keepsShape() && !inputs.empty()) {
      if (inputs[0]->isOpenInput && !inputs[0]->dtype) inputs[0]->dtype = FLOAT32;
      result = {result.name, inputs[0]->dtype, inputs[0]->shape};
    }
  }

  void addConstant(const SavedValue& value, proto::TensorWriter& tensors,
                   proto::GraphParts& parts) const {
    const proto::Elements elements = elementsOf(value.constant);
    if (!graph_.isWeight(value.name)) {
      const Attributes attributes = Attributes().tensor("value", tensors.tensor({}, elements));
      parts.nodes.push_back(proto::nodeMessage({"Constant", {}, {value.name}, attributes}));
      return;
    }

    parts.initializers.push_back(tensors.tensor(proto::hollowTensor(value.name), elements));

    // Before version 4 of the format, each initializer had to be an input too.
    if (loaded_.model().irVersion < 4) parts.inputs.push_back(infoOf(value));
  }

  proto::Encoding infoOf(const SavedValue& value) const {
    proto::ValueInfo info;
    info.name = value.name;
    if (!value.dtype) return proto::valueInfoMessage(info);

    info.type = onnxTypeOf(*value.dtype);
    if (value.isOpenInput) info.doc = kTypeIsAssumed;
    if (!value.shape.isWhole) return proto::valueInfoMessage(info);

    const ModelPort* port = portOf(value.name);
    const bool hasNames =
        port != nullptr && port->shape && std::ssize(*port->shape) == value.shape.size();
    info.shape.emplace(value.shape.size());
    for (int axis = 0; axis < value.shape.size(); ++axis) {
      (*info.shape)[axis].extent = value.shape.dims[axis];
      if (hasNames) (*info.shape)[axis].name = (*port->shape)[axis].name;
    }
    return proto::valueInfoMessage(info);
  }

  const SavedGraph& graph_;
  LoadedPart loaded_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, SavedValue> values_;

  // Among those values.
  std::vector<SavedValue*> toInfer_;
  std::vector<const SavedValue*> inputs_;
  std::vector<const SavedValue*> constants_;

  std::vector<proto::NewNode> nodes_;
  std::vector<proto::Opset> addedOpsets_;
};

}  // namespace

void saveAsOnnx(const SavedGraph& graph, const std::filesystem::path& file,
                std::optional<bool> isExternal) {
  const Exporter exporter(graph);
  writeModelFiles(file, isExternal.value_or(exporter.weightBytes() >= kLeastExternalBytes),
                  [&](proto::TensorWriter& tensors) { return exporter.encode(tensors); });
}

}  // namespace sd::engine
