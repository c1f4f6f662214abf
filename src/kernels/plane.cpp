#include "kernels/plane.h"

#define NDOPS_KERNEL_FILE "kernels/plane.cpp"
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

/// Fills a vector in each of 16 / sizeof(T) target rows. The loads do the moves between 128-bit
/// blocks, which leaves only the cheap shuffles within them.
template <class T>
HWY_INLINE void transposeStrip(const Plane& source, const Plane& target) {
  constexpr int kSide = 16 / sizeof(T);
  const hn::ScalableTag<T> tag;

  hn::Vec<decltype(tag)> rows[kSide];
  HWY_UNROLL(16)
  for (int k = 0; k < kSide; ++k) {
    rows[k] = loadBlocks(tag, source.from(0, k).data, kSide * source.columnStride);
  }

  HWY_UNROLL(4)
  for (int round = 1; round < kSide; round *= 2) {
    hn::Vec<decltype(tag)> mixed[kSide];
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

#endif

/// For a source whose columns are dense and a target whose rows are.
template <class T>
void transpose(const Plane source, const Plane target, Extent extent) {
#if HWY_TARGET != HWY_SCALAR
  constexpr LongType kSide = 16 / sizeof(T);
  constexpr LongType kLanes = hn::MaxLanes(hn::ScalableTag<T>());

  if (extent.rows >= kSide && extent.columns >= kLanes) {
    // The last strip in each direction overlaps its neighbour rather than leave a remainder.
    for (LongType r = 0; r < extent.rows; r += kSide) {
      const LongType row = std::min(r, extent.rows - kSide);
      for (LongType c = 0; c < extent.columns; c += kLanes) {
        const LongType column = std::min(c, extent.columns - kLanes);
        transposeStrip<T>(source.from(row, column), target.from(row, column));
      }
    }
    return;
  }
#endif
  copyElements<T>(source, target, extent);
}

template <class T>
void copyPlaneOf(const Plane& source, const Plane& target, Extent extent) {
  constexpr LongType kWidth = sizeof(T);

  if (source.columnStride == kWidth && target.columnStride == kWidth && extent.columns > 3) {
    for (LongType row = 0; row < extent.rows; ++row) {
      std::memcpy(target.from(row, 0).data, source.from(row, 0).data, extent.columns * kWidth);
    }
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
