// The header of an .npy file in memory, whose length the caller does not give.
#include "formats/npy.h"

#include <cstring>
#include <vector>

#include "abi.h"
#include "helpers/ConstantShapeHelper.h"

namespace sd::libnd4j {
namespace {

namespace npy = ndops::npy;

template <class Parser>
auto readHeader(const char* image, const Parser& parse) {
  // A string of the wrong kind may end at any byte.
  require(std::strncmp(&checked(image, "npy image"), "\x93NUMPY", 6) == 0,
          "this is not an npy file: it lacks the magic string");
  try {
    return parse({image, npy::headerSize({image, npy::kPreambleSize})});
  } catch (const std::runtime_error& error) {
    fail("the npy file cannot be read: {}", error.what());
  }
}

DataType typeIn(const char* image) {
  return static_cast<DataType>(readHeader(image, npy::parseNativeDtype));
}

}  // namespace

LIBND4J_API const LongType* shapeBufferForNumpy(const char* image) {
  return guarded([&] {
    const npy::Layout layout = readHeader(image, npy::parseHeader).layout;
    const std::vector<LongType> dims(layout.shape.begin(), layout.shape.end());
    return ConstantShapeHelper::getInstance().createShapeInfo(
        Shape(typeIn(image), dims, layout.isColumnMajor ? 'f' : 'c'));
  });
}

LIBND4J_API int dataTypeFromNpyHeader(const char* image) {
  return guarded([&]() -> int { return typeIn(image); });
}

}  // namespace sd::libnd4j
