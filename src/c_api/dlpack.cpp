#include <cstring>
#include <memory>

#include "c_api/boundary.h"
#include "c_api/dlpack_versioned.h"

using namespace sd;
using namespace sd::c_api;

namespace {

// DLPack 0.6 has no name for it.
constexpr std::uint8_t kBoolCode = 6;

DLDataType dlpackTypeOf(DataType type) {
  require(!isString(type), "DLPack has no dtype for {}", type);

  std::uint8_t code = isUnsigned(type) ? kDLUInt : kDLInt;
  if (isFloat(type)) code = type == BFLOAT16 ? kDLBfloat : kDLFloat;
  if (type == BOOL) code = kBoolCode;
  return {code, static_cast<std::uint8_t>(8 * elementSize(type)), 1};
}

DataType typeFrom(DLDataType foreign) {
  for (const DataType type : {ALL_NUMBERS_AND_BOOL}) {
    const DLDataType own = dlpackTypeOf(type);
    if (own.code == foreign.code && own.bits == foreign.bits && foreign.lanes == 1) return type;
  }
  fail("DLPack's dtype of code {}, {} bits and {} lanes is not supported", foreign.code,
       foreign.bits, foreign.lanes);
}

/// Calls the deleter of a tensor, once it has been given one.
template <class Managed>
struct Import {
  ~Import() {
    if (tensor != nullptr && tensor->deleter != nullptr) tensor->deleter(tensor);
  }

  Managed* tensor = nullptr;
};

/// As a buffer's deleter it marks the buffer as read-only, for all of its views too.
struct ReadOnlyMark {
  void operator()(DataBuffer* buffer) const { delete buffer; }
};

template <class Managed>
ndops_array* importTensor(Managed& tensor, bool isMarkedReadOnly) {
  const DLTensor& foreign = tensor.dl_tensor;
  require(foreign.device.device_type == kDLCPU, "the tensor is on device type {}, not the CPU",
          static_cast<int>(foreign.device.device_type));

  const Shape shape =
      shapeFrom(typeFrom(foreign.dtype), foreign.ndim, foreign.shape, foreign.strides);
  require(foreign.data != nullptr || shape.isEmpty(), "the tensor's data is null");

  const LongType width = elementSize(shape.dataType());
  const LongType before = -shape.offsetsBegin() * width;
  const LongType size = before + shape.offsetsEnd() * width;
  std::byte* origin = static_cast<std::byte*>(foreign.data) + foreign.byte_offset;
  const bool isAligned = NDArray(origin, shape).hasValidMemory();

  const auto owner = std::make_shared<Import<Managed>>();
  auto storage = isAligned ? std::make_unique<DataBuffer>(origin - before, size, owner)
                           : std::make_unique<DataBuffer>(size);
  if (!isAligned) std::memcpy(storage->data(), origin - before, size);

  // What was written to a copy would never reach the caller.
  auto buffer = isMarkedReadOnly || !isAligned
                    ? std::shared_ptr<DataBuffer>(storage.release(), ReadOnlyMark())
                    : std::shared_ptr<DataBuffer>(std::move(storage));
  auto* result = new ndops_array{NDArray(std::move(buffer), before, shape)};

  // Only now can nothing fail, which would leave the tensor with the caller.
  owner->tensor = &tensor;
  return result;
}

template <class Managed>
Managed* exportTensor(const NDArray& source) {
  struct Export {
    NDArray array;
    Managed tensor;
  };
  const DLDataType type = dlpackTypeOf(source.dataType());

  // DLPack's rank 0 always has an element.
  const bool isShapeless = source.shape().isShapeless();
  auto* shared = new Export{
      source.view(isShapeless ? Shape::vector(source.dataType(), 0) : source.shape()), {}};

  const auto integers = [](DimSpan values) {
    return reinterpret_cast<std::int64_t*>(const_cast<LongType*>(values.data()));
  };
  const NDArray& view = shared->array;
  Managed& tensor = shared->tensor;
  tensor.dl_tensor = {.data = view.bytes(),
                      .device = {kDLCPU, 0},
                      .ndim = view.rankOf(),
                      .dtype = type,
                      .shape = integers(view.dims()),
                      .strides = integers(view.strides()),
                      .byte_offset = 0};
  tensor.manager_ctx = shared;
  tensor.deleter = [](Managed* self) { delete static_cast<Export*>(self->manager_ctx); };
  return &tensor;
}

}  // namespace

bool sd::c_api::isReadOnly(const NDArray& array) {
  return std::get_deleter<ReadOnlyMark>(array.dataBuffer()) != nullptr;
}

bool ndops_array_is_read_only(const ndops_array* array) {
  return array != nullptr && isReadOnly(array->array);
}

ndops_error* ndops_array_from_dlpack(DLManagedTensor* tensor, ndops_array** array) {
  return produce(array, "array", [&] { return importTensor(checked(tensor, "tensor"), false); });
}

ndops_error* ndops_array_from_dlpack_versioned(DLManagedTensorVersioned* tensor,
                                               ndops_array** array) {
  return produce(array, "array", [&] {
    const DLPackVersion version = checked(tensor, "tensor").version;
    require(version.major == 1, "the tensor is of DLPack {}.{}, and only 1.x is known",
            version.major, version.minor);
    return importTensor(*tensor, (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0);
  });
}

ndops_error* ndops_array_to_dlpack(const ndops_array* array, DLManagedTensor** tensor) {
  return produce(tensor, "tensor", [&] {
    const NDArray& source = checked(array, "array").array;
    require(!isReadOnly(source), "a read-only array needs ndops_array_to_dlpack_versioned");
    return exportTensor<DLManagedTensor>(source);
  });
}

ndops_error* ndops_array_to_dlpack_versioned(const ndops_array* array,
                                             DLManagedTensorVersioned** tensor) {
  return produce(tensor, "tensor", [&] {
    const NDArray& source = checked(array, "array").array;
    auto* exported = exportTensor<DLManagedTensorVersioned>(source);
    exported->version = {1, 0};
    exported->flags = isReadOnly(source) ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    return exported;
  });
}
