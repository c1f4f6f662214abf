// The ABI's handles as a C caller declares them, for the tests of the functions that take them.
#pragma once

#include <string>

#include "ndops/ndarray.h"

extern "C" {
int lastErrorCode();
const char* lastErrorMessage();
void* dbCreateExternalDataBuffer(sd::LongType elements, int dtype, void* data, void* special);
void deleteDataBuffer(void* buffer);
}

namespace sd::test {

/// A data buffer over the memory of an array without negative strides, which must outlive it.
class AbiArray {
 public:
  explicit AbiArray(const NDArray& array)
      : buffer(dbCreateExternalDataBuffer(array.shape().offsetsEnd(), array.dataType(),
                                          array.bytes(), nullptr)),
        info(array.shapeInfo()) {}
  AbiArray(const AbiArray&) = delete;
  AbiArray& operator=(const AbiArray&) = delete;
  ~AbiArray() { deleteDataBuffer(buffer); }

  void* buffer;
  const LongType* info;
};

/// The error channel's message, which this clears; empty if no error is set.
inline std::string takeError() {
  return lastErrorCode() != 0 ? lastErrorMessage() : "";
}

}  // namespace sd::test

/// The three parameters for an NDArray.
#define PASS(ARRAY) ::sd::test::AbiArray(ARRAY).buffer, (ARRAY).shapeInfo(), nullptr
