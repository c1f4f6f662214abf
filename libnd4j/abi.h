// What the adapters of libnd4j's C ABI share. docs/compatibility.md describes that ABI.
#pragma once

#include <type_traits>

#include "errors/last_error.h"
#include "ndops/error.h"
#include "ndops/export.h"

#define LIBND4J_API extern "C" NDOPS_API

namespace sd::libnd4j {

/// The `extraPointers` and "special" parameters, which mean nothing on a CPU.
using Ignored = const void*;

/// Runs `body`. An exception goes to the error channel, and the result is then null, 0 or nothing.
template <class Body>
auto guarded(const Body& body) noexcept {
  try {
    return body();
  } catch (...) {
    last_error::setFromException();
    return std::invoke_result_t<Body>();
  }
}

template <class T>
T& checked(T* handle, const char* what) {
  require(handle != nullptr, "the {} is null", what);
  return *handle;
}

}  // namespace sd::libnd4j
