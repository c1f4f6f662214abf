// What this machine can do at best, for the comparisons. Unlike the library, it is compiled for the
// very processor that it runs on.
#include <omp.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ndops/export.h"

extern "C" NDOPS_API void copyOnAllThreads(char* target, const char* source, std::size_t bytes) {
#pragma omp parallel
  {
    const std::size_t share = bytes / omp_get_num_threads();
    const std::size_t start = share * omp_get_thread_num();
    std::memcpy(target + start, source + start, share);
  }
}

/// Each thread follows several streams, which keeps more loads in flight. Returns a checksum.
extern "C" NDOPS_API std::uint64_t readOnAllThreads(const std::uint64_t* source,
                                                    std::size_t bytes) {
  constexpr std::size_t kStreams = 4;
  const std::size_t length = bytes / sizeof(*source) / kStreams;
  std::uint64_t checksum = 0;

#pragma omp parallel for simd reduction(^ : checksum)
  for (std::size_t k = 0; k < length; ++k) {
    checksum ^= source[k] ^ source[length + k] ^ source[2 * length + k] ^ source[3 * length + k];
  }
  return checksum;
}

/// Runs nothing but float32 multiply-adds, and returns how many operations that was.
extern "C" NDOPS_API double multiplyAddOnAllThreads(long rounds) {
  using Vector = float __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
  constexpr int kLanes = sizeof(Vector) / sizeof(float);
  constexpr int kChains = 12;
  [[maybe_unused]] static thread_local volatile float sink[kLanes];
  double operations = 0;

#pragma omp parallel reduction(+ : operations)
  {
    volatile float unknown = 0.5F;
    const float factor = unknown;
    Vector chains[kChains] = {};

    // NOLINTBEGIN(modernize-loop-convert)
    // Every loop over the chains is unrolled, so that they stay in registers.
#pragma GCC unroll kChains
    for (int k = 0; k < kChains; ++k) chains[k] += unknown;

    for (long round = 0; round < rounds; ++round) {
#pragma GCC unroll kChains
      for (int k = 0; k < kChains; ++k) chains[k] = chains[k] * factor + factor;
    }

    Vector total = {};
#pragma GCC unroll kChains
    for (int k = 0; k < kChains; ++k) total += chains[k];
    // NOLINTEND(modernize-loop-convert)

    // The result is used, so the work cannot be left out.
    for (int lane = 0; lane < kLanes; ++lane) sink[lane] = total[lane];
    operations += 2.0 * kLanes * kChains * static_cast<double>(rounds);
  }
  return operations;
}
