// The terms that reductions fold, what they do to the totals, and their gradients, with the
// parameters as "inputs; constants". g is the incoming gradient. For floats only, unless noted.
#pragma once

#include "simd/map_kernel.h"

namespace sd::formula {

// Terms.
extern const kernels::MapKernel isZero;                 // x, of any type
extern const kernels::MapKernel isNonZero;              // x, of any type
extern const kernels::MapKernel saturatedMagnitude;     // x, of any type: |x|, which never wraps
extern const kernels::MapKernel largerNumber;           // x, y, of any type: NaN only if both are
extern const kernels::MapKernel magnitudeToThe;         // x; power
extern const kernels::MapKernel entropyTerm;            // x
extern const kernels::MapKernel expOfDifference;        // x, shift
extern const kernels::MapKernel oneIfZero;              // x
extern const kernels::MapKernel absoluteDifference;     // x, y
extern const kernels::MapKernel exceedsTolerance;       // x, y; epsilon, absolute or relative
extern const kernels::MapKernel scaledDifference;       // x, y, unit: (x - y) / unit
extern const kernels::MapKernel scaledDifferenceToThe;  // x, y, unit; power, of the magnitude

/// The bin of x once truncated, or `bins` for NaN. The edges are the inner ones of the end bins.
extern const kernels::MapKernel histogramBin;  // x; low, width, firstEdge, lastEdge, bins

// From totals to results.
extern const kernels::MapKernel meanOfTotal;      // total; count
extern const kernels::MapKernel rootOfTotal;      // total; count, power
extern const kernels::MapKernel natsToBits;       // total
extern const kernels::MapKernel shiftForExp;      // largest: itself if finite, else 0
extern const kernels::MapKernel cosineOfTotals;   // dot, xSquares, ySquares; offset, sign
extern const kernels::MapKernel jaccardOfTotals;  // minima, gaps
extern const kernels::MapKernel momentsOfTotals;  // count, sum, squares; shift: mean, variance

// Gradients.
extern const kernels::MapKernel timesSignOfDifference;  // x, origin, g
extern const kernels::MapKernel timesDifference;        // x, origin, g
extern const kernels::MapKernel timesDifferencePlus;    // x, origin, g, offset
extern const kernels::MapKernel overNormOrZero;         // g, sumOfSquares
extern const kernels::MapKernel overNorm;               // g, sumOfSquares
extern const kernels::MapKernel productGradient;        // x, g, productOfNonZeros, zeros
extern const kernels::MapKernel pNormGradient;          // x, g, norm; power
extern const kernels::MapKernel logSumExpGradient;      // x, shift, g over the sum
extern const kernels::MapKernel entropyGradient;        // x, g
extern const kernels::MapKernel cosineSlope;            // x, y, dot over xSquares, g over the norms
extern const kernels::MapKernel jaccardGradient;        // x, y, g, minima, gaps
extern const kernels::MapKernel momentsOfTotalsGradient;  // count, sum, squares, gMean, gVariance
extern const kernels::MapKernel gradientNearExtreme;  // x, extreme, g; tolerance. Also for int64

}  // namespace sd::formula
