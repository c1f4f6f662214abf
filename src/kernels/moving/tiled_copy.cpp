#include "kernels/moving/tiled_copy.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "kernels/moving/convert.h"
#include "kernels/moving/streaming.h"
#include "ndops/iterator.h"

namespace sd::kernels {
namespace {

// In elements: a tile's least span in each array, and its usual size, which fits the L1 cache.
constexpr LongType kTileSpan = 64;
constexpr LongType kTileLength = kTileSpan * kTileSpan;

/// A plane of fewer elements takes longer to set up than to move.
constexpr LongType kLeastPlane = 256;

/// One axis of the copy. Strides are in bytes.
struct CopyAxis {
  LongType size;
  LongType sourceStride;
  LongType targetStride;
  LongType tileSize;
};

class TiledCopy {
 public:
  TiledCopy(const NDArray& source, const NDArray& target)
      : source_{source.checkedBytes(), source.dataType(), 0, 0},
        target_{target.checkedBytes(), target.dataType(), 0, 0} {
    findAxes(source, target);
    fuseShortRuns();
    source_.columnStride = axes_[0].sourceStride;
    target_.columnStride = axes_[0].targetStride;
  }

  void run() {
    if (rank_ == 1) {
      copyLine();
      return;
    }

    const LongType tileLength = chooseTile();
    chooseRows();

    LongType tiles = 1;
    for (int k = 0; k < rank_; ++k) tiles *= divideRoundingUp(axes_[k].size, axes_[k].tileSize);
    parallel_for(tiles, grainFor(tileLength), [&](LongType begin, LongType end) {
      for (LongType tile = begin; tile < end; ++tile) copyTile(tile);
    });
  }

 private:
  /// Leaves the fewest axes that walk the target forwards through memory, innermost first.
  void findAxes(const NDArray& source, const NDArray& target) {
    const DimSpan dims = target.dims();
    LoopNest nest(2);
    for (int axis = dims.size() - 1; axis >= 0; --axis) {
      const LongType read = broadcastStride(source, dims, axis);
      const LongType write = broadcastStride(target, dims, axis);
      if (write < 0) {
        source_.data += (dims[axis] - 1) * read;
        target_.data += (dims[axis] - 1) * write;
      }
      nest.addOuterAxis({dims[axis], {write < 0 ? -read : read, std::abs(write)}});
    }
    nest.sortByStrideOf(1);
    nest.coalesce();

    rank_ = std::max(nest.rank(), 1);
    for (int k = 0; k < rank_; ++k) {
      axes_[k] = {nest.axis(k).size, nest.axis(k).strides[0], nest.axis(k).strides[1], 1};
    }
  }

  /// Moves a run that is dense in both arrays, and as wide as some integer, as one element.
  void fuseShortRuns() {
    const LongType width = elementSize(target_.type);
    const CopyAxis& run = axes_[0];
    const bool isDense = run.sourceStride == width && run.targetStride == width;
    if (rank_ == 1 || source_.type != target_.type || !isDense) return;

    auto offsets = reinterpret_cast<std::intptr_t>(source_.data) |
                   reinterpret_cast<std::intptr_t>(target_.data);
    for (int k = 1; k < rank_; ++k) offsets |= axes_[k].sourceStride | axes_[k].targetStride;

    for (const DataType fused : {UINT16, UINT32, UINT64}) {
      if (elementSize(fused) != run.size * width || offsets % elementSize(fused) != 0) continue;

      source_.type = target_.type = fused;
      std::copy(axes_ + 1, axes_ + rank_, axes_);
      --rank_;
      return;
    }
  }

  void copyLine() const {
    const LongType length = axes_[0].size;
    const bool streams = source_.type == target_.type && exceedsCaches(target_.type, length);

    const LongType spans = divideRoundingUp(length, kTileSpan);
    parallel_for(spans, kGrain / kTileSpan, [&](LongType begin, LongType end) {
      const LongType first = begin * kTileSpan;
      const Plane source = source_.from(0, first);
      const Plane target = target_.from(0, first);
      const Extent extent = {1, std::min(end * kTileSpan, length) - first};
      streams ? streamPlane(source, target, extent) : convert(source, target, extent);
    });
  }

  /// The axis with the smallest source stride above `floor` bytes; else -1.
  int nearestInSource(LongType floor) const {
    const auto distance = [this](int k) { return std::abs(axes_[k].sourceStride); };

    int nearest = -1;
    for (int k = 0; k < rank_; ++k) {
      if (distance(k) > floor && (nearest < 0 || distance(k) < distance(nearest))) nearest = k;
    }
    return nearest;
  }

  /// Returns the number of elements in a whole tile.
  LongType chooseTile() {
    LongType length = 1;
    const auto growTo = [&length](CopyAxis& axis, LongType wanted) {
      const LongType size = std::clamp(wanted, axis.tileSize, axis.size);
      length = length / axis.tileSize * size;
      axis.tileSize = size;
      return size;
    };

    LongType span = 1;
    for (int k = 0; k < rank_ && span < kTileSpan; ++k) {
      span *= growTo(axes_[k], divideRoundingUp(kTileSpan, span));
    }

    span = 1;
    for (int k = nearestInSource(0); k >= 0 && span < kTileSpan;
         k = nearestInSource(std::abs(axes_[k].sourceStride))) {
      span *= growTo(axes_[k], divideRoundingUp(kTileSpan, span));
    }

    // Growing by whole multiples keeps vectors whole.
    for (int k = 0; k < rank_ && 2 * length <= kTileLength; ++k) {
      growTo(axes_[k], axes_[k].tileSize * (kTileLength / length));
    }
    return length;
  }

  /// A plane's columns run along the target. Its rows run along the source, unless that would
  /// make it too small to be worth a call.
  void chooseRows() {
    rows_ = std::max(nearestInSource(0), 1);
    if (axes_[0].tileSize * axes_[rows_].tileSize < kLeastPlane) {
      for (int k = 1; k < rank_; ++k) {
        if (axes_[k].tileSize > axes_[rows_].tileSize) rows_ = k;
      }
    }
    source_.rowStride = axes_[rows_].sourceStride;
    target_.rowStride = axes_[rows_].targetStride;
  }

  void copyTile(LongType tile) const {
    Plane source = source_;
    Plane target = target_;
    LongType sizes[kMaxRank];
    for (int k = 0; k < rank_; ++k) {
      const CopyAxis& axis = axes_[k];
      const LongType tilesAlong = divideRoundingUp(axis.size, axis.tileSize);
      const LongType start = tile % tilesAlong * axis.tileSize;
      tile /= tilesAlong;

      sizes[k] = std::min(axis.tileSize, axis.size - start);
      source.data += start * axis.sourceStride;
      target.data += start * axis.targetStride;
    }
    copyPlanes(source, target, sizes, rank_ - 1);
  }

  /// Loops over the axes up to `outermost` that are not those of the plane.
  void copyPlanes(Plane source, Plane target, const LongType* sizes, int outermost) const {
    while (outermost > 0 && (outermost == rows_ || sizes[outermost] == 1)) --outermost;
    if (outermost == 0) {
      convert(source, target, {sizes[rows_], sizes[0]});
      return;
    }

    copyPlanes(source, target, sizes, outermost - 1);
    for (LongType i = 1; i < sizes[outermost]; ++i) {
      source.data += axes_[outermost].sourceStride;
      target.data += axes_[outermost].targetStride;
      copyPlanes(source, target, sizes, outermost - 1);
    }
  }

  Plane source_;
  Plane target_;
  CopyAxis axes_[kMaxRank];
  int rank_ = 0;
  int rows_ = 1;
};

}  // namespace

void copyInTiles(const NDArray& source, const NDArray& target) {
  require(!isString(source.dataType()) && !isString(target.dataType()),
          "strings are not supported here");
  requireBroadcastsTo(source, target.dims());
  TiledCopy(source, target).run();
}

}  // namespace sd::kernels
