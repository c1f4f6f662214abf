#include "simd/target.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "logging/log.h"
#include "ndops/error.h"

namespace sd::simd {
namespace {

constexpr std::array<const char*, kTargetCount> kNames = {"baseline", "avx2", "avx512"};

[[gnu::constructor]] void chooseTarget() {
  chosenTarget = bestTarget();
  try {
    if (const char* name = std::getenv("NDOPS_VECTOR_TARGET")) setTarget(name);
  } catch (const Error& error) {
    logging::write(logging::Level::Warn, error.what());
  }
}

}  // namespace

constinit std::atomic<Target> chosenTarget = Target::Baseline;

Target bestTarget() {
#ifdef __x86_64__
  // Asking the compiler and not libhwy keeps Highway a dependency of the build alone.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool hasAvx512 = __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512vl") &&
                           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return hasAvx512 ? Target::Avx512 : Target::Avx2;
  }
#endif
  return Target::Baseline;
}

const char* nameOf(Target target) {
  return kNames[static_cast<int>(target)];
}

void setTarget(std::string_view name) {
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  require(found != kNames.end(), "'{}' is not a vector target: use avx512, avx2 or baseline", name);

  const auto chosen = static_cast<Target>(found - kNames.begin());
  require(chosen <= bestTarget(), "this processor cannot run the vector target {}: its best is {}",
          name, nameOf(bestTarget()));
  chosenTarget = chosen;
}

}  // namespace sd::simd
