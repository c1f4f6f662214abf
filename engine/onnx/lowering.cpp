#include "engine/onnx/lowering.h"

#include <algorithm>

#include "engine/instructions/control_flow.h"
#include "engine/onnx/own_domain.h"
#include "engine/onnx/scope.h"
#include "engine/onnx/tensors.h"

namespace sd::engine {
namespace {

template <class T>
const T& onlyValue(const proto::Attribute* attribute, std::vector<T> proto::Attribute::*list,
                   std::string_view name, const char* kind) {
  require(attribute != nullptr, "the attribute {} is missing", name);
  require((attribute->*list).size() == 1, "the attribute {} must be {}", name, kind);
  return (attribute->*list)[0];
}

Shape emptyStackOf(const proto::ValueInfo& element) {
  Dims dims = {0};
  for (const proto::Dimension& axis : element.shape.value_or(std::vector<proto::Dimension>())) {
    dims.push_back(std::max<LongType>(axis.extent, 0));
  }
  return {element.type != 0 ? dtypeOfOnnx(element.type) : FLOAT32, dims};
}

}  // namespace

Lowering::Lowering(const proto::Node& node, Scope& scope, int version)
    : node_(node),
      scope_(scope),
      version_(version),
      origin_(std::make_shared<Origin>(Origin{std::string(nameOf(node)), std::string(node.type)})),
      outputs_(node.outputs.size(), kAbsent) {
  for (const std::string_view name : node.inputs) inputs_.push_back(scope.valueOf(name));
}

std::string_view Lowering::type() const {
  return node_.type;
}

ValueId Lowering::input(int index) const {
  require(has(index), "input {} is missing", index);
  return inputs_[index];
}

ValueId Lowering::optionalInput(int index) const {
  return index >= 0 && index < inputCount() ? inputs_[index] : kAbsent;
}

Ids Lowering::inputs(int first) const {
  return {inputs_.begin() + std::min(first, inputCount()), inputs_.end()};
}

bool Lowering::wants(int output) const {
  return output < outputCount() && !node_.outputs[output].empty();
}

void Lowering::give(int output, ValueId value) {
  if (output < outputCount()) outputs_[output] = value;
}

void Lowering::giveAll(const Ids& values) {
  for (int k = 0; k < std::ssize(values); ++k) give(k, values[k]);
}

const proto::Attribute* Lowering::find(std::string_view name) const {
  return scope_.attributeOf(node_, name).attribute;
}

LongType Lowering::intAttribute(std::string_view name) const {
  return onlyValue(find(name), &proto::Attribute::ints, name, "an integer");
}

LongType Lowering::intAttribute(std::string_view name, LongType fallback) const {
  return hasAttribute(name) ? intAttribute(name) : fallback;
}

bool Lowering::flag(std::string_view name, bool fallback) const {
  return hasAttribute(name) ? intAttribute(name) != 0 : fallback;
}

double Lowering::floatAttribute(std::string_view name) const {
  return onlyValue(find(name), &proto::Attribute::floats, name, "a float");
}

double Lowering::floatAttribute(std::string_view name, double fallback) const {
  return hasAttribute(name) ? floatAttribute(name) : fallback;
}

std::string_view Lowering::textAttribute(std::string_view name, std::string_view fallback) const {
  return hasAttribute(name) ? onlyValue(find(name), &proto::Attribute::strings, name, "a text")
                            : fallback;
}

NDArray Lowering::tensorAttribute(std::string_view name) const {
  const proto::Attribute* attribute = find(name);
  proto::Source& source = scope_.import().source;
  if (attribute != nullptr && attribute->sparseTensors.size() == 1) {
    return readTensor(attribute->sparseTensors[0], source);
  }
  return readTensor(onlyValue(attribute, &proto::Attribute::tensors, name, "a tensor"), source);
}

LongType Lowering::choice(std::string_view name, std::string_view fallback,
                          std::initializer_list<std::string_view> choices) const {
  const std::string_view text = textAttribute(name, fallback);
  const auto* found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();

  std::string listed;
  for (const std::string_view each : choices)
    listed.append(listed.empty() ? "" : ", ").append(each);
  fail("the attribute {} must be one of {}, got '{}'", name, listed, text);
}

Ints Lowering::intsAttribute(std::string_view name) const {
  const proto::Attribute* attribute = find(name);
  return attribute != nullptr ? Ints(attribute->ints.begin(), attribute->ints.end()) : Ints();
}

std::vector<double> Lowering::floatsAttribute(std::string_view name) const {
  const proto::Attribute* attribute = find(name);
  if (attribute == nullptr) return {};
  return {attribute->floats.begin(), attribute->floats.end()};
}

std::vector<std::string_view> Lowering::textsAttribute(std::string_view name) const {
  const proto::Attribute* attribute = find(name);
  return attribute != nullptr ? attribute->strings : std::vector<std::string_view>();
}

ValueId Lowering::call(std::string_view op, Ids inputs, Arguments arguments) {
  return callAll(op, 1, std::move(inputs), std::move(arguments))[0];
}

Ids Lowering::callAll(std::string_view op, int outputs, Ids inputs, Arguments arguments) {
  std::erase(inputs, kAbsent);
  const auto broadcasting = node_.doc == kBroadcastsAsLibnd4j ? Call::Broadcasting::AsInLibnd4j
                                                              : Call::Broadcasting::AsInNumpy;
  return add(std::make_shared<Call>(op, std::move(arguments), broadcasting), outputs,
             std::move(inputs));
}

Ids Lowering::add(std::shared_ptr<const Instruction> instruction, int outputs, Ids inputs) {
  Graph& graph = scope_.draft().graph;
  Ids values(outputs);
  for (ValueId& id : values) id = graph.addValue();
  graph.nodes.push_back({std::move(instruction), std::move(inputs), values, origin_});
  return values;
}

ValueId Lowering::constant(NDArray&& array) {
  return scope_.draft().graph.addConstant(std::move(array));
}

ValueId Lowering::constantFrom(std::string_view attribute) {
  const proto::Attribute* found = find(attribute);
  if (found != nullptr && found->tensors.size() == 1) return scope_.addTensor(found->tensors[0]);
  return constant(tensorAttribute(attribute));
}

ValueId Lowering::scalar(double value, DataType type) {
  return constant(NDArray::scalar(value, type));
}

ValueId Lowering::integer(LongType value) {
  return constant(NDArray::scalar(value));
}

ValueId Lowering::integers(const Ints& values) {
  return constant(vectorOf(values));
}

Subgraph Lowering::subgraph(std::string_view name, Ids& inputs) {
  const auto [attribute, home] = scope_.attributeOf(node_, name);
  const proto::Graph& graph = onlyValue(attribute, &proto::Attribute::graphs, name, "a graph");

  Draft draft = {.outer = &scope_.draft()};
  Scope(scope_.import(), draft, home).lowerGraph(graph);
  scope_.import().passes.apply(draft.graph, Passes::Level::Subgraph);
  inputs.insert(inputs.end(), draft.outerValues.begin(), draft.outerValues.end());

  Subgraph result(draft.graph, static_cast<int>(draft.outerValues.size()));
  for (const proto::ValueInfo& output : graph.outputs)
    result.emptyStacks.push_back(emptyStackOf(output));
  return result;
}

int Lowering::storedTypeOf(ValueId value) const {
  const auto& types = scope_.draft().storedTypes;
  return types.contains(value) ? types.at(value) : 0;
}

}  // namespace sd::engine
