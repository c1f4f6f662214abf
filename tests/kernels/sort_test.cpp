#include "kernels/sorting/sort.h"

#include <algorithm>
#include <numeric>

#include "kernels/slice_cases.h"

namespace sd::test {
namespace {

using kernels::SortOrder;

Values positionsByDescendingValue(const Values& values) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return values[a] > values[b]; });
  return {order.begin(), order.end()};
}

/// Each element's position within its slice.
NDArray placesInSlices(const NDArray& x, AxisSet axes) {
  NDArray places('c', x.dims(), INT32);
  const NDArray rows = views::moveToBack(places, axes);
  const LongType length = lengthAlong(x.dims(), axes);
  for (LongType k = 0; k < x.lengthOf(); ++k) rows.p(k, k % length);
  return places;
}

TEST(SortKernel, SortsAndSelectsInEverySlice) {
  forEachSliceCase([](const NDArray& x, AxisSet axes) {
    if (x.lengthOf() > 10000) return;

    std::vector<Values> sorted = slicesOf(x, axes);
    const LongType n = std::ssize(sorted[0]) / 3;
    std::vector<Values> orders;
    Values nth;
    for (Values& slice : sorted) {
      orders.push_back(positionsByDescendingValue(slice));
      std::sort(slice.begin(), slice.end());
      nth.push_back(slice[n]);
    }

    const NDArray keys = x.dup('f');
    kernels::sort(keys, axes, SortOrder::Ascending);
    EXPECT_TRUE(slicesOf(keys, axes) == sorted);

    const NDArray positions = placesInSlices(x, axes);
    kernels::sortByKey(x.dup(), positions, axes, SortOrder::Descending);
    EXPECT_TRUE(slicesOf(positions, axes) == orders);

    const NDArray chosen = onePerSlice(x, axes, x.dataType());
    kernels::selectNth(x, axes, n, SortOrder::Ascending, &chosen, nullptr);
    EXPECT_TRUE(valuesOf(chosen) == nth);
  });
}

TEST(SortKernel, PutsNanLastAndMovesValuesWithTheirKeys) {
  const NDArray keys = f32({kNan, 0, -kInf, -0.0, kInf, -1});
  const NDArray values = i64.counting({6});
  kernels::sortByKey(keys, values, AxisSet::all(1), SortOrder::Ascending);
  EXPECT_TRUE(isEqual(keys, f32({-kInf, -1, 0, 0, kInf, kNan})));
  EXPECT_TRUE(isEqual(values, i64({2, 5, 1, 3, 4, 0})));
}

TEST(SortKernel, OrdersIntegersThatNoFloatTellsApart) {
  const NDArray keys = u64({~0ULL, 1, ~0ULL - 1});
  kernels::sort(keys, AxisSet::all(1), SortOrder::Descending);
  EXPECT_TRUE(isEqual(keys, u64({~0ULL, ~0ULL - 1, 1})));
}

}  // namespace
}  // namespace sd::test
