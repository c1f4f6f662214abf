// Between rows of coordinates and offsets in memory.
#include <algorithm>
#include <functional>
#include <numeric>

#include "abi.h"
#include "ndops/memory_pool.h"
#include "ndops/shape.h"

namespace sd::libnd4j {
namespace {

enum class OutOfRange { Refuse, Wrap, Clip };

LongType withinAxis(LongType coordinate, LongType size, OutOfRange mode) {
  if (mode == OutOfRange::Wrap) return (coordinate % size + size) % size;
  if (mode == OutOfRange::Clip) return std::clamp<LongType>(coordinate, 0, size - 1);

  require(coordinate >= 0 && coordinate < size, "coordinate {} is out of range for a size of {}",
          coordinate, size);
  return coordinate;
}

Shape checkedShape(const void* coordinates, const void* offsets, LongType count,
                   const LongType* info) {
  require(count >= 0, "the number of indices cannot be {}", count);
  require(count == 0 || (coordinates != nullptr && offsets != nullptr), "the indices are null");

  Shape shape(info);
  require(count == 0 || !shape.isEmpty(), "an empty array has no indices");
  return shape;
}

}  // namespace

LIBND4J_API void ravelMultiIndex(Ignored, const LongType* coordinates, LongType* offsets,
                                 LongType count, const LongType* info, int mode) {
  guarded([&] {
    const Shape shape = checkedShape(coordinates, offsets, count, info);
    require(mode >= 0 && mode <= 2, "the mode must be 0 (refuse), 1 (wrap) or 2 (clip), got {}",
            mode);

    PoolVector<LongType> results(count);
    for (LongType& offset : results) {
      for (int axis = 0; axis < shape.rank(); ++axis) {
        offset += shape.strides()[axis] *
                  withinAxis(*coordinates++, shape.dims()[axis], static_cast<OutOfRange>(mode));
      }
    }
    std::ranges::copy(results, offsets);
  });
}

LIBND4J_API void unravelIndex(Ignored, LongType* coordinates, const LongType* offsets,
                              LongType count, const LongType* info) {
  guarded([&] {
    const Shape shape = checkedShape(coordinates, offsets, count, info);
    const int rank = shape.rank();

    Dims widestFirst = Dims::filled(rank, 0);
    std::iota(widestFirst.begin(), widestFirst.end(), 0);
    std::ranges::sort(widestFirst, std::greater(),
                      [&](LongType axis) { return shape.strides()[static_cast<int>(axis)]; });

    PoolVector<LongType> results(checkedProduct(count, rank));
    for (LongType k = 0; k < count; ++k) {
      LongType rest = offsets[k];
      for (const LongType axis : widestFirst) {
        const LongType stride = shape.strides()[static_cast<int>(axis)];
        const LongType last = shape.dims()[static_cast<int>(axis)] - 1;
        const LongType coordinate = stride > 0 ? std::clamp<LongType>(rest / stride, 0, last) : 0;
        results[k * rank + axis] = coordinate;
        rest -= coordinate * stride;
      }
      require(rest == 0, "no element of an array of shape {} lies at offset {}", shape.dims(),
              offsets[k]);
    }
    std::ranges::copy(results, coordinates);
  });
}

}  // namespace sd::libnd4j
