// Asking about arrays with the formulas that give bools.
#pragma once

#include "kernels/elementwise/map.h"

namespace sd::kernels {

/// Whether `test` holds anywhere. The other inputs are broadcast to the first.
bool anyOf(const MapKernel& test, Operands inputs, Constants constants = {});

/// One of libnd4j's numbered conditions: see formulas/conditions.h.
struct Criterion {
  const NDArray& comparand;
  double epsilon;
  double mode;
};

/// z = whether `values` meet the criterion, tested in their dtype. Throws for an unknown mode.
void testCriterion(const NDArray& values, const Criterion& criterion, const NDArray& z);

/// z = `replacement` where `tested` meets the criterion, else x.
void replaceWhere(const NDArray& tested, const Criterion& criterion, const NDArray& replacement,
                  const NDArray& x, const NDArray& z);

}  // namespace sd::kernels
