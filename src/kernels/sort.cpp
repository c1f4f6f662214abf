#include "kernels/sort.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/copy.h"
#include "kernels/dense.h"
#include "kernels/fold.h"
#include "kernels/ranking.h"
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
  SliceRows(const NDArray& array, AxisSet axes, DataType type)
      : original_(views::moveToBack(array, axes)),
        dense_(contiguous(original_, type)),
        length_(lengthAlong(array.dims(), axes)) {}

  SliceRows(const NDArray& array, AxisSet axes) : SliceRows(array, axes, array.dataType()) {}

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
  parallel_for(rows.count(), grainFor(kSortCost * rows.length()),
               [&](LongType begin, LongType end) {
                 Ranking ranking;
                 Ranking spare(rows.length());
                 for (LongType row = begin; row < end; ++row) {
                   ranker.rank(rows.row(row), rows.length(), ranking);
                   ranker.sort(ranking, spare);
                   use(row, ranking, reinterpret_cast<std::byte*>(spare.data()));
                 }
               });
}

/// Finds the k largest of rows of a compute type. A long row is dealt into groups, whose maxima
/// come from vector code. The k-th largest of those is a bound that rules out most groups whole.
class LargestFinder {
 public:
  LargestFinder(DataType type, LongType length, LongType k)
      : ranker_(type, SortOrder::Descending),
        maximum_(foldLoops(Fold::Max, type)),
        width_(elementSize(type)),
        length_(length),
        k_(k),
        groups_(kGroupStep *
                (1 + std::llround(std::sqrt(length) * std::sqrt(k)) / (2 * kGroupStep))),
        maxima_(hasGroups() ? groups_ : 0) {}

  /// The first k of the result, in no order.
  Ranking& find(const std::byte* row) {
    if (hasGroups()) {
      collectFromBestGroups(row);
    } else {
      ranker_.rank(row, length_, candidates_);
    }
    std::nth_element(candidates_.begin(), candidates_.begin() + (k_ - 1), candidates_.end());
    return candidates_;
  }

 private:
  static constexpr LongType kGroupStep = 16;

  bool hasGroups() const { return groups_ >= k_ && length_ >= 4 * groups_; }

  void collectFromBestGroups(const std::byte* row) {
    auto* maxima = reinterpret_cast<std::byte*>(maxima_.data());
    const LongType rounds = length_ / groups_;
    maximum_.start(maxima, groups_);
    maximum_.across(maxima, row, groups_ * width_, {rounds, groups_});
    maximum_.across(maxima, row + rounds * groups_ * width_, 0, {1, length_ % groups_});

    ranker_.rank(maxima, groups_, bestGroups_);
    std::nth_element(bestGroups_.begin(), bestGroups_.begin() + (k_ - 1), bestGroups_.end());
    const std::uint64_t bound = bestGroups_[k_ - 1].key;

    candidates_.clear();
    for (const Ranked& group : bestGroups_) {
      if (group.key > bound) continue;
      ranker_.collect(row, group.position, groups_, length_, bound, candidates_);
    }
  }

  Ranker ranker_;
  const FoldLoops& maximum_;
  LongType width_;
  LongType length_;
  LongType k_;
  LongType groups_;
  PoolVector<double> maxima_;
  Ranking bestGroups_;
  Ranking candidates_;
};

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

void argsort(const NDArray& x, AxisSet axes, SortOrder order, const NDArray& positions) {
  require(positions.isSameShape(x), "the positions must have shape {}, got {}", x.dims(),
          positions.dims());
  if (x.isEmpty()) return;

  const SliceRows rows(x, axes);
  const DenseOutput result(views::moveToBack(positions, axes), INT64);
  forEachSortedRow(rows, order, [&](LongType row, const Ranking& ranking, std::byte*) {
    LongType* next = result.data<LongType>() + row * rows.length();
    for (const Ranked& item : ranking) *next++ = item.position;
  });
  result.commit();
}

void selectNth(const NDArray& x, AxisSet axes, LongType n, SortOrder order, const NDArray* values,
               const NDArray* positions) {
  const LongType length = x.shape().isShapeless() ? 0 : lengthAlong(x.dims(), axes);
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

void topK(const NDArray& x, bool sorted, const NDArray& values, const NDArray& positions) {
  const LongType k = values.sizeAt(-1);
  require(k <= x.sizeAt(-1), "k must be at most the row length {}, got {}", x.sizeAt(-1), k);
  if (values.isEmpty()) return;

  const SliceRows rows(x, AxisSet::of({-1}, x.rankOf()), computeType(x.dataType()));
  require(values.lengthOf() == rows.count() * k && positions.isSameShape(values),
          "the shapes {} and {} cannot hold the largest of shape {}", values.dims(),
          positions.dims(), x.dims());
  const DenseOutput chosen(values, rows.type());
  const DenseOutput places(positions, INT64);

  const LongType cost = rows.length() + kSortCost * k;
  parallel_for(rows.count(), grainFor(cost), [&](LongType begin, LongType end) {
    LargestFinder finder(rows.type(), rows.length(), k);
    for (LongType row = begin; row < end; ++row) {
      Ranking& best = finder.find(rows.row(row));
      for (LongType i = 0; i < k && !sorted; ++i) best[i].key = 0;
      std::sort(best.begin(), best.begin() + k);

      for (LongType i = 0; i < k; ++i) places.data<LongType>()[row * k + i] = best[i].position;
      gatherRanked(rows.row(row), rows.type(), best.data(), k,
                   chosen.array().bytes() + row * k * elementSize(rows.type()));
    }
  });
  chosen.commit();
  places.commit();
}

}  // namespace sd::kernels
