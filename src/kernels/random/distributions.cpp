#include "kernels/random/distributions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/distributions.h"
#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/dense.h"
#include "kernels/random/draws.h"
#include "kernels/random/substream.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {

using graph::RandomGenerator;

namespace {

constexpr LongType kScalarDrawCost = 8;
constexpr LongType kRejectionCost = 128;

/// By inversion of the one draw, as in libnd4j, while e^-mean is a normal number.
template <class T>
double poissonSample(const RandomGenerator& generator, LongType position, T mean, T massOfZero) {
  if (!(mean < std::numeric_limits<T>::infinity())) return mean;

  T mass = massOfZero;
  if (mass < std::numeric_limits<T>::min()) {
    return Substream(generator, position).largePoisson(mean);
  }

  const T u = generator.uniform(position);
  T count = 0;
  for (T total = mass; total < u; total += mass) {
    mass *= mean / ++count;

    // Rounding may keep the total below the draw for ever.
    if (total + mass == total) break;
  }
  return count;
}

/// The Gumbel noise of `count` consecutive draws, computed a tile at a time.
template <class T>
class GumbelStream {
 public:
  GumbelStream(const RandomGenerator& generator, LongType first, LongType count)
      : draws_{generator}, next_(first), left_(count) {}

  T take() {
    if (used_ == kSize) refill();
    return values_[used_++];
  }

 private:
  static constexpr LongType kSize = 512;

  void refill() {
    const LongType count = std::min(kSize, left_);
    auto* tile = reinterpret_cast<std::byte*>(values_);
    draws_.read(next_, count, dataTypeOf<T>(), tile);
    gumbel_.run(&tile, 0, &tile, count);
    next_ += count;
    left_ -= count;
    used_ = 0;
  }

  const BoundFormula gumbel_{formula::gumbelDraw, dataTypeOf<T>()};
  Draws draws_;
  LongType next_;
  LongType left_;
  LongType used_ = kSize;
  T values_[kSize];
};

template <class T>
LongType noisyArgMax(const T* logits, LongType count, GumbelStream<T>& noise) {
  LongType best = 0;
  T highest = -std::numeric_limits<T>::infinity();
  for (LongType k = 0; k < count; ++k) {
    const T score = logits[k] + noise.take();
    best = score > highest ? k : best;
    highest = score > highest ? score : highest;
  }
  return best;
}

/// The first of the sorted `limits` that is at least `u`, or else the last. Unlike
/// std::lower_bound it has no branch that random draws would make unpredictable.
template <class T>
LongType firstReaching(const T* limits, LongType count, T u) {
  LongType first = 0;
  for (; count > 1; count -= count / 2) {
    first += count / 2 * static_cast<LongType>(limits[first + count / 2 - 1] < u);
  }
  return first;
}

}  // namespace

void fillUniform(const RandomGenerator& generator, double low, double high, const NDArray& out) {
  const DataType type = out.dataType();
  const double start = roundedTo(type, low);
  const double width = roundedTo(type, roundedTo(type, high) - start);
  if (!isHalfPrecision(type)) {
    mapDraws(formula::uniformDraw, {generator}, {}, out, {start, width});
    return;
  }

  // Storing the product rounds it.
  mapDraws(formula::uniformDraw, {generator, type}, {}, out, {0, width});
  if (start != 0) map(formula::uniformDraw, {out}, {out}, {start, 1});
}

void fillUniformIntegers(const RandomGenerator& generator, const NDArray& low, const NDArray& high,
                         const NDArray& out) {
  const auto start = low.e<LongType>(0);
  const auto stop = high.e<LongType>(0);

  // libnd4j's int32 stream is rounded to float32.
  if (out.dataType() == INT32 && start >= 0 && stop > start) {
    fillByPosition(out, kScalarDrawCost, [&](LongType position) {
      const float offset = generator.uniform(position) * static_cast<float>(stop - start);
      return std::clamp(static_cast<LongType>(static_cast<float>(start) + offset), start, stop - 1);
    });
    return;
  }

  // In wrapping arithmetic, which serves uint64 too.
  const bool ascends = out.dataType() == UINT64
                           ? low.e<std::uint64_t>(0) <= high.e<std::uint64_t>(0)
                           : start <= stop;
  const auto width =
      static_cast<double>(static_cast<std::uint64_t>(ascends ? stop - start : start - stop));
  fillByPosition(out, kScalarDrawCost, [&](LongType position) {
    const auto offset = static_cast<std::uint64_t>(generator.uniform(position) * width);
    return static_cast<LongType>(ascends ? start + offset : start - offset);
  });
}

void fillNormal(const RandomGenerator& generator, double mean, double deviation,
                const NDArray& out) {
  mapDrawPairs(formula::normalDraws, {generator}, out, {mean, deviation});
}

void fillTruncatedNormal(const RandomGenerator& generator, double mean, double deviation,
                         const NDArray& out) {
  const DenseOutput standard(out, computeType(out.dataType()));
  fillNormal(generator, 0, 1, standard.array());

  dispatch<RealTypes>(standard.array().dataType(), [&]<class T>() {
    T* values = standard.data<T>();
    parallel_for(out.lengthOf(), grainFor(kScalarDrawCost), [&](LongType begin, LongType end) {
      for (LongType position = begin; position < end; ++position) {
        if (std::abs(values[position]) <= 2) continue;

        Substream stream(generator, position);
        while (std::abs(values[position]) > 2) values[position] = static_cast<T>(stream.normal());
      }
    });
  });
  map(formula::uniformDraw, {standard.array()}, {out}, {mean, deviation});
}

void fillBernoulli(const RandomGenerator& generator, double probability, const NDArray& out) {
  const DataType type = out.dataType();
  const NDArray threshold = NDArray::scalar(roundedTo(type, probability), computeType(type));
  mapDraws(formula::bernoulliDraw, {generator, type}, {threshold}, out);
}

void fillExponential(const RandomGenerator& generator, double rate, const NDArray& out) {
  // A draw of 0 counts as half the spacing of the draws, which keeps its logarithm finite.
  mapDraws(formula::exponentialDraw, {generator}, {}, out, {0x1p-24, rate});
}

void fillGamma(const RandomGenerator& generator, const NDArray& shapes, const NDArray& rates,
               const NDArray& out) {
  const NDArray denseShapes = contiguous(shapes, DOUBLE);
  const NDArray denseRates = contiguous(rates, DOUBLE);
  const double* shape = denseShapes.data<double>();
  const double* rate = denseRates.data<double>();

  fillByPosition(out, kRejectionCost, [&](LongType position) {
    const LongType k = position % shapes.lengthOf();
    return Substream(generator, position).gamma(shape[k]) / rate[k];
  });
}

void fillPoisson(const RandomGenerator& generator, const NDArray& means, const NDArray& out) {
  const NDArray dense = contiguous(means, computeType(means.dataType()));
  dispatch<RealTypes>(dense.dataType(), [&]<class T>() {
    const T* mean = dense.data<T>();
    PoolVector<T> massOfZero(dense.lengthOf());
    std::transform(mean, mean + dense.lengthOf(), massOfZero.begin(),
                   [](T m) { return std::exp(-m); });

    fillByPosition(out, kRejectionCost, [&](LongType position) {
      const LongType k = position % dense.lengthOf();
      return poissonSample(generator, position, mean[k], massOfZero[k]);
    });
  });
}

void fillBinomial(const RandomGenerator& generator, LongType trials, const NDArray& probabilities,
                  const NDArray& out) {
  const NDArray table =
      views::broadcast(contiguous(probabilities, DOUBLE), {out.lengthOf(), trials});
  const double* chances = table.data<double>();
  const LongType elementStride = table.strideAt(0);
  const LongType trialStride = table.strideAt(1);

  fillByTiles(out, INT64, trials * 4, [&](LongType first, LongType count, void* values) {
    auto* successes = static_cast<LongType*>(values);
    std::fill_n(successes, count, 0);

    double draws[kDrawTile];
    for (LongType trial = 0; trial < trials; ++trial) {
      // Counting from 1 gives libnd4j's values for a single trial.
      Draws{generator}.read(trial * out.lengthOf() + first + 1, count, DOUBLE, draws);

      const double* chance = chances + first * elementStride + trial * trialStride;
      for (LongType k = 0; k < count; ++k) {
        successes[k] += static_cast<LongType>(draws[k] < chance[k * elementStride]);
      }
    }
  });
}

void fillChoices(const RandomGenerator& generator, const NDArray& values,
                 const NDArray& probabilities, const NDArray& out) {
  const LongType count = values.lengthOf();
  require(count > 0 && probabilities.lengthOf() == count,
          "a choice needs values, and a probability for each, got {} and {}", count,
          probabilities.lengthOf());

  dispatch<RealTypes>(computeType(out.dataType()), [&]<class T>() {
    const NDArray denseValues = views::reshape(values, {count}).cast(dataTypeOf<T>());
    const NDArray denseLimits = views::reshape(probabilities, {count}).cast(dataTypeOf<T>());
    const T* choices = denseValues.data<T>();
    T* limits = denseLimits.data<T>();

    // The highest total so far is sorted even if a probability is negative.
    T total = 0;
    T highest = -1;
    for (LongType k = 0; k < count; ++k) {
      total += limits[k];
      highest = std::max(highest, total);
      limits[k] = highest;
    }

    fillByTiles(out, dataTypeOf<T>(), kScalarDrawCost,
                [&](LongType first, LongType size, void* tile) {
                  T* results = static_cast<T*>(tile);
                  Draws{generator}.read(first, size, dataTypeOf<T>(), results);
                  for (LongType k = 0; k < size; ++k)
                    results[k] = choices[firstReaching(limits, count, results[k])];
                });
  });
}

void fillCategorical(const RandomGenerator& generator, const NDArray& logits,
                     const NDArray& classes) {
  const LongType choices = logits.sizeAt(1);
  const LongType samples = classes.sizeAt(1);
  const NDArray dense = contiguous(logits, computeType(logits.dataType()));

  dispatch<RealTypes>(dense.dataType(), [&]<class T>() {
    const T* rows = dense.data<T>();
    const auto fill = [&](LongType first, LongType count, void* values) {
      GumbelStream<T> noise(generator, first * choices, count * choices);
      for (LongType k = 0; k < count; ++k) {
        const T* row = rows + (first + k) / samples * choices;
        static_cast<LongType*>(values)[k] = noisyArgMax(row, choices, noise);
      }
    };
    fillByTiles(classes, INT64, choices * kScalarDrawCost, fill);
  });
}

}  // namespace sd::kernels
