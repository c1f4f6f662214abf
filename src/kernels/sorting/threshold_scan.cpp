#include "kernels/sorting/threshold_scan.h"

#define NDOPS_KERNEL_FILE "kernels/sorting/threshold_scan.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
LongType scanAbove(const T* values, LongType begin, LongType end, T threshold) {
  constexpr int kLanes = Vec<T>::kLanes;
  const auto isAbove = [&](LongType i)
                           HWY_ATTR { return !(Vec<T>::load(values + i) <= threshold); };

  LongType i = begin;
  for (; i + 4 * kLanes <= end; i += 4 * kLanes) {
    if ((isAbove(i) || isAbove(i + kLanes) || isAbove(i + 2 * kLanes) || isAbove(i + 3 * kLanes))
            .any()) {
      break;
    }
  }
  for (; i + kLanes <= end; i += kLanes) {
    if (const int lane = isAbove(i).first(); lane >= 0) return i + lane;
  }
  return kernels::findAbove<T>(values, i, end, threshold);
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

LongType findAbove(const float* values, LongType begin, LongType end, float threshold) {
  return NDOPS_FOR_TARGET(scanAbove<float>)(values, begin, end, threshold);
}

LongType findAbove(const double* values, LongType begin, LongType end, double threshold) {
  return NDOPS_FOR_TARGET(scanAbove<double>)(values, begin, end, threshold);
}

}  // namespace sd::kernels

#endif
