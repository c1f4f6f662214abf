#pragma once

#include <memory>

#include "ndops/ndarray.h"

namespace sd::libnd4j {

/// The ABI's data buffer: a place in a storage that views and contexts share.
struct BufferHandle {
  std::shared_ptr<DataBuffer> storage;
  DataType type;
  LongType byteOffset = 0;
  int deviceId = 0;
};

/// An array as the C functions receive it.
struct Passed {
  const BufferHandle* buffer;
  const LongType* info;
};

/// The array that a handle and a shapeInfo describe, unchecked. An empty one needs no handle.
NDArray arrayAt(const BufferHandle* buffer, const LongType* shapeInfo);

/// The same for immediate use: throws, naming `what`, unless all its elements can be reached.
NDArray validArray(const BufferHandle* buffer, const LongType* shapeInfo, const char* what);

/// As validArray, and also refuses strides that repeat elements.
NDArray writableArray(const BufferHandle* buffer, const LongType* shapeInfo, const char* what);

/// An int32 array of axes, for an array of `rank`. None, or the one axis 2^31 - 1, means all.
AxisSet axesAt(const BufferHandle* buffer, const LongType* shapeInfo, int rank);

}  // namespace sd::libnd4j
