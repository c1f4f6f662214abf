#include "engine/onnx/scope.h"

#include <algorithm>

#include "engine/instructions/tap.h"
#include "engine/onnx/node_order.h"
#include "engine/onnx/operators.h"
#include "engine/onnx/tensors.h"

namespace sd::engine {

void requireShallow(int depth) {
  require(depth <= proto::kMostNesting, "subgraphs and functions are nested more than {} deep",
          proto::kMostNesting);
}

void requireFewNodes(LongType count) {
  constexpr LongType kMostNodes = 2'000'000;
  require(count <= kMostNodes, "with its functions inlined, the model has more than {} nodes",
          kMostNodes);
}

std::string_view nameOf(const proto::Node& node) {
  return node.name.empty() && !node.outputs.empty() ? node.outputs[0] : node.name;
}

Import::Import(const proto::Model& file, proto::Source& bytes, const Passes& chosen)
    : model(file), source(bytes), passes(chosen) {
  for (const proto::Function& each : model.functions) {
    functions.try_emplace({each.domain, each.name, each.overload}, &each);
  }
}

const proto::Function* Import::functionFor(const proto::Node& node) const {
  const auto found = functions.find({node.domain, node.type, node.overload});
  return found != functions.end() ? found->second : nullptr;
}

ValueId Draft::capture(const Draft& owner, ValueId id) {
  if (&owner == this || id == kAbsent) return id;

  const ValueId outerId = outer->capture(owner, id);
  const auto [entry, isNew] = captured.try_emplace(outerId, kAbsent);
  if (!isNew) return entry->second;

  const ValueFacts& facts = outer->graph.values[outerId];
  if (facts.constant && !facts.isDefault) {
    entry->second = graph.addValue(facts);
  } else {
    entry->second = graph.inputs.emplace_back(graph.addValue());
    outerValues.push_back(outerId);
  }
  if (outer->storedTypes.contains(outerId))
    storedTypes[entry->second] = outer->storedTypes[outerId];
  return entry->second;
}

Scope::Scope(Import& import, Draft& draft, Scope* outer)
    : import_(import),
      draft_(draft),
      outer_(outer),
      caller_(outer != nullptr ? outer->caller_ : nullptr) {
  requireShallow(import.depth);
  ++import.depth;
}

Scope::~Scope() {
  --import_.depth;
}

void Scope::define(std::string_view name, ValueId id) {
  require(name.empty() || names_.try_emplace(name, id).second, "the value '{}' is defined twice",
          name);
}

ValueId Scope::valueOf(std::string_view name) {
  if (name.empty()) return kAbsent;

  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    const auto found = scope->names_.find(name);
    if (found != scope->names_.end()) return draft_.capture(scope->draft_, found->second);
  }
  fail("nothing gives the value '{}'", name);
}

Scope::BoundAttribute Scope::attributeOf(const proto::Node& node, std::string_view name) {
  const auto own = std::ranges::find(node.attributes, name, &proto::Attribute::name);
  if (own == node.attributes.end()) return {};
  if (own->reference.empty()) return {&*own, this};

  require(caller_ != nullptr, "the attribute {} refers to a function's, outside any function",
          name);
  const BoundAttribute given = caller_->scope.attributeOf(caller_->node, own->reference);
  if (given.attribute != nullptr) return given;

  const auto& defaults = caller_->function.defaults;
  const auto usual = std::ranges::find(defaults, own->reference, &proto::Attribute::name);
  return usual != defaults.end() ? BoundAttribute{&*usual, this} : BoundAttribute();
}

int Scope::versionOf(std::string_view domain) const {
  const auto& ofModel = import_.model.opsets;
  for (const auto* opsets : {caller_ != nullptr ? &caller_->function.opsets : &ofModel, &ofModel}) {
    const auto found = std::ranges::find(*opsets, domain, &proto::Opset::domain);
    if (found != opsets->end())
      return static_cast<int>(std::clamp<LongType>(found->version, 0, 1000));
  }
  require(!domain.empty(), "the file names no opset");
  return 1;
}

ValueId Scope::addTensor(const proto::Tensor& tensor) {
  const std::shared_ptr<const Constant> constant = constantOf(tensor, import_.source);
  if (!constant->isSmall()) import_.weights.push_back(constant);

  const ValueId id = draft_.graph.addValue(factsOf(constant));
  draft_.storedTypes[id] = tensor.type;
  return id;
}

void Scope::lowerGraph(const proto::Graph& graph) {
  for (const proto::Tensor& tensor : graph.initializers) define(tensor.name, addTensor(tensor));
  for (const proto::SparseTensor& tensor : graph.sparseInitializers) {
    define(tensor.values.name, draft_.graph.addConstant(readTensor(tensor, import_.source)));
  }

  if (import_.isForGraph && outer_ == nullptr) {
    for (ValueFacts& initializer : draft_.graph.values) initializer.isDefault = true;
  }

  for (const proto::ValueInfo& input : graph.inputs) {
    const auto initializer = names_.find(input.name);
    if (initializer != names_.end() && draft_.graph.values[initializer->second].constant) {
      draft_.graph.values[initializer->second].isDefault = outer_ == nullptr;
    } else {
      const ValueId id = draft_.graph.inputs.emplace_back(draft_.graph.addValue());
      if (isWidenedToBytes(input.type)) draft_.storedTypes[id] = input.type;
      define(input.name, id);
    }
  }

  lowerNodes(graph.nodes);
  for (const proto::ValueInfo& output : graph.outputs) {
    const ValueId id = valueOf(output.name);
    draft_.graph.outputs.push_back(id);
  }
}

void Scope::lowerNodes(std::span<const proto::Node> nodes) {
  for (const proto::Node* node : inRunningOrder(nodes)) {
    try {
      lowerNode(*node);
    } catch (const Error& error) {
      fail("node '{}' ({}): {}", nameOf(*node), node->type, error.what());
    }
  }
}

void Scope::lowerNode(const proto::Node& node) {
  requireFewNodes(++import_.nodeCount);

  const LongType firstNewValue = std::ssize(draft_.graph.values);
  Ids outputs;
  if (const proto::Function* function = import_.functionFor(node)) {
    outputs = inlineFunction(*function, node);
  } else {
    const Operator& entry = *findOperator(node.domain, node.type);
    const int version = versionOf(node.domain);
    require(version >= entry.since, "it is supported from opset {} on, and the file has opset {}",
            entry.since, version);
    require(version <= kNewestOpset, "the file has opset {}, and the newest that is known is {}",
            version, kNewestOpset);

    Lowering lowering(node, *this, version);
    entry.lower(lowering);
    outputs = lowering.outputs();
    for (int k = 0; k < lowering.outputCount(); ++k) {
      require(outputs[k] != kAbsent || !lowering.wants(k), "its output {} ('{}') is not supported",
              k, node.outputs[k]);
    }
  }

  const bool keepsNamesApart = import_.isForGraph && outer_ == nullptr && caller_ == nullptr;
  for (std::size_t k = 0; k < node.outputs.size(); ++k) {
    const bool isAlias = outputs[k] != kAbsent && outputs[k] < firstNewValue;
    define(node.outputs[k], keepsNamesApart && isAlias ? tapped(outputs[k]) : outputs[k]);
  }
}

ValueId Scope::tapped(ValueId id) {
  const ValueId own = draft_.graph.addValue();
  draft_.graph.nodes.push_back(tapNode(id, own));
  if (draft_.storedTypes.contains(id)) draft_.storedTypes[own] = draft_.storedTypes[id];
  return own;
}

Ids Scope::inlineFunction(const proto::Function& function, const proto::Node& node) {
  require(node.inputs.size() <= function.inputs.size() &&
              node.outputs.size() <= function.outputs.size(),
          "the function has {} inputs and {} outputs, and the node {} and {}",
          function.inputs.size(), function.outputs.size(), node.inputs.size(), node.outputs.size());

  const Caller caller = {function, node, *this};
  Scope body(import_, draft_, nullptr);
  body.caller_ = &caller;
  for (std::size_t k = 0; k < function.inputs.size(); ++k) {
    body.define(function.inputs[k], k < node.inputs.size() ? valueOf(node.inputs[k]) : kAbsent);
  }
  body.lowerNodes(function.nodes);

  Ids outputs;
  for (const std::string_view name : function.outputs) outputs.push_back(body.valueOf(name));
  return outputs;
}

}  // namespace sd::engine
