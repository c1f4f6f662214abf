// Rescaling against overflow and underflow, as in BLAS's nrm2. A norm often fits its dtype when its
// squares do not. So powers are summed plainly first, and if a total comes near an end of the
// range, again in float64, with each slice divided by its "unit". Units have size 1 on the reduced
// axes.
#pragma once

#include <optional>

#include "ndops/dims.h"
#include "ndops/iterator.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// Whether a total is so large or so small, 0 included, that its terms may have overflowed or
/// underflowed, or that a product or quotient of two totals would.
bool areNearLimits(const NDArray& totals);

/// `inputs` are x, or an x and a y of its dimensions, which stand for x - y. `totals` has their
/// Σ|·|^power for each slice, in row-major order. Gives nothing if those can be trusted.
std::optional<NDArray> unitsIfNeeded(const NDArray& totals, Operands inputs, AxisSet axes,
                                     double power = 2);

/// Powers of two, which divide exactly, for work that subtracts elements from each other. Gives
/// nothing if all slices are of moderate size for x's dtype.
std::optional<NDArray> exactUnitsIfNeeded(const NDArray& x, AxisSet axes);

/// x or x - y over the units, as a new float64 array.
NDArray inUnits(Operands inputs, const NDArray& units);

/// Σ|inUnits(inputs, units)|^power for each slice, without that array.
NDArray totalsInUnits(Operands inputs, const NDArray& units, AxisSet axes, double power = 2);

/// The slices of an array with their Σ|·|^power, in units if they need them.
struct ScaledSlices {
  /// Without units, the totals are of computeType(type), or float64 if x is.
  ScaledSlices(const NDArray& x, AxisSet axes, DataType type, double power = 2);

  /// The type to go on computing in.
  DataType type() const { return totals.dataType(); }

  NDArray values;
  NDArray totals;
  std::optional<NDArray> units;
};

}  // namespace sd::kernels
