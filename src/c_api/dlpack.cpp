#include <dlpack/dlpack.h>

#include <memory>

#include "c_api/boundary.h"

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
struct Import {
  ~Import() {
    if (tensor != nullptr && tensor->deleter != nullptr) tensor->deleter(tensor);
  }

  DLManagedTensor* tensor = nullptr;
};

struct Export {
  NDArray array;
  DLManagedTensor tensor;
};

}  // namespace

ndops_error* ndops_array_from_dlpack(DLManagedTensor* tensor, ndops_array** array) {
  return produce(array, "array", [&] {
    const DLTensor& foreign = checked(tensor, "tensor").dl_tensor;
    require(foreign.device.device_type == kDLCPU, "the tensor is on device type {}, not the CPU",
            static_cast<int>(foreign.device.device_type));

    const Shape shape =
        shapeFrom(typeFrom(foreign.dtype), foreign.ndim, foreign.shape, foreign.strides);
    const LongType width = elementSize(shape.dataType());
    std::byte* origin = static_cast<std::byte*>(foreign.data) + foreign.byte_offset;
    require(NDArray(origin, shape).hasValidMemory(), "the data is null or not aligned for {}",
            shape.dataType());

    const auto owner = std::make_shared<Import>();
    const LongType before = -shape.offsetsBegin() * width;
    auto buffer =
        std::make_shared<DataBuffer>(origin - before, before + shape.offsetsEnd() * width, owner);
    auto* result = new ndops_array{NDArray(std::move(buffer), before, shape)};

    // Only now can nothing fail, which would leave the tensor with the caller.
    owner->tensor = tensor;
    return result;
  });
}

ndops_error* ndops_array_to_dlpack(const ndops_array* array, DLManagedTensor** tensor) {
  return produce(tensor, "tensor", [&] {
    const NDArray& source = checked(array, "array").array;
    const DLDataType type = dlpackTypeOf(source.dataType());

    // DLPack's rank 0 always has an element.
    const bool isShapeless = source.shape().isShapeless();
    auto* shared = new Export{
        source.view(isShapeless ? Shape::vector(source.dataType(), 0) : source.shape()), {}};

    const auto integers = [](DimSpan values) {
      return reinterpret_cast<std::int64_t*>(const_cast<LongType*>(values.data()));
    };
    const NDArray& view = shared->array;
    shared->tensor = {
        {view.bytes(),
         {kDLCPU, 0},
         view.rankOf(),
         type,
         integers(view.dims()),
         integers(view.strides()),
         0},
        shared,
        [](DLManagedTensor* self) { delete static_cast<Export*>(self->manager_ctx); }};
    return &shared->tensor;
  });
}
