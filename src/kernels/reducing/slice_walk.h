// Walking slices from their start to their end, for work in which the order matters or a slice has
// more state than one total.
#pragma once

#include <cstddef>

#include "kernels/moving/plane.h"
#include "kernels/reducing/slice_loops.h"
#include "ndops/function_ref.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

/// Neighbouring slices are taken together as a bundle, and a bundle is visited in tiles.
class SliceWalk {
 public:
  static constexpr int kMaxArrays = 3;
  static constexpr LongType kMaxWidth = 512;
  static constexpr LongType kMaxRowsAcross = 128;
  static constexpr LongType kTileSize = 8192;

  /// Some steps of each slice of a bundle. If isAlong(), each row belongs to one slice; otherwise
  /// each column does.
  struct Tile {
    Plane planes[kMaxArrays];
    Extent extent;

    /// How many steps of a slice come before this tile.
    LongType position;
  };

  struct Bundle {
    LongType width;
    std::byte* origins[kMaxArrays];
  };

  /// The first array is not empty, and the others are broadcast to it. One for results has size 1
  /// on `axes`. They must outlive this object.
  SliceWalk(Operands arrays, AxisSet axes, LoopOrder order);

  bool isAlong() const { return isAlong_; }
  LongType length() const { return length_; }

  /// Shares the bundles among threads. `cost` is the time for an element, in additions.
  void forEachBundle(int cost, FunctionRef<void(const Bundle&)> body) const;

  /// Visits the steps [begin, end) in order.
  void forEachTile(const Bundle& bundle, LongType begin, LongType end,
                   FunctionRef<void(const Tile&)> body) const;

  /// Writes one dense value of `type` for each slice of the bundle into an array for results.
  void store(const Bundle& bundle, int array, DataType type, void* values) const;

  /// Runs `job`, which has a type Summary and the members summarize(bundle, begin, end, summary),
  /// join(summary, later, width) and finish(bundle, summary). A few long slices are cut into parts
  /// for the threads, at places that do not depend on their number.
  template <class Job>
  void summarizeWith(const Job& job, int cost) const;

 private:
  LongType bundleCount() const {
    return outer_.length() * divideRoundingUp(neighbours_.size, width_);
  }
  LongType partCount() const;
  void visitBundles(LongType begin, LongType end, FunctionRef<void(const Bundle&)> body) const;

  const NDArray* arrays_[kMaxArrays];

  // The loops within a slice, those between slices, and the innermost of those, which bundles span.
  LoopNest steps_;
  LoopNest outer_;
  LoopNest::Axis neighbours_;

  LongType length_;
  LongType width_;
  LongType stepsPerTile_;
  bool isAlong_;
};

template <class Job>
void SliceWalk::summarizeWith(const Job& job, int cost) const {
  const LongType parts = partCount();
  if (parts == 1) {
    forEachBundle(cost, [&](const Bundle& bundle) {
      typename Job::Summary summary;
      job.summarize(bundle, 0, length_, summary);
      job.finish(bundle, summary);
    });
    return;
  }

  PoolVector<typename Job::Summary> summaries(parts);
  const auto boundary = [&](LongType k) { return k == parts ? length_ : length_ / parts * k; };
  visitBundles(0, bundleCount(), [&](const Bundle& bundle) {
    parallel_for(parts, 1, [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) {
        job.summarize(bundle, boundary(k), boundary(k + 1), summaries[k]);
      }
    });
    for (LongType k = 1; k < parts; ++k) job.join(summaries[0], summaries[k], bundle.width);
    job.finish(bundle, summaries[0]);
  });
}

/// `x` with each slice running backwards.
NDArray reversedSlices(const NDArray& x, AxisSet axes);

}  // namespace sd::kernels
