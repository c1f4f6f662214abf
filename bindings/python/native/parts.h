// The parts of the module ndops._core, which _core.pyi describes.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>

#include "ndops/ndops.h"

namespace ndops::python {

void defineCalls(nanobind::module_& module);
void defineGraphs(nanobind::module_& module);
void defineModels(nanobind::module_& module);
void defineTrainers(nanobind::module_& module);

/// From a list that ends with NULL.
nanobind::tuple tupleOf(const char* const* names);

/// The fields of ndops.Port, for each.
nanobind::list fieldsOf(const ndops_port* const* ports);

/// The seed for a call or a graph's run, once the program has called `seed`. Needs the GIL.
std::optional<std::uint64_t> nextSeed();

}  // namespace ndops::python
