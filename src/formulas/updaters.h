// One step of an optimiser, with the parameters as "inputs; constants". The inputs are the gradient
// and the states; the outputs are the update and the new states.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel nesterovUpdate;   // g, v; lr, momentum
extern const kernels::MapKernel adaGradUpdate;    // g, h; lr, epsilon
extern const kernels::MapKernel rmsPropUpdate;    // g, s; lr, decay, epsilon
extern const kernels::MapKernel adaDeltaUpdate;   // g, msg, msdx; decay, epsilon
extern const kernels::MapKernel adamUpdate;       // g, v, m; step, beta1, beta2, epsilon
extern const kernels::MapKernel nadamUpdate;      // g, v, m; step, beta1, beta2, epsilon
extern const kernels::MapKernel adaBeliefUpdate;  // g, s, m; step, beta1, beta2, epsilon
extern const kernels::MapKernel amsGradUpdate;    // g, v, m, h; step, beta1, beta2, epsilon
extern const kernels::MapKernel adaMaxUpdate;     // g, u, m; step, beta1, beta2

/// x, g; lr, lrRest: x - (lr + lrRest) g, for a rate that is more precise than its type.
extern const kernels::MapKernel descend;

/// gain, gradient, increment; rise, decay, least: t-SNE's delta-bar-delta rule for the step size.
extern const kernels::MapKernel adaptGain;

}  // namespace sd::formula
