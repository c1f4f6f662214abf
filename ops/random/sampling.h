// What the sampling ops share: the shape input, and the choice of generator.
#pragma once

#include <cstdint>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {

/// The extents that input 0 lists, followed by `trailing`.
inline Shape sampleShape(const Context& block, DataType type, DimSpan trailing = {}) {
  Dims dims = kernels::readDims(block.input(0));
  for (const LongType extent : dims) {
    require(extent >= 0, "shape must have no negative extent, got {}", dims);
  }
  dims.append(trailing);
  return {type, dims};
}

/// As in libnd4j, only the low 32 bits of a seed count.
inline LongType seedArg(const Context& block, int index) {
  return static_cast<std::int32_t>(block.intArg(index, 0));
}

/// The context's generator as it was. The context's own moves on, so the next call differs.
inline graph::RandomGenerator takeDraws(Context& block, LongType count) {
  const graph::RandomGenerator generator = block.getRng();
  block.randomGenerator().advance(count);
  return generator;
}

/// The same, unless integer argument 0 is a seed other than 0: that picks a fixed stream under the
/// context's root state.
inline graph::RandomGenerator takeSeededDraws(Context& block, LongType count) {
  const LongType seed = seedArg(block, 0);
  return seed != 0 ? graph::RandomGenerator(block.getRng().rootState(), seed)
                   : takeDraws(block, count);
}

/// The same, but the seed is integer argument `index`, and picks one stream in every context.
inline graph::RandomGenerator takeRepeatableDraws(Context& block, int index, LongType count) {
  const LongType seed = seedArg(block, index);
  return seed != 0 ? graph::RandomGenerator(seed, static_cast<std::uint32_t>(seed) ^ 0xDEADBEEFU)
                   : takeDraws(block, count);
}

/// Also marks the op as one that draws.
inline void describeSeed(OpDescription& op) {
  op.draws().intArg("seed", 0).about("other than 0, it fixes the draws");
}

}  // namespace sd::ops
