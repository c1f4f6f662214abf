#include "kernels/indexing/scatter.h"

#include <algorithm>

#include "arrays/overlap.h"
#include "kernels/indexing/gather.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"
#include "threads/thread_count.h"

namespace sd::kernels {
namespace {

/// Updates are handed to the inner loop this many at a time.
constexpr LongType kBatch = 256;

/// Each thread reads all indices to find its own, which for shorter slices is most of the work.
constexpr LongType kShortestSharedSlice = 8;

struct Range {
  LongType begin;
  LongType end;
};

/// Applies updates to a grid whose slices are dense. Every element belongs to one thread, which
/// goes through all the indices in order and takes those that are its own.
class GridUpdater {
 public:
  GridUpdater(const Scatter& change, const NDArray& updates, const SliceGrid& target)
      : loop_(scatterLoop(change.combine, updates.dataType())),
        indices_(change.indices),
        updates_(updates.checkedBytes()),
        target_(target) {}

  void run() const {
    const LongType count = std::ssize(indices_);
    const LongType rows = target_.groups * target_.slices;

    if (target_.length > rows && target_.length >= kGrain) {
      parallel_for(target_.length, kGrain / 8, [&](LongType begin, LongType end) {
        update({0, rows}, {begin, end});
      });
    } else if (target_.length < kShortestSharedSlice) {
      parallel_for(target_.groups, grainFor(count * target_.length),
                   [&](LongType begin, LongType end) {
                     update({begin * target_.slices, end * target_.slices}, {0, target_.length});
                   });
    } else {
      const LongType workOfGroup = count * target_.length;
      const LongType grain = workOfGroup >= kGrain
                                 ? divideRoundingUp(target_.slices, workOfGroup / kGrain)
                                 : target_.slices * grainFor(workOfGroup);
      // Each range reads all indices, so a thread should get only one.
      parallel_for(rows, oneRangePerThread(rows, grain), [&](LongType begin, LongType end) {
        update({begin, end}, {0, target_.length});
      });
    }
  }

 private:
  /// Rows count the slices of all groups.
  void update(Range rows, Range columns) const {
    for (LongType group = rows.begin / target_.slices; group * target_.slices < rows.end; ++group) {
      const LongType first = group * target_.slices;
      updateGroup(group, {rows.begin - first, rows.end - first}, columns);
    }
  }

  void updateGroup(LongType group, Range slices, Range columns) const {
    const LongType count = std::ssize(indices_);
    const LongType updateBytes = target_.length * target_.elementStride;
    const LongType sliceStride = target_.sliceStride;
    const LongType skipped = columns.begin * target_.elementStride;
    std::byte* rows = target_.data + group * target_.groupStride + skipped;
    const std::byte* updates = updates_ + group * count * updateBytes + skipped;
    const LongType* indices = indices_.data();
    const bool ownsAll = slices.begin <= 0 && slices.end >= target_.slices;

    RowUpdate batch[kBatch];
    for (LongType start = 0; start < count; start += kBatch) {
      const LongType end = std::min(start + kBatch, count);
      const auto updateAt = [=](LongType k) {
        return RowUpdate{rows + indices[k] * sliceStride, updates + k * updateBytes};
      };

      std::size_t size = 0;
      if (ownsAll) {
        for (LongType k = start; k < end; ++k) batch[size++] = updateAt(k);
      } else {
        // Keeps the indices in [begin, end) without a branch, which would be mispredicted.
        for (LongType k = start; k < end; ++k) {
          batch[size] = updateAt(k);
          size += static_cast<std::uint64_t>(indices[k] - slices.begin) <
                  static_cast<std::uint64_t>(slices.end - slices.begin);
        }
      }
      loop_({batch, size}, columns.end - columns.begin);
    }
  }

  ScatterLoop loop_;
  Indices indices_;
  const std::byte* updates_;
  SliceGrid target_;
};

/// The updates rounded to y's dtype, as a row-major array of `workType` that does not overlap y.
NDArray preparedUpdates(const NDArray& updates, DataType workType, const NDArray& y) {
  NDArray dense = updates.dataType() == y.dataType()
                      ? contiguous(updates, workType)
                      : contiguous(contiguous(updates, y.dataType()), workType);
  return mayOverlap(dense, y) ? dense.dup() : std::move(dense);
}

/// Works on a copy of the whole of x.
void scatterThroughCopy(const Scatter& change, const NDArray& updates, const NDArray& x,
                        const NDArray& y) {
  const NDArray work = NDArray::uninitialized(Shape(updates.dataType(), x.dims()));
  copy(x, work);
  GridUpdater(change, updates, *SliceGrid::of(work, change.axes)).run();
  copy(work, y);
}

/// Works on a copy of just the slices that change.
void scatterThroughSlices(const Scatter& change, const NDArray& updates, const NDArray& x,
                          const NDArray& y) {
  PoolVector<LongType> touched(change.indices.begin(), change.indices.end());
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());

  PoolVector<LongType> places(change.indices.begin(), change.indices.end());
  for (LongType& place : places) place = std::ranges::lower_bound(touched, place) - touched.begin();

  const IndexedAxes axis = {change.axes.first};
  const NDArray work = gathered(x, change.axes, touched, updates.dataType());
  GridUpdater({change.combine, axis, places, updates}, updates, *SliceGrid::of(work, axis)).run();

  copy(x, y);
  for (LongType k = 0; k < std::ssize(touched); ++k) {
    copy(sliceAt(work, axis, k), sliceAt(y, change.axes, touched[k]));
  }
}

}  // namespace

void scatter(const Scatter& change, const NDArray& x, const NDArray& y) {
  if (change.indices.empty() || y.isEmpty()) {
    copy(x, y);
    return;
  }

  const DataType type = scatterType(change.combine, y.dataType());
  const NDArray updates = preparedUpdates(change.updates, type, y);
  const std::optional<SliceGrid> grid = SliceGrid::of(y, change.axes);
  const bool mayFail = !isFloat(type) && isDivision(change.combine);

  if (type == y.dataType() && !mayFail && grid && grid->elementStride == elementSize(type)) {
    copy(x, y);
    GridUpdater(change, updates, *grid).run();
  } else if (areFewSlices(y, change.axes, std::ssize(change.indices))) {
    scatterThroughSlices(change, updates, x, y);
  } else {
    scatterThroughCopy(change, updates, x, y);
  }
}

}  // namespace sd::kernels
