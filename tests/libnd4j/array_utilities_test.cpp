#include <bit>
#include <cmath>

#include "harness/op_test.h"
#include "libnd4j/handles.h"
#include "ndops/views.h"

extern "C" {
using sd::LongType;
using Info = const LongType*;
using Unused = const void*;
void* tadOnlyShapeInfo(Info shapeInfo, const int* axes, int count);
Info getPrimaryShapeInfo(void* pack);
Info getPrimaryOffsets(void* pack);
void sort(Unused, void*, Info, Unused, Unused, bool);
void sortTad(Unused, void*, Info, Unused, Unused, const int*, int, Info, Info, bool);
void sortByValue(Unused, void*, Info, Unused, Unused, void*, Info, Unused, Unused, bool);
void sortCooIndices(Unused, LongType*, void*, LongType, Info);
void ravelMultiIndex(Unused, const LongType*, LongType*, LongType, Info, int);
void unravelIndex(Unused, LongType*, const LongType*, LongType, Info);
void pullRows(Unused, void*, Info, Unused, void*, Info, Unused, LongType, const LongType*, Info,
              Info, Info, Info);
void tear(Unused, void*, Info, Unused, void* const*, Info, Info, Info);
void shuffle(Unused, void* const*, const Info*, Unused, Unused, Unused, Unused, Unused, Unused, int,
             const int*, const Info*, const Info*);
void specialConcat(Unused, int, int, void* const*, const Info*, void*, Info, Unused, Unused);
void scatterUpdate(Unused, int, int, void*, Info, Info, Unused, Unused, Unused, void*, Info, Info,
                   Unused, Unused, Unused, void*, Info, Unused, Unused);
void average(Unused, void* const*, Info, Unused, Unused, void*, Info, Unused, Unused, int, LongType,
             bool);
void accumulate(Unused, void* const*, Info, Unused, Unused, void*, Info, Unused, Unused, int,
                LongType);
void convertTypes(Unused, int, void*, LongType, int, void*);
int estimateThreshold(Unused, void*, Info, int, float);
void inspectArray(Unused, void*, Info, Unused, Unused, void*);
}

namespace sd::test {
namespace {

constexpr Unused kNone = nullptr;

struct SubArrays {
  SubArrays(const NDArray& array, int axis) {
    void* pack = tadOnlyShapeInfo(array.shapeInfo(), &axis, 1);
    info = getPrimaryShapeInfo(pack);
    offsets = getPrimaryOffsets(pack);
  }

  Info info;
  Info offsets;
};

testing::AssertionResult wasRefused(const char* reason) {
  const std::string error = takeError();
  return testing::AssertionResult(error.find(reason) != std::string::npos) << "error: " << error;
}

TEST(AbiSorting, SortsAWholeArrayInTheOrderOfItsMemory) {
  const NDArray rows = f32({2, 2}, {4, 1, 3, 2});
  const NDArray columns = rows.dup('f');
  sort(kNone, rows.bytes(), rows.shapeInfo(), kNone, kNone, true);
  sort(kNone, columns.bytes(), columns.shapeInfo(), kNone, kNone, false);
  EXPECT_TRUE(isEqual(rows, f32({2, 2}, {4, 3, 2, 1})));
  EXPECT_TRUE(isEqual(columns, f32({2, 2}, {1, 3, 2, 4})));
}

TEST(AbiSorting, SortsEachSubArrayAndChecksTheAxis) {
  const NDArray x = i32({2, 3}, {6, 2, 4, 1, 5, 3});
  const SubArrays columns(x, 0);
  const auto sortAlong = [&](int axis) {
    sortTad(kNone, x.bytes(), x.shapeInfo(), kNone, kNone, &axis, 1, columns.info, columns.offsets,
            false);
  };
  sortAlong(2);
  EXPECT_TRUE(wasRefused("axis 2 is out of range"));
  sortAlong(0);
  EXPECT_TRUE(isEqual(x, i32({2, 3}, {1, 2, 3, 6, 5, 4})));
}

TEST(AbiSorting, MovesKeysWithTheirValues) {
  const NDArray keys = i64({7, 8, 9});
  const NDArray values = f64({0.5, 2, 1});
  sortByValue(kNone, keys.bytes(), keys.shapeInfo(), kNone, kNone, values.bytes(),
              values.shapeInfo(), kNone, kNone, true);
  EXPECT_TRUE(isEqual(keys, i64({8, 9, 7})));
  EXPECT_TRUE(isEqual(values, f64({2, 1, 0.5})));
}

TEST(AbiSorting, OrdersSparseCoordinates) {
  const NDArray coordinates = i64({3, 2}, {1, 0, 0, 2, 0, 1});
  const NDArray values = f32({10, 20, 30});
  sortCooIndices(kNone, coordinates.data<LongType>(), values.bytes(), 3,
                 Shape(FLOAT32, {2, 3}).info());
  EXPECT_TRUE(isEqual(coordinates, i64({3, 2}, {0, 1, 0, 2, 1, 0})));
  EXPECT_TRUE(isEqual(values, f32({30, 20, 10})));
}

TEST(AbiCoordinates, WrapClipOrRefuse) {
  const Shape shape(FLOAT32, {3, 4});
  const LongType coordinates[] = {1, 2, 4, -1};
  const NDArray offsets = i64({0, 0});
  const auto ravel = [&](int mode) -> const NDArray& {
    ravelMultiIndex(kNone, coordinates, offsets.data<LongType>(), 2, shape.info(), mode);
    return offsets;
  };
  EXPECT_TRUE(isEqual(ravel(0), i64({0, 0})));
  EXPECT_TRUE(wasRefused("coordinate 4 is out of range"));
  EXPECT_TRUE(isEqual(ravel(1), i64({6, 7})));
  EXPECT_TRUE(isEqual(ravel(2), i64({6, 8})));
}

TEST(AbiCoordinates, FollowTheStrides) {
  const Shape shape(FLOAT32, {3, 4}, 'f');
  const LongType offsets[] = {7, 11, 12};
  const NDArray coordinates = i64.zeros({3, 2});
  unravelIndex(kNone, coordinates.data<LongType>(), offsets, 2, shape.info());
  EXPECT_TRUE(isEqual(coordinates, i64({3, 2}, {1, 2, 2, 3, 0, 0})));
  unravelIndex(kNone, coordinates.data<LongType>(), offsets, 3, shape.info());
  EXPECT_TRUE(wasRefused("lies at offset 12"));
}

TEST(AbiSubArrays, PullsRowsOfEitherLayoutOrNone) {
  for (const char order : {'c', 'f'}) {
    const NDArray x = f32.counting({3, 2}).dup(order);
    const NDArray z = f32.zeros({2, 2});
    const auto pull = [&](std::initializer_list<LongType> indices) {
      const SubArrays from(x, 1);
      const SubArrays to(z, 1);
      pullRows(kNone, AbiArray(x).buffer, x.shapeInfo(), kNone, AbiArray(z).buffer, z.shapeInfo(),
               kNone, std::ssize(indices), indices.begin(), from.info, from.offsets, to.info,
               to.offsets);
    };
    pull({1, 3});
    EXPECT_TRUE(wasRefused("index 3 is out of range"));
    pull({1, 1, 1});
    EXPECT_TRUE(wasRefused("index 2 is out of range"));
    EXPECT_TRUE(isEqual(z, f32.zeros({2, 2})));
    pull({2, 0});
    EXPECT_TRUE(isEqual(z, f32({2, 2}, {4, 5, 0, 1})));
  }
}

TEST(AbiSubArrays, TearsAndJoins) {
  const NDArray x = i32.counting({2, 2});
  const NDArray left = i32.zeros({2, 1});
  const NDArray right = i32.zeros({2, 1});
  void* const pieces[] = {right.bytes(), left.bytes()};
  const SubArrays columns(x, 0);
  tear(kNone, AbiArray(x).buffer, x.shapeInfo(), kNone, pieces, left.shapeInfo(), columns.info,
       columns.offsets);
  EXPECT_TRUE(isEqual(left, i32({2, 1}, {1, 3})));

  void* const swapped[] = {left.bytes(), right.bytes()};
  const Info infos[] = {left.shapeInfo(), right.shapeInfo()};
  specialConcat(kNone, 1, 2, swapped, infos, x.bytes(), x.shapeInfo(), kNone, kNone);
  EXPECT_TRUE(isEqual(x, i32({2, 2}, {1, 0, 3, 2})));
  specialConcat(kNone, 0, 2, swapped, infos, x.bytes(), x.shapeInfo(), kNone, kNone);
  EXPECT_TRUE(wasRefused("does not fit"));
}

TEST(AbiSubArrays, ShufflesArraysOfDifferentDtypesTogether) {
  const NDArray features = f64.counting({3, 2}).dup('f');
  const NDArray labels = i8({10, 11, 12});
  const SubArrays rows(features, 1);
  void* const arrays[] = {features.bytes(), labels.bytes()};
  const Info infos[] = {features.shapeInfo(), labels.shapeInfo()};
  const Info rowInfos[] = {rows.info, nullptr};
  const Info offsets[] = {rows.offsets, nullptr};
  const auto exchange = [&](std::initializer_list<int> partners) {
    shuffle(kNone, arrays, infos, kNone, kNone, kNone, kNone, kNone, kNone, 2, partners.begin(),
            rowInfos, offsets);
  };
  exchange({1, 3, -1});
  EXPECT_TRUE(wasRefused("index 3 is out of range"));
  exchange({2, -1, 1});
  EXPECT_TRUE(isEqual(features, f64({3, 2}, {4, 5, 0, 1, 2, 3})));
  EXPECT_TRUE(isEqual(labels, i8({12, 10, 11})));
}

TEST(AbiSubArrays, AppliesRepeatedUpdatesInOrder) {
  const NDArray x = f32.counting({3, 2});
  const NDArray y = f32({2, 2}, {10, 20, 1, 1});
  const SubArrays xRows(x, 1);
  const SubArrays yRows(y, 1);
  const auto subtractFromUpdates = [&](const NDArray& indices) {
    scatterUpdate(kNone, 4, 2, x.bytes(), xRows.info, xRows.offsets, kNone, kNone, kNone, y.bytes(),
                  yRows.info, yRows.offsets, kNone, kNone, kNone, indices.bytes(),
                  indices.shapeInfo(), kNone, kNone);
  };
  subtractFromUpdates(i64({0, -1}));
  EXPECT_TRUE(wasRefused("index -1 is negative"));
  subtractFromUpdates(i32({2, 2}));
  EXPECT_TRUE(isEqual(x, f32({3, 2}, {0, 1, 2, 3, -5, -14})));
}

TEST(AbiAveraging, WritesTheTermsOnlyOnRequest) {
  const NDArray a = f16({60000, 2});
  const NDArray b = f16({60000, 4});
  const NDArray z = f16.zeros({2});
  void* const terms[] = {a.bytes(), b.bytes()};
  average(kNone, terms, a.shapeInfo(), kNone, kNone, z.bytes(), z.shapeInfo(), kNone, kNone, 2, 2,
          false);
  EXPECT_TRUE(isEqual(z, f16({60000, 3})));
  EXPECT_TRUE(isEqual(a, f16({60000, 2})));

  average(kNone, terms, a.shapeInfo(), kNone, kNone, nullptr, nullptr, kNone, kNone, 2, 2, true);
  EXPECT_TRUE(isEqual(a, z));
  EXPECT_TRUE(isEqual(b, z));
}

TEST(AbiAveraging, AccumulatesOntoTheResult) {
  const NDArray a = i32({1, 2});
  const NDArray z = i32({100, 200});
  void* const terms[] = {a.bytes(), a.bytes()};
  accumulate(kNone, terms, a.shapeInfo(), kNone, kNone, z.bytes(), z.shapeInfo(), kNone, kNone, 2,
             2);
  EXPECT_TRUE(isEqual(z, i32({102, 204})));
}

TEST(AbiConversion, CastsByItsOwnCodes) {
  const NDArray x = f64({1.5, -300});
  const NDArray z = i16.zeros({2});
  convertTypes(kNone, 7, x.bytes(), 2, 4, z.bytes());
  EXPECT_TRUE(isEqual(z, i16({1, -300})));
  convertTypes(kNone, 9, x.bytes(), 2, 4, z.bytes());
  EXPECT_TRUE(wasRefused("no type with the code 9"));
}

TEST(AbiConversion, EncodesWhatReachesTheThresholdUntilFull) {
  const NDArray x = f32({0.25, -1.5, 0.5, 3});
  const LongType half = std::bit_cast<int>(0.5F);
  const NDArray encoded = i32({2, 0, half, 0, 0, 0});
  EXPECT_EQ(estimateThreshold(kNone, x.bytes(), x.shapeInfo(), 4, 0.5F), 3);

  convertTypes(kNone, 6, x.bytes(), 4, 8, encoded.bytes());
  EXPECT_TRUE(isEqual(encoded, i32({2, 4, half, 0, -2, 3})));
  EXPECT_TRUE(isEqual(x, f32({0.25, -1, 0, 3})));

  convertTypes(kNone, 8, encoded.bytes(), 2, 6, x.bytes());
  EXPECT_TRUE(wasRefused("lies past the 2 elements"));
  convertTypes(kNone, 8, encoded.bytes(), 4, 6, x.bytes());
  EXPECT_TRUE(isEqual(x, f32({0.25, -1.5, 0.5, 3})));
}

TEST(AbiInspection, MeasuresAndCounts) {
  const NDArray result = f64.zeros({9});
  const NDArray counts(result.bytes() + 4 * sizeof(double), Shape::vector(INT64, 5));
  const auto inspect = [&](const NDArray& x) {
    inspectArray(kNone, x.bytes(), x.shapeInfo(), kNone, kNone, result.bytes());
  };
  inspect(i32({-3, 0, 4, 3}));
  EXPECT_TRUE(isClose(views::slice(result, 0, 0, 4), f64({-3, 4, 1, std::sqrt(7.5)})));
  EXPECT_TRUE(isEqual(counts, i64({1, 2, 1, 0, 0})));
  inspect(f32({kNan, -kInf, 2}));
  EXPECT_TRUE(isEqual(views::slice(result, 0, 0, 2), f64({-kInf, 2})));
  EXPECT_TRUE(isEqual(counts, i64({0, 1, 1, 1, 1})));
}

}  // namespace
}  // namespace sd::test
