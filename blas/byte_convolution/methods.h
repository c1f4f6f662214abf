// The ways to convolve bytes, and what they share.
#pragma once

#include "blas/byte_convolution.h"

namespace sd::blas {

/// Any filters, as a product of 16-bit integers with the patches of the images.
std::shared_ptr<const ByteFilters> packForPairPatches(const ByteFilterSource& source);

// Each is null if its method does not suit the filters.
std::shared_ptr<const ByteFilters> packForDepthwise(const ByteFilterSource& source);
std::shared_ptr<const ByteFilters> packMergedGroups(const ByteFilterSource& source);
std::shared_ptr<const ByteFilters> packForWinograd(const ByteFilterSource& source);
std::shared_ptr<const ByteFilters> packForBytePatches(const ByteFilterSource& source);

/// From the pool, since an op packs its filters at every call.
template <class Filters, class... Arguments>
std::shared_ptr<const Filters> newFilters(const Arguments&... arguments) {
  return std::allocate_shared<Filters>(PoolAllocator<Filters>(), arguments...);
}

/// The sums that go to the sink together: a cache line of levels for each pixel.
inline constexpr LongType kSinkColumns = 64;

/// Calls `body` in parallel with each filter's levels as int8, by channel and then by tap.
void forEachFilter(const ByteFilterSource& source,
                   FunctionRef<void(LongType filter, const std::int8_t* levels)> body);

/// Products of rows by panels of filters. A task takes some of each, and prepares them anew.
struct PanelWork {
  LongType groups;
  LongType rows;
  LongType mostRowsInTask;
  LongType panels;

  /// The multiply-adds of one row by one panel.
  LongType products;

  /// Preparing a row takes as long as multiplying it by so many panels, and the other way round.
  double rowCost = 0.25;
  double panelCost = 6;
};

/// Calls `task` in parallel. The columns of its rectangle are panels.
void shareWork(const PanelWork& work, FunctionRef<void(LongType group, const Rectangle&)> task);

}  // namespace sd::blas
