// How a method cuts the pixels of a result into tiles, and how threads share those.
#pragma once

#include <algorithm>
#include <array>

#include "blas/filters.h"

namespace sd::blas::filters {

using kernels::IndexInterval;
using kernels::kSpatialAxes;

/// A tile has `extent` pixels that lie `spacing` apart. The tiles after it fill the gaps.
struct TileAxis {
  LongType count() const {
    const LongType span = extent * spacing;
    return length / span * spacing + std::min(length % span, spacing);
  }

  LongType firstPixelOf(LongType tile) const {
    return spacing == 1 ? tile * extent : tile / spacing * extent * spacing + tile % spacing;
  }

  LongType length;
  LongType extent = 1;
  LongType spacing = 1;
};

struct TilePosition {
  LongType image;
  std::array<LongType, kSpatialAxes> at;
};

/// Tiles are numbered in row-major order through the whole batch.
class TileGrid {
 public:
  TileGrid(LongType images, const std::array<TileAxis, kSpatialAxes>& axes)
      : images_(images), axes_(axes), counts_{axes[0].count(), axes[1].count(), axes[2].count()} {}

  LongType count() const { return images_ * counts_[0] * counts_[1] * counts_[2]; }
  const TileAxis& axis(int index) const { return axes_[index]; }

  TilePosition positionOf(LongType tile) const;

  /// By no more tiles than its row has left.
  void advance(TilePosition& position, LongType tiles = 1) const {
    position.at[2] += tiles;
    for (int k = kSpatialAxes - 1; k >= 0 && position.at[k] == counts_[k]; --k) {
      position.at[k] = 0;
      ++(k > 0 ? position.at[k - 1] : position.image);
    }
  }

  /// The number of the pixel at which a row of the result begins.
  LongType rowStart(LongType image, LongType layer, LongType row) const {
    return ((image * axes_[0].length + layer) * axes_[1].length + row) * axes_[2].length;
  }

  /// Visits the pixels of some tiles in long runs.
  void forEachRun(IndexInterval tiles, FunctionRef<void(IndexInterval)> visit) const;

  void finish(IndexInterval tiles, IndexInterval columns, Epilogue epilogue) const;

 private:
  LongType images_;
  std::array<TileAxis, kSpatialAxes> axes_;
  std::array<LongType, kSpatialAxes> counts_;
};

/// Tiles by panels. A task of t by p takes as long as (t + extraTiles) (p + extraPanels) of them.
struct TileWork {
  LongType tiles;
  LongType panels;

  /// A task has a multiple of `unit` tiles, and about `mostTiles` at most.
  LongType unit;
  LongType mostTiles;

  double extraTiles;
  double extraPanels;

  /// The multiply-adds of one tile and one panel.
  LongType cost;
};

void shareTiles(const TileWork& work,
                FunctionRef<void(IndexInterval tiles, IndexInterval panels)> task);

}  // namespace sd::blas::filters
