#include "kernels/moving/copy.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "harness/op_test.h"
#include "harness/settings.h"
#include "kernels/moving/pieces.h"
#include "kernels/moving/streaming.h"

namespace sd::test {
namespace {

constexpr DataType kOneTypePerWidth[] = {UINT8, UINT16, UINT32, UINT64};

NDArray arbitraryBits(DataType type, DimSpan dims) {
  NDArray array('c', dims, type);
  std::minstd_rand engine(1);  // NOLINT(cert-msc51-cpp): the same bits on every run
  std::generate_n(array.bytes(), array.lengthOf() * array.sizeOfT(),
                  [&] { return static_cast<std::byte>(engine() >> 8U); });
  return array;
}

/// Compares by offsets alone, so that no copy kernel takes part.
testing::AssertionResult hasSameBits(const NDArray& actual, const NDArray& expected) {
  const int width = actual.sizeOfT();
  for (LongType k = 0; k < actual.lengthOf(); ++k) {
    if (std::memcmp(actual.bytes() + actual.shape().offsetOf(k) * width,
                    expected.bytes() + expected.shape().offsetOf(k) * width, width) != 0) {
      return testing::AssertionFailure() << "element " << k << " of " << textOf(actual);
    }
  }
  return testing::AssertionSuccess();
}

/// A view of `dims` whose axes lie in any order, and may be spaced or reversed.
NDArray arbitraryView(DataType type, DimSpan dims, std::mt19937& engine) {
  Dims order = dims;
  std::iota(order.begin(), order.end(), 0);
  if (engine() % 2 == 0) std::shuffle(order.begin(), order.end(), engine);

  constexpr LongType kSteps[] = {1, 1, 1, 1, 1, -1, 2, 3};
  Dims steps;
  Dims stored = dims;
  for (int axis = 0; axis < dims.size(); ++axis) {
    steps.push_back(kSteps[engine() % std::size(kSteps)]);
    stored[static_cast<int>(order[axis])] = dims[axis] * std::abs(steps[axis]);
  }

  NDArray view = views::permute(arbitraryBits(type, stored), order);
  for (int axis = 0; axis < dims.size(); ++axis) {
    view = views::slice(view, axis, steps[axis] < 0 ? dims[axis] - 1 : 0, dims[axis], steps[axis]);
  }
  return view;
}

TEST(Copy, TransposesAroundEveryPatchSize) {
  for (const DataType type : kOneTypePerWidth) {
    for (const LongType rows : {2, 3, 4, 9, 16, 33, 70}) {
      for (const LongType columns : {2, 3, 4, 9, 16, 33, 70}) {
        const NDArray source = views::transpose(arbitraryBits(type, {columns, rows}));
        forEachVectorTarget([&] {
          const NDArray target('c', {rows, columns}, type);
          kernels::copy(source, target);
          EXPECT_TRUE(hasSameBits(target, source));
        });
      }
    }
  }
}

TEST(Copy, MovesRowsOfEveryShortLength) {
  const NDArray source = arbitraryBits(UINT8, {3, 200});
  forEachVectorTarget([&] {
    for (LongType length = 1; length < 200; ++length) {
      const NDArray memory = u8.zeros({3, length + 1});
      const NDArray target = views::slice(memory, 1, 0, length);
      kernels::copy(views::slice(source, 1, 1, length), target);
      ASSERT_TRUE(hasSameBits(target, views::slice(source, 1, 1, length)));
      ASSERT_TRUE(hasSameBits(views::pick(memory, 1, length), u8.zeros({3})));
    }
  });
}

TEST(Copy, MovesBetweenArbitraryLayouts) {
  constexpr LongType kSizes[] = {1, 2, 2, 3, 4, 8, 17, 70};
  std::mt19937 engine(7);  // NOLINT(cert-msc51-cpp): the same layouts on every run

  for (int round = 0; round < 400; ++round) {
    Dims dims;
    while (dims.size() <= round % 6 && productOf(dims) < 200) {
      dims.push_back(kSizes[engine() % std::size(kSizes)]);
    }
    const DataType type = kOneTypePerWidth[engine() % 4];
    const NDArray target = arbitraryView(type, dims, engine);
    if (round % 5 == 0) dims[static_cast<int>(engine() % dims.size())] = 1;
    const NDArray source = arbitraryView(type, dims, engine);

    target.nullify();
    kernels::copy(source, target);
    ASSERT_TRUE(hasSameBits(target, views::broadcast(source, target.dims()))) << "round " << round;
  }
}

TEST(Copy, ConvertsWhileItTransposes) {
  const NDArray target = f64.zeros({3, 2});
  kernels::copy(views::transpose(i8({2, 3}, {1, 2, 3, 4, 5, -6})), target);
  EXPECT_TRUE(isEqual(target, f64({3, 2}, {1, 4, 2, 5, 3, -6})));
}

template <class From, class To>
void checkSaturation() {
  constexpr double kEdges[] = {kNan,   kInf,    -kInf, 0x1p31,       -0x1p31 - 256, 0x1p31 - 128,
                               0x1p63, -0x1p63, -1e30, 0x1p31 - 0.5, -0.9,          2.9};
  constexpr LongType kLength = 64;

  const NDArray source('c', {kLength}, dataTypeOf<From>());
  for (LongType k = 0; k < kLength; ++k) source.p(k, kEdges[k % std::ssize(kEdges)]);

  forEachVectorTarget([&] {
    const NDArray result = source.cast(dataTypeOf<To>());
    for (LongType k = 0; k < kLength; ++k) {
      EXPECT_EQ(result.e<To>(k), convertElement<To>(source.e<From>(k))) << source.e<From>(k);
    }
  });
}

TEST(Copy, SaturatesInWholeVectors) {
  checkSaturation<float, std::int32_t>();
  checkSaturation<double, std::int32_t>();
  checkSaturation<double, LongType>();
}

void checkStreaming(const NDArray& source, LongType offset) {
  const LongType length = source.lengthOf();
  const LongType width = source.sizeOfT();
  const NDArray memory('c', {offset + length + 1}, source.dataType());
  const NDArray target = views::slice(memory, 0, offset, length);

  kernels::streamPlane({source.bytes(), source.dataType(), 0, source.strideAt(0) * width},
                       {target.bytes(), source.dataType(), 0, width}, {1, length});
  EXPECT_TRUE(hasSameBits(target, source));
  EXPECT_EQ(memory.e<double>(offset - 1) + memory.e<double>(offset + length), 0);
}

TEST(Copy, StreamsRowsAndValuesAtAnyAlignment) {
  for (const DataType type : kOneTypePerWidth) {
    const LongType length = 16411 / elementSize(type);
    forEachVectorTarget([&] {
      for (const LongType offset : {1, 7, 64}) {
        checkStreaming(arbitraryBits(type, {length}), offset);
        checkStreaming(views::broadcast(arbitraryBits(type, {1}), {length}), offset);
      }
    });
  }
}

TEST(Pieces, AreSharedAmongThreadsByRowsOrByColumns) {
  const ScopedThreadCount threads(3);
  for (const LongType rows : {2, 200}) {
    const LongType columns = 4 * kGrain / rows;
    const NDArray whole = arbitraryBits(UINT16, {rows, columns});
    const NDArray narrow = u16.zeros({rows, 1});
    const NDArray wide = u16.zeros({rows, columns - 1});
    const NDArray* const pieces[] = {&narrow, &wide};

    kernels::split(whole, 1, pieces);
    EXPECT_TRUE(hasSameBits(wide, views::slice(whole, 1, 1, columns - 1)));

    const NDArray joined = whole.like();
    kernels::join(pieces, joined, 1);
    EXPECT_TRUE(hasSameBits(joined, whole));
  }
}

}  // namespace
}  // namespace sd::test
