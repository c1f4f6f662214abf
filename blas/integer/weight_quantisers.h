// Choosing the levels and scales of float weights, from the weights alone.
#pragma once

#include "blas/integer/groups.h"

namespace sd::blas {

/// For the weights of one group of a panel, as [kGroupInputs, width]. It writes their levels in the
/// same shape, and for each column a scale and an offset that bfloat16 holds. Levels of 8 bits
/// have no offset, and keep to SumLimit::Halves.
void quantiseGroupOfWeights(const float* weights, LongType width, int bits, std::uint8_t* levels,
                            float* scales, float* offsets);

}  // namespace sd::blas
