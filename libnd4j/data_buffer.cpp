#include "data_buffer.h"

#include <cstdint>
#include <cstring>
#include <limits>

#include "abi.h"
#include "arrays/overlap.h"

namespace sd::libnd4j {
namespace {

std::size_t bytesFor(LongType elements, DataType type) {
  constexpr int kNominalStringSize = 4;

  require(elements >= 0, "a buffer cannot have {} elements", elements);
  return checkedProduct(elements, isString(type) ? kNominalStringSize : elementSize(type));
}

template <class Use>
auto with(BufferHandle* buffer, const Use& body) noexcept {
  return guarded([&] { return body(checked(buffer, "data buffer")); });
}

}  // namespace

NDArray arrayAt(const BufferHandle* buffer, const LongType* shapeInfo) {
  if (buffer == nullptr) return {nullptr, Shape(shapeInfo)};
  return {buffer->storage, buffer->byteOffset, Shape(shapeInfo)};
}

NDArray validArray(const BufferHandle* buffer, const LongType* shapeInfo, const char* what) {
  NDArray array = arrayAt(buffer, shapeInfo);
  require(array.hasValidMemory(),
          "the memory of {} is null, misaligned, closed or too small for its shape", what);
  return array;
}

NDArray writableArray(const BufferHandle* buffer, const LongType* shapeInfo, const char* what) {
  NDArray array = validArray(buffer, shapeInfo, what);
  require(!repeatsElements(array.shape()), "{} cannot be written: its strides {} repeat elements",
          what, array.strides());
  return array;
}

AxisSet axesAt(const BufferHandle* buffer, const LongType* shapeInfo, int rank) {
  const NDArray list = validArray(buffer, shapeInfo, "the axes");

  Dims axes;
  for (LongType k = 0; k < list.lengthOf(); ++k) axes.push_back(list.e<LongType>(k));

  const bool meansAll = axes.size() == 1 && axes[0] == std::numeric_limits<std::int32_t>::max();
  return meansAll || rank == 0 ? AxisSet::all(rank) : AxisSet::ofOrAll(axes, rank);
}

LIBND4J_API BufferHandle* allocateDataBuffer(LongType elements, int dtype, bool /*onDevice*/) {
  return guarded([&] {
    const DataType type = dataTypeFromCode(dtype);
    auto storage = std::make_shared<DataBuffer>(bytesFor(elements, type));
    if (storage->size() > 0) std::memset(storage->data(), 0, storage->size());
    return new BufferHandle{std::move(storage), type};
  });
}

LIBND4J_API BufferHandle* dbAllocateDataBuffer(LongType elements, int dtype, bool onDevice) {
  return allocateDataBuffer(elements, dtype, onDevice);
}

LIBND4J_API BufferHandle* dbCreateExternalDataBuffer(LongType elements, int dtype, void* data,
                                                     Ignored) {
  return guarded([&] {
    const DataType type = dataTypeFromCode(dtype);
    return new BufferHandle{std::make_shared<DataBuffer>(data, bytesFor(elements, type), nullptr),
                            type};
  });
}

/// The offset counts from the start of the storage, which grows if the view would not fit.
LIBND4J_API BufferHandle* dbCreateView(BufferHandle* buffer, LongType bytes, LongType byteOffset) {
  return with(buffer, [&](BufferHandle& parent) {
    require(bytes >= 0 && byteOffset >= 0, "a view cannot have {} bytes at offset {}", bytes,
            byteOffset);
    parent.storage->grow(checkedSum(byteOffset, bytes));
    return new BufferHandle{parent.storage, parent.type, byteOffset};
  });
}

LIBND4J_API void* dbPrimaryBuffer(BufferHandle* buffer) {
  return with(buffer, [](BufferHandle& handle) -> void* {
    std::byte* start = handle.storage->data();
    return start != nullptr ? start + handle.byteOffset : nullptr;
  });
}

LIBND4J_API void dbSetPrimaryBuffer(BufferHandle* buffer, void* data, LongType elements) {
  with(buffer, [&](BufferHandle& handle) {
    handle.storage->borrow(data, bytesFor(elements, handle.type));
  });
}

LIBND4J_API void dbExpand(BufferHandle* buffer, LongType elements) {
  with(buffer,
       [&](BufferHandle& handle) { handle.storage->grow(bytesFor(elements, handle.type)); });
}

LIBND4J_API void dbExpandBuffer(BufferHandle* buffer, LongType elements) {
  dbExpand(buffer, elements);
}

/// Frees the storage for all its views. The handle must still be deleted.
LIBND4J_API void dbClose(BufferHandle* buffer) {
  with(buffer, [](BufferHandle& handle) { handle.storage->close(); });
}

LIBND4J_API void deleteDataBuffer(BufferHandle* buffer) {
  delete buffer;
}

LIBND4J_API int dbUseCount(const BufferHandle* buffer) {
  return buffer != nullptr ? static_cast<int>(buffer->storage.use_count()) : 0;
}

LIBND4J_API int dbDeviceId(BufferHandle* buffer) {
  return with(buffer, [](BufferHandle& handle) { return handle.deviceId; });
}

LIBND4J_API void dbSetDeviceId(BufferHandle* buffer, int deviceId) {
  with(buffer, [&](BufferHandle& handle) { handle.deviceId = deviceId; });
}

}  // namespace sd::libnd4j
