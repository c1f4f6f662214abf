// Arrays and axes that reach every path of the kernels that work slice by slice.
#pragma once

#include <functional>
#include <vector>

#include "harness/op_test.h"

namespace sd::test {

using Values = std::vector<double>;

/// Each slice of `array` over `axes`, in row-major order.
inline std::vector<Values> slicesOf(const NDArray& array, AxisSet axes) {
  const Values all = valuesOf(views::moveToBack(array, axes));
  const LongType length = lengthAlong(array.dims(), axes);

  std::vector<Values> slices;
  for (auto first = all.begin(); first != all.end(); first += length) {
    slices.emplace_back(first, first + length);
  }
  return slices;
}

/// An array for one result for each slice.
inline NDArray onePerSlice(const NDArray& x, AxisSet axes, DataType type) {
  return {'c', reducedDims(x.dims(), axes, false), type};
}

/// The values are small integers, so sums are exact and ties are many.
inline void forEachSliceCase(const std::function<void(const NDArray&, AxisSet)>& check) {
  const std::vector<Dims> shapes = {{1},       {37},        {3, 5},  {2, 9001},
                                    {131, 70}, {4, 33, 17}, {70001}, {1700, 41}};
  for (const DataType type : {FLOAT32, DOUBLE, HALF, INT16}) {
    for (const Dims& dims : shapes) {
      if (type != FLOAT32 && productOf(dims) > 10000) continue;

      const NDArray dense = Sampler(0, INT16).data(dims, -900, 900).cast(type);
      const NDArray reversed = views::slice(dense, 0, dims[0] - 1, dims[0], -1);
      for (unsigned mask = 1; mask < 1U << dims.size(); ++mask) {
        AxisSet axes;
        for (int axis = 0; axis < dims.size(); ++axis) {
          if ((mask >> axis & 1U) != 0) axes.insert(axis);
        }
        SCOPED_TRACE(textOf(dense) + " over the axis mask " + std::to_string(mask));
        check(dense, axes);
        check(views::transpose(reversed), axes);
      }
    }
  }
}

}  // namespace sd::test
