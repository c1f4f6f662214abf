#include <bit>
#include <random>

#include "arrays/overlap_index.h"
#include "harness/op_test.h"

namespace sd::test {
namespace {

TEST(Shape, HasDenseStridesInEitherOrder) {
  EXPECT_TRUE(Shape(FLOAT32, {2, 3, 4}).strides() == DimSpan({12, 4, 1}));
  EXPECT_TRUE(Shape(FLOAT32, {2, 3, 4}, 'f').strides() == DimSpan({1, 2, 6}));
  EXPECT_FALSE(Shape(FLOAT32, {2, 3}, 'f').isContiguous());
}

TEST(Shape, TellsTheTwoKindsOfEmptyFromAScalar) {
  EXPECT_EQ(Shape::scalar(INT8).length(), 1);
  EXPECT_TRUE(Shape::shapeless(INT8).isEmpty());
  EXPECT_FALSE(Shape::shapeless(INT8).hasSameDims(Shape::scalar(INT8)));
  EXPECT_FALSE(Shape(INT8, {3, 0}).isShapeless());
}

TEST(Shape, SurvivesARoundTripThroughItsShapeInfo) {
  for (const DataType type : {ALL_NUMBERS_AND_BOOL}) {
    for (const Shape& shape :
         {Shape(type, {2, 3}, {-1, 4}, 'f'), Shape::shapeless(type), Shape(type, {0, 2})}) {
      const Shape read(shape.info());
      EXPECT_EQ(read.dataType(), type);
      EXPECT_TRUE(read.hasSameDims(shape) && read.strides() == shape.strides());
    }
  }
}

TEST(Shape, RefusesWhatCannotExist) {
  EXPECT_THROW(Shape(FLOAT32, {2, -1}), Error);
  EXPECT_THROW(Shape(FLOAT32, {1LL << 40, 1LL << 40}), Error);
  EXPECT_THROW(Shape(FLOAT32, std::vector<LongType>(kMaxRank + 1, 1)), Error);
  EXPECT_THROW(Shape(static_cast<DataType>(99), {1}), Error);
}

TEST(NDArray, CopiesOwnTheirElementsAndViewsShareThem) {
  const NDArray x = i32({1, 2});
  const NDArray copy = x;  // NOLINT(performance-unnecessary-copy-initialization)
  const NDArray view = x.view();
  x.p(0, 7);

  EXPECT_TRUE(isEqual(copy, i32({1, 2})));
  EXPECT_TRUE(isEqual(view, i32({7, 2})));
}

TEST(NDArray, AViewKeepsItsMemoryAlive) {
  const NDArray row = views::pick(i64.counting({2, 3}), 0, 1);
  const NDArray other = i64.zeros({2, 3});
  EXPECT_TRUE(isEqual(row, i64({3, 4, 5})));
}

TEST(NDArray, ChecksPositions) {
  const NDArray x = f32.counting({2, 3});
  EXPECT_EQ(x.e<int>(1, 2), 5);
  EXPECT_THROW(x.e<float>(6), Error);
  EXPECT_THROW(x.e<float>(0, 3), Error);
  EXPECT_THROW(x.data<double>(), Error);
}

TEST(NDArray, CastsBetweenEveryPairOfTypes) {
  const NDArray values = f64.counting({3, 37});
  for (const DataType from : {ALL_NUMBERS}) {
    for (const DataType to : {ALL_NUMBERS}) {
      EXPECT_TRUE(isEqual(values.cast(from).dup('f').cast(to).cast(DOUBLE), values));
    }
  }
}

TEST(NDArray, CastsSaturateFloatsAndWrapIntegers) {
  EXPECT_TRUE(isEqual(f32({300, -300, kNan, -1.9}).cast(INT8), i8({127, -128, 0, -1})));
  EXPECT_TRUE(isEqual(i32({256 + 5, -1}).cast(UINT8), u8({5, 255})));
  EXPECT_TRUE(isEqual(f32({0, 0.5, kNan}).cast(BOOL), boolean({0, 1, 1})));
}

TEST(Views, SliceBackwardsPermuteAndBroadcast) {
  const NDArray x = i32.counting({2, 3});

  EXPECT_TRUE(isEqual(views::slice(x, 1, 2, 2, -2), i32({2, 2}, {2, 0, 5, 3})));
  EXPECT_TRUE(isEqual(views::transpose(x), i32({3, 2}, {0, 3, 1, 4, 2, 5})));
  EXPECT_TRUE(isEqual(views::broadcast(i32({1, 2}), {2, 2}), i32({2, 2}, {1, 2, 1, 2})));
  EXPECT_THROW(views::slice(x, 1, 2, 2), Error);
  EXPECT_THROW(views::permute(x, {0, 0}), Error);
}

TEST(Views, ReshapeCopiesOnlyWhenItMust) {
  const NDArray x = i32.counting({2, 3});

  EXPECT_EQ(views::reshape(x, {3, 2}).bytes(), x.bytes());
  EXPECT_FALSE(views::tryReshape(views::transpose(x), {6}).has_value());
  EXPECT_TRUE(isEqual(views::reshape(views::transpose(x), {6}), i32({0, 3, 1, 4, 2, 5})));
}

TEST(OverlapIndex, FindsWhatTryingEachArrayFinds) {
  const NDArray memory = f32.zeros({100});
  std::mt19937 random(3);
  const auto anyPart = [&] { return views::slice(memory, 0, random() % 60, random() % 40); };

  Arrays parts;
  OverlapIndex index(0);
  for (int id = 0; id < 12; ++id) index.add(id, parts.emplace_back(anyPart()));
  index.sort();

  for (int round = 0; round < 100; ++round) {
    const NDArray part = anyPart();
    for (int id = 0; id < std::ssize(parts); ++id) {
      ASSERT_EQ(index.anyOverlapping(part, [&](int found) { return found == id; }),
                mayOverlap(part, parts[id]));
    }
  }
}

template <class Half>
void expectEveryValueToSurviveWidening() {
  for (unsigned bits = 0; bits <= 0xFFFF; ++bits) {
    const float wide = std::bit_cast<Half>(static_cast<std::uint16_t>(bits));
    if (std::isnan(wide)) {
      ASSERT_TRUE(std::isnan(static_cast<float>(Half(wide))));
    } else {
      ASSERT_EQ(std::bit_cast<std::uint16_t>(Half(wide)), bits);
    }
  }
}

TEST(HalfPrecision, EveryValueSurvivesWidening) {
  expectEveryValueToSurviveWidening<float16>();
  expectEveryValueToSurviveWidening<bfloat16>();
}

TEST(HalfPrecision, RoundsTiesToEven) {
  EXPECT_TRUE(isEqual(f32({2049, 2051, 65520, 0x1p-25}).cast(HALF), f16({2048, 2052, kInf, 0})));
  EXPECT_TRUE(isEqual(f32({257, 259}).cast(BFLOAT16), bf16({256, 260})));
}

}  // namespace
}  // namespace sd::test
