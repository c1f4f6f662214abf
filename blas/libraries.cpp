#include "blas/libraries.h"

#include <cblas.h>

#include <string_view>

#include "c_api/boundary.h"
#include "errors/message.h"

#ifdef NDOPS_ONEDNN
#include <oneapi/dnnl/dnnl.h>
#endif

namespace sd::blas {
namespace {

const char* openBlasThreading() {
  switch (openblas_get_parallel()) {
    case OPENBLAS_OPENMP: return "OpenMP";
    case OPENBLAS_THREAD: return "pthreads";
    default: return "no threads";
  }
}

std::string describeLibraries() {
  // The name and the version are the first two words of the build's settings.
  const std::string_view settings = openblas_get_config();
  const std::string_view release = settings.substr(0, settings.find(' ', settings.find(' ') + 1));
  std::string text = message("{} ({} kernels, {})", release,
                             std::string_view(openblas_get_corename()), openBlasThreading());

#ifdef NDOPS_ONEDNN
  const dnnl_version_t& version = *dnnl_version();
  text += message(", oneDNN {}.{}.{}", version.major, version.minor, version.patch);
#endif
  return text;
}

}  // namespace

const std::string& librariesInUse() {
  static const std::string text = describeLibraries();
  return text;
}

}  // namespace sd::blas

// Here and not in src/c_api/, since the runtime does not depend on blas/.
const char* ndops_blas_info(void) {
  const char* text = "";
  ndops_error_free(sd::c_api::guarded([&] { text = sd::blas::librariesInUse().c_str(); }));
  return text;
}
