#include "blas/version.h"

#include <lapack.h>

#include "blas/gemm/blocking.h"
#include "errors/message.h"

namespace sd::blas {

std::string version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  LAPACK_ilaver(&major, &minor, &patch);
  return message("ndops BLAS (for {} KB of L2 cache), LAPACK {}.{}.{}", caches().level2 >> 10,
                 major, minor, patch);
}

}  // namespace sd::blas
