// Between NumPy's arrays and the library's, without copying numbers.
#pragma once

#include <nanobind/nanobind.h>

#include "bindings/common/handles.h"

namespace ndops::python {

namespace nb = nanobind;

void importNumpy();

/// Whether `object` is a plain NumPy array of numbers that the library can read where it is.
bool isShareable(nb::handle object);

/// `object` must be shareable, or an array of Python strings, and must outlive the result. The
/// error for a read-only one that `willBeWritten` starts with `role`.
Array arrayOver(nb::handle object, bool willBeWritten, const char* role = "");

nb::object numpyArrayOf(Array array);

/// Consumes the capsule that a DLPack producer gave.
nb::object numpyArrayFromDlpack(const nb::capsule& capsule);

nb::object numpyDtypeOf(ndops_dtype dtype);

/// The dtype for whatever numpy.dtype accepts, or for a dtype of PyTorch.
ndops_dtype dtypeFrom(nb::handle object);

}  // namespace ndops::python
