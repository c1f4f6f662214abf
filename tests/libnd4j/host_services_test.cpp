// What the ABI offers beside arithmetic: npy headers, memory, strings and settings.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "harness/op_test.h"
#include "libnd4j/handles.h"
#include "ndops/parallel.h"

extern "C" {
using sd::LongType;
const LongType* shapeBufferForNumpy(const char* image);
int dataTypeFromNpyHeader(const char* image);
void* mallocHost(LongType bytes, int flags);
int freeHost(void* block);
char** mmapFile(void* extras, const char* path, LongType length);
void munmapFile(void* extras, char** mapping, LongType length);
void* createUtf8String(void* extras, const char* text, int length);
LongType getUtf8StringLength(void* extras, void* string);
char* getUtf8StringBuffer(void* extras, void* string);
void deleteUtf8String(void* extras, void* string);
void setOmpNumThreads(int count);
int ompGetMaxThreads();
}

namespace sd::test {
namespace {

std::string npyImage(const std::string& dictionary, char version = 1) {
  std::string image = {'\x93', 'N', 'U', 'M', 'P', 'Y', version, 0};
  image += static_cast<char>(dictionary.size());
  return image + std::string(version == 1 ? 1 : 3, '\0') + dictionary;
}

Shape npyShape(const std::string& dictionary, char version = 1) {
  return Shape(shapeBufferForNumpy(npyImage(dictionary, version).data()));
}

std::string npyRefusal(const std::string& image) {
  return shapeBufferForNumpy(image.data()) == nullptr ? takeError() : "";
}

TEST(NpyHeaders, GiveDtypeDimensionsAndOrder) {
  const Shape columns = npyShape("{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }");
  EXPECT_EQ(columns.dataType(), DOUBLE);
  EXPECT_EQ(columns.strides(), DimSpan({1, 2}));

  const Shape old = npyShape(R"({"shape":(4L,5L),"fortran_order":False,"descr":"|u1"})", 2);
  EXPECT_EQ(old.dims(), DimSpan({4, 5}));
  EXPECT_EQ(old.order(), 'c');
  EXPECT_EQ(dataTypeFromNpyHeader(npyImage("{'descr': '|b1'}").data()), BOOL);
}

TEST(NpyHeaders, TellAScalarFromAnEmptyVector) {
  EXPECT_EQ(npyShape("{'descr': '<i4', 'fortran_order': False, 'shape': (), }").length(), 1);
  EXPECT_EQ(npyShape("{'descr': '<i4', 'fortran_order': False, 'shape': (0,), }").length(), 0);
}

TEST(NpyHeaders, AreRefusedWithTheReason) {
  const auto with = [](const std::string& type, const std::string& shape) {
    return npyImage("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}");
  };
  const std::pair<std::string, const char*> refusals[] = {
      {"PK", "not an npy file"},
      {npyImage("{}", 4), "version 4"},
      {npyImage("{'descr': '<f4'}"), "no 'fortran_order'"},
      {with("'>f4'", "(1,)"), "big-endian"},
      {with("'<c8'", "(1,)"), "'<c8'"},
      {with("[('a', '<f4')]", "(1,)"), "records"},
      {with("'<f4'", "(1, 2"), "')' is missing"},
      {with("'<f4'", "(-1,)"), "other than a size"}};
  for (const auto& [image, reason] : refusals) {
    EXPECT_NE(npyRefusal(image).find(reason), std::string::npos) << reason;
  }
}

TEST(HostMemory, IsAlignedOrNull) {
  void* block = mallocHost(100, 0);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 64, 0U);
  EXPECT_EQ(freeHost(block), 1);
  EXPECT_EQ(mallocHost(-1, 0), nullptr);
}

TEST(HostMemory, MapsAFileButNotPastItsEnd) {
  const std::string path = testing::TempDir() + "ndops-mapped-" + std::to_string(getpid());
  std::ofstream(path) << "abcd";
  EXPECT_EQ(mmapFile(nullptr, path.c_str(), 5), nullptr);
  EXPECT_NE(takeError().find("which has 4"), std::string::npos);

  char** mapping = mmapFile(nullptr, path.c_str(), 4);
  ASSERT_NE(mapping, nullptr);
  mapping[0][1] = 'X';
  munmapFile(nullptr, mapping, 4);

  std::string contents;
  std::ifstream(path) >> contents;
  EXPECT_EQ(contents, "aXcd");
  std::filesystem::remove(path);
  EXPECT_EQ(mmapFile(nullptr, path.c_str(), 4), nullptr);
  EXPECT_NE(takeError().find("cannot be opened"), std::string::npos);
}

TEST(LooseStrings, HoldACopy) {
  void* string = createUtf8String(nullptr, "tensor", 3);
  EXPECT_EQ(getUtf8StringLength(nullptr, string), 3);
  EXPECT_STREQ(getUtf8StringBuffer(nullptr, string), "ten");
  deleteUtf8String(nullptr, string);
}

TEST(AbiThreads, AreThoseOfEveryOp) {
  const int before = threadCount();
  setOmpNumThreads(3);
  EXPECT_EQ(threadCount(), 3);
  setOmpNumThreads(-1);
  EXPECT_NE(takeError(), "");
  EXPECT_EQ(ompGetMaxThreads(), 3);
  setThreadCount(before);
}

}  // namespace
}  // namespace sd::test
