#include "blas/gemm/blocking.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "blas/gemm/micro_kernels.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

// What Arm's servers and most x86 cores have. glibc cannot tell on Arm.
constinit Caches known = {.level1 = 32 << 10, .level2 = 1 << 20};

// The limits guard against virtual machines that report a shared cache, or nonsense.
[[gnu::constructor]] void askForCacheSizes() {
  if (const long bytes = sysconf(_SC_LEVEL1_DCACHE_SIZE); bytes > 0) {
    known.level1 = std::clamp<LongType>(bytes, 16 << 10, 128 << 10);
  }
  if (const long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) {
    known.level2 = std::clamp<LongType>(bytes, 256 << 10, 2 << 20);
  }
}

}  // namespace

const Caches& caches() {
  return known;
}

template <class T>
Blocking blocking() {
  constexpr LongType kWidestPanel = LongType{kMostTileVectors} * simd::kVectorBytes / sizeof(T);

  // Each block reads its part of a once, and both reads and writes its part of c. For a given area
  // that traffic is least if the block is twice as deep as it is wide.
  const LongType area = known.level2 / 2 / LongType{sizeof(T)};
  const auto columns = static_cast<LongType>(std::sqrt(static_cast<double>(area) / 2));
  const LongType wholePanels = roundUp(columns, kWidestPanel);
  return {.depth = area / wholePanels / 16 * 16, .columns = wholePanels};
}

template Blocking blocking<float>();
template Blocking blocking<double>();

}  // namespace sd::blas
