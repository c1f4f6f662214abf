// What the functions of ndops.h share: their handles, and the one place that catches exceptions.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "ndops/ndarray.h"
#include "ndops/ndops.h"
#include "ndops/random_generator.h"

struct ndops_error {
  ndops_error_kind kind;
  std::string message;
};

struct ndops_array {
  sd::NDArray array;
};

namespace sd::c_api {

/// The error for the exception that is being handled.
ndops_error* currentError() noexcept;

template <class Body>
ndops_error* guarded(const Body& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return currentError();
  }
}

template <class T>
T& checked(T* pointer, const char* parameter) {
  require(pointer != nullptr, "the parameter '{}' is null", parameter);
  return *pointer;
}

/// Hands what `make` gives over through `result`, which is null after a failure.
template <class T, class Make>
ndops_error* produce(T** result, const char* parameter, const Make& make) noexcept {
  return guarded([&] {
    checked(result, parameter) = nullptr;
    *result = make();
  });
}

inline int countOf(const void* list, std::size_t count, const char* name) {
  require(list != nullptr || count == 0, "the list of {} {} is null", count, name);
  require(std::in_range<int>(count), "there cannot be {} {}", count, name);
  return static_cast<int>(count);
}

/// As ND4J seeds its generator, but 0 is a seed like any other, and not the clock.
inline graph::RandomGenerator seededGenerator(std::uint64_t seed) {
  constexpr std::uint64_t kNodeMask = 0xFFFFFFFFDEADBEEF;
  return graph::RandomGenerator(static_cast<LongType>(seed != 0 ? seed : kNodeMask),
                                static_cast<LongType>(seed ^ kNodeMask));
}

// int64_t is long on Linux, where LongType is long long.
static_assert(sizeof(std::int64_t) == sizeof(LongType));

inline const LongType* asLongs(const std::int64_t* values) {
  return reinterpret_cast<const LongType*>(values);
}

/// Whether the memory is a read-only DLPack tensor's, or a copy of a misaligned one's.
bool isReadOnly(const NDArray& array);

/// Null `strides` mean row-major.
Shape shapeFrom(DataType type, int rank, const std::int64_t* dims, const std::int64_t* strides);

}  // namespace sd::c_api
