// The kernels of the built-in clipping ops, under libnd4j's names.
#pragma once

#include <vector>

#include "ndops/context.h"
#include "ndops/export.h"

namespace sd::ops::helpers {

NDOPS_API void clipByValue(LaunchContext*, const NDArray& input, double low, double high,
                           const NDArray& output);

/// `outputs` has one array for each input, and then a scalar that gets the norm before clipping.
NDOPS_API void clipByGlobalNorm(LaunchContext*, const std::vector<NDArray*>& inputs, double limit,
                                memory::Workspace*, const std::vector<NDArray*>& outputs,
                                bool inplace);

}  // namespace sd::ops::helpers
