// libnd4j's numbered random ops, in their three forms. Each fills the float array `z`, which may be
// an operand, and then advances the generator by its length. An op that lacks the form is refused.
#pragma once

#include "ndops/numbered_ops.h"
#include "ndops/random_generator.h"

namespace sd::numbered {

void applyRandom(random::Ops op, graph::RandomGenerator& generator, const NDArray& z, Extras);

void applyRandom(random::Ops op, graph::RandomGenerator& generator, const NDArray& x,
                 const NDArray& z, Extras);

/// The distributions take `z` itself as `y` to mean that the extras hold their parameters.
void applyRandom(random::Ops op, graph::RandomGenerator& generator, const NDArray& x,
                 const NDArray& y, const NDArray& z, Extras);

}  // namespace sd::numbered
