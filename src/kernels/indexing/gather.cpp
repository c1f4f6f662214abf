#include "kernels/indexing/gather.h"

#include <cstdlib>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/moving/prefetch.h"
#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/indexing/gather.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// Rows are prefetched this far ahead of the copy.
constexpr LongType kRowsAhead = 6;

/// Past this many bytes, a call of memcpy pays for itself.
constexpr LongType kLongestInlineCopy = 2048;

HWY_INLINE void copyRow(const std::uint8_t* from, std::uint8_t* to, LongType bytes) {
  constexpr hn::ScalableTag<std::uint8_t> kTag;
  constexpr auto kStep = static_cast<LongType>(hn::MaxLanes(kTag));
  if (bytes < kStep || bytes > kLongestInlineCopy) {
    std::memcpy(to, from, bytes);
    return;
  }

  // The last vector may overlap the one before it.
  const LongType last = bytes - kStep;
  for (LongType i = 0; i < last; i += kStep) hn::StoreU(hn::LoadU(kTag, from + i), kTag, to + i);
  hn::StoreU(hn::LoadU(kTag, from + last), kTag, to + last);
}

/// Lays the dense slices of one group of `x` end to end in `y`.
void gatherRows(const SliceGrid& x, const std::byte* group, Indices indices, void* y) {
  const auto* rows = reinterpret_cast<const std::uint8_t*>(group);
  const LongType stride = x.sliceStride;
  const LongType bytes = x.length * x.elementStride;
  const LongType count = std::ssize(indices);
  for (LongType k = 0; k < count; ++k) {
    if (k + kRowsAhead < count) prefetchRow(rows + indices[k + kRowsAhead] * stride, bytes);
    copyRow(rows + indices[k] * stride, static_cast<std::uint8_t*>(y) + k * bytes, bytes);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

/// Shorter slices are moved element by element, which beats a call of memcpy.
constexpr LongType kShortestRow = 4;

template <class T>
void gatherElements(const SliceGrid x, const std::byte* group, Indices indices, T* y) {
  const auto at = [&](LongType index, LongType element) {
    return *reinterpret_cast<const T*>(group + index * x.sliceStride + element * x.elementStride);
  };

  if (x.length == 1) {
    for (const LongType index : indices) *y++ = at(index, 0);
    return;
  }
  for (const LongType index : indices) {
    for (LongType element = 0; element < x.length; ++element) *y++ = at(index, element);
  }
}

template <class T>
void gatherFromGrid(const SliceGrid& x, Indices indices, T* y) {
  const bool hasRows = x.elementStride == sizeof(T) && x.length >= kShortestRow;
  const LongType count = std::ssize(indices);

  parallel_for(x.groups * count, grainFor(x.length + 1), [&](LongType begin, LongType end) {
    for (LongType group = begin / count; group * count < end; ++group) {
      const LongType first = std::max(begin, group * count);
      const LongType last = std::min(end, (group + 1) * count);
      const Indices part = indices.subspan(first - group * count, last - first);

      const std::byte* from = x.data + group * x.groupStride;
      if (hasRows) {
        NDOPS_FOR_TARGET(gatherRows)(x, from, part, y + first * x.length);
      } else {
        gatherElements(x, from, part, y + first * x.length);
      }
    }
  });
}

Shape gatheredShape(const NDArray& x, IndexedAxes axes, Indices indices, DataType type) {
  return {type, withIndexedAxes(x.dims(), axes, {std::ssize(indices)})};
}

/// For a row-major `y` of x's dtype.
void gatherDense(const NDArray& x, IndexedAxes axes, Indices indices, const NDArray& y) {
  const std::optional<SliceGrid> grid = SliceGrid::of(x, axes);

  // Slices that lie across each other in memory would take a cache line for every element.
  const bool isCrosswise = grid && grid->length > 1 && grid->slices > 1 &&
                           std::abs(grid->sliceStride) < std::abs(grid->elementStride);
  if (grid && !(isCrosswise && std::ssize(indices) > grid->slices / 8)) {
    dispatchWidth(x.dataType(), [&]<class T>() {
      gatherFromGrid(*grid, indices, reinterpret_cast<T*>(y.bytes()));
    });
  } else if (areFewSlices(x, axes, std::ssize(indices))) {
    const NDArray slices = y.view(gatheredShape(x, axes, indices, x.dataType()));
    for (LongType k = 0; k < std::ssize(indices); ++k) {
      copy(sliceAt(x, axes, indices[k]), sliceAt(slices, {axes.first}, k));
    }
  } else {
    gatherDense(contiguous(x), axes, indices, y);
  }
}

}  // namespace

void gather(const NDArray& x, IndexedAxes axes, Indices indices, const NDArray& y) {
  if (y.isEmpty()) return;

  const DenseOutput dense(y, x.dataType());
  gatherDense(x, axes, indices, dense.array());
  dense.commit();
}

NDArray gathered(const NDArray& x, IndexedAxes axes, Indices indices, DataType type) {
  NDArray y = NDArray::uninitialized(gatheredShape(x, axes, indices, type));
  gather(x, axes, indices, y);
  return y;
}

}  // namespace sd::kernels

#endif
