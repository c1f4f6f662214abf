// The inner loops of resampling, over dense rows of pixels. T is float or double.
#pragma once

#include <cstddef>

#include "kernels/resampling/axis_taps.h"

namespace sd::kernels {

/// How a row of `width` pixels becomes one of `columns.outputs()`. The loops may read pixels of the
/// row that no tap names, but do not use their values.
struct RowResampling {
  const AxisTaps& columns;
  LongType width;
  LongType channels;
};

/// For Nearest taps, and any dtype.
void pickPixels(const AxisTaps& columns, LongType pixelBytes, const std::byte* row, std::byte* out);

/// For Linear taps: along both rows, and then `fraction` of the way from one to the other. A flat
/// region keeps its value exactly.
template <class T>
void interpolatePixels(const RowResampling& plan, const T* upper, const T* lower, T fraction,
                       T* out);

template <class T>
void weighPixels(const RowResampling& plan, const T* row, T* out);

/// Up to four rows, each with a weight.
template <class T>
struct WeightedRows {
  static constexpr int kCapacity = 4;

  const T* rows[kCapacity];
  T weights[kCapacity];
  int size;
};

/// The weighted sum of `count` elements of each row, plus the former sums if `accumulate`.
template <class T>
void weighRows(const WeightedRows<T>& group, LongType count, bool accumulate, T* sums);

}  // namespace sd::kernels
