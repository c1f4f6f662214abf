// Compiles the including file once for each vector target:
//
//   #define NDOPS_KERNEL_FILE "kernels/scale.cpp"
//   #include "simd/each_target.h"
//
//   NDOPS_BEGIN_TARGET_CODE
//   template <class T>
//   void scaleRow(T* x, LongType n) { ... Vec<T> ... }
//   NDOPS_END_TARGET_CODE
//
//   #if HWY_ONCE
//   void sd::kernels::scale(float* x, LongType n) { NDOPS_FOR_TARGET(scaleRow<float>)(x, n); }
//   #endif
//
// Include it last, so that no other header's code gets a target's instructions. In target code, a
// lambda needs HWY_ATTR after its parameters. This header has no include guard, on purpose.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>

#include "ndops/dispatch.h"
#include "simd/map_kernel.h"
#include "simd/target.h"

#ifndef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE NDOPS_KERNEL_FILE
#define HWY_IS_DEBUG_BUILD 0

#if defined(__x86_64__) && !defined(NDOPS_ONE_TARGET)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#define NDOPS_VERSIONS(PREFIX, ...) \
  PREFIX HWY_NAMESPACE::__VA_ARGS__, PREFIX N_AVX2::__VA_ARGS__, PREFIX N_AVX3::__VA_ARGS__
#else
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_COMPILE_ONLY_STATIC
#define NDOPS_VERSIONS(PREFIX, ...)                                     \
  PREFIX HWY_NAMESPACE::__VA_ARGS__, PREFIX HWY_NAMESPACE::__VA_ARGS__, \
      PREFIX HWY_NAMESPACE::__VA_ARGS__
#endif

/// The address of the current target's version of a function or table. For use under HWY_ONCE.
#define NDOPS_FOR_TARGET(...) \
  ::sd::simd::forCurrentTarget(NDOPS_VERSIONS(&::sd::kernels::, __VA_ARGS__))

#define NDOPS_OPEN_TARGET_NAMESPACE      \
  namespace sd::kernels::HWY_NAMESPACE { \
  namespace {

#define NDOPS_CLOSE_TARGET_NAMESPACE \
  }                                  \
  }

#define NDOPS_BEGIN_TARGET_CODE \
  HWY_BEFORE_NAMESPACE();       \
  NDOPS_OPEN_TARGET_NAMESPACE

#define NDOPS_END_TARGET_CODE  \
  NDOPS_CLOSE_TARGET_NAMESPACE \
  HWY_AFTER_NAMESPACE();
#endif

// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/vec-inl.h"
#include "simd/exp_log-inl.h"
#include "simd/map_loop-inl.h"
// clang-format on
