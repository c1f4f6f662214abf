#include <new>
#include <stdexcept>

#include "c_api/boundary.h"
#include "errors/last_error.h"
#include "logging/log.h"

namespace {

// Reporting a lack of memory must not need any. The text fits inside the string itself.
ndops_error outOfMemory = {NDOPS_OUT_OF_MEMORY, "out of memory"};

ndops_error_kind currentKind() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return NDOPS_OUT_OF_MEMORY;
  } catch (const std::invalid_argument&) {
    return NDOPS_INVALID_ARGUMENT;
  } catch (...) {
    return NDOPS_FAILURE;
  }
}

}  // namespace

ndops_error* sd::c_api::currentError() noexcept {
  logging::write(logging::Level::Error, currentExceptionText());
  try {
    return new ndops_error{currentKind(), currentExceptionText()};
  } catch (const std::bad_alloc&) {
    return &outOfMemory;
  }
}

ndops_error_kind ndops_error_kind_of(const ndops_error* error) {
  return error != nullptr ? error->kind : NDOPS_FAILURE;
}

const char* ndops_error_message(const ndops_error* error) {
  return error != nullptr ? error->message.c_str() : "";
}

void ndops_error_free(ndops_error* error) {
  if (error != &outOfMemory) delete error;
}
