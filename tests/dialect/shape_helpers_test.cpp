#include "array/ArrayOptions.h"
#include "array/NDArrayFactory.h"
#include "harness/op_test.h"
#include "helpers/ConstantShapeHelper.h"
#include "helpers/ShapeBuilders.h"
#include "helpers/ShapeUtils.h"
#include "helpers/shape.h"

namespace sd::test {
namespace {

using Axes = ShapeUtils::Axes;

TEST(ShapeUtils, PrintsAndComparesShapes) {
  const NDArray x = f32.zeros({2, 3});

  EXPECT_EQ(ShapeUtils::shapeAsString(&x), "[2, 3]");
  EXPECT_EQ(ShapeUtils::shapeAsString(x.shapeInfo()), "[2, 3]");
  EXPECT_EQ(ShapeUtils::shapeAsString({4, 5, 6}), "[4, 5, 6]");
  EXPECT_TRUE(ShapeUtils::areShapesEqual(x.shapeInfo(), {2, 3}));
  EXPECT_FALSE(ShapeUtils::areShapesEqual(x.shapeInfo(), {3, 2}));
  EXPECT_TRUE(ShapeUtils::areShapesBroadcastable(x, f32.zeros({5, 1, 3})));
  EXPECT_FALSE(ShapeUtils::areShapesBroadcastable(x, f32.zeros({2})));
}

TEST(ShapeUtils, FindsAxes) {
  EXPECT_EQ(ShapeUtils::evalBroadcastBackwardAxis(f32.zeros({1, 4}), f32.zeros({2, 3, 4})),
            (Axes{0, 1}));
  EXPECT_EQ(ShapeUtils::evalDimsToExclude(4, {-1, 1}), (Axes{0, 2}));
  EXPECT_EQ(ShapeUtils::evalDimsToExclude(2, {}), (Axes{0, 1}));
  EXPECT_THROW(ShapeUtils::evalDimsToExclude(2, {2}), Error);
}

TEST(ShapeUtils, GivesTheShapeOfAReduction) {
  const NDArray x = i32.zeros({2, 3});
  const auto shapeAfter = [&](const Axes& axes, bool keepDims, bool oldShapes) {
    return ShapeUtils::shapeAsString(
        ShapeUtils::evalReduceShapeInfo('c', axes, x, keepDims, oldShapes));
  };

  EXPECT_EQ(shapeAfter({}, false, false), "[]");
  EXPECT_EQ(shapeAfter({1}, true, false), "[2, 1]");
  EXPECT_EQ(shapeAfter({0}, false, true), "[1, 3]");
  EXPECT_EQ(shapeAfter({1}, false, true), "[2, 1]");
  EXPECT_EQ(ArrayOptions::dataType(ShapeUtils::evalReduceShapeInfo('c', {0}, x, DOUBLE)), DOUBLE);
}

TEST(ShapeUtils, RearrangesLists) {
  EXPECT_EQ(ShapeUtils::composeShapeUsingDimsAndIdx({7, 8, 9, 2, 0, 1}),
            (std::vector<LongType>{8, 9, 7}));

  Axes target = {1};
  EXPECT_TRUE(ShapeUtils::copyVectorPart(target, {5, 6, 7}, 2, 1));
  EXPECT_FALSE(ShapeUtils::copyVectorPart(target, {5, 6, 7}, 3, 1));
  EXPECT_EQ(target, (Axes{1, 6, 7}));
}

TEST(RawShapes, AreCompletedAndInterned) {
  LongType* info = nullptr;
  ALLOCATE(info, nullptr, shape::shapeInfoLength(2), LongType);
  info[0] = 2;
  info[1] = 3;
  info[2] = 4;
  ShapeUtils::updateStridesAndType(info, HALF, 'f');

  EXPECT_EQ(shape::stride(info)[1], 3);
  EXPECT_EQ(CONSTANT(info), ConstantShapeHelper::getInstance().createShapeInfo(HALF, 'f', {3, 4}));
}

TEST(RawShapes, AreCopiedWithOrWithoutStrides) {
  const NDArray column = views::pick(f32.zeros({3, 4}), 1, 0);
  const auto copied = [&](bool copyStrides) {
    return Shape(
        CONSTANT(ShapeBuilders::copyShapeInfoAndType(column.shapeInfo(), INT8, copyStrides)));
  };

  EXPECT_EQ(copied(true).strides()[0], 4);
  EXPECT_EQ(copied(false).strides()[0], 1);
  EXPECT_EQ(copied(false).dataType(), INT8);
}

TEST(NDArrayFactory, FillsMemoryInTheGivenOrder) {
  EXPECT_TRUE(
      isEqual(NDArrayFactory::create<float>('f', {2, 2}, {1, 2, 3, 4}), f32({2, 2}, {1, 3, 2, 4})));
  EXPECT_THROW(NDArrayFactory::create<int>('c', {3}, {1, 2}), Error);
}

}  // namespace
}  // namespace sd::test
