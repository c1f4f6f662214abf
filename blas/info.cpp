// Here and not in src/c_api/, since the runtime does not depend on blas/.
#include <lapack.h>

#include <string>

#include "blas/gemm/blocking.h"
#include "c_api/boundary.h"
#include "errors/message.h"

namespace sd::blas {
namespace {

std::string describeBlas() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  LAPACK_ilaver(&major, &minor, &patch);
  return message("ndops BLAS (for {} KB of L2 cache), LAPACK {}.{}.{}", caches().level2 >> 10,
                 major, minor, patch);
}

}  // namespace
}  // namespace sd::blas

const char* ndops_blas_info(void) {
  const char* text = "";
  ndops_error_free(sd::c_api::guarded([&] {
    static const auto* description = new std::string(sd::blas::describeBlas());
    text = description->c_str();
  }));
  return text;
}
