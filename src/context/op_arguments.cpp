#include "ndops/op_arguments.h"

#include <utility>

namespace sd::graph {
namespace {

template <class T>
std::span<const T> checkedList(const T* values, int count, const char* kind) {
  require(count >= 0, "the number of {} arguments cannot be {}", kind, count);
  require(values != nullptr || count == 0, "the list of {} {} arguments is null", count, kind);
  return {values, static_cast<std::size_t>(count)};
}

}  // namespace

OpArguments::OpArguments() = default;
OpArguments::~OpArguments() = default;

int OpArguments::narrowIntArg(int index) const {
  const LongType value = intArg(index);
  require(std::in_range<int>(value), "integer argument {} must fit 32 bits, got {}", index, value);
  return static_cast<int>(value);
}

void OpArguments::setTArguments(const double* values, int count) {
  const auto list = checkedList(values, count, "float");
  floats_.assign(list.begin(), list.end());
}

void OpArguments::setIArguments(const LongType* values, int count) {
  const auto list = checkedList(values, count, "integer");
  ints_.assign(list.begin(), list.end());
  narrowIntsLent_ = false;
}

void OpArguments::setBArguments(const bool* values, int count) {
  // As bytes: another language's true need not be 1.
  const auto list = checkedList(reinterpret_cast<const unsigned char*>(values), count, "bool");
  bools_.assign(list.begin(), list.end());
}

void OpArguments::setDArguments(const DataType* values, int count) {
  const auto list = checkedList(values, count, "dtype");
  for (const DataType type : list) dataTypeFromCode(type);
  dtypes_.assign(list.begin(), list.end());
}

void OpArguments::setTArguments(const std::vector<double>& values) {
  floats_.insert(floats_.end(), values.begin(), values.end());
}

void OpArguments::setIArguments(const std::vector<LongType>& values) {
  if (std::exchange(narrowIntsLent_, false)) widenInts();
  ints_.insert(ints_.end(), values.begin(), values.end());
}

void OpArguments::setBArguments(const std::vector<bool>& values) {
  bools_.insert(bools_.end(), values.begin(), values.end());
}

void OpArguments::setDArguments(const std::vector<DataType>& values) {
  setDArguments(values.data(), static_cast<int>(values.size()));
}

std::vector<int>* OpArguments::getIArguments() {
  if (!narrowIntsLent_) {
    narrowInts_.clear();
    for (int k = 0; k < numI(); ++k) narrowInts_.push_back(narrowIntArg(k));
    narrowIntsLent_ = true;
  }
  return &narrowInts_;
}

void OpArguments::widenInts() const {
  ints_.assign(narrowInts_.begin(), narrowInts_.end());
}

}  // namespace sd::graph
