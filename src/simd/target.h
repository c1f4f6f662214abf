// The instruction sets that kernels are compiled for, and the one in use.
#pragma once

#include <atomic>
#include <string_view>

namespace sd::simd {

enum class Target { Baseline, Avx2, Avx512 };

inline constexpr int kTargetCount = 3;

/// Bytes in the widest vector of any target.
inline constexpr int kVectorBytes = 64;

extern std::atomic<Target> chosenTarget;

/// The one that was set, else that of NDOPS_VECTOR_TARGET, else bestTarget().
inline Target target() {
  return chosenTarget.load(std::memory_order_relaxed);
}

/// The best that this processor runs.
Target bestTarget();

const char* nameOf(Target target);

/// Throws if `name` is unknown or the processor cannot run it.
void setTarget(std::string_view name);

/// One version of something for each target.
template <class T>
struct PerTarget {
  const T& current() const { return versions[static_cast<int>(target())]; }

  T versions[kTargetCount];
};

template <class T>
T forCurrentTarget(T baseline, T avx2, T avx512) {
  return PerTarget<T>{{baseline, avx2, avx512}}.current();
}

}  // namespace sd::simd
