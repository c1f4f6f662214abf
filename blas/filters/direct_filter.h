#pragma once

#include "blas/convolution/axis_plan.h"
#include "blas/filters/filter_panels.h"
#include "blas/filters/tile_grid.h"

namespace sd::blas::filters {

/// A plain or transposed convolution as products of strips of pixels by panels. Its tiles are the
/// periods of a direct::Plan, which for a plain one are the pixels.
class DirectSums {
 public:
  DirectSums(const FilterPanels& w, const FilterCall& call);

  void run() const;

  /// On the calling thread, and without the epilogue.
  void compute(IndexInterval tiles, IndexInterval panels) const;

  /// Enough for any pixel, row of taps or bias.
  const float* zeros() const { return zeros_.data(); }
  const float* bias() const { return call_.bias != nullptr ? call_.bias : zeros(); }

 private:
  class Strip;

  void multiply(Strip& strip, IndexInterval tiles, IndexInterval panels, bool hasNext) const;

  const FilterPanels& w_;
  const FilterCall& call_;
  direct::Plan plan_;
  TileGrid grid_;

  /// Whether a row of taps reads one run of memory.
  bool joinsTaps_;
  PoolVector<float> zeros_;
};

}  // namespace sd::blas::filters
