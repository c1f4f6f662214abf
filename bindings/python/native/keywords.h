#pragma once

#include <nanobind/nanobind.h>

#include "bindings/common/named_arguments.h"

namespace ndops::python {

/// The op's arguments from Python's keywords. None counts as not given.
Arguments argumentsFrom(const Op& op, const nanobind::dict& keywords);

}  // namespace ndops::python
