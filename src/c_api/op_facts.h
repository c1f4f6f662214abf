// What ndops_op_describe says of an op beyond the op's own description.
#pragma once

#include <string>
#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/ndops.h"

namespace sd::c_api {

/// The dtypes that the op's rules admit, followed by a 0.
std::vector<ndops_dtype> dtypesOfInput(ops::DeclarableOp& op, int index);

struct OutputForm {
  std::string shape;
  std::string dtype;
};

/// What the description says of an output, or else what the op's macro or the output's name
/// implies.
OutputForm formOfOutput(ops::DeclarableOp& op, const ops::OpDescription& description, int index);

/// The positions of the inputs that the op writes to.
std::vector<int> changedInputsOf(const ops::DeclarableOp& op);

/// How many of this kind the op's macro insists on.
int leastArgumentsOf(const ops::DeclarableOp& op, ndops_parameter_kind kind);

}  // namespace sd::c_api
