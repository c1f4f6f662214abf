#include "blas/version.h"
#include "c_api/boundary.h"
#include "logging/log.h"
#include "ndops/parallel.h"
#include "simd/target.h"

using namespace sd;
using namespace sd::c_api;

const char* ndops_version(void) {
  return NDOPS_VERSION_TEXT;
}

const char* ndops_blas_info(void) {
  const char* text = "";
  ndops_error_free(guarded([&] {
    static const auto* version = new std::string(blas::version());
    text = version->c_str();
  }));
  return text;
}

ndops_error* ndops_set_thread_count(int count) {
  return guarded([&] { setThreadCount(count); });
}

int ndops_thread_count(void) {
  int count = 1;
  ndops_error_free(guarded([&] { count = threadCount(); }));
  return count;
}

ndops_error* ndops_set_vector_target(const char* target) {
  return guarded([&] { simd::setTarget(&checked(target, "target")); });
}

const char* ndops_vector_target(void) {
  return simd::nameOf(simd::target());
}

ndops_error* ndops_set_log_level(const char* level) {
  return guarded([&] { logging::setLevel(&checked(level, "level")); });
}
