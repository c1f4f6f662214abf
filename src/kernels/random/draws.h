// The random generator's uniform stream, in bulk.
#pragma once

#include "kernels/elementwise/map.h"
#include "ndops/random_generator.h"

namespace sd::kernels {

/// The most elements that fillByTiles asks for at once.
inline constexpr LongType kDrawTile = 1024;

struct Draws {
  const graph::RandomGenerator& generator;

  /// A 16-bit float here rounds each draw to that type, which may make it 1.
  DataType precision = FLOAT32;

  /// Writes draws `first` to `first + count - 1` as float32 or float64.
  void read(LongType first, LongType count, DataType type, void* values) const;
};

/// `probability` rounded up to float32, so that `draw < threshold` is the same test in either type.
/// A probability of 1 gives 2, which also keeps the 16-bit draws that round to 1.
double keepThreshold(double probability);

/// Element e of `out`, in row-major order, becomes kernel(draw e, inputs...; constants). Each input
/// has as many elements as `out` or just one, and may be `out` itself.
void mapDraws(const MapKernel& kernel, const Draws& draws, Operands inputs, const NDArray& out,
              Constants constants = {});

/// With m half of the length, rounded up, kernel(draw e, draw e + m; constants) gives elements e
/// and e + m of `out`.
void mapDrawPairs(const MapKernel& kernel, const Draws& draws, const NDArray& out,
                  Constants constants);

/// Fills `out` in row-major order with what `fill(first, count, values)` writes as `type`. An
/// element takes as long as `cost` additions.
void fillByTiles(const NDArray& out, DataType type, LongType cost,
                 FunctionRef<void(LongType, LongType, void*)> fill);

/// Element e of `out`, in row-major order, becomes `valueAt(e)`.
template <class Function>
void fillByPosition(const NDArray& out, LongType cost, const Function& valueAt) {
  using Value = decltype(valueAt(LongType{}));
  fillByTiles(out, dataTypeOf<Value>(), cost, [&](LongType first, LongType count, void* values) {
    for (LongType k = 0; k < count; ++k) static_cast<Value*>(values)[k] = valueAt(first + k);
  });
}

}  // namespace sd::kernels
