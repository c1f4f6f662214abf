// Computing mixed kinds of dtype (bool, integer, float) in the wider kind, which the ops do not.
#pragma once

#include "ndops/declarable_op.h"

namespace sd::c_api {

/// Replaces operands of mixed kinds by copies in one dtype of the widest kind.
void promoteOperands(ops::DeclarableOp& op, Context& block);

}  // namespace sd::c_api
