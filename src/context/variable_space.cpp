#include "ndops/variable_space.h"

#include <algorithm>
#include <utility>

namespace sd::graph {

Variable::Variable(NDArray* array, const char* name, int id, int index)
    : array_(array), name_(name != nullptr ? name : ""), id_(id), index_(index) {}

Variable::~Variable() {
  setNDArray(nullptr);
}

void Variable::setNDArray(NDArray* array) {
  if (array != array_ && removable_ && !readOnly_) delete array_;
  array_ = array;
  list_ = nullptr;
}

void Variable::hold(NDArray array) {
  if (array_ != nullptr && removable_ && !readOnly_) {
    *array_ = std::move(array);
    return;
  }

  setNDArray(new NDArray(std::move(array)));
  removable_ = true;
  readOnly_ = false;
}

void Variable::setNDArrayList(NDArrayList* list) {
  setNDArray(nullptr);
  list_ = list;
}

VariableSpace::VariableSpace() = default;
VariableSpace::~VariableSpace() = default;

Variable* VariableSpace::putVariable(int id, int index, Variable* variable) {
  require(variable != nullptr, "the variable for ({}, {}) is null", id, index);

  std::unique_ptr<Variable>& slot = variables_[{id, index}];
  if (slot.get() != variable) {
    if (slot) {
      std::erase_if(named_, [&](const auto& entry) { return entry.second == slot.get(); });
      if (slot->array_ == variable->array_) slot->markRemovable(false);
    }
    slot.reset(variable);
  }

  variable->id_ = id;
  variable->index_ = index;
  if (!variable->name_.empty()) named_[variable->name_] = variable;
  return variable;
}

Variable* VariableSpace::putVariable(int id, int index, NDArray* array) {
  return putVariable(id, index, new Variable(array));
}

Variable* VariableSpace::putVariable(int id, Variable* variable) {
  if (!hasVariable(id) || !getVariable(id)->hasNDArray()) return putVariable(id, 0, variable);

  Variable* present = getVariable(id);
  if (variable != nullptr && variable != present) {
    if (variable->array_ == present->array_) variable->markRemovable(false);
    delete variable;
  }
  return present;
}

Variable* VariableSpace::putVariable(int id, NDArray* array) {
  if (hasVariable(id) && !getVariable(id)->hasNDArray()) {
    getVariable(id)->setNDArray(array);
    return getVariable(id);
  }
  return putVariable(id, new Variable(array));
}

Variable* VariableSpace::putVariable(const std::string& name, NDArray array) {
  Variable& variable = ensureVariable(name);
  variable.hold(std::move(array));
  return &variable;
}

Variable* VariableSpace::getVariable(int id, int index) const {
  const auto found = variables_.find({id, index});
  require(found != variables_.end(), "there is no variable ({}, {})", id, index);
  return found->second.get();
}

Variable* VariableSpace::getVariable(const std::string& name) const {
  const auto found = named_.find(name);
  require(found != named_.end(), "there is no variable named '{}'", name);
  return found->second;
}

Variable& VariableSpace::ensureVariable(int id, int index) {
  return *(hasVariable(id, index) ? getVariable(id, index) : putVariable(id, index, new Variable));
}

Variable& VariableSpace::ensureVariable(const std::string& name) {
  if (hasVariable(name)) return *getVariable(name);

  require(!name.empty(), "a variable's name cannot be empty");
  const int lowestId = variables_.empty() ? 0 : std::min(0, variables_.begin()->first.first);
  return *putVariable(lowestId - 1, 0, new Variable(nullptr, name.c_str()));
}

void VariableSpace::trackList(NDArrayList* list) {
  const auto isList = [list](const auto& tracked) { return tracked.get() == list; };
  if (std::none_of(lists_.begin(), lists_.end(), isList)) lists_.emplace_back(list);
}

void VariableSpace::stash(int nodeId, const std::string& name, NDArray* array) {
  std::unique_ptr<NDArray>& slot = stashed_[{nodeId, name}];
  if (slot.get() != array) slot.reset(array);
}

NDArray* VariableSpace::unstash(int nodeId, const std::string& name) const {
  const auto found = stashed_.find({nodeId, name});
  return found != stashed_.end() ? found->second.get() : nullptr;
}

}  // namespace sd::graph
