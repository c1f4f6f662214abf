#include <memory>

#include "c_api/boundary.h"

using namespace sd;
using namespace sd::c_api;

namespace {

DataType numericType(ndops_dtype code) {
  const DataType type = dataTypeFromCode(code);
  require(!isString(type), "an array of {} cannot be made from a shape alone", type);
  return type;
}

const std::int64_t* asInt64s(DimSpan values) {
  return reinterpret_cast<const std::int64_t*>(values.data());
}

}  // namespace

Shape sd::c_api::shapeFrom(DataType type, int rank, const std::int64_t* dims,
                           const std::int64_t* strides) {
  require(dims != nullptr || rank <= 0, "the shape of an array of rank {} is null", rank);
  if (strides == nullptr) return {type, {asLongs(dims), rank}};

  // Results made in this array's likeness are column-major if it is.
  const Shape rowMajor(type, {asLongs(dims), rank}, {asLongs(strides), rank}, 'c');
  const Shape columnMajor(type, rowMajor.dims(), rowMajor.strides(), 'f');
  return !rowMajor.isContiguous() && columnMajor.elementWiseStride() == 1 ? columnMajor : rowMajor;
}

const char* ndops_dtype_name(ndops_dtype dtype) {
  const bool isKnown = dtype == NDOPS_UTF8 || ndops_dtype_size(dtype) > 0;
  return isKnown ? nameOf(static_cast<DataType>(dtype)) : nullptr;
}

size_t ndops_dtype_size(ndops_dtype dtype) {
  return elementSize(static_cast<DataType>(dtype));
}

ndops_error* ndops_array_new(ndops_dtype dtype, int rank, const int64_t* shape,
                             ndops_array** array) {
  return produce(array, "array", [&] {
    return new ndops_array{NDArray(shapeFrom(numericType(dtype), rank, shape, nullptr))};
  });
}

ndops_error* ndops_array_wrap(void* data, ndops_dtype dtype, int rank, const int64_t* shape,
                              const int64_t* strides, ndops_array** array) {
  return produce(array, "array", [&] {
    NDArray wrapped(data, shapeFrom(numericType(dtype), rank, shape, strides));
    require(wrapped.hasValidMemory(), "the data is null or not aligned for {}", wrapped.dataType());
    return new ndops_array{std::move(wrapped)};
  });
}

ndops_error* ndops_array_share(const ndops_array* array, ndops_array** other) {
  return produce(other, "other",
                 [&] { return new ndops_array{checked(array, "array").array.view()}; });
}

void ndops_array_free(ndops_array* array) {
  delete array;
}

void* ndops_array_data(const ndops_array* array) {
  return array != nullptr ? array->array.bytes() : nullptr;
}

ndops_dtype ndops_array_dtype(const ndops_array* array) {
  return array != nullptr ? array->array.dataType() : 0;
}

int ndops_array_rank(const ndops_array* array) {
  return array != nullptr ? array->array.rankOf() : 0;
}

const int64_t* ndops_array_shape(const ndops_array* array) {
  return array != nullptr ? asInt64s(array->array.dims()) : nullptr;
}

const int64_t* ndops_array_strides(const ndops_array* array) {
  return array != nullptr ? asInt64s(array->array.strides()) : nullptr;
}

int64_t ndops_array_size(const ndops_array* array) {
  return array != nullptr ? array->array.lengthOf() : 0;
}
