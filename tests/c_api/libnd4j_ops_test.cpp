// Declarable ops through libnd4j's C ABI.
#include <gmock/gmock.h>

#include <thread>

#include "harness/allocations.h"
#include "harness/op_test.h"
#include "libnd4j/handles.h"

using sd::LongType;
using ShapeInfo = const LongType*;

extern "C" {
const char* getAllCustomOps();
LongType getOpHash(const char* name);
int execCustomOpByName(const char* name, void** inputs, ShapeInfo* inputShapes, int inputCount,
                       void** outputs, ShapeInfo* outputShapes, int outputCount, double* floats,
                       int floatCount, LongType* ints, int intCount, bool* bools, int boolCount,
                       bool inplace);
void* calculateOutputShapes(void*, LongType hash, ShapeInfo* shapes, int count, double* floats,
                            int floatCount, LongType* ints, int intCount);
LongType getShapeListSize(void* list);
ShapeInfo getShape(void* list, LongType index);
void deleteShapeList(void* list);
void* createGraphContext(int nodeId);
void deleteGraphContext(void* context);
void setGraphContextInputArray(void* context, int index, void* data, ShapeInfo, void*, void*);
void setGraphContextOutputArray(void* context, int index, void* data, ShapeInfo, void*, void*);
int execCustomOp2(void*, LongType hash, void* context);
}

namespace sd::test {
namespace {

using testing::HasSubstr;

int execByName(const char* op, const NDArray& x, const NDArray& z, bool inplace = false) {
  void* input = x.bytes();
  void* output = z.bytes();
  ShapeInfo inputShape = x.shapeInfo();
  ShapeInfo outputShape = z.shapeInfo();
  return execCustomOpByName(op, &input, &inputShape, 1, &output, &outputShape, 1, nullptr, 0,
                            nullptr, 0, nullptr, 0, inplace);
}

TEST(Libnd4jOps, AreListedWithTheirHashesAndCounts) {
  const std::string hash = std::to_string(getOpHash("selu"));
  EXPECT_THAT(getAllCustomOps(), HasSubstr(";selu:" + hash + ":1:1:1:0:0:;"));
}

TEST(Libnd4jOps, RunByNameIntoAnOutputOrInPlace) {
  const NDArray x = f32({1, 2});
  const NDArray z = f32({0, 0});

  EXPECT_EQ(execByName("cube", x, z), 0);
  EXPECT_TRUE(isEqual(z, f32({1, 8})));
  EXPECT_EQ(execByName("cube", z, x, /*inplace=*/true), 0);
  EXPECT_TRUE(isEqual(z, f32({1, 512})));
}

TEST(Libnd4jOps, ReportErrorsToTheirOwnThread) {
  EXPECT_NE(execByName("cube", f32({1, 2}), f32({0})), 0);
  std::thread([] { EXPECT_EQ(takeError(), ""); }).join();

  EXPECT_THAT(takeError(), HasSubstr("cube: output 0 (y) must have shape [2]"));
  EXPECT_EQ(takeError(), "");
  EXPECT_NE(execCustomOp2(nullptr, 12345, nullptr), 0);
  EXPECT_NE(takeError(), "");
}

TEST(Libnd4jOps, GiveTheirOutputShapes) {
  const Shape x(HALF, {2, 3});
  ShapeInfo input = x.info();
  void* shapes =
      calculateOutputShapes(nullptr, getOpHash("crelu"), &input, 1, nullptr, 0, nullptr, 0);

  ASSERT_EQ(getShapeListSize(shapes), 1);
  EXPECT_TRUE(Shape(getShape(shapes, 0)).dims() == DimSpan({2, 6}));
  EXPECT_EQ(getShape(shapes, 1), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("shape 1 is missing"));
  deleteShapeList(shapes);
}

TEST(Libnd4jOps, AllocateNothingOnAPreparedContext) {
  const NDArray x = f32.filled({16}, 1);
  const NDArray z = x.like();
  const LongType hash = getOpHash("selu");
  void* context = createGraphContext(1);
  setGraphContextInputArray(context, 0, x.bytes(), x.shapeInfo(), nullptr, nullptr);
  setGraphContextOutputArray(context, 0, z.bytes(), z.shapeInfo(), nullptr, nullptr);
  ASSERT_EQ(execCustomOp2(nullptr, hash, context), 0);

  const std::size_t before = allocationCount();
  execCustomOp2(nullptr, hash, context);
  EXPECT_EQ(allocationCount(), before);
  EXPECT_TRUE(isClose(z, f32.filled({16}, 1.050700987)));
  deleteGraphContext(context);
}

}  // namespace
}  // namespace sd::test
