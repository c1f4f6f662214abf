#pragma once

#include "ndops/dims.h"
#include "ndops/function_ref.h"

namespace sd::blas {

struct Rectangle {
  template <class AnyMatrix>
  AnyMatrix of(AnyMatrix m) const {
    return m.rowRange(top, rows).columnRange(left, columns);
  }

  LongType top;
  LongType rows;
  LongType left;
  LongType columns;
};

/// Work on each block of a result as soon as it is complete, while it is still in the cache of the
/// thread that made it. Every element is in exactly one block.
using Epilogue = FunctionRef<void(const Rectangle&)>;

inline constexpr auto kNoEpilogue = [](const Rectangle&) {};

}  // namespace sd::blas
