// Exact products of 16-bit integers, which wrap round at 32 bits.
#pragma once

#include <cstdint>

#include "ndops/data_type.h"

namespace sd::blas {

/// c = a b, or c += a b. Distances count words, which are sums or pairs of int16.
struct PairProducts {
  const std::int16_t* a;
  LongType aStride;
  LongType rows;

  /// A panel, with a word of each column for each of `pairs`.
  const std::int16_t* b;
  LongType pairs;

  /// All columns of the panel are written.
  std::int32_t* c;
  LongType cStride;
  bool accumulates = false;

  /// Several products of one size, and the distances from each to the next.
  LongType count = 1;
  LongType aStep = 0;
  LongType bStep = 0;
  LongType cStep = 0;
};

struct PairKernel {
  /// Two vectors.
  int panelColumns;
  void (*multiply)(const PairProducts& products);
};

const PairKernel& pairKernel();

}  // namespace sd::blas
