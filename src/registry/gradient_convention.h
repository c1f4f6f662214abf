#pragma once

#include <string_view>

#include "ndops/gradient_plan.h"

namespace sd::ops {

/// What libnd4j appends to an op's name to name its gradient.
inline constexpr std::string_view kBackwardSuffix = "_bp";

/// Matches the arrays of `gradient` to those of `forward` by their described names, or by position
/// if it describes none. Throws if they do not fit each other.
GradientPlan matchArrays(const DeclarableOp& forward, DeclarableOp& gradient, int inputCount,
                         int outputCount);

}  // namespace sd::ops
