// What ndops_op_describe says of an op beyond the op's own description.
#pragma once

#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/ndops.h"

namespace sd::c_api {

/// "plugins" unless a built-in op has this name.
const char* familyOf(const ops::DeclarableOp& op);

/// The dtypes that the op's rules admit, followed by a 0.
std::vector<ndops_dtype> dtypesOfInput(ops::DeclarableOp& op, int index);

/// The positions of the inputs that the op writes to.
std::vector<int> changedInputsOf(const ops::DeclarableOp& op);

/// How many of this kind the op's macro insists on.
int leastArgumentsOf(const ops::DeclarableOp& op, ndops_parameter_kind kind);

}  // namespace sd::c_api
