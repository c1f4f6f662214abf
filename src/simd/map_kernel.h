#pragma once

#include <array>
#include <cstddef>

#include "ndops/data_type.h"
#include "simd/target.h"

namespace sd::kernels {

/// The rows that one call of a MapLoop goes through, and the bytes between those of each operand.
struct MapRows {
  LongType count;
  const LongType* inputStrides;
  const LongType* outputStrides;
};

/// A formula's inner loop over dense rows of one type. It works in whole steps of
/// simd::kVectorBytes of input, and so may pass `columns`. An input whose bit is set in `repeated`
/// has a single element for each row.
using MapLoop = void (*)(const std::byte* const* inputs, unsigned repeated,
                         std::byte* const* outputs, const std::byte* constants, LongType columns,
                         const MapRows& rows);

/// A formula's parameters are its inputs and then its constants.
struct MapSignature {
  int inputs = 1;
  int constants = 0;

  /// The time for an element, in additions. It decides when threads are worth starting.
  int cost = 1;

  /// Floats too come one at a time and not as a Vec, for formulas that branch or call libm.
  bool scalar = false;
};

/// One target's loops, by dtype code. Those that were not asked for are null.
struct MapLoops {
  std::array<MapLoop, UINT64 + 1> byType;
  int outputs;
  bool yieldsBool;
};

/// An element-wise formula, compiled for every target. See NDOPS_MAP_KERNEL and kernels::map.
struct MapKernel {
  MapSignature signature;
  simd::PerTarget<const MapLoops*> loops;
};

}  // namespace sd::kernels
