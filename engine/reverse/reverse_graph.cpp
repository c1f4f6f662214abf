#include "engine/reverse/reverse_graph.h"

#include "engine/instructions/tap.h"

namespace sd::engine {

void ReverseGraph::contribute(ValueId value, ValueId term) {
  if (!isActive(value)) return;

  // Each term is added as soon as it is there, so that none waits in memory.
  const auto [entry, isFirst] = gradients_.try_emplace(value, term);
  if (!isFirst) {
    const Ids terms = {entry->second, term};
    entry->second = mayBeDead_ ? add(makeLiveSum(), terms) : call("add", terms);
  }
  graph_.values[entry->second] = engine::outlineOf(graph_.values[value]);
}

ValueId ReverseGraph::gradientOf(ValueId value) const {
  const auto found = gradients_.find(value);
  return found != gradients_.end() ? found->second : kAbsent;
}

void ReverseGraph::speakFor(const Node& forward) {
  const Origin& origin = *forward.origin;
  origin_ = std::make_shared<Origin>(Origin{"gradient of " + origin.name, origin.onnxOperator});
}

ValueId ReverseGraph::call(std::string_view op, Ids inputs, Arguments arguments) {
  return add(std::make_shared<Call>(op, std::move(arguments)), std::move(inputs));
}

ValueId ReverseGraph::add(InstructionPointer instruction, Ids inputs) {
  return addAll(std::move(instruction), 1, std::move(inputs))[0];
}

Ids ReverseGraph::addAll(InstructionPointer instruction, int outputs, Ids inputs) {
  Ids values(outputs);
  for (ValueId& id : values) id = graph_.addValue();
  nodes_.push_back({std::move(instruction), std::move(inputs), values, origin_});
  return values;
}

ValueId ReverseGraph::outlineOf(ValueId value) {
  const ValueFacts known = facts(value);
  const std::optional<Dims> dims = known.fixedDims();
  if (dims && known.dtype && isFloat(*known.dtype) && productOf(*dims) > 0 && !mayBeDead_) {
    return graph_.addConstant(engine::outlineOf(Shape(*known.dtype, *dims)));
  }
  if (known.constant) return value;

  const auto [entry, isNew] = outlines_.try_emplace(value);
  if (isNew) {
    entry->second = {makeOutline(), {value}, {graph_.addValue(engine::outlineOf(known))}, origin_};
  }
  return entry->second.outputs[0];
}

ValueId ReverseGraph::summedFor(ValueId value, ValueId terms, ValueId result) {
  const ValueFacts own = facts(value);
  const ValueFacts wide = facts(result);
  const bool isAlike = own.dtype && own.dims && own.dtype == wide.dtype && own.dims == wide.dims;
  return isAlike ? terms : add(makeSumLike(), {terms, outlineOf(value)});
}

}  // namespace sd::engine
