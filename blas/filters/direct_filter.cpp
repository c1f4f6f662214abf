#include "blas/filters/direct_filter.h"

#include <bit>

#include "blas/gemm/blocking.h"
#include "blas/scratch.h"

namespace sd::blas::filters {
namespace {

TileAxis periodsOf(const direct::AxisPlan& axis) {
  return {axis.targets, axis.period};
}

}  // namespace

/// Where the sources and targets of a few neighbouring periods lie, for one phase.
class DirectSums::Strip {
 public:
  Strip(const DirectSums& sums, const direct::Phases& phases)
      : sums_(sums),
        plan_(sums.plan_),
        phases_(phases),
        runs_(phases[0]->taps * phases[1]->taps * phases[2]->taps),
        unwanted_(sums.call_.y.columns) {}

  void startAt(LongType tile) {
    next_ = sums_.grid_.positionOf(tile);
    periodsToSlide_ = 0;
  }

  /// Moves on to the next periods.
  void take(LongType rows) {
    if (rows == kTileRows && periodsToSlide_ >= kTileRows) {
      periodsToSlide_ -= kTileRows;
      sourceShift_ += kTileRows * plan_[2].sourceStep * sums_.call_.x.rowStride;
      targetShift_ += kTileRows * plan_[2].period * sums_.call_.y.rowStride;
      sums_.grid_.advance(next_, kTileRows);
    } else {
      gather(rows);
    }
  }

  PatchTile& tileFor(LongType group, LongType column) {
    tile_.sourceShift = sourceShift_ + group * sums_.w_.inputs;
    tile_.targetShift = targetShift_ + column;
    return tile_;
  }

 private:
  LongType sourceAt(int axis, LongType period, LongType tap) const {
    return phases_[axis]->origin + period * plan_[axis].sourceStep +
           tap * phases_[axis]->originStep;
  }

  bool isInside(int axis, LongType source) const {
    return source >= 0 && source < plan_[axis].sources;
  }

  bool readsInside(int axis, LongType period) const {
    return isInside(axis, sourceAt(axis, period, 0)) &&
           isInside(axis, sourceAt(axis, period, phases_[axis]->taps - 1));
  }

  LongType targetAt(int axis, LongType period) const {
    return period * plan_[axis].period + phases_[axis]->target;
  }

  bool hasTarget(const TilePosition& position) const {
    return targetAt(0, position.at[0]) < plan_[0].targets &&
           targetAt(1, position.at[1]) < plan_[1].targets &&
           targetAt(2, position.at[2]) < plan_[2].targets;
  }

  float* targetOf(const TilePosition& position) const {
    if (!hasTarget(position)) return unwanted_.data();

    const auto& [layer, row, column] = position.at;
    const LongType start =
        sums_.grid_.rowStart(position.image, targetAt(0, layer), targetAt(1, row));
    return &sums_.call_.y(start + targetAt(2, column), 0);
  }

  void gather(LongType rows) {
    TilePosition positions[kTileRows];
    bool isClearOfSides = true;
    for (int i = 0; i < kTileRows; ++i) {
      positions[i] = i < rows ? next_ : positions[i - 1];
      if (i < rows) sums_.grid_.advance(next_);
      isClearOfSides = isClearOfSides && readsInside(2, positions[i].at[2]);
      tile_.targets[i] = targetOf(positions[i]);
    }

    const LongType across = sums_.joinsTaps_ && isClearOfSides ? 1 : phases_[2]->taps;
    PatchRun* run = runs_.data();
    for (LongType layer = 0; layer < phases_[0]->taps; ++layer) {
      for (LongType row = 0; row < phases_[1]->taps; ++row, run += across) {
        gatherRow(positions, layer, row, {run, run + across});
      }
    }
    tile_.runs = {runs_.data(), run};
    tile_.runLength = phases_[2]->taps / across * sums_.w_.inputs;
    sourceShift_ = targetShift_ = 0;

    // Along the inside of a row, the same pointers serve the next strips too.
    const TilePosition& first = positions[0];
    const bool slides = isClearOfSides && readsInside(0, first.at[0]) &&
                        readsInside(1, first.at[1]) && hasTarget(first);
    periodsToSlide_ = slides && rows == kTileRows ? periodsInside() - first.at[2] - kTileRows : 0;
  }

  /// From the start of a row, the periods that have a target and read nothing past its end.
  LongType periodsInside() const {
    const direct::Phase& phase = *phases_[2];
    const LongType room = plan_[2].sources - std::max(phase.origin, phase.lastOrigin());
    return std::min(divideRoundingUp(room, plan_[2].sourceStep),
                    divideRoundingUp(plan_[2].targets - phase.target, plan_[2].period));
  }

  void gatherRow(const TilePosition* positions, LongType layerTap, LongType rowTap,
                 std::span<PatchRun> runs) const {
    const auto tapOf = [&](int axis, LongType tap) {
      return phases_[axis]->firstTap + tap * phases_[axis]->tapStep;
    };
    const LongType first =
        (tapOf(0, layerTap) * plan_[1].kernel + tapOf(1, rowTap)) * plan_[2].kernel;
    for (LongType tap = 0; tap < std::ssize(runs); ++tap) {
      runs[tap].offset = (first + tapOf(2, tap)) * sums_.w_.tapRows * sums_.w_.width;
    }

    const Matrix<const float> x = sums_.call_.x;
    const float* zeros = sums_.zeros();
    const LongType step = phases_[2]->originStep;
    for (int i = 0; i < kTileRows; ++i) {
      const LongType layer = sourceAt(0, positions[i].at[0], layerTap);
      const LongType row = sourceAt(1, positions[i].at[1], rowTap);
      const LongType length = isInside(0, layer) && isInside(1, row) ? plan_[2].sources : 0;
      const LongType start =
          length == 0
              ? 0
              : ((positions[i].image * plan_[0].sources + layer) * plan_[1].sources + row) * length;

      LongType column = sourceAt(2, positions[i].at[2], 0);
      for (PatchRun& run : runs) {
        const bool isPadding = column < 0 || column >= length;
        run.sources[i] = isPadding ? zeros : x.data + (start + column) * x.rowStride;
        column += step;
      }
    }
  }

  const DirectSums& sums_;
  const direct::Plan& plan_;
  direct::Phases phases_;
  Scratch<PatchRun> runs_;

  /// Takes the targets that a last period has past the end.
  Scratch<float> unwanted_;

  PatchTile tile_ = {};
  TilePosition next_ = {};
  LongType periodsToSlide_ = 0;
  LongType sourceShift_ = 0;
  LongType targetShift_ = 0;
};

DirectSums::DirectSums(const FilterPanels& w, const FilterCall& call)
    : w_(w),
      call_(call),
      plan_(direct::planOf(call.window, w.kind == FilterKind::Transposed
                                            ? direct::Direction::Transposed
                                            : direct::Direction::Plain)),
      grid_(call.images, {periodsOf(plan_[0]), periodsOf(plan_[1]), periodsOf(plan_[2])}),
      // Dot products would round in another way, and strips depend on the number of threads.
      joinsTaps_(w.kind == FilterKind::Plain && call.window.axes[2].dilation == 1 &&
                 call.x.rowStride == w.inputs && w.tapRows == w.inputs && w.width > 1),
      zeros_(std::max({call.x.columns, call.y.columns, plan_[2].kernel * w.inputs})) {}

void DirectSums::run() const {
  // The results of a task stay in the cache for the epilogue, and its sources for the next panels.
  const LongType floats = (call_.x.rows * call_.x.columns + call_.y.rows * call_.y.columns);
  const LongType fitting = caches().level2 / 8 / divideRoundingUp(floats, grid_.count());

  const TileWork work = {.tiles = grid_.count(),
                         .panels = w_.count(),
                         .unit = kTileRows,
                         .mostTiles = std::clamp<LongType>(fitting, 16 * kTileRows, 1024),
                         .extraTiles = kFetchCost,
                         .extraPanels = 0.5,
                         .cost = w_.taps * w_.inputs * std::max<LongType>(w_.width, 4)};
  shareTiles(work, [&](IndexInterval tiles, IndexInterval panels) {
    compute(tiles, panels);
    grid_.finish(tiles, w_.columnsOf(panels), call_.epilogue);
  });
}

void DirectSums::compute(IndexInterval tiles, IndexInterval panels) const {
  if (!direct::reachesEveryTarget(plan_)) {
    const IndexInterval columns = w_.columnsOf(panels);
    grid_.forEachRun(tiles, [&](IndexInterval run) {
      for (LongType pixel = run.begin; pixel < run.end; ++pixel) {
        std::copy_n(bias() + columns.begin, columns.size(), &call_.y(pixel, columns.begin));
      }
    });
  }

  direct::forEachPhase(plan_, [&](const direct::Phases& phases) {
    const LongType taps = phases[0]->taps * phases[1]->taps * phases[2]->taps;
    const LongType bytes = taps * w_.inputs * w_.width * LongType{sizeof(float)};
    const LongType step =
        evenStep(panels.size(), std::max<LongType>(caches().level2 / 4 / bytes, 1));

    Strip strip(*this, phases);
    for (LongType first = panels.begin; first < panels.end; first += step) {
      const LongType end = std::min(first + step, panels.end);
      multiply(strip, tiles, {first, end}, end < panels.end && taps == w_.taps);
    }
  });
}

/// If other panels come next, each strip fetches its share of them.
void DirectSums::multiply(Strip& strip, IndexInterval tiles, IndexInterval panels,
                          bool hasNext) const {
  const LongType strips = divideRoundingUp(tiles.size(), kTileRows);
  const LongType aheadStep =
      hasNext ? std::min<LongType>(divideRoundingUp(w_.width * LongType{sizeof(float)}, strips), 64)
              : 0;
  const auto* ahead = reinterpret_cast<const std::byte*>(w_.at(hasNext ? panels.end : 0, 0));
  const LongType firstGroup = panels.begin / w_.panelsInAGroup;
  const LongType firstLeft = panels.begin % w_.panelsInAGroup * w_.width;
  const int laneBits = std::countr_zero(static_cast<unsigned>(w_.kernels.lanes));

  strip.startAt(tiles.begin);
  for (LongType rest = tiles.size(); rest > 0;) {
    const LongType rows = stripHeight(rest);
    strip.take(rows);
    rest -= rows;

    LongType group = firstGroup;
    LongType left = firstLeft;
    for (LongType panel = panels.begin; panel < panels.end; ++panel) {
      const LongType column = group * w_.outputs + left;
      PatchTile& tile = strip.tileFor(group, column);
      tile.panel = w_.at(panel, 0);
      tile.width = w_.width;
      tile.columns = std::min(w_.width, w_.outputs - left);
      tile.bias = bias() + column;
      tile.ahead = ahead;
      tile.aheadStep = aheadStep;
      (w_.width == 1 ? w_.kernels.dots
                     : w_.kernels.tiles[rows - 1][(tile.columns - 1) >> laneBits])(tile);

      ahead += aheadStep * w_.taps * w_.inputs;
      left += w_.width;
      if (left >= w_.outputs) {
        left = 0;
        ++group;
      }
    }
  }
}

}  // namespace sd::blas::filters
