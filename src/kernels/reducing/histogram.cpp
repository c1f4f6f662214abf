#include "kernels/reducing/histogram.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "formulas/reductions.h"
#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/dispatch.h"

namespace sd::kernels {
namespace {

using Int128 = __int128;

/// Calls `count(begin, end, tallies)` on parts of `length` elements, and adds up the tallies. They
/// have one more entry than there are bins, for the elements that are in none.
void countInParts(LongType length, const NDArray& counts,
                  FunctionRef<void(LongType, LongType, LongType*)> count) {
  constexpr LongType kCost = 4;
  const LongType bins = counts.lengthOf();
  const DenseOutput result(counts, INT64);
  result.array().nullify();

  parallel_for(length, std::max(grainFor(kCost), bins), [&](LongType begin, LongType end) {
    PoolVector<LongType> tallies(bins + 1);
    count(begin, end, tallies.data());

    auto* totals = result.data<LongType>();
    for (LongType bin = 0; bin < bins; ++bin) {
      if (tallies[bin] != 0) std::atomic_ref(totals[bin]) += tallies[bin];
    }
  });
  result.commit();
}

/// With `hasEdgeRules`, the end bins are found by comparing with their inner edges, which rounds
/// differently. T holds the number of bins exactly.
template <class T>
void countReals(const NDArray& x, T low, T high, bool hasEdgeRules, const NDArray& counts) {
  constexpr LongType kTile = 1024;
  const auto bins = static_cast<T>(counts.lengthOf());
  const T width = (high - low) / bins;
  const T innerEdge = hasEdgeRules ? low + width : low;
  const T firstEdge = width == 0 ? std::numeric_limits<T>::infinity() : innerEdge;
  const T lastEdge = hasEdgeRules ? high - width : high;
  const BoundFormula binOf(formula::histogramBin, dataTypeOf<T>(),
                           {low, width, firstEdge, lastEdge, bins});

  const NDArray dense = contiguous(x, dataTypeOf<T>());
  countInParts(x.lengthOf(), counts, [&](LongType begin, LongType end, LongType* tallies) {
    T places[kTile];
    auto* output = reinterpret_cast<std::byte*>(places);
    for (; begin < end; begin += kTile) {
      const LongType size = std::min(kTile, end - begin);
      const std::byte* input = dense.bytes() + begin * sizeof(T);
      binOf.run(&input, 0, &output, size);
      for (LongType k = 0; k < size; ++k) ++tallies[static_cast<LongType>(places[k])];
    }
  });
}

template <class T>
void countIntegers(const NDArray& x, Int128 low, Int128 high, const NDArray& counts) {
  const LongType bins = counts.lengthOf();
  const auto binOf = [=](T value) -> LongType {
    if (value <= low) return 0;
    return value >= high ? bins - 1 : static_cast<LongType>((value - low) * bins / (high - low));
  };

  const NDArray dense = contiguous(x, dataTypeOf<T>());
  countInParts(x.lengthOf(), counts, [&](LongType begin, LongType end, LongType* tallies) {
    const T* values = dense.data<T>();
    for (LongType k = begin; k < end; ++k) ++tallies[binOf(values[k])];
  });
}

Int128 integerAt(const NDArray& array, LongType position) {
  return array.dataType() == UINT64 ? Int128{array.e<std::uint64_t>(position)}
                                    : Int128{array.e<LongType>(position)};
}

void countBetween(const NDArray& x, const NDArray& range, bool isGiven, const NDArray& counts) {
  const auto low = range.e<double>(0);
  const auto high = range.e<double>(1);
  require(std::isfinite(high - low), "the range [{}, {}] is not finite", low, high);

  const bool isExact = !isFloat(x.dataType()) && !isFloat(range.dataType());
  const bool isOrdered = isExact ? integerAt(range, 0) < integerAt(range, 1) : low < high;
  require(isOrdered || !isGiven, "the range must rise, got [{}, {}]", low, high);

  const auto narrowLow = static_cast<float>(low);
  const auto narrowHigh = static_cast<float>(high);
  const bool floatWillDo = std::isnormal(narrowHigh - narrowLow) && counts.lengthOf() <= (1 << 24);
  if (isExact) {
    const auto count =
        x.dataType() == UINT64 ? countIntegers<std::uint64_t> : countIntegers<LongType>;
    count(x, integerAt(range, 0), integerAt(range, 1), counts);
  } else if (computeType(x.dataType()) == FLOAT32 && floatWillDo) {
    countReals(x, narrowLow, narrowHigh, isGiven, counts);
  } else {
    countReals(x, low, high, isGiven, counts);
  }
}

}  // namespace

void histogram(const NDArray& x, const NDArray& range, const NDArray& counts) {
  countBetween(x, range, true, counts);
}

void histogram(const NDArray& x, const NDArray& counts) {
  if (x.isEmpty()) return counts.nullify();

  const DataType type = computeType(x.dataType());
  const NDArray range = NDArray::uninitialized(Shape::vector(type, 2));
  reduce(Fold::MinNumber, x, AxisSet::all(x.rankOf()), range.view(Shape::scalar(type), 0));
  reduce(Fold::MaxNumber, x, AxisSet::all(x.rankOf()), range.view(Shape::scalar(type), 1));
  countBetween(x, range, false, counts);
}

}  // namespace sd::kernels
