// Arrays of strings, in libnd4j's layout: for n elements, n + 1 byte offsets of 64 bits that start
// at 0, and then the texts end to end in row-major order. Strides play no part.
#pragma once

#include <span>
#include <string_view>

#include "ndops/export.h"
#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::strings {

/// UTF-8 texts in row-major order.
using Texts = std::span<const std::string_view>;

/// A new array in the encoding `type`. Throws if a text is not valid UTF-8.
NDOPS_API NDArray make(DimSpan dims, Texts texts, DataType type = UTF8);

/// Replaces every element of `target`, whose buffer grows, and so moves, if it is too small.
/// Borrowed memory, whose size is unknown, is refused.
NDOPS_API void write(Texts texts, const NDArray& target);

/// One element as it is stored, in the array's own encoding. Throws if its offsets are not sound.
NDOPS_API std::string_view bytesAt(const NDArray& array, LongType position);

/// All elements of an array, as UTF-8. They last until the reader or the array changes or goes.
class NDOPS_API Reader {
 public:
  /// Throws if the offsets are not sound, or if UTF-16 or UTF-32 text is not valid.
  explicit Reader(const NDArray& array);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  Texts texts() const { return texts_; }

 private:
  PoolVector<std::string_view> texts_;
  PoolVector<char> recoded_;
};

}  // namespace sd::strings
