// Owners for the C API's handles, and its errors as text.
#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "ndops/ndops.h"

namespace sd::test {

template <class T, void (*Free)(T*)>
struct Freer {
  void operator()(T* handle) const { Free(handle); }
};

using ArrayHandle = std::unique_ptr<ndops_array, Freer<ndops_array, ndops_array_free>>;
using CallHandle = std::unique_ptr<ndops_call, Freer<ndops_call, ndops_call_free>>;

/// Frees the error. Empty for success.
inline std::string messageOf(ndops_error* error) {
  std::string text = error != nullptr ? ndops_error_message(error) : "";
  ndops_error_free(error);
  return text;
}

inline CallHandle callOf(const char* op) {
  ndops_call* call = nullptr;
  EXPECT_EQ(messageOf(ndops_call_new(op, &call)), "");
  return CallHandle(call);
}

inline ArrayHandle wrap(std::vector<float>& values) {
  const auto length = static_cast<std::int64_t>(values.size());
  ndops_array* array = nullptr;
  EXPECT_EQ(messageOf(ndops_array_wrap(values.data(), NDOPS_FLOAT32, 1, &length, nullptr, &array)),
            "");
  return ArrayHandle(array);
}

inline std::vector<float> floatsOf(const ArrayHandle& array) {
  const auto* first = static_cast<const float*>(ndops_array_data(array.get()));
  return {first, first + ndops_array_size(array.get())};
}

}  // namespace sd::test
