// oneDNN compiles code for each shape, which takes far longer than a small call.
#pragma once

#include <memory>
#include <oneapi/dnnl/dnnl.hpp>

#include "ndops/dims.h"
#include "ndops/function_ref.h"

namespace sd::blas::onednn {

/// A primitive, and the reorder between the caller's weights and the layout that it wants. Both
/// take their scratch memory from the caller, so several threads may run them at once.
struct Plan {
  dnnl::primitive primitive;
  dnnl::memory::desc weights;
  dnnl::memory::desc scratch;
  dnnl::primitive reorder;
  dnnl::memory::desc reorderScratch;
};

const dnnl::engine& cpuEngine();

/// The plan for `key`, which must hold all that `make` depends on; null if `make` gave none. Only
/// the plans used most recently are kept. Safe under threads and across fork.
std::shared_ptr<const Plan> cachedPlan(const Dims& key,
                                       FunctionRef<std::shared_ptr<const Plan>()> make);

}  // namespace sd::blas::onednn
