#pragma once

#include "blas/filters/filter_panels.h"

namespace sd::blas::filters {

/// Does nothing and returns false if plain sums would be about as fast.
bool convolveByWinograd(const FilterPanels& w, const FilterCall& call);

}  // namespace sd::blas::filters
