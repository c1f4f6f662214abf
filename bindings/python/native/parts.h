// The parts of the module ndops._core, which _core.pyi describes.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>

namespace ndops::python {

void defineCalls(nanobind::module_& module);
void defineGraphs(nanobind::module_& module);
void defineModels(nanobind::module_& module);

/// The seed for a call or a graph's run, once the program has called `seed`. Needs the GIL.
std::optional<std::uint64_t> nextSeed();

}  // namespace ndops::python
