#include "kernels/sorting/sort.h"

#include <algorithm>
#include <cstring>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/slice_loops.h"
#include "kernels/sorting/ranking.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// The time to sort or to select, for each element, in additions.
constexpr LongType kSortCost = 64;
constexpr LongType kSelectCost = 16;

/// An array's slices as dense rows: its own memory if that will do, else a copy.
class SliceRows {
 public:
  SliceRows(const NDArray& array, AxisSet axes)
      : original_(views::moveToBack(array, axes)),
        dense_(contiguous(original_)),
        length_(lengthAlong(array.dims(), axes)) {}

  DataType type() const { return dense_.dataType(); }
  LongType length() const { return length_; }
  LongType count() const { return dense_.lengthOf() / length_; }
  LongType rowBytes() const { return length_ * elementSize(type()); }
  std::byte* row(LongType index) const { return dense_.bytes() + index * rowBytes(); }

  /// Puts a row into the order of `ranking`. `scratch` has room for it.
  void reorder(LongType index, const Ranking& ranking, std::byte* scratch) const {
    gatherRanked(row(index), type(), ranking.data(), length_, scratch);
    std::memcpy(row(index), scratch, rowBytes());
  }

  void writeBack() const { copy(dense_, original_); }

 private:
  NDArray original_;
  NDArray dense_;
  LongType length_;
};

/// Calls `use(row, ranking, scratch)` with each row's sorted ranking, and room for the row.
void forEachSortedRow(const SliceRows& rows, SortOrder order,
                      FunctionRef<void(LongType, const Ranking&, std::byte*)> use) {
  const Ranker ranker(rows.type(), order);
  const LongType grain = grainFor(kSortCost * rows.length());
  parallel_for(rows.count(), grain, [&](LongType begin, LongType end) {
    Ranking ranking;
    Ranking spare(rows.length());
    for (LongType row = begin; row < end; ++row) {
      ranker.rank(rows.row(row), rows.length(), ranking);
      ranker.sort(ranking, spare);
      use(row, ranking, reinterpret_cast<std::byte*>(spare.data()));
    }
  });
}

}  // namespace

void sort(const NDArray& keys, AxisSet axes, SortOrder order) {
  if (keys.isEmpty()) return;

  const SliceRows rows(keys, axes);
  forEachSortedRow(rows, order, [&](LongType row, const Ranking& ranking, std::byte* scratch) {
    rows.reorder(row, ranking, scratch);
  });
  rows.writeBack();
}

void sortByKey(const NDArray& keys, const NDArray& values, AxisSet axes, SortOrder order) {
  require(values.isSameShape(keys), "the values must have the keys' shape {}, got {}", keys.dims(),
          values.dims());
  if (keys.isEmpty()) return;

  const SliceRows keyRows(keys, axes);
  const SliceRows valueRows(values, axes);
  forEachSortedRow(keyRows, order, [&](LongType row, const Ranking& ranking, std::byte* scratch) {
    keyRows.reorder(row, ranking, scratch);
    if (valueRows.row(row) != keyRows.row(row)) valueRows.reorder(row, ranking, scratch);
  });
  keyRows.writeBack();
  valueRows.writeBack();
}

void selectNth(const NDArray& x, AxisSet axes, LongType n, SortOrder order, const NDArray* values,
               const NDArray* positions) {
  const LongType length = sliceLength(x, axes);
  require(n >= 0 && n < length, "element {} is out of range for slices of {}", n, length);
  if (x.isEmpty()) return;

  const SliceRows rows(x, axes);
  const Ranker ranker(rows.type(), order);
  const NDArray chosen = NDArray::uninitialized(Shape::vector(rows.type(), rows.count()));
  const NDArray places = NDArray::uninitialized(Shape::vector(INT64, rows.count()));

  parallel_for(rows.count(), grainFor(kSelectCost * length), [&](LongType begin, LongType end) {
    Ranking ranking;
    for (LongType row = begin; row < end; ++row) {
      ranker.rank(rows.row(row), length, ranking);
      std::nth_element(ranking.begin(), ranking.begin() + n, ranking.end());
      places.data<LongType>()[row] = ranking[n].position;
      gatherRanked(rows.row(row), rows.type(), &ranking[n], 1,
                   chosen.bytes() + row * elementSize(rows.type()));
    }
  });

  if (values != nullptr) assign(chosen, *values);
  if (positions != nullptr) assign(places, *positions);
}

}  // namespace sd::kernels
