// Sorting in place.
#include <algorithm>
#include <numeric>

#include "abi.h"
#include "kernels/indexing/gather.h"
#include "kernels/moving/copy.h"
#include "kernels/sorting/sort.h"
#include "ndops/memory_pool.h"
#include "ndops/views.h"
#include "tads.h"

namespace sd::libnd4j {
namespace {

using Info = const LongType*;

kernels::SortOrder orderFor(bool descending) {
  return descending ? kernels::SortOrder::Descending : kernels::SortOrder::Ascending;
}

/// As in libnd4j, a slice that is dense in column-major order is sorted in the order of its memory.
void sortSlices(const NDArray& x, AxisSet axes, const Shape& slice, bool descending) {
  if (slice.order() != 'f' || slice.elementWiseStride() == 0) {
    kernels::sort(x, axes, orderFor(descending));
    return;
  }

  AxisSet mirrored;
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    if (axes.contains(axis)) mirrored.insert(x.rankOf() - 1 - axis);
  }
  kernels::sort(views::transpose(x), mirrored, orderFor(descending));
}

}  // namespace

LIBND4J_API void sortTad(Ignored, void* data, Info info, Ignored, Ignored, const int* axes,
                         int axisCount, Info tadInfo, Ignored, bool descending) {
  guarded([&] {
    const NDArray x = arrayOver(data, info, "the array to sort");
    sortSlices(x, axesIn(axes, axisCount, x.rankOf()), Shape(tadInfo), descending);
  });
}

LIBND4J_API void sort(Ignored, void* data, Info info, Ignored, Ignored, bool descending) {
  sortTad(nullptr, data, info, nullptr, nullptr, nullptr, 0, info, nullptr, descending);
}

LIBND4J_API void sortTadByKey(Ignored, void* x, Info xInfo, Ignored, Ignored, void* y, Info yInfo,
                              Ignored, Ignored, const int* axes, int axisCount, bool descending) {
  guarded([&] {
    const NDArray keys = arrayOver(x, xInfo, "the keys");
    const NDArray values = arrayOver(y, yInfo, "the values");
    require(keys.isSameShape(values), "keys of shape {} cannot order values of shape {}",
            keys.dims(), values.dims());
    kernels::sortByKey(keys, values, axesIn(axes, axisCount, keys.rankOf()), orderFor(descending));
  });
}

LIBND4J_API void sortTadByValue(Ignored, void* x, Info xInfo, Ignored, Ignored, void* y, Info yInfo,
                                Ignored, Ignored, const int* axes, int axisCount, bool descending) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the two trade places
  sortTadByKey(nullptr, y, yInfo, nullptr, nullptr, x, xInfo, nullptr, nullptr, axes, axisCount,
               descending);
}

LIBND4J_API void sortByKey(Ignored, void* x, Info xInfo, Ignored, Ignored, void* y, Info yInfo,
                           Ignored, Ignored, bool descending) {
  sortTadByKey(nullptr, x, xInfo, nullptr, nullptr, y, yInfo, nullptr, nullptr, nullptr, 0,
               descending);
}

LIBND4J_API void sortByValue(Ignored, void* x, Info xInfo, Ignored, Ignored, void* y, Info yInfo,
                             Ignored, Ignored, bool descending) {
  sortTadByValue(nullptr, x, xInfo, nullptr, nullptr, y, yInfo, nullptr, nullptr, nullptr, 0,
                 descending);
}

/// `info` gives the number of coordinates in a row, as its rank, and the values' dtype.
LIBND4J_API void sortCooIndices(Ignored, LongType* coordinates, void* values, LongType count,
                                Info info) {
  guarded([&] {
    const Shape sparse(info);
    const LongType rank = sparse.rank();
    const NDArray rows = arrayOver(coordinates, Shape(INT64, {count, rank}).info(), "the indices");
    const NDArray elements = vectorOver(values, sparse.dataType(), count, "the values");

    PoolVector<LongType> order(count);
    std::iota(order.begin(), order.end(), 0);
    const auto row = [&](LongType k) { return coordinates + k * rank; };
    std::stable_sort(order.begin(), order.end(), [&](LongType a, LongType b) {
      return std::lexicographical_compare(row(a), row(a + 1), row(b), row(b + 1));
    });

    for (const NDArray* array : {&rows, &elements}) {
      kernels::copy(kernels::gathered(*array, {}, order, array->dataType()), *array);
    }
  });
}

}  // namespace sd::libnd4j
