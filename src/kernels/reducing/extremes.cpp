// A tile is folded first, and searched for the result only where that is a new extreme.
#include "kernels/reducing/extremes.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

#include "formulas/arithmetic.h"
#include "formulas/reductions.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/find.h"
#include "kernels/reducing/fold.h"
#include "kernels/reducing/slice_walk.h"
#include "kernels/reducing/terms.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

class ExtremeSearch {
 public:
  /// A match is sought as the largest bool; the last one as the first in reversed slices.
  enum class Report { Extreme, FirstMatch, LastMatch };

  struct Summary {
    Summary() {}  // NOLINT(modernize-use-equals-default): only a bundle's width is ever set

    alignas(simd::kVectorBytes) std::byte best[SliceWalk::kMaxWidth * sizeof(double)];

    /// -1 until a slice has had something other than NaN.
    LongType positions[SliceWalk::kMaxWidth];
  };

  ExtremeSearch(const SliceWalk& walk, Fold fold, const BoundFormula* term, DataType type,
                Report report)
      : walk_(walk),
        term_(term),
        type_(type),
        width_(elementSize(type)),
        report_(report),
        fold_(foldLoops(fold, type)),
        find_(findLoops(type)) {}

  void summarize(const SliceWalk::Bundle& bundle, LongType begin, LongType end,
                 Summary& summary) const {
    fold_.start(summary.best, bundle.width);
    std::fill_n(summary.positions, bundle.width, -1);

    Terms terms(term_, type_, SliceWalk::kTileSize);
    walk_.forEachTile(bundle, begin, end, [&](const SliceWalk::Tile& tile) {
      const Terms::Rows rows = terms.rows(tile.planes, tile.extent);
      if (walk_.isAlong()) {
        searchAlong(rows, tile, summary);
      } else {
        searchAcross(rows, tile, summary);
      }
    });
  }

  void join(Summary& summary, const Summary& later, LongType count) const {
    alignas(simd::kVectorBytes) std::byte before[sizeof(summary.best)];
    std::memcpy(before, summary.best, count * width_);
    fold_.across(summary.best, later.best, 0, {1, count});

    dispatchWidth(type_, [&]<class Bits>() {
      for (LongType k = 0; k < count; ++k) {
        const bool isBetter =
            reinterpret_cast<Bits*>(summary.best)[k] != reinterpret_cast<Bits*>(before)[k];
        const bool isTaken = isBetter || summary.positions[k] < 0;
        summary.positions[k] = (isTaken ? later : summary).positions[k];
      }
    });
  }

  void finish(const SliceWalk::Bundle& bundle, Summary& summary) const {
    LongType* positions = summary.positions;
    const LongType count = bundle.width;
    if (report_ == Report::Extreme) {
      // -1 becomes 0, in a form that vectorises on every target.
      for (LongType k = 0; k < count; ++k)
        positions[k] += static_cast<LongType>(static_cast<std::uint64_t>(positions[k]) >> 63);
    } else {
      for (LongType k = 0; k < count; ++k) {
        if (report_ == Report::LastMatch) positions[k] = walk_.length() - 1 - positions[k];
        if (summary.best[k] == std::byte{0}) positions[k] = -1;
      }
    }
    walk_.store(bundle, 1, INT64, summary.positions);
  }

 private:
  /// Folds `values` into `best`, which keeps its bits unless one of them is strictly better.
  bool improves(std::byte* best, const std::byte* values, LongType count) const {
    return dispatchWidth(type_, [&]<class Bits>() {
      const Bits before = *reinterpret_cast<Bits*>(best);
      fold_.along(best, values, count);
      return *reinterpret_cast<Bits*>(best) != before;
    });
  }

  void searchAlong(Terms::Rows rows, const SliceWalk::Tile& tile, Summary& summary) const {
    for (LongType k = 0; k < tile.extent.rows; ++k) {
      std::byte* best = summary.best + k * width_;
      if (!improves(best, rows.row(k), tile.extent.columns) && summary.positions[k] >= 0) continue;

      const LongType found = find_.along(best, rows.row(k), tile.extent.columns);
      if (found >= 0) summary.positions[k] = tile.position + found;
    }
  }

  void searchAcross(Terms::Rows rows, const SliceWalk::Tile& tile, Summary& summary) const {
    alignas(simd::kVectorBytes) std::byte before[sizeof(summary.best)];
    std::memcpy(before, summary.best, tile.extent.columns * width_);
    fold_.across(summary.best, rows.data, rows.stride, tile.extent);
    find_.across(summary.best, before, rows.data, rows.stride, tile.extent, tile.position,
                 summary.positions);
  }

  const SliceWalk& walk_;
  const BoundFormula* term_;
  DataType type_;
  LongType width_;
  Report report_;
  const FoldLoops& fold_;
  const FindLoops& find_;
};

/// One short, dense slice needs no walk.
bool tryLocateInOneRun(Fold fold, const NDArray& x, AxisSet axes, const NDArray& position) {
  const DataType type = x.dataType();
  const bool isOneRun = x.shape().isContiguous() && sliceLength(x, axes) == x.lengthOf();
  if (!isOneRun || x.lengthOf() > SliceWalk::kTileSize || position.lengthOf() != 1) return false;
  if (type != computeType(type)) return false;

  alignas(double) std::byte best[sizeof(double)];
  foldLoops(fold, type).eachRow(best, x.checkedBytes(), 0, {1, x.lengthOf()});
  const LongType found = std::max(findLoops(type).along(best, x.bytes(), x.lengthOf()), 0LL);
  convert(INT64, &found, position.dataType(), position.checkedBytes(), 1);
  return true;
}

bool isMagnitude(Extreme extreme) {
  return extreme == Extreme::LargestMagnitude || extreme == Extreme::SmallestMagnitude;
}

void search(Fold fold, const BoundFormula* term, DataType type, ExtremeSearch::Report report,
            const NDArray& x, AxisSet axes, const NDArray& positions) {
  const LongType length = sliceLength(x, axes);
  require(positions.dataType() != INT32 || length - 1 <= std::numeric_limits<int>::max(),
          "int32 cannot hold the positions in a slice of {} elements", length);

  const ReshapedOutput results(positions, reducedDims(x.dims(), axes, true));
  const SliceWalk walk({x, results.array()}, axes, LoopOrder::RowMajor);
  walk.summarizeWith(ExtremeSearch(walk, fold, term, type, report), 2);
  results.commit();
}

}  // namespace

void locateExtremes(Extreme extreme, const NDArray& x, AxisSet axes, const NDArray& positions) {
  if (positions.isEmpty()) return;
  require(!x.isEmpty(), "an empty slice of shape {} has no extreme", x.dims());

  const bool isLargest = extreme == Extreme::Largest || extreme == Extreme::LargestMagnitude;
  const Fold fold = isLargest ? Fold::MaxNumber : Fold::MinNumber;
  if (!isMagnitude(extreme) && tryLocateInOneRun(fold, x, axes, positions)) return;

  DataType type = computeType(x.dataType());
  std::optional<BoundFormula> magnitude;
  if (isMagnitude(extreme)) {
    magnitude.emplace(formula::abs, type);

    // The magnitude of the most negative integer is right when read as unsigned.
    if (isInteger(type) && !isUnsigned(type)) type = static_cast<DataType>(type + (UINT8 - INT8));
  }

  search(fold, magnitude ? &*magnitude : nullptr, type, ExtremeSearch::Report::Extreme, x, axes,
         positions);
}

void locateMatches(Occurrence occurrence, const NDArray& matches, AxisSet axes,
                   const NDArray& positions) {
  using Report = ExtremeSearch::Report;
  if (matches.isEmpty()) {
    if (!positions.isEmpty()) positions.assign(-1);
  } else if (occurrence == Occurrence::First) {
    search(Fold::Max, nullptr, UINT8, Report::FirstMatch, matches, axes, positions);
  } else {
    search(Fold::Max, nullptr, UINT8, Report::LastMatch, reversedSlices(matches, axes), axes,
           positions);
  }
}

void placeInSlices(const NDArray& values, const NDArray& positions, AxisSet axes,
                   const NDArray& target) {
  if (target.isEmpty()) return;
  target.nullify();

  const DataType type = target.dataType();
  const AxisSet kept = axes.complement(target.rankOf());
  const Shape slice(type, reducedDims(target.dims(), kept, false),
                    reducedDims(target.strides(), kept, false), 'c');
  const NDArray starts = target.view(Shape(type, positions.dims(), target.strides(), 'c'));
  const NDArray converted = contiguous(values, type);

  dispatchWidth(type, [&]<class Bits>() {
    Iterator({starts, positions, converted}).forEachRun([&](const Run& run) {
      for (LongType i = 0; i < run.length; ++i) {
        (&run.at<Bits>(0, i))[slice.offsetOf(run.at<LongType>(1, i))] = run.at<Bits>(2, i);
      }
    });
  });
}

void extremeGradient(Extreme extreme, const NDArray& x, const NDArray& g, AxisSet axes,
                     const NDArray& gradX) {
  if (x.isEmpty()) return;

  const NDArray positions = NDArray::uninitialized(Shape(INT64, g.dims()));
  locateExtremes(extreme, x, axes, positions);
  placeInSlices(g, positions, axes, gradX);
  if (isMagnitude(extreme)) {
    const NDArray zero = NDArray::scalar(0, computeType(x.dataType()));
    map(formula::timesSignOfDifference, {x, zero, gradX}, {gradX});
  }
}

}  // namespace sd::kernels
