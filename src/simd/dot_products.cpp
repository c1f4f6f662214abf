#include "simd/dot_products.h"

#include <atomic>

#include "simd/target.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace sd::simd {
namespace {

constinit std::atomic<bool> isVnniAllowed = true;

PerTarget<bool> detectVnni() {
#ifdef __x86_64__
  // Clang 14 has no name for AVX-VNNI in __builtin_cpu_supports.
  unsigned eax = 0;
  unsigned unused = 0;
  __get_cpuid_count(7, 1, &eax, &unused, &unused, &unused);
  return {{false, (eax & bit_AVXVNNI) != 0, __builtin_cpu_supports("avx512vnni") != 0}};
#else
  return {};
#endif
}

}  // namespace

bool usesVnni() {
  static const PerTarget<bool> kHasVnni = detectVnni();
  return kHasVnni.current() && isVnniAllowed;
}

void allowVnni(bool isAllowed) {
  isVnniAllowed = isAllowed;
}

}  // namespace sd::simd
