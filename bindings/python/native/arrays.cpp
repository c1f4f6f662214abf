#include "bindings/python/native/arrays.h"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "bindings/common/named_arguments.h"

namespace ndops::python {
namespace {

struct Correspondence {
  int numpy;
  ndops_dtype dtype;
};

constexpr Correspondence kDtypes[] = {
    {NPY_FLOAT32, NDOPS_FLOAT32}, {NPY_FLOAT64, NDOPS_FLOAT64}, {NPY_INT64, NDOPS_INT64},
    {NPY_INT32, NDOPS_INT32},     {NPY_BOOL, NDOPS_BOOL},       {NPY_FLOAT16, NDOPS_FLOAT16},
    {NPY_INT8, NDOPS_INT8},       {NPY_INT16, NDOPS_INT16},     {NPY_UINT8, NDOPS_UINT8},
    {NPY_UINT16, NDOPS_UINT16},   {NPY_UINT32, NDOPS_UINT32},   {NPY_UINT64, NDOPS_UINT64},
    {NPY_LONGLONG, NDOPS_INT64},  {NPY_ULONGLONG, NDOPS_UINT64}};

static_assert(sizeof(npy_intp) == sizeof(std::int64_t));

PyArrayObject* asNumpy(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

nb::object owned(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

/// 0 if the library has none for it.
ndops_dtype dtypeOf(const PyArray_Descr* descr) {
  const auto* found = std::ranges::find(kDtypes, descr->type_num, &Correspondence::numpy);
  if (found != std::end(kDtypes)) return found->dtype;
  return std::string_view(descr->typeobj->tp_name).ends_with("bfloat16") ? NDOPS_BFLOAT16 : 0;
}

/// A new reference.
PyArray_Descr* descrOf(ndops_dtype dtype) {
  const auto* found = std::ranges::find(kDtypes, dtype, &Correspondence::dtype);
  if (found != std::end(kDtypes)) return PyArray_DescrFromType(found->numpy);

  const nb::object bfloat16 = nb::module_::import_("ml_dtypes").attr("bfloat16");
  PyArray_Descr* descr = nullptr;
  if (PyArray_DescrConverter(bfloat16.ptr(), &descr) == 0) throw nb::python_error();
  return descr;
}

Array copyOfStrings(nb::handle object) {
  const nb::object strings = object.attr("ravel")().attr("tolist")();
  std::vector<const char*> texts;
  std::vector<std::size_t> lengths;
  for (const nb::handle string : strings) {
    Py_ssize_t length = 0;
    texts.push_back(PyUnicode_AsUTF8AndSize(string.ptr(), &length));
    if (texts.back() == nullptr) throw nb::python_error();
    lengths.push_back(length);
  }
  return make<Array>(ndops_array_from_strings, texts.data(), lengths.data(),
                     PyArray_NDIM(asNumpy(object)), PyArray_DIMS(asNumpy(object)));
}

nb::object numpyStringsOf(const ndops_array* array) {
  nb::list strings;
  for (std::int64_t k = 0; k < ndops_array_size(array); ++k) {
    const char* text = nullptr;
    std::size_t length = 0;
    check(ndops_array_string(array, k, &text, &length));
    strings.append(nb::str(text, length));
  }

  nb::list shape;
  for (const std::int64_t extent : shapeOf(array)) shape.append(extent);
  if (shape.size() + strings.size() == 0) shape.append(0);
  return nb::module_::import_("numpy").attr("array")(strings, "O").attr("reshape")(shape);
}

}  // namespace

void importNumpy() {
  if (_import_array() < 0) throw nb::python_error();
}

bool isShareable(nb::handle object) {
  if (!PyArray_CheckExact(object.ptr())) return false;

  PyArrayObject* array = asNumpy(object);
  return dtypeOf(PyArray_DESCR(array)) != 0 && PyArray_ISBEHAVED_RO(array);
}

Array arrayOver(nb::handle object, bool willBeWritten, const char* role) {
  PyArrayObject* array = asNumpy(object);
  if (!isShareable(object)) {
    const bool isStrings = PyArray_Check(object.ptr()) && PyArray_TYPE(array) == NPY_OBJECT;
    if (isStrings && !willBeWritten) return copyOfStrings(object);
    throw nb::type_error((role + std::string(" must be an aligned array of numbers")).c_str());
  }
  if (willBeWritten && !PyArray_ISWRITEABLE(array)) {
    throw std::invalid_argument(role + std::string(" is read-only, and the op writes to it"));
  }

  const int rank = PyArray_NDIM(array);
  std::int64_t strides[NPY_MAXDIMS];
  for (int k = 0; k < rank; ++k) strides[k] = PyArray_STRIDE(array, k) / PyArray_ITEMSIZE(array);

  return make<Array>(ndops_array_wrap, PyArray_DATA(array), dtypeOf(PyArray_DESCR(array)), rank,
                     PyArray_DIMS(array), strides);
}

nb::object numpyArrayOf(Array array) {
  const ndops_array* source = array.get();
  const ndops_dtype dtype = ndops_array_dtype(source);
  if (dtype == NDOPS_UTF8) return numpyStringsOf(source);

  const int rank = ndops_array_rank(source);
  if (ndops_array_size(source) == 0) {
    // NumPy's rank 0 always has an element.
    const npy_intp none = 0;
    return owned(PyArray_Empty(std::max(rank, 1), rank > 0 ? ndops_array_shape(source) : &none,
                               descrOf(dtype), 0));
  }

  const auto width = static_cast<npy_intp>(ndops_dtype_size(dtype));
  npy_intp strides[NDOPS_MAX_RANK];
  for (int k = 0; k < rank; ++k) strides[k] = ndops_array_strides(source)[k] * width;

  const int flags = ndops_array_is_read_only(source) ? 0 : NPY_ARRAY_WRITEABLE;
  nb::object result =
      owned(PyArray_NewFromDescr(&PyArray_Type, descrOf(dtype), rank, ndops_array_shape(source),
                                 strides, ndops_array_data(source), flags, nullptr));
  nb::capsule owner(array.release(), [](void* handle) noexcept {
    ndops_array_free(static_cast<ndops_array*>(handle));
  });
  if (PyArray_SetBaseObject(asNumpy(result), owner.release().ptr()) < 0) throw nb::python_error();
  return result;
}

nb::object numpyArrayFromDlpack(const nb::capsule& capsule) {
  const bool isVersioned = PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0;
  void* tensor =
      PyCapsule_GetPointer(capsule.ptr(), isVersioned ? "dltensor_versioned" : "dltensor");
  if (tensor == nullptr) throw nb::python_error();

  auto array = isVersioned
                   ? make<Array>(ndops_array_from_dlpack_versioned,
                                 static_cast<DLManagedTensorVersioned*>(tensor))
                   : make<Array>(ndops_array_from_dlpack, static_cast<DLManagedTensor*>(tensor));
  PyCapsule_SetName(capsule.ptr(), isVersioned ? "used_dltensor_versioned" : "used_dltensor");
  return numpyArrayOf(std::move(array));
}

nb::object numpyDtypeOf(ndops_dtype dtype) {
  PyArray_Descr* descr = dtype == NDOPS_UTF8 ? PyArray_DescrFromType(NPY_OBJECT) : descrOf(dtype);
  return owned(reinterpret_cast<PyObject*>(descr));
}

ndops_dtype dtypeFrom(nb::handle object) {
  const nb::str text(object);
  const std::string_view name = text.c_str();
  if (const auto named = dtypeNamed(name.substr(name.starts_with("torch.") ? 6 : 0))) return *named;

  const nb::object descr = nb::module_::import_("numpy").attr("dtype")(object);
  const ndops_dtype dtype = dtypeOf(reinterpret_cast<PyArray_Descr*>(descr.ptr()));
  if (dtype == 0) throw nb::type_error(("ndops has no dtype " + std::string(name)).c_str());
  return dtype;
}

}  // namespace ndops::python
