// Graph's members for its weights.
#include "arrays/lasting_memory.h"
#include "graph/definition.h"
#include "kernels/moving/copy.h"

namespace sd::graph {
namespace {

using engine::Constant;

std::shared_ptr<const Constant> copyOf(const std::string& name, const NDArray& array) {
  require(array.hasValidMemory() && !array.shape().isShapeless(),
          "the array for '{}' has no valid memory", name);
  if (array.isS() || array.lengthOf() <= Constant::kMostSmall) {
    return std::make_shared<const Constant>(array.dup('c'));
  }

  NDArray copy = newLastingArray(Shape(array.dataType(), array.dims()));
  kernels::copy(array, copy);
  return std::make_shared<const Constant>(std::move(copy));
}

}  // namespace

std::vector<std::string> Graph::weightNames() const {
  std::vector<std::string> names;
  for (const Weight& each : definition_->weights()) {
    if (each.isListed) names.push_back(each.name);
  }
  return names;
}

const Shape& Graph::weightShape(std::string_view name) const {
  return definition_->weight(name).value->shape();
}

NDArray Graph::weight(std::string_view name) const {
  return definition_->weight(name).value->value()->tensor().dup('c');
}

void Graph::setWeight(const std::string& name, const NDArray& array) {
  const Port port = definition_->find(name);
  if (port.kind != Port::Kind::Weight || !definition_->weights()[port.index].isListed) {
    return definitionToChange().add(Weight{name, copyOf(name, array)});
  }

  const Shape& shape = weightShape(name);
  const bool isAlike = shape.dataType() == array.dataType() && shape.hasSameDims(array.shape());
  require(isAlike || definition_->weight(name).inFile == engine::kAbsent,
          "the weight '{}' must be {}{} as in its file, got {}{}", name, shape.dataType(),
          shape.dims(), array.dataType(), array.dims());

  std::shared_ptr<const Constant> value = copyOf(name, array);
  Weight& own = definitionToChange().weight(name);
  own.value = std::move(value);
  own.isChanging = false;
}

void Graph::addConstant(const std::string& name, const NDArray& array) {
  definitionToChange().add(Weight{.name = name, .value = copyOf(name, array), .isListed = false});
}

NDArray Graph::weightToChange(std::string_view name) {
  Weight& own = definitionToChange().weight(name);
  require(!isString(own.value->shape().dataType()), "the weight '{}' holds strings", name);

  // What was folded from it, or packed, may share its memory.
  if (!own.isChanging || own.value.use_count() > 1) {
    own.value = copyOf(own.name, own.value->value()->tensor());
    own.isChanging = true;
  }
  return own.value->value()->tensor().view();
}

}  // namespace sd::graph
