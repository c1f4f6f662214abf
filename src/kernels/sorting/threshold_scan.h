#pragma once

#include "ndops/data_type.h"

namespace sd::kernels {

/// The first position in [begin, end) whose value is NaN or above `threshold`; else `end`.
template <class T>
LongType findAbove(const T* values, LongType begin, LongType end, T threshold) {
  while (begin < end && values[begin] <= threshold) ++begin;
  return begin;
}

// The same in vector code.
LongType findAbove(const float* values, LongType begin, LongType end, float threshold);
LongType findAbove(const double* values, LongType begin, LongType end, double threshold);

}  // namespace sd::kernels
