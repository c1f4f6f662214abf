// A Trainer's updates, each one pass over a weight w, its gradient g and its state, with the
// parameters as "inputs; constants". They give the new w and state. `clip` scales g, and `decay`
// times w is then added to it.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel sgdStep;       // w, g; clip, decay, rate
extern const kernels::MapKernel momentumStep;  // w, g, velocity; clip, decay, rate, momentum

/// `kept` scales w, which is AdamW's decay. `rate` and `unbias` hold the two bias corrections, and
/// the shares are 1 - beta, which would lose digits in float32.
// w, g, m, v; clip, decay, kept, rate, share1, share2, unbias, epsilon
extern const kernels::MapKernel adamStep;

}  // namespace sd::formula
