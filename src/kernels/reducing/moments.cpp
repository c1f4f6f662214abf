// A tile's deviations are summed about a pivot near its mean, which keeps them from cancelling.
// Tiles are then joined by the formula of Chan, Golub and LeVeque.
#include "kernels/reducing/moments.h"

#include <atomic>
#include <optional>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/rescaling.h"
#include "kernels/reducing/slice_walk.h"
#include "kernels/reducing/terms.h"

#define NDOPS_KERNEL_FILE "kernels/reducing/moments.cpp"
#include "simd/each_target.h"
#include "simd/widen-inl.h"

NDOPS_BEGIN_TARGET_CODE

/// Takes a part's mean and its sum of squared deviations into those of the `seen` elements before.
template <class V>
HWY_INLINE void joinPart(V& mean, V& squares, double seen, V partMean, V partSquares, double size) {
  const double share = size / (seen + size);
  const V gap = partMean - mean;
  mean = where(abs(gap) < kInfinity<double>, mean + gap * share, mean + partMean);
  squares = squares + partSquares + gap * (seen * share) * gap;
}

/// joinPart for callers outside target code, into which it cannot be inlined.
[[maybe_unused]] void joinNumbers(double& mean, double& squares, double seen, double partMean,
                                  double partSquares, double size) {
  joinPart(mean, squares, seen, partMean, partSquares, size);
}

/// joinPart for a part that is known by its sums of deviations from `pivot`.
template <class V>
HWY_INLINE void joinSums(V& mean, V& squares, double seen, V pivot, V sum, V sumOfSquares,
                         double size) {
  const V shift = sum / size;
  joinPart<V>(mean, squares, seen, pivot + shift, max(V(0), sumOfSquares - sum * shift), size);
}

template <class V>
HWY_INLINE V finiteOrZero(V x) {
  return where(abs(x) < kInfinity<double>, x, 0.0);
}

/// Floats leave a double so many spare digits that any element will do as the pivot.
template <class T>
HWY_INLINE double pivotOf(const T* x, LongType count) {
  if (std::is_same_v<T, float> || count < Wide::kLanes) return x[0];

  Wide sum = 0;
  LongType i = 0;
  for (; i + Wide::kLanes <= count; i += Wide::kLanes) sum = sum + loadWide(x + i);
  return sumOfLanes(sum) / static_cast<double>(i);
}

template <class T>
void momentsAlong(double* means, double* squares, double seen, Terms::Rows rows, Extent extent) {
  constexpr LongType kLanes = Wide::kLanes;
  const LongType count = extent.columns;

  for (LongType row = 0; row < extent.rows; ++row) {
    const T* x = reinterpret_cast<const T*>(rows.row(row));
    const double pivot = finiteOrZero(pivotOf(x, count));

    Wide sums[2] = {0, 0};
    Wide squared[2] = {0, 0};
    LongType i = 0;
    for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
      HWY_UNROLL(2)
      for (int k = 0; k < 2; ++k) {
        const Wide deviation = loadWide(x + i + k * kLanes) - pivot;
        sums[k] = sums[k] + deviation;
        squared[k] = fma(deviation, deviation, squared[k]);
      }
    }

    double sum = sumOfLanes(sums[0] + sums[1]);
    double sumOfSquares = sumOfLanes(squared[0] + squared[1]);
    for (; i < count; ++i) {
      sum += x[i] - pivot;
      sumOfSquares += (x[i] - pivot) * (x[i] - pivot);
    }
    joinSums(means[row], squares[row], seen, pivot, sum, sumOfSquares, static_cast<double>(count));
  }
}

/// A tile has so few rows that its first is near enough to their mean.
template <class T>
void momentsAcross(double* means, double* squares, double seen, Terms::Rows rows, Extent extent) {
  for (LongType i = 0; i < extent.columns; i += Wide::kLanes) {
    const LongType lanes = std::min<LongType>(Wide::kLanes, extent.columns - i);
    const Wide pivot = finiteOrZero(loadWide(reinterpret_cast<const T*>(rows.data) + i, lanes));

    Wide sum = 0;
    Wide sumOfSquares = 0;
    for (LongType row = 0; row < extent.rows; ++row) {
      const Wide deviation = loadWide(reinterpret_cast<const T*>(rows.row(row)) + i, lanes) - pivot;
      sum = sum + deviation;
      sumOfSquares = fma(deviation, deviation, sumOfSquares);
    }

    Wide mean = Wide::load(means + i, lanes);
    Wide total = Wide::load(squares + i, lanes);
    joinSums(mean, total, seen, pivot, sum, sumOfSquares, static_cast<double>(extent.rows));
    mean.store(means + i, lanes);
    total.store(squares + i, lanes);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

class MomentsJob {
 public:
  struct Summary {
    Summary() {}  // NOLINT(modernize-use-equals-default): only a bundle's width is ever set

    double means[SliceWalk::kMaxWidth];
    double squares[SliceWalk::kMaxWidth];
    double count;
  };

  MomentsJob(const SliceWalk& walk, DataType type, Spread kind, bool storesMean)
      : walk_(walk),
        type_(computeType(type) == FLOAT32 ? FLOAT32 : DOUBLE),
        kind_(kind),
        storesMean_(storesMean) {}

  void summarize(const SliceWalk::Bundle& bundle, LongType begin, LongType end,
                 Summary& summary) const {
    std::fill_n(summary.means, bundle.width, 0.0);
    std::fill_n(summary.squares, bundle.width, 0.0);
    summary.count = static_cast<double>(end - begin);

    const auto loop = dispatch<RealTypes>(type_, [this]<class T>() {
      return walk_.isAlong() ? NDOPS_FOR_TARGET(momentsAlong<T>)
                             : NDOPS_FOR_TARGET(momentsAcross<T>);
    });
    Terms terms(nullptr, type_, SliceWalk::kTileSize);
    walk_.forEachTile(bundle, begin, end, [&](const SliceWalk::Tile& tile) {
      loop(summary.means, summary.squares, static_cast<double>(tile.position - begin),
           terms.rows(tile.planes, tile.extent), tile.extent);
    });
  }

  static void join(Summary& summary, const Summary& later, LongType width) {
    for (LongType k = 0; k < width; ++k) {
      HWY_NAMESPACE::joinNumbers(summary.means[k], summary.squares[k], summary.count,
                                 later.means[k], later.squares[k], later.count);
    }
    summary.count += later.count;
  }

  void finish(const SliceWalk::Bundle& bundle, Summary& summary) const {
    const double divisor = std::max(1.0, summary.count - (kind_.isBiasCorrected ? 1 : 0));
    if (type_ == DOUBLE && mayBeOutOfRange(summary, bundle.width)) needsRescaling_ = true;

    for (LongType k = 0; k < bundle.width; ++k) {
      const double variance = summary.squares[k] / divisor;
      summary.squares[k] = kind_.isRooted ? std::sqrt(variance) : variance;
    }
    walk_.store(bundle, 1, DOUBLE, summary.squares);
    if (storesMean_) walk_.store(bundle, 2, DOUBLE, summary.means);
  }

  /// Whether some squares may have left the range of a double. Those of floats never do.
  bool needsRescaling() const { return needsRescaling_; }

 private:
  static bool mayBeOutOfRange(const Summary& summary, LongType width) {
    for (LongType k = 0; k < width; ++k) {
      // Unless the mean is tiny too, a deviation is either 0 or too large to underflow.
      const bool isTiny = summary.squares[k] < 0x1p-900 && std::abs(summary.means[k]) < 0x1p-390;
      if (isTiny || !std::isfinite(summary.squares[k])) return true;
    }
    return false;
  }

  const SliceWalk& walk_;
  DataType type_;
  Spread kind_;
  bool storesMean_;
  mutable std::atomic<bool> needsRescaling_ = false;
};

/// The results have size 1 on `axes`. Returns whether squares may have overflowed or underflowed.
bool measureMoments(const NDArray& x, AxisSet axes, Spread kind, const NDArray& spreads,
                    const NDArray* means) {
  const SliceWalk walk({x, spreads, means != nullptr ? *means : spreads}, axes, LoopOrder::Memory);
  const MomentsJob job(walk, x.dataType(), kind, means != nullptr);
  walk.summarizeWith(job, 2);
  return job.needsRescaling();
}

void remeasureInUnits(const NDArray& x, AxisSet axes, Spread kind, const NDArray& spreads,
                      const NDArray* means) {
  const std::optional<NDArray> units = exactUnitsIfNeeded(x, axes);
  if (!units) return;

  const NDArray scaledSpreads = units->ulike();
  const NDArray scaledMeans = units->ulike();
  measureMoments(inUnits({x}, *units), axes, kind, scaledSpreads, &scaledMeans);

  if (!kind.isRooted) map(formula::multiply, {scaledSpreads, *units}, {scaledSpreads});
  map(formula::multiply, {scaledSpreads, *units}, {spreads});
  if (means != nullptr) map(formula::multiply, {scaledMeans, *units}, {*means});
}

}  // namespace

void moments(const NDArray& x, AxisSet axes, Spread kind, const NDArray& spread,
             const NDArray* mean) {
  if (x.isEmpty()) {
    for (const NDArray* out : {&spread, mean}) {
      if (out != nullptr && !out->isEmpty()) out->assign(std::numeric_limits<double>::quiet_NaN());
    }
    return;
  }

  const Dims dims = reducedDims(x.dims(), axes, true);
  const ReshapedOutput spreads(spread, dims);
  std::optional<ReshapedOutput> means;
  if (mean != nullptr) means.emplace(*mean, dims);

  const NDArray* meanArray = means ? &means->array() : nullptr;
  if (measureMoments(x, axes, kind, spreads.array(), meanArray)) {
    remeasureInUnits(x, axes, kind, spreads.array(), meanArray);
  }
  spreads.commit();
  if (means) means->commit();
}

}  // namespace sd::kernels

#endif
