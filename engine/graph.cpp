#include "engine/graph.h"

#include <algorithm>

#include "kernels/moving/dense.h"

namespace sd::engine {
namespace {

Symbols symbolsOf(DimSpan numbers) {
  Symbols symbols;
  symbols.reserve(numbers.size());
  for (const LongType number : numbers) symbols.push_back(Symbol::of(number));
  return symbols;
}

}  // namespace

std::optional<Dims> ValueFacts::fixedDims() const {
  if (!dims || !std::ranges::all_of(*dims, &Symbol::isNumber)) return std::nullopt;

  Dims numbers;
  for (const Symbol& extent : *dims) numbers.push_back(extent.number);
  return numbers;
}

ValueFacts factsOf(const Shape& shape) {
  if (shape.isShapeless()) return {.dtype = shape.dataType()};
  return {.dtype = shape.dataType(), .dims = symbolsOf(shape.dims())};
}

ValueFacts factsOf(std::shared_ptr<const Constant> constant) {
  const Shape& shape = constant->shape();
  ValueFacts facts = factsOf(shape);
  if (facts.dims && shape.dataType() == INT64 && shape.rank() <= 1 && shape.length() <= kMaxRank) {
    facts.elements = symbolsOf(kernels::readDims(constant->value()->tensor()));
  }
  facts.constant = std::move(constant);
  return facts;
}

Symbol Graph::identityOf(const Symbol& element) const {
  if (element.kind != Symbol::Kind::Extent) return element;

  const std::optional<Symbols>& dims = values[element.value].dims;
  return dims && element.number < std::ssize(*dims) ? (*dims)[element.number] : element;
}

std::vector<int> Graph::countUses() const {
  std::vector<int> uses(values.size());
  const auto count = [&](const Ids& ids) {
    for (const ValueId id : ids) {
      if (id != kAbsent) ++uses[id];
    }
  };
  count(outputs);
  for (const Node& node : nodes) count(node.inputs);
  return uses;
}

void Graph::prune() {
  std::vector<bool> isNeeded(values.size());
  const auto need = [&](const Ids& ids) {
    for (const ValueId id : ids) {
      if (id != kAbsent) isNeeded[id] = true;
    }
  };

  need(outputs);
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    const auto mustBeMade = [&](ValueId id) { return isNeeded[id] && !values[id].constant; };
    if (std::ranges::any_of(node->outputs, mustBeMade)) {
      need(node->inputs);
    } else {
      node->instruction = nullptr;
    }
  }
  std::erase_if(nodes, [](const Node& node) { return node.instruction == nullptr; });

  for (std::size_t id = 0; id < values.size(); ++id) {
    if (!isNeeded[id]) values[id].constant = nullptr;
  }
}

NDArray vectorOf(const Ints& values) {
  NDArray array(Shape::vector(INT64, std::ssize(values)));
  std::ranges::copy(values, array.data<LongType>());
  return array;
}

}  // namespace sd::engine
