#include "kernels/indexing/segments.h"

#include <algorithm>
#include <numeric>

#include "kernels/indexing/gather.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"

namespace sd::kernels {
namespace {

// Up to so many rows, or so many single values, one run of an inner loop is accurate enough.
constexpr LongType kMostRowsAtOnce = 128;
constexpr LongType kMostValuesAtOnce = 4096;

}  // namespace

Segments::Segments(std::span<const LongType> ids, LongType count)
    : ids_(ids), starts_(checkedSum(count, 1)) {
  for (const LongType id : ids) ++starts_[id + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

NDArray Segments::grouped(const NDArray& x, DataType type) const {
  if (std::is_sorted(ids_.begin(), ids_.end())) return contiguous(x, type);

  PoolVector<LongType> next = starts_;
  PoolVector<LongType> order(ids_.size());
  for (LongType row = 0; row < std::ssize(ids_); ++row) order[next[ids_[row]]++] = row;
  return gathered(x, {}, order, type);
}

void Segments::reduce(Fold fold, const NDArray& x, const NDArray& ifEmpty,
                      const NDArray& out) const {
  if (out.isEmpty()) return;
  if (out.dataType() == BOOL && fold == Fold::Sum) fold = Fold::Max;

  const DataType type = computeType(out.dataType());
  const FoldLoops& loops = foldLoops(fold, type);
  const NDArray rows = grouped(x, type);
  const NDArray filler = ifEmpty.cast(type);
  const DenseOutput totals(out, type);
  const LongType width = out.lengthOf() / count();
  const LongType rowBytes = width * elementSize(type);

  const auto foldSegment = [&](std::byte* first, LongType height, std::byte* total) {
    if (height == 0) {
      copyPlane({filler.bytes(), type, 0, 0}, densePlane(total, type, {1, width}), {1, width});
    } else if (width == 1 && height <= kMostValuesAtOnce) {
      loops.eachRow(total, first, 0, {1, height});
    } else if (height <= kMostRowsAtOnce) {
      loops.start(total, width);
      loops.across(total, first, rowBytes, {height, width});
    } else {
      kernels::reduce(fold, NDArray(first, Shape(type, {height, width})), AxisSet::of({0}, 2),
                      NDArray(total, Shape::vector(type, width)));
    }
  };

  const LongType cost = 16 + width + x.lengthOf() / count();
  parallel_for(count(), grainFor(cost), [&](LongType begin, LongType end) {
    for (LongType s = begin; s < end; ++s) {
      foldSegment(rows.bytes() + starts_[s] * rowBytes, starts_[s + 1] - starts_[s],
                  totals.array().bytes() + s * rowBytes);
    }
  });
  totals.commit();
}

NDArray Segments::divisors(DataType type, int rank) const {
  Dims dims = Dims::filled(rank, 1);
  dims[0] = count();

  const NDArray sizes = NDArray::uninitialized(Shape(INT64, dims));
  auto* size = sizes.data<LongType>();
  for (LongType s = 0; s < count(); ++s) size[s] = std::max(starts_[s + 1] - starts_[s], 1LL);
  return sizes.cast(type);
}

void Segments::spread(const NDArray& perSegment, const NDArray& rows) const {
  gather(perSegment, {}, ids_, rows);
}

}  // namespace sd::kernels
