// Threads, logging, and what the library says about itself.
#include <string>

#include "abi.h"
#include "errors/message.h"
#include "logging/log.h"
#include "ndops/ndops.h"
#include "ndops/op_registrator.h"
#include "ndops/parallel.h"
#include "simd/target.h"

namespace sd::libnd4j {
namespace {

int levelOf(simd::Target target) {
  return static_cast<int>(target) + 1;
}

}  // namespace

LIBND4J_API void setOmpNumThreads(int count) {
  guarded([&] { setThreadCount(count); });
}

LIBND4J_API int ompGetMaxThreads() {
  return guarded([] { return threadCount(); });
}

LIBND4J_API int ompGetNumThreads() {
  return 1;
}

// Each kernel knows the least work that is worth a thread, so these hints are not needed.
LIBND4J_API void setElementThreshold(int /*elements*/) {}
LIBND4J_API void setTADThreshold(int /*subArrays*/) {}

// The library's own BLAS and LAPACK serve.
LIBND4J_API void initializeFunctions(Ignored) {}

LIBND4J_API void enableDebugMode(bool enable) {
  guarded([&] { logging::setLevel(enable ? "debug" : "off"); });
}

LIBND4J_API void enableVerboseMode(bool enable) {
  guarded([&] { logging::setLevel(enable ? "trace" : "off"); });
}

LIBND4J_API bool isExperimentalEnabled() {
  return false;
}

LIBND4J_API int binaryLevel() {
  return levelOf(simd::target());
}

LIBND4J_API int optimalLevel() {
  return levelOf(simd::bestTarget());
}

LIBND4J_API bool isMinimalRequirementsMet() {
  return true;
}

LIBND4J_API bool isOptimalRequirementsMet() {
  return binaryLevel() == optimalLevel();
}

LIBND4J_API const char* buildInfo() {
  return guarded([] {
    static const std::string text = message("ndops {}", std::string_view(ndops_version()));
    return text.c_str();
  });
}

LIBND4J_API const char* getDeviceName(int /*device*/) {
  return "CPU";
}

LIBND4J_API const char* getAllOperations() {
  return guarded([] { return ops::OpRegistrator::getInstance().getAllCustomOperations(); });
}

}  // namespace sd::libnd4j
