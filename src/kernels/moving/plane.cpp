#include "kernels/moving/plane.h"

#define NDOPS_KERNEL_FILE "kernels/moving/plane.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

// Callers' floats are moved as integers, which the library's -fno-strict-aliasing allows.
template <class T>
T* elementsOf(const Plane& plane, LongType row, LongType column = 0) {
  return reinterpret_cast<T*>(plane.from(row, column).data);
}

template <class T>
void copyElements(Plane source, Plane target, Extent extent) {
  if (extent.columns < 8 && extent.rows > extent.columns) {
    source = source.transposed();
    target = target.transposed();
    extent = {extent.columns, extent.rows};
  }

  constexpr LongType kWidth = sizeof(T);
  const LongType readStep = source.columnStride / kWidth;
  const LongType writeStep = target.columnStride / kWidth;
  for (LongType row = 0; row < extent.rows; ++row) {
    const T* __restrict from = elementsOf<T>(source, row);
    T* __restrict to = elementsOf<T>(target, row);

    // The steps that the compiler can vectorise come first.
    if (writeStep == 1 && readStep == 0) {
      for (LongType i = 0; i < extent.columns; ++i) to[i] = *from;
    } else if (writeStep == 1 && readStep == -1) {
      for (LongType i = 0; i < extent.columns; ++i) to[i] = from[-i];
    } else if (writeStep == 1 && readStep == 2) {
      for (LongType i = 0; i < extent.columns; ++i) to[i] = from[2 * i];
    } else if (writeStep == 1 && readStep == 3) {
      for (LongType i = 0; i < extent.columns; ++i) to[i] = from[3 * i];
    } else {
      HWY_UNROLL(4)
      for (LongType i = 0; i < extent.columns; ++i) to[i * writeStep] = from[i * readStep];
    }
  }
}

#if HWY_TARGET != HWY_SCALAR

/// A vector whose 128-bit blocks are read `step` bytes apart.
template <class Tag>
HWY_INLINE auto loadBlocks(Tag tag, const std::byte* from, LongType step) {
  using T = hn::TFromD<Tag>;
  constexpr LongType kBlocks = hn::MaxLanes(Tag()) * sizeof(T) / 16;
  if constexpr (kBlocks == 1) {
    return hn::LoadU(tag, reinterpret_cast<const T*>(from));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadBlocks(half, from + kBlocks / 2 * step, step),
                       loadBlocks(half, from, step));
  }
}

/// Transposes the squares that 16 / sizeof(T) vectors hold in each of their 128-bit blocks, and
/// stores the result in as many rows.
template <class Tag>
HWY_INLINE void transposeWithinBlocks(Tag tag, hn::Vec<Tag>* rows, const Plane& target) {
  using T = hn::TFromD<Tag>;
  constexpr int kSide = 16 / sizeof(T);

  HWY_UNROLL(4)
  for (int round = 1; round < kSide; round *= 2) {
    hn::Vec<Tag> mixed[kSide];
    HWY_UNROLL(8)
    for (int k = 0; k < kSide / 2; ++k) {
      mixed[2 * k] = hn::InterleaveLower(tag, rows[k], rows[k + kSide / 2]);
      mixed[2 * k + 1] = hn::InterleaveUpper(tag, rows[k], rows[k + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (int k = 0; k < kSide; ++k) rows[k] = mixed[k];
  }

  HWY_UNROLL(16)
  for (int k = 0; k < kSide; ++k) hn::StoreU(rows[k], tag, elementsOf<T>(target, k));
}

/// Fills a vector in each of 16 / sizeof(T) target rows. The loads do the moves between blocks.
template <class Tag>
HWY_INLINE void transposeStrip(const Plane& source, const Plane& target) {
  constexpr int kSide = 16 / sizeof(hn::TFromD<Tag>);

  hn::Vec<Tag> rows[kSide];
  HWY_UNROLL(16)
  for (int k = 0; k < kSide; ++k) {
    rows[k] = loadBlocks(Tag(), source.from(0, k).data, kSide * source.columnStride);
  }
  transposeWithinBlocks(Tag(), rows, target);
}

/// Block j of vector k changes places with block k of vector j.
template <int kBlocks, class Tag>
HWY_INLINE void transposeBlocks(Tag tag, hn::Vec<Tag>* vectors) {
  if constexpr (kBlocks == 4) {
    HWY_UNROLL(2)
    for (int k = 0; k < 4; k += 2) {
      const auto even = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(vectors[k + 1]), vectors[k]);
      vectors[k + 1] = hn::OddEvenBlocks(vectors[k + 1], hn::SwapAdjacentBlocks(vectors[k]));
      vectors[k] = even;
    }
  }

  HWY_UNROLL(2)
  for (int k = 0; k < kBlocks / 2; ++k) {
    const auto lower = hn::ConcatLowerLower(tag, vectors[k + kBlocks / 2], vectors[k]);
    vectors[k + kBlocks / 2] = hn::ConcatUpperUpper(tag, vectors[k + kBlocks / 2], vectors[k]);
    vectors[k] = lower;
  }
}

/// A square of whole vectors. It touches each cache line once, so strides that crowd the lines into
/// few cache sets cost little.
template <class Tag>
HWY_INLINE void transposeSquare(const Plane& source, const Plane& target) {
  using T = hn::TFromD<Tag>;
  constexpr int kSide = 16 / sizeof(T);
  constexpr int kBlocks = hn::MaxLanes(Tag()) / kSide;

  hn::Vec<Tag> strips[kBlocks][kSide];
  HWY_UNROLL(4)
  for (int k = 0; k < kSide; ++k) {
    hn::Vec<Tag> vectors[kBlocks];
    HWY_UNROLL(4)
    for (int b = 0; b < kBlocks; ++b) {
      vectors[b] = hn::LoadU(Tag(), elementsOf<T>(source, 0, b * kSide + k));
    }
    transposeBlocks<kBlocks>(Tag(), vectors);
    HWY_UNROLL(4)
    for (int b = 0; b < kBlocks; ++b) strips[b][k] = vectors[b];
  }

  HWY_UNROLL(4)
  for (int b = 0; b < kBlocks; ++b) {
    transposeWithinBlocks(Tag(), strips[b], target.from(b * kSide, 0));
  }
}

/// Covers the plane with patches that `transposePatch` moves, or returns false if none fits. The
/// last in each direction overlaps its neighbour rather than leave a remainder.
template <auto transposePatch>
HWY_INLINE bool transposeInPatches(const Plane source, const Plane target, Extent extent,
                                   Extent patch) {
  if (extent.rows < patch.rows || extent.columns < patch.columns) return false;

  for (LongType r = 0; r < extent.rows; r += patch.rows) {
    const LongType row = std::min(r, extent.rows - patch.rows);
    for (LongType c = 0; c < extent.columns; c += patch.columns) {
      const LongType column = std::min(c, extent.columns - patch.columns);
      transposePatch(source.from(row, column), target.from(row, column));
    }
  }
  return true;
}

#endif

/// For a dense target of N columns, such as the pixels of an image.
template <class T, int N>
void interleave(const Plane& source, const Plane& target, LongType rows) {
  const T* __restrict from = elementsOf<T>(source, 0);
  T* __restrict to = elementsOf<T>(target, 0);
  const LongType step = source.columnStride / LongType{sizeof(T)};
  for (LongType i = 0; i < rows; ++i) {
    HWY_UNROLL(4)
    for (int k = 0; k < N; ++k) to[i * N + k] = from[k * step + i];
  }
}

/// For a source whose columns are dense and a target whose rows are.
template <class T>
void transpose(const Plane& source, const Plane& target, Extent extent) {
  if (target.rowStride == extent.columns * LongType{sizeof(T)}) {
    if (extent.columns == 2) return interleave<T, 2>(source, target, extent.rows);
    if (extent.columns == 3) return interleave<T, 3>(source, target, extent.rows);
    if (extent.columns == 4) return interleave<T, 4>(source, target, extent.rows);
  }

#if HWY_TARGET != HWY_SCALAR
  using Wide = hn::ScalableTag<T>;
  using Narrow = hn::Full128<T>;
  constexpr LongType kLanes = hn::MaxLanes(Wide());
  constexpr LongType kSide = hn::MaxLanes(Narrow());

  if constexpr (kLanes > kSide) {
    if (transposeInPatches<transposeSquare<Wide>>(source, target, extent, {kLanes, kLanes})) return;
    if (transposeInPatches<transposeStrip<Wide>>(source, target, extent, {kSide, kLanes})) return;
  }
  if (transposeInPatches<transposeStrip<Narrow>>(source, target, extent, {kSide, kSide})) return;
#endif
  copyElements<T>(source, target, extent);
}

/// For rows of at least one vector, whose stores it aligns: the two ends overlap the middle.
void copyRowsByVectors(const Plane source, const Plane target, LongType rows, LongType bytes) {
  constexpr LongType kLanes = hn::MaxLanes(hn::ScalableTag<std::uint8_t>());
  const hn::ScalableTag<std::uint8_t> tag;

  for (LongType row = 0; row < rows; ++row) {
    const std::uint8_t* from = elementsOf<std::uint8_t>(source, row);
    std::uint8_t* to = elementsOf<std::uint8_t>(target, row);
    const LongType last = bytes - kLanes;

    hn::StoreU(hn::LoadU(tag, from), tag, to);
    for (LongType i = kLanes - (reinterpret_cast<std::intptr_t>(to) & (kLanes - 1)); i < last;
         i += kLanes) {
      hn::Store(hn::LoadU(tag, from + i), tag, to + i);
    }
    hn::StoreU(hn::LoadU(tag, from + last), tag, to + last);
  }
}

/// For rows of kBytes to twice as many, each in two moves that may overlap.
template <LongType kBytes>
void copyTinyRows(const Plane source, const Plane target, LongType rows, LongType bytes) {
  for (LongType row = 0; row < rows; ++row) {
    const std::byte* from = source.from(row, 0).data;
    std::byte* to = target.from(row, 0).data;
    std::memcpy(to, from, kBytes);
    std::memcpy(to + bytes - kBytes, from + bytes - kBytes, kBytes);
  }
}

/// For dense rows of at least 2 bytes.
void copyRows(const Plane& source, const Plane& target, LongType rows, LongType bytes) {
  // From here on, memcpy repays its call and its choice of a method.
  constexpr LongType kLongRow = 4096;

  if (bytes <= 4) return copyTinyRows<2>(source, target, rows, bytes);
  if (bytes <= 8) return copyTinyRows<4>(source, target, rows, bytes);
  if (bytes <= 16) return copyTinyRows<8>(source, target, rows, bytes);
  if (bytes <= 32) return copyTinyRows<16>(source, target, rows, bytes);
  if (bytes <= 64) return copyTinyRows<32>(source, target, rows, bytes);

  // On AMD's processors, glibc's memcpy can be five times slower if the two are aligned
  // differently.
  const LongType drift =
      (target.data - source.data) | (rows > 1 ? target.rowStride - source.rowStride : 0);
  const bool suitsMemcpy = bytes >= kLongRow && drift % simd::kVectorBytes == 0;
  if (!suitsMemcpy && HWY_TARGET != HWY_SCALAR)
    return copyRowsByVectors(source, target, rows, bytes);

  for (LongType row = 0; row < rows; ++row) {
    std::memcpy(target.from(row, 0).data, source.from(row, 0).data, bytes);
  }
}

template <class T>
void copyPlaneOf(const Plane& source, const Plane& target, Extent extent) {
  constexpr LongType kWidth = sizeof(T);

  if (source.columnStride == kWidth && target.columnStride == kWidth && extent.columns > 1) {
    copyRows(source, target, extent.rows, extent.columns * kWidth);
  } else if (source.rowStride == kWidth && target.columnStride == kWidth &&
             source.columnStride != 0) {
    transpose<T>(source, target, extent);
  } else if (source.columnStride == kWidth && target.rowStride == kWidth) {
    transpose<T>(source.transposed(), target.transposed(), {extent.columns, extent.rows});
  } else {
    copyElements<T>(source, target, extent);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

void sd::kernels::copyPlane(const Plane& source, const Plane& target, Extent extent) {
  dispatchWidth(target.type, [&]<class T>() {
    NDOPS_FOR_TARGET(copyPlaneOf<T>)(source, target, extent);
  });
}

#endif
