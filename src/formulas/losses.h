// Losses element by element, with the parameters as "inputs; constants". p is the prediction and y
// the label. A loss comes multiplied by the weight w; a gradient has the outputs dp and dy.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

extern const kernels::MapKernel absoluteLoss;                // p, y, w
extern const kernels::MapKernel absoluteLossGradient;        // p, y, g
extern const kernels::MapKernel squaredLoss;                 // p, y, w
extern const kernels::MapKernel squaredLossGradient;         // p, y, g
extern const kernels::MapKernel huberLoss;                   // p, y, w; delta
extern const kernels::MapKernel huberLossGradient;           // p, y, g; delta
extern const kernels::MapKernel hingeLoss;                   // p, y, w
extern const kernels::MapKernel hingeLossGradient;           // p, y, g
extern const kernels::MapKernel binaryLogLoss;               // p, y, w; epsilon
extern const kernels::MapKernel binaryLogLossGradient;       // p, y, g; epsilon
extern const kernels::MapKernel poissonLoss;                 // p, y, w; full
extern const kernels::MapKernel poissonLossGradient;         // p, y, g; full
extern const kernels::MapKernel sigmoidEntropyLoss;          // p, y, w; smoothing
extern const kernels::MapKernel sigmoidEntropyLossGradient;  // p, y, g; smoothing

/// w: 1 unless it is 0.
extern const kernels::MapKernel weightCount;

/// target, logit, positiveWeight; and with g too, the gradients of those three.
extern const kernels::MapKernel weightedCrossEntropy;
extern const kernels::MapKernel weightedCrossEntropyGradient;

/// stay, step, jump, jumpCost, emission: in logarithms, the mass that reaches a state of a CTC
/// lattice along its three edges.
extern const kernels::MapKernel ctcTransition;

// libnd4j's numbered ops, which have no weight.
extern const kernels::MapKernel smoothLabel;     // y, smoothing
extern const kernels::MapKernel logPoisson;      // count, logRate
extern const kernels::MapKernel fullLogPoisson;  // count, logRate: with Stirling's term

}  // namespace sd::formula
