#include "libnd4j/handles.h"

#include "harness/op_test.h"

extern "C" {
using sd::LongType;
void* allocateDataBuffer(LongType elements, int dtype, bool onDevice);
void* dbCreateView(void* buffer, LongType bytes, LongType byteOffset);
void* dbPrimaryBuffer(void* buffer);
void dbExpand(void* buffer, LongType elements);
void dbClose(void* buffer);
int dbUseCount(void* buffer);
void* shapeBuffer(int rank, const LongType* dims, const LongType* strides, int dtype, char order,
                  LongType ews, bool empty);
const LongType* getConstantShapeBufferPrimary(void* buffer);
void deleteConstantShapeBuffer(void* buffer);
void* tadOnlyShapeInfo(const LongType* shapeInfo, const int* axes, int count);
const LongType* getPrimaryShapeInfo(void* pack);
const LongType* getPrimaryOffsets(void* pack);
LongType getNumberOfTads(void* pack);
void writeShapeInfo(int rank, const LongType* dims, const LongType* strides, int dtype, char order,
                    bool empty, LongType* shapeInfo);
LongType writeTads(const LongType* shapeInfo, const int* axes, int count, LongType* tadShapeInfo,
                   LongType* offsets);
}

namespace sd::test {
namespace {

TEST(DataBuffers, ViewsShareTheStorageAndFollowIt) {
  void* buffer = allocateDataBuffer(4, INT32, false);
  void* view = dbCreateView(buffer, 8, 8);
  static_cast<int*>(dbPrimaryBuffer(buffer))[2] = 7;
  EXPECT_EQ(dbUseCount(buffer), 2);

  dbExpand(buffer, 1000);
  EXPECT_EQ(static_cast<int*>(dbPrimaryBuffer(view))[0], 7);
  EXPECT_EQ(static_cast<int*>(dbPrimaryBuffer(buffer))[999], 0);

  dbClose(buffer);
  EXPECT_EQ(dbPrimaryBuffer(view), nullptr);
  deleteDataBuffer(buffer);
  EXPECT_EQ(dbUseCount(view), 1);
  deleteDataBuffer(view);
}

TEST(DataBuffers, BadSizesAndDtypesAreErrors) {
  EXPECT_EQ(allocateDataBuffer(-1, FLOAT32, false), nullptr);
  EXPECT_EQ(takeError(), "a buffer cannot have -1 elements");
  EXPECT_EQ(allocateDataBuffer(LongType{1} << 62, DOUBLE, false), nullptr);
  EXPECT_NE(takeError(), "");
  EXPECT_EQ(allocateDataBuffer(1, 4, false), nullptr);
  EXPECT_NE(takeError(), "");
}

TEST(ShapeBuffers, AreInternedAndOutliveTheirHandles) {
  const LongType dims[] = {2, 3};
  const LongType strides[] = {1, 2};
  void* first = shapeBuffer(2, dims, strides, FLOAT32, 'f', 0, false);
  const LongType* info = getConstantShapeBufferPrimary(first);
  deleteConstantShapeBuffer(first);

  EXPECT_TRUE(DimSpan(info, 8) == DimSpan({2, 2, 3, 1, 2, 8192, 1, 'f'}));
  EXPECT_EQ(getConstantShapeBufferPrimary(shapeBuffer(2, dims, strides, FLOAT32, 'f', 1, false)),
            info);
}

TEST(TadPacks, SpanTheAxesAndCountRowMajorOverTheRest) {
  const Shape shape(FLOAT32, {2, 3, 4}, 'f');
  const int axis = -2;
  void* pack = tadOnlyShapeInfo(shape.info(), &axis, 1);

  ASSERT_EQ(getNumberOfTads(pack), 8);
  EXPECT_TRUE(DimSpan(getPrimaryShapeInfo(pack), 6) == DimSpan({1, 3, 2, 8192, 2, 'c'}));
  EXPECT_TRUE(DimSpan(getPrimaryOffsets(pack), 8) == DimSpan({0, 6, 12, 18, 1, 7, 13, 19}));
  EXPECT_EQ(getNumberOfTads(tadOnlyShapeInfo(shape.info(), nullptr, 0)), 1);
}

TEST(TadPacks, AndShapesCanBeWrittenIntoTheCallersMemory) {
  const LongType dims[] = {2, 3};
  const LongType strides[] = {1, 2};
  LongType info[8];
  writeShapeInfo(2, dims, strides, FLOAT32, 'f', false, info);
  EXPECT_TRUE(DimSpan(info, 8) == DimSpan({2, 2, 3, 1, 2, 8192, 1, 'f'}));

  const int axis = 0;
  LongType tad[8];
  LongType offsets[3];
  ASSERT_EQ(writeTads(info, &axis, 1, tad, nullptr), 3);
  writeTads(info, &axis, 1, tad, offsets);
  EXPECT_TRUE(DimSpan(tad, 6) == DimSpan({1, 2, 1, 8192, 1, 'c'}));
  EXPECT_TRUE(DimSpan(offsets, 3) == DimSpan({0, 2, 4}));

  writeShapeInfo(2, dims, strides, FLOAT32, 'f', false, nullptr);
  EXPECT_NE(takeError(), "");
}

}  // namespace
}  // namespace sd::test
