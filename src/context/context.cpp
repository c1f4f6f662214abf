#include "ndops/context.h"

#include "ndops/variable_space.h"

namespace sd::graph {
namespace {

// Far more than any op takes, yet a wild index cannot make the lists eat the memory.
constexpr int kMaxArrays = 1 << 20;

template <class Kept>
void reserveSlot(std::vector<NDArray*>& arrays, std::vector<Kept>& kept, int index) {
  require(index >= 0 && index < kMaxArrays, "an array's index must be in [0, {}), got {}",
          kMaxArrays, index);
  if (index >= std::ssize(kept)) kept.resize(index + 1);
  if (index >= std::ssize(arrays)) arrays.resize(index + 1);
}

}  // namespace

Context::Context(int nodeId, VariableSpace* variables, bool inplace)
    : variables_(variables), nodeId_(nodeId), inplace_(inplace) {}

Context::~Context() = default;

Variable* Context::variable(int index) const {
  require(variables_ != nullptr, "input {} must be a variable, but the call has no VariableSpace",
          index);
  require(index >= 0 && index < std::ssize(inputKeys_), "input {} is missing", index);
  return variables_->getVariable(inputKeys_[index].first, inputKeys_[index].second);
}

NDArray* Context::arrayOfVariable(int index) const {
  require(index >= 0 && index < std::ssize(inputKeys_), "input {} is missing", index);
  NDArray* array = variable(index)->getNDArray();
  require(array != nullptr, "the variable of input {} holds no array", index);
  return array;
}

NDArrayList* Context::list(int index) const {
  NDArrayList* list = variable(index)->getNDArrayList();
  require(list != nullptr, "the variable of input {} holds no list", index);
  return list;
}

bool Context::isList(int index) const {
  const bool isVariable = variables_ != nullptr && index >= 0 && index < std::ssize(inputKeys_);
  return isVariable && variable(index)->hasNDArrayList();
}

bool Context::isSupplied(int output) const {
  if (output < 0 || output >= outputCount() || outputs_[output] == nullptr) return false;
  if (output >= std::ssize(keptOutputs_)) return true;

  const Kept& kept = keptOutputs_[output];
  return !(kept.allocatedByRun && kept.array.get() == outputs_[output]);
}

void Context::setInputArray(int index, NDArray* array, bool removable) {
  place(inputs_, keptInputs_, index, array, removable);
}

void Context::setOutputArray(int index, NDArray* array, bool removable) {
  place(outputs_, keptOutputs_, index, array, removable);
}

void Context::setInput(int index, NDArray&& array) {
  keep(inputs_, keptInputs_, index, std::move(array));
}

void Context::setOutput(int index, NDArray&& array) {
  keep(outputs_, keptOutputs_, index, std::move(array));
}

void Context::clearFastPath() {
  // The objects stay for the next call, but let go of their memory.
  for (std::vector<Kept>* list : {&keptInputs_, &keptOutputs_}) {
    for (Kept& kept : *list) {
      if (kept.array && kept.array->dataBuffer()) *kept.array = NDArray();
      kept.allocatedByRun = false;
    }
  }
  inputs_.clear();
  outputs_.clear();
}

void Context::fillInputs(std::initializer_list<int> ids) {
  for (const int id : ids) pickInput(id);
}

void Context::place(std::vector<NDArray*>& arrays, std::vector<Kept>& kept, int index,
                    NDArray* array, bool removable) {
  reserveSlot(arrays, kept, index);
  if (kept[index].array.get() != array) kept[index].array.reset(removable ? array : nullptr);
  kept[index].allocatedByRun = false;
  arrays[index] = array;
}

void Context::keep(std::vector<NDArray*>& arrays, std::vector<Kept>& kept, int index,
                   NDArray&& array) {
  reserveSlot(arrays, kept, index);
  std::unique_ptr<NDArray>& slot = kept[index].array;
  if (slot) {
    *slot = std::move(array);
  } else {
    slot = std::make_unique<NDArray>(std::move(array));
  }
  kept[index].allocatedByRun = false;
  arrays[index] = slot.get();
}

}  // namespace sd::graph
