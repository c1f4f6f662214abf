// The module itself: errors, the registry and the settings.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/common/named_arguments.h"
#include "bindings/python/native/arrays.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {

nb::tuple tupleOf(const char* const* names) {
  nb::list list;
  for (const char* name : entriesOf(names)) list.append(name);
  return nb::tuple(list);
}

namespace {

void raiseInPython(const std::exception_ptr& exception, void*) {
  try {
    std::rethrow_exception(exception);
  } catch (const UsageError& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const Error& error) {
    PyObject* type = PyExc_RuntimeError;
    if (error.kind == NDOPS_INVALID_ARGUMENT) type = PyExc_ValueError;
    if (error.kind == NDOPS_OUT_OF_MEMORY) type = PyExc_MemoryError;
    PyErr_Format(type, "%s", error.what());
  }
}

nb::object defaultOf(const ndops_parameter& parameter) {
  const double value = parameter.default_value;
  if (!parameter.has_default) return nb::none();
  if (parameter.holds_dtype) {
    if (const char* name = ndops_dtype_name(static_cast<ndops_dtype>(value))) return nb::str(name);
  }
  if (parameter.kind == NDOPS_FLOAT_ARGUMENT) return nb::float_(value);
  if (parameter.kind == NDOPS_BOOL_ARGUMENT) return nb::bool_(value != 0);
  return nb::int_(static_cast<std::int64_t>(value));
}

/// The fields of ndops.Parameter, for each.
nb::list fieldsOf(const Op::Parameters& parameters) {
  constexpr const char* kKinds[] = {"array", "array", "float", "int", "bool", "dtype"};
  constexpr const char* kArities[] = {"required", "optional", "variadic"};

  nb::list list;
  for (const ndops_parameter* each : parameters) {
    nb::list dtypes;
    for (const ndops_dtype dtype : entriesOf(each->dtypes)) dtypes.append(ndops_dtype_name(dtype));

    const char* kind = each->holds_dtype ? "dtype" : kKinds[each->kind];
    list.append(nb::make_tuple(each->name, kind, kArities[each->arity], defaultOf(*each),
                               nb::tuple(dtypes), each->is_changed, each->meaning, each->shape,
                               each->dtype));
  }
  return list;
}

/// The fields of ndops.Description.
nb::tuple describe(const Op& op) {
  return nb::make_tuple(op->name, op->family, op->summary,
                        op->gradient != nullptr ? nb::cast(op->gradient) : nb::none(),
                        tupleOf(op->synonyms), tupleOf(op->onnx_names),
                        tupleOf(op->tensorflow_names), fieldsOf(op.inputs()),
                        fieldsOf(op.arguments()), fieldsOf(op.outputs()));
}

const char* find(bool isOnnx, const char* foreignName) {
  const char* name = nullptr;
  check(ndops_op_find(isOnnx ? NDOPS_ONNX : NDOPS_TENSORFLOW, foreignName, &name));
  return name;
}

void defineSettings(nb::module_& module) {
  module.def("version", ndops_version);
  module.def("blas_info", ndops_blas_info, "The linear algebra libraries in use.");
  module.def("thread_count", ndops_thread_count, "The most threads that an op uses.");
  module.def("vector_target", ndops_vector_target, "The vector instructions in use.");
  module.def(
      "set_thread_count", [](int count) { check(ndops_set_thread_count(count)); }, nb::arg("count"),
      "Limits the threads of every op. 0 restores the default.");
  module.def(
      "set_vector_target", [](const char* target) { check(ndops_set_vector_target(target)); },
      nb::arg("target"), "Chooses 'avx512', 'avx2' or 'baseline'.");
  module.def(
      "set_log_level", [](const char* level) { check(ndops_set_log_level(level)); },
      nb::arg("level"), "From 'off' to 'trace', which shows every call on stderr.");
}

}  // namespace
}  // namespace ndops::python

NB_MODULE(_core, module) {
  using namespace ndops;
  using namespace ndops::python;

  importNumpy();
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raiseInPython);

  defineCalls(module);
  defineGraphs(module);
  defineModels(module);
  defineTrainers(module);
  defineSettings(module);
  module.def("op_names", opNames, "The names of all ops, sorted and without synonyms.");
  module.def("describe", describe);
  module.def("find", find);
  module.def("load_plugin", [](const nb::bytes& path, bool takeOver) {
    check(ndops_load_plugin(path.c_str(), takeOver ? NDOPS_TAKE_OVER : 0));
  });
}
