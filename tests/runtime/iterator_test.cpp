#include "ndops/iterator.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

/// Zeros of these dimensions, with the axes in any order in memory and any step along each.
NDArray scattered(DimSpan dims, std::mt19937& random) {
  Dims order = Dims::filled(dims.size(), 0);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);

  Dims padded = dims;
  for (int axis = 0; axis < dims.size(); ++axis)
    padded[static_cast<int>(order[axis])] = 2 * dims[axis];

  NDArray array = views::permute(i32.zeros(padded), order);
  for (int axis = 0; axis < dims.size(); ++axis) {
    const LongType step = std::array{1, 2, -1}[random() % 3];
    array = views::slice(array, axis, step < 0 ? dims[axis] - 1 : 0, dims[axis], step);
  }
  return array;
}

TEST(Iterator, PairsEveryElementOnceInAnyLayout) {
  const ScopedThreadCount threads(3);
  std::mt19937 random(1);

  for (int round = 0; round < 200; ++round) {
    Dims dims;
    for (unsigned rank = random() % 5; rank > 0; --rank) dims.push_back(1 + random() % 6);

    const NDArray x = scattered(dims, random);
    const NDArray y = scattered(dims, random);
    for (LongType i = 0; i < x.lengthOf(); ++i) x.p(i, i + 1);

    const auto accumulate = [](const sd::Run& run) {
      for (LongType i = 0; i < run.length; ++i) run.at<int>(0, i) += run.at<int>(1, i);
    };
    Iterator({y, x}).forEachRun(accumulate, /*grain=*/4);
    ASSERT_TRUE(isEqual(y, i32.counting(dims, 1)));
  }
}

TEST(Iterator, MergesDenseAxesIntoOneRun) {
  const NDArray x = f32.zeros({2, 1, 3, 4}).dup('f');
  std::vector<LongType> lengths;
  Iterator({x, x}).forEachRun([&](const sd::Run& run) { lengths.push_back(run.length); });

  EXPECT_EQ(lengths, std::vector<LongType>{24});
}

TEST(Iterator, RefusesOperandsThatDoNotBroadcast) {
  EXPECT_THROW(Iterator({f32.zeros({2, 3}), f32.zeros({2})}), Error);
}

TEST(Iterator, VisitsNothingOfAnEmptyArray) {
  Iterator({f32.zeros({2, 0})}).forEachRun([](const sd::Run&) { FAIL(); });
}

}  // namespace
}  // namespace sd::test
