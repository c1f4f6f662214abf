// A panel of queries goes through the keys a block at a time, and corrects its sums whenever a
// block raises the largest score (the online softmax). Blocks start at fixed keys, so a query's
// bits depend neither on its neighbours nor on keys that it does not see.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "blas/attention/block_kernels.h"
#include "blas/attention/tiles.h"
#include "blas/gemm/blocking.h"
#include "blas/scratch.h"
#include "formulas/sigmoid_activations.h"
#include "kernels/elementwise/map.h"
#include "ndops/dispatch.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

// Their scores stay in the first-level cache. It is a multiple of every kernel's strip.
constexpr LongType kBlockKeys = 96;

constexpr LongType kMostQueries = LongType{kMostTileVectors} * simd::kVectorBytes / sizeof(float);

/// One thread's work on any number of panels.
template <class T>
class PanelWorker {
 public:
  PanelWorker(const AttentionTiles<T>& tiles, const BlockKernels<T>& kernels, const NDArray& y)
      : tiles_(tiles),
        kernels_(kernels),
        y_(y),
        features_(tiles.keys().sizeAt(3)),
        valueFeatures_(y.sizeAt(3)),
        memory_(checkedProduct(roomyRows() * 3 + kBlockKeys + kSpareRows + 5, kernels.mostQueries)),
        copies_(copiesHeads() ? checkedProduct(tiles.keys().sizeAt(2), features_ + valueFeatures_)
                              : 0) {
    T* next = memory_.data();
    const auto take = [&](LongType rows) {
      return std::exchange(next, next + rows * kernels.mostQueries);
    };
    panel_ = {take(roomyRows()), take(kBlockKeys + kSpareRows),
              take(roomyRows()), take(1),
              take(1),           take(1),
              take(1),           take(1)};
    byQuery_ = take(roomyRows());
  }

  void run(LongType keyHead, LongType top) {
    const bool isNewHead = keyHead != keyHead_;
    if (isNewHead) startHead(keyHead);

    const KeyRange keys = startPanel(top);
    fetchRows(top);
    const LongType headBytes = keys_.rows * (features_ + valueFeatures_) * LongType{sizeof(T)};
    const bool fetches = (isNewHead && !copiesHeads()) || headBytes > caches().level2 / 2;

    for (LongType first = keys.first; first < keys.end;) {
      const KeyRange block = {first, std::min(roundUp(first + 1, kBlockKeys), keys.end)};
      const Matrix<const T> values = values_.rowRange(first, block.size());
      panelKernels().score(panel_, keys_.rowRange(first, block.size()),
                           fetches ? &values : nullptr);
      capAndBias(block);
      panelKernels().weigh(panel_, block.size(), setRanges(block));
      panelKernels().addValues(panel_, values);
      first = block.end;
    }
    writeResults();
  }

 private:
  const typename BlockKernels<T>::OfWidth& panelKernels() const {
    return kernels_.widths[width_ / kernels_.lanes - 1];
  }

  LongType roomyRows() const { return std::max(features_, valueFeatures_) + kSpareRows; }

  /// Rows far apart compete for the same sets of the caches, which matters if they are read often.
  bool copiesHeads() const {
    const bool areDense =
        tiles_.keys().strideAt(2) == features_ && tiles_.values().strideAt(2) == valueFeatures_;
    return !areDense && tiles_.rowsPerHead() > 4 * kernels_.mostQueries;
  }

  void startHead(LongType keyHead) {
    keyHead_ = keyHead;
    keys_ = tiles_.matrixOf(tiles_.keys(), keyHead).rowRange(0, tiles_.keyCount(keyHead));
    values_ = tiles_.matrixOf(tiles_.values(), keyHead).rowRange(0, keys_.rows);
    if (!copiesHeads() || keys_.rows == 0) return;

    T* next = copies_.data();
    for (Matrix<const T>* matrix : {&keys_, &values_}) {
      const Matrix<T> dense = {next, matrix->rows, matrix->columns, matrix->columns};
      copyMatrix<T>(*matrix, dense);
      next += dense.rows * dense.columns;
      *matrix = dense;
    }
  }

  /// Returns the keys that any of its queries sees.
  KeyRange startPanel(LongType top) {
    count_ = std::min<LongType>(tiles_.rowsPerHead() - top, kernels_.mostQueries);
    width_ = roundUp(count_, kernels_.lanes);
    const auto scale = static_cast<T>(tiles_.call().scale);

    KeyRange all = {keys_.rows, 0};
    common_ = {0, keys_.rows};
    hasBias_ = false;
    for (LongType k = 0; k < count_; ++k) {
      const QueryRow& row = rows_[k] = tiles_.rowAt(keyHead_, top + k);
      kernels_.scale(tiles_.rowOf(tiles_.queries(), row), features_, scale,
                     byQuery_ + k * features_);
      common_ = {std::max(common_.first, row.keys.first), std::min(common_.end, row.keys.end)};
      hasBias_ = hasBias_ || row.hasBias;
      if (row.keys.size() > 0) {
        all = {std::min(all.first, row.keys.first), std::max(all.end, row.keys.end)};
      }
    }
    std::fill(byQuery_ + count_ * features_, byQuery_ + width_ * features_, T{0});
    copyMatrix<T>({byQuery_, features_, width_, 1, features_},
                  {panel_.queries, features_, width_, width_});

    for (LongType k = 0; k < width_; ++k) {
      const T sink = tiles_.sinkOf(rows_[std::min(k, count_ - 1)].head);
      panel_.shifts[k] = std::max(std::numeric_limits<T>::lowest(), sink);
      panel_.totals[k] = sink == -std::numeric_limits<T>::infinity() ? 0 : 1 + sink * 0;
    }
    std::fill_n(panel_.sums, (valueFeatures_ + kSpareRows) * width_, T{0});
    return all;
  }

  /// Those of the results, and of the next panel's queries. They lie too far apart for the
  /// processor to foresee.
  void fetchRows(LongType top) const {
    constexpr LongType kLine = 64 / sizeof(T);
    const LongType next = (top + count_) / tiles_.groupSize() - top / tiles_.groupSize();
    const bool hasNext = top + count_ < tiles_.rowsPerHead();
    const LongType ahead = hasNext ? next * tiles_.queries().strides()[2] : 0;

    for (const QueryRow& row : std::span(rows_).first(count_)) {
      const T* query = tiles_.rowOf(tiles_.queries(), row) + ahead;
      for (LongType j = 0; j < features_; j += kLine) __builtin_prefetch(query + j, 0, 2);
      const T* result = tiles_.rowOf(y_, row);
      for (LongType j = 0; j < valueFeatures_; j += kLine) __builtin_prefetch(result + j, 1, 2);
    }
  }

  void capAndBias(KeyRange block) const {
    const Matrix<T> scores = {panel_.scores, block.size(), width_, width_};
    if (const double softcap = tiles_.call().softcap; softcap != 0) {
      const NDArray array = arrayOver(scores);
      kernels::map(formula::scaledTanh, {array}, {array}, {softcap, 1 / softcap});
    }

    if (!hasBias_) return;

    // Padding is the same for all queries.
    const auto own = std::span(rows_).first(count_);
    const T* common = tiles_.biasOf(own.front());
    if (std::ranges::all_of(own,
                            [&](const QueryRow& row) { return tiles_.biasOf(row) == common; })) {
      return panelKernels().addBias(panel_, {common + block.first, block.size(), width_, 1, 0});
    }

    const Scratch<T> memory(2 * block.size() * width_);
    const Matrix<T> byQuery = {memory.data(), width_, block.size(), block.size()};
    const Matrix<T> byKey = {memory.data() + block.size() * width_, block.size(), width_, width_};
    for (LongType k = 0; k < width_; ++k) {
      const T* bias = tiles_.biasOf(rows_[std::min(k, count_ - 1)]);
      std::copy_n(bias + block.first, block.size(), &byQuery(k, 0));
    }
    copyMatrix<T>(byQuery.transposed(), byKey);
    panelKernels().addBias(panel_, byKey);
  }

  /// Returns whether any query misses a key of the block.
  bool setRanges(KeyRange block) const {
    if (common_.first <= block.first && block.end <= common_.end) return false;

    for (LongType k = 0; k < width_; ++k) {
      const KeyRange keys = rows_[std::min(k, count_ - 1)].keys;
      panel_.firsts[k] = static_cast<T>(keys.first - block.first);
      panel_.ends[k] = static_cast<T>(keys.end - block.first);
    }
    return true;
  }

  void writeResults() const {
    copyMatrix<T>({panel_.sums, width_, valueFeatures_, 1, width_},
                  {byQuery_, width_, valueFeatures_, valueFeatures_});
    for (LongType k = 0; k < count_; ++k) {
      T* result = tiles_.rowOf(y_, rows_[k]);
      if (panel_.totals[k] == 0) {
        std::fill_n(result, valueFeatures_, T{0});
      } else {
        kernels_.scale(byQuery_ + k * valueFeatures_, valueFeatures_, 1 / panel_.totals[k], result);
      }
    }
  }

  const AttentionTiles<T>& tiles_;
  const BlockKernels<T>& kernels_;
  const NDArray& y_;
  LongType features_;
  LongType valueFeatures_;
  Scratch<T> memory_;
  Scratch<T> copies_;
  QueryPanel<T> panel_;

  /// Queries or results with a row for each, on their way into or out of the panel.
  T* byQuery_;

  LongType keyHead_ = -1;
  Matrix<const T> keys_ = {};
  Matrix<const T> values_ = {};

  std::array<QueryRow, kMostQueries> rows_;
  LongType count_ = 0;
  LongType width_ = 0;

  /// The keys that all of the panel's queries see.
  KeyRange common_ = {};
  bool hasBias_ = false;
};

template <class T>
void attend(const AttentionTiles<T>& tiles, const NDArray& y) {
  const BlockKernels<T>& kernels = blockKernels<T>();
  const LongType perHead = divideRoundingUp(tiles.rowsPerHead(), kernels.mostQueries);
  const LongType queries =
      std::clamp<LongType>(tiles.rowsPerHead(), kernels.lanes, kernels.mostQueries);

  parallel_for(tiles.keyHeads() * perHead, grainFor(tiles.costOf(queries)),
               [&](LongType begin, LongType end) {
                 PanelWorker<T> worker(tiles, kernels, y);
                 for (LongType panel = begin; panel < end; ++panel) {
                   worker.run(panel / perHead, panel % perHead * kernels.mostQueries);
                 }
               });
}

}  // namespace

void Attention::apply(const NDArray& y) const {
  if (y.isEmpty()) return;
  if (keys.isEmpty()) return y.nullify();

  dispatch<RealTypes>(y.dataType(), [&]<class T>() { attend(AttentionTiles<T>(*this), y); });
}

}  // namespace sd::blas
