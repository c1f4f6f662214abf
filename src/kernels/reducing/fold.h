// The inner loops of reductions. kernels/reducing/reduce.h drives them over arrays.
#pragma once

#include <cstddef>

#include "kernels/moving/plane.h"
#include "ndops/data_type.h"

namespace sd::kernels {

/// Max and Min give NaN if they meet one; MaxNumber and MinNumber skip it. Integers wrap.
enum class Fold { Sum, SumOfSquares, Product, Max, Min, MaxNumber, MinNumber };

struct FoldLoops {
  /// Sets `count` totals to the result for no elements.
  void (*start)(std::byte* totals, LongType count);

  /// Folds `count` dense values into one total.
  void (*along)(std::byte* total, const std::byte* values, LongType count);

  /// Folds each column of some dense rows, `rowStride` bytes apart, into its own total.
  void (*across)(std::byte* totals, const std::byte* values, LongType rowStride, Extent extent);

  /// Sets one total for each of some dense rows to the fold of that row.
  void (*eachRow)(std::byte* totals, const std::byte* values, LongType rowStride, Extent extent);
};

/// Throws unless `type` is a compute type.
const FoldLoops& foldLoops(Fold fold, DataType type);

}  // namespace sd::kernels
