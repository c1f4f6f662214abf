// All that the tuning of blas/ assumes about the processor.
#pragma once

#include <cstdlib>

#include "blas/matrix.h"
#include "ndops/parallel.h"

namespace sd::blas {

/// Of one core, in bytes.
struct Caches {
  LongType level1;
  LongType level2;
};

const Caches& caches();

template <class T>
bool fitsLevel1(Matrix<T> m) {
  const LongType span = m.rows * std::abs(m.rowStride) + m.columns * std::abs(m.columnStride);
  return span <= caches().level1 / LongType{sizeof(T)};
}

/// The block of b that stays in the second-level cache while all rows of a pass over it.
struct Blocking {
  LongType depth;

  /// A multiple of every target's panel.
  LongType columns;
};

template <class T>
Blocking blocking();

/// The multiply-adds of a micro-kernel that take as long as a cheap operation on one element.
template <class T>
inline constexpr LongType kProductsPerElement = 128 / sizeof(T);

/// The fewest multiply-adds that are worth a thread.
template <class T>
inline constexpr LongType kProductGrain = kGrain* kProductsPerElement<T>;

/// Bringing an element of an operand into cache costs about as much as this many multiply-adds.
inline constexpr LongType kFetchCost = 12;

}  // namespace sd::blas
