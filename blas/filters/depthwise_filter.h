#pragma once

#include "blas/filters/filter_panels.h"

namespace sd::blas::filters {

/// With a vector lane for each channel.
void convolveDepthwise(const FilterPanels& w, const FilterCall& call);

}  // namespace sd::blas::filters
