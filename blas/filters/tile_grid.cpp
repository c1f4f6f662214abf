#include "blas/filters/tile_grid.h"

#include <limits>

#include "blas/gemm/blocking.h"
#include "threads/thread_count.h"

namespace sd::blas::filters {
namespace {

template <class Visit>
void forEachPixelAlong(const TileAxis& axis, LongType tile, const Visit& visit) {
  const LongType first = axis.firstPixelOf(tile);
  const LongType end = std::min(first + axis.extent * axis.spacing, axis.length);
  for (LongType pixel = first; pixel < end; pixel += axis.spacing) visit(pixel);
}

/// Calls `visit(begin, end)` for the pixels of some tiles, which may reach past the axis.
template <class Visit>
void forEachRunAlong(const TileAxis& axis, IndexInterval tiles, const Visit& visit) {
  for (LongType tile = tiles.begin; tile < tiles.end;) {
    const LongType left = tiles.end - tile;
    if (tile % axis.spacing == 0 && left >= axis.spacing) {
      const LongType next = tiles.end - left % axis.spacing;
      visit(axis.firstPixelOf(tile), axis.firstPixelOf(next));
      tile = next;
    } else {
      const LongType count = std::min(left, axis.spacing - tile % axis.spacing);
      forEachPixelAlong(axis, tile, [&](LongType pixel) { visit(pixel, pixel + count); });
      tile += count;
    }
  }
}

}  // namespace

TilePosition TileGrid::positionOf(LongType tile) const {
  TilePosition position = {tile, {}};
  for (int k = kSpatialAxes - 1; k >= 0; --k) {
    position.at[k] = position.image % counts_[k];
    position.image /= counts_[k];
  }
  return position;
}

void TileGrid::forEachRun(IndexInterval tiles, FunctionRef<void(IndexInterval)> visit) const {
  IndexInterval pending = {0, 0};
  const auto add = [&](IndexInterval run) {
    if (run.begin != pending.end) {
      if (pending.size() > 0) visit(pending);
      pending.begin = run.begin;
    }
    pending.end = run.end;
  };

  TilePosition position = positionOf(tiles.begin);
  for (LongType left = tiles.size(); left > 0;) {
    const IndexInterval across = {position.at[2], std::min(position.at[2] + left, counts_[2])};
    forEachPixelAlong(axes_[0], position.at[0], [&](LongType layer) {
      forEachPixelAlong(axes_[1], position.at[1], [&](LongType row) {
        const LongType start = rowStart(position.image, layer, row);
        forEachRunAlong(axes_[2], across, [&](LongType begin, LongType end) {
          add({start + begin, start + std::min(end, axes_[2].length)});
        });
      });
    });
    advance(position, across.size());
    left -= across.size();
  }
  if (pending.size() > 0) visit(pending);
}

void TileGrid::finish(IndexInterval tiles, IndexInterval columns, Epilogue epilogue) const {
  forEachRun(tiles, [&](IndexInterval run) {
    epilogue({run.begin, run.size(), columns.begin, columns.size()});
  });
}

void shareTiles(const TileWork& work, FunctionRef<void(IndexInterval, IndexInterval)> task) {
  const double grains = static_cast<double>(work.tiles * work.panels) *
                        static_cast<double>(work.cost) / kProductGrain<float>;
  const auto threads = static_cast<LongType>(std::clamp<double>(grains, 1, availableThreads()));
  const LongType units = divideRoundingUp(work.tiles, work.unit);
  const LongType fewestBlocks = divideRoundingUp(work.tiles, work.mostTiles);

  LongType blocks = 1;
  LongType parts = 1;
  double leastTime = std::numeric_limits<double>::infinity();
  for (LongType across = 1; across <= std::min(threads, work.panels); ++across) {
    const LongType down = threads / across;
    const LongType count = std::min(roundUp(fewestBlocks, down), units);
    const LongType tiles = std::min(divideRoundingUp(units, down) * work.unit, work.tiles);
    const double time =
        (static_cast<double>(tiles) +
         static_cast<double>(divideRoundingUp(count, down)) * work.extraTiles) *
        (static_cast<double>(divideRoundingUp(work.panels, across)) + work.extraPanels);
    if (time < leastTime) {
      leastTime = time;
      blocks = count;
      parts = across;
    }
  }

  const auto edge = [&](LongType block) {
    return std::min((units / blocks * block + units % blocks * block / blocks) * work.unit,
                    work.tiles);
  };
  const LongType tasks = blocks * parts;
  parallel_for(tasks, threads == 1 ? tasks : 1, [&](LongType begin, LongType end) {
    for (LongType index = begin; index < end; ++index) {
      const LongType part = index / blocks;
      task({edge(index % blocks), edge(index % blocks + 1)},
           {work.panels * part / parts, work.panels * (part + 1) / parts});
    }
  });
}

}  // namespace sd::blas::filters
