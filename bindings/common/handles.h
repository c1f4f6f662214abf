// Owners for the handles of ndops.h, and its errors as exceptions.
#pragma once

#include <ndops/ndops.h>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace ndops {

template <auto Free>
struct Freer {
  template <class T>
  void operator()(T* handle) const {
    Free(handle);
  }
};

template <class T, auto Free>
using Handle = std::unique_ptr<T, Freer<Free>>;

using Array = Handle<ndops_array, ndops_array_free>;
using Call = Handle<ndops_call, ndops_call_free>;
using Model = Handle<ndops_model, ndops_model_free>;
using Results = Handle<ndops_results, ndops_results_free>;

class Error : public std::runtime_error {
 public:
  explicit Error(const ndops_error* error)
      : std::runtime_error(ndops_error_message(error)), kind(ndops_error_kind_of(error)) {}

  ndops_error_kind kind;
};

inline void check(ndops_error* error) {
  const Handle<ndops_error, ndops_error_free> owner(error);
  if (error != nullptr) throw Error(error);
}

/// Calls a function of ndops.h, and owns what it hands over through its last parameter.
template <class Owner, class Function, class... Parameters>
Owner make(Function function, Parameters... parameters) {
  typename Owner::pointer handle = nullptr;
  check(function(parameters..., &handle));
  return Owner(handle);
}

/// The entries of a list that ends with NULL or 0.
template <class T>
std::span<const T> entriesOf(const T* list) {
  std::size_t count = 0;
  while (list != nullptr && list[count] != T{}) ++count;
  return {list, count};
}

inline std::vector<const char*> pointersTo(const std::vector<std::string>& names) {
  std::vector<const char*> pointers;
  pointers.reserve(names.size());
  for (const std::string& name : names) pointers.push_back(name.c_str());
  return pointers;
}

inline std::span<const std::int64_t> shapeOf(const ndops_array* array) {
  return {ndops_array_shape(array), static_cast<std::size_t>(ndops_array_rank(array))};
}

}  // namespace ndops
