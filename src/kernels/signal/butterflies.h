// One pass of Stockham's FFT, on several transforms side by side.
#pragma once

#include <complex>

#include "ndops/data_type.h"

namespace sd::kernels {

inline constexpr int kLargestRadix = 19;

/// Complex numbers as [point, transform], with the two parts apart.
template <class T>
struct ComplexPlanes {
  T* real;
  T* imaginary;
};

template <class T>
struct ButterflyPass {
  /// exp(-2 pi i k / length) for each k.
  const std::complex<T>* roots;
  LongType length;

  /// How many transforms lie side by side.
  LongType width;

  /// 2, or odd.
  int radix;

  /// The product of the earlier passes' radices.
  LongType done;
};

template <class T>
void runButterflies(const ButterflyPass<T>& pass, ComplexPlanes<T> from, ComplexPlanes<T> to);

}  // namespace sd::kernels
