#pragma once

#include <vector>

#include "simd/map_kernel.h"

namespace sd::kernels {

/// What an op computes on floats, for some arguments. See OpDescription::formula.
struct FormulaCall {
  /// Null if these arguments make it no single formula.
  const MapKernel* kernel = nullptr;

  /// The formula's parameters that follow the op's inputs.
  std::vector<double> numbers = {};
};

}  // namespace sd::kernels
