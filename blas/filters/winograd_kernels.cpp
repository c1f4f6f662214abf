#include "blas/filters/winograd_kernels.h"

#define NDOPS_KERNEL_FILE "blas/filters/winograd_kernels.cpp"
#include "simd/each_target.h"

#include "blas/filters/ragged_vectors-inl.h"
#include "blas/gemm/tile_store-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::filters::PointProduct;
using blas::filters::Points;

/// The transforms along one axis. The points are in the order 0, p, -p, q, -q, ..., infinity.
template <int kPoints>
struct Line {
  static constexpr int kPairs = kPoints / 2 - 1;

  // Points that are about each other's inverses round the least, and these keep the factors exact.
  static constexpr std::array<double, 3> kAt =
      kPairs == 2 ? std::array{0.625, 1.5, 0.0} : std::array{0.5, 1.0, 2.0};

  struct Factors {
    /// The coefficients in x² of the product of x² - p² over all pairs but one, and last over all.
    double inputs[kPairs + 1][kPairs + 1];

    /// The powers of each p, divided by the value there of its polynomial of inputs.
    double outputs[kPairs][kPoints];
  };

  static constexpr Factors kFactors = [] {
    Factors factors = {};
    for (int own = 0; own <= kPairs; ++own) {
      double* product = factors.inputs[own];
      product[0] = 1;
      double value = 1;
      for (int other = 0; other < kPairs; ++other) {
        if (other == own) continue;

        const double square = kAt[other] * kAt[other];
        for (int k = kPairs; k >= 0; --k) {
          product[k] = (k > 0 ? product[k - 1] : 0) - square * product[k];
        }
        if (own < kPairs) value *= kAt[own] * kAt[own] - square;
      }
      for (int k = 0; own < kPairs && k < kPoints; ++k) {
        factors.outputs[own][k] =
            k == 0 ? 1 / (2 * kAt[own] * kAt[own] * value) : factors.outputs[own][k - 1] * kAt[own];
      }
    }
    return factors;
  }();

  /// Every second of `x`, weighted by the coefficients of a polynomial whose highest is 1.
  template <int kDegree>
  static HWY_INLINE Floats weigh(const Floats* x, const double* coefficients) {
    Floats sum = x[2 * kDegree];
    HWY_UNROLL(4)
    for (int k = kDegree - 1; k >= 0; --k) sum = fma(x[2 * k], coefficients[k], sum);
    return sum;
  }

  static HWY_INLINE void ofInputs(const Floats* x, Floats* v) {
    v[0] = weigh<kPairs>(x, kFactors.inputs[kPairs]);
    v[kPoints - 1] = weigh<kPairs>(x + 1, kFactors.inputs[kPairs]);
    HWY_UNROLL(4)
    for (int pair = 0; pair < kPairs; ++pair) {
      const Floats even = weigh<kPairs - 1>(x + 2, kFactors.inputs[pair]);
      const Floats odd = weigh<kPairs - 1>(x + 1, kFactors.inputs[pair]);
      setPair(even, odd, pair, v);
    }
  }

  template <int kTaps>
  static HWY_INLINE void ofWeights(const Floats* w, Floats* u) {
    u[0] = w[0];
    u[kPoints - 1] = w[kTaps - 1];
    HWY_UNROLL(4)
    for (int pair = 0; pair < kPairs; ++pair) {
      Floats halves[2];
      HWY_UNROLL(8)
      for (int t = kTaps - 1; t >= 0; --t) {
        halves[t % 2] = t + 2 >= kTaps ? w[t] : fma(halves[t % 2], kAt[pair] * kAt[pair], w[t]);
      }
      setPair(halves[0], halves[1], pair, u);
    }
  }

  template <int kOutputs>
  static HWY_INLINE void toOutputs(const Floats* m, Floats* y) {
    y[0] = m[0] * Floats(1 / kFactors.inputs[kPairs][0]);
    y[kOutputs - 1] = m[kPoints - 1];
    HWY_UNROLL(4)
    for (int pair = 0; pair < kPairs; ++pair) {
      const Floats halves[] = {m[2 * pair + 1] + m[2 * pair + 2],
                               m[2 * pair + 1] - m[2 * pair + 2]};
      HWY_UNROLL(8)
      for (int k = 0; k < kOutputs; ++k) {
        const Floats factor = kFactors.outputs[pair][k];
        const bool isFirstTerm = pair == 0 && k > 0 && k < kOutputs - 1;
        y[k] = isFirstTerm ? halves[k % 2] * factor : fma(halves[k % 2], factor, y[k]);
      }
    }
  }

  static HWY_INLINE void setPair(Floats even, Floats odd, int pair, Floats* values) {
    const bool isOne = kAt[pair] == 1;
    values[2 * pair + 1] = isOne ? even + odd : fma(odd, kAt[pair], even);
    values[2 * pair + 2] = isOne ? even - odd : fma(odd, -kAt[pair], even);
  }
};

/// Evaluates kRows rows of taps at `point`, and then their row at all points.
template <int kPoints, int kTaps, int kRows>
HWY_INLINE void transformRowOfWeights(const float* const* taps, LongType count, Floats point,
                                      Points to) {
  const float* from[kRows * kTaps];
  HWY_UNROLL(16)
  for (int t = 0; t < kRows * kTaps; ++t) from[t] = taps[t];

  for (LongType k = 0; k < count; k += kLanes) {
    Floats row[kTaps];
    HWY_UNROLL(8)
    for (int t = 0; t < kTaps; ++t) {
      row[t] = Floats::load(from[(kRows - 1) * kTaps + t] + k);
      HWY_UNROLL(4)
      for (int i = kRows - 2; i >= 0; --i) {
        row[t] = fma(row[t], point, Floats::load(from[i * kTaps + t] + k));
      }
    }

    Floats values[kPoints];
    Line<kPoints>::template ofWeights<kTaps>(row, values);
    HWY_UNROLL(8)
    for (int j = 0; j < kPoints; ++j) values[j].store(to.data + j * to.stride + k);
  }
}

template <int kPoints, int kTaps, bool kIsSquare>
void transformWeights(const float* const* taps, LongType count, int row, Points to) {
  if constexpr (kIsSquare) {
    if (row > 0 && row < kPoints - 1) {
      const double point = Line<kPoints>::kAt[(row - 1) / 2] * (row % 2 == 1 ? 1 : -1);
      return transformRowOfWeights<kPoints, kTaps, kTaps>(taps, count, point, to);
    }
  }
  transformRowOfWeights<kPoints, kTaps, 1>(taps + (row == 0 ? 0 : (kTaps - 1) * kTaps), count, 0,
                                           to);
}

template <int kPoints, bool kIsSquare>
void transformInputs(const float* const* pixels, LongType first, LongType count, Points to) {
  constexpr int kRows = kIsSquare ? kPoints : 1;

  for (LongType next = 0; next < count; next += kLanes) {
    // A last vector that would be short overlaps the one before.
    const LongType channel = HWY_MIN(next, count - kLanes);

    Floats columns[kPoints][kRows];
    HWY_UNROLL(8)
    for (int j = 0; j < kPoints; ++j) {
      Floats column[kRows];
      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        column[i] = Floats::load(pixels[i * kPoints + j] + (first + channel));
      }
      if constexpr (kIsSquare) {
        Line<kPoints>::ofInputs(column, columns[j]);
      } else {
        columns[j][0] = column[0];
      }
    }

    float* target = to.data + channel;
    for (int i = 0; i < kRows; ++i) {
      Floats row[kPoints];
      HWY_UNROLL(8)
      for (int j = 0; j < kPoints; ++j) row[j] = columns[j][i];

      Floats values[kPoints];
      Line<kPoints>::ofInputs(row, values);
      HWY_UNROLL(8)
      for (int j = 0; j < kPoints; ++j, target += to.stride) values[j].store(target);
    }
  }
}

template <int kPoints, int kOutputs, bool kIsSquare>
bool transformOutputs(Points from, const float* bias, float* const* pixels, LongType first,
                      LongType count) {
  constexpr int kPointRows = kIsSquare ? kPoints : 1;
  constexpr int kRows = kIsSquare ? kOutputs : 1;

  Floats nanUnlessFinite = 0;
  for (LongType channel = 0; channel < count; channel += kLanes) {
    Floats columns[kPoints][kRows];
    for (int j = 0; j < kPoints; ++j) {
      Floats column[kPointRows];
      HWY_UNROLL(8)
      for (int i = 0; i < kPointRows; ++i) {
        column[i] = Floats::load(from.data + (i * kPoints + j) * from.stride + channel);
      }
      if constexpr (kIsSquare) {
        Line<kPoints>::template toOutputs<kOutputs>(column, columns[j]);
      } else {
        columns[j][0] = column[0];
      }
    }

    const LongType lanes = count - channel;
    const Floats offset = loadUpTo(bias + first + channel, lanes);
    Floats ragged[kRows * kOutputs];
    for (int i = 0; i < kRows; ++i) {
      Floats row[kPoints];
      HWY_UNROLL(8)
      for (int j = 0; j < kPoints; ++j) row[j] = columns[j][i];

      Floats y[kOutputs];
      Line<kPoints>::template toOutputs<kOutputs>(row, y);
      Floats total = y[0];
      HWY_UNROLL(8)
      for (int j = 0; j < kOutputs; ++j) {
        if (j > 0) total = total + y[j];
        const int pixel = i * kOutputs + j;
        if (lanes >= kLanes) {
          (y[j] + offset).store(pixels[pixel] + (first + channel));
        } else {
          ragged[pixel] = y[j] + offset;
        }
      }
      nanUnlessFinite = fma(total, 0, nanUnlessFinite);
    }
    if (lanes < kLanes) storeParts(ragged, kRows * kOutputs, pixels, first + channel, lanes);
  }
  return !isNan(nanUnlessFinite).any();
}

/// Takes kRows tiles off the front of `rest`. Sums of short sums round less than long ones.
template <int kRows, int kVectors>
HWY_INLINE void multiplyStrip(PointProduct& rest) {
  const LongType depth = rest.depth;
  const float* a[kRows];
  Floats sums[kRows][kVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    a[i] = rest.inputs + i * depth;
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      sums[i][j] = 0;
      if (j * kLanes % 16 == 0) __builtin_prefetch(rest.sums + (i * kVectors + j) * kLanes);
    }
  }

  const float* b = rest.weights;
  const float* nextInputs = rest.inputs + kRows * depth;
  HWY_UNROLL(2)
  for (LongType k = 0; k < depth; ++k, b += kVectors * kLanes, rest.ahead += rest.aheadStep) {
    __builtin_prefetch(rest.ahead, 0, 2);
    __builtin_prefetch(nextInputs + k * blas::kTileRows);

    Floats row[kVectors];
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) row[j] = Floats::load(b + j * kLanes);

    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Floats factor = a[i][k];
      HWY_UNROLL(4)
      for (int j = 0; j < kVectors; ++j) sums[i][j] = fma(factor, row[j], sums[i][j]);
    }
  }

  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j, rest.sums += kLanes) {
      (rest.addsToSums ? sums[i][j] + Floats::load(rest.sums) : sums[i][j]).store(rest.sums);
    }
  }
  rest.inputs = nextInputs;
  rest.tiles -= kRows;
}

template <int kVectors>
void multiplyPoint(const PointProduct& product) {
  for (PointProduct rest = product; rest.tiles > 0;) {
    switch (blas::filters::stripHeight(rest.tiles)) {
      case 6: multiplyStrip<6, kVectors>(rest); break;
      case 5: multiplyStrip<5, kVectors>(rest); break;
      case 4: multiplyStrip<4, kVectors>(rest); break;
      case 3: multiplyStrip<3, kVectors>(rest); break;
      default: multiplyStrip<1, kVectors>(rest);
    }
  }
}

template <int kPoints, int kTaps, bool kIsSquare>
constexpr blas::filters::WinogradScheme kScheme = {
    kTaps,
    kPoints - kTaps + 1,
    kPoints,
    kIsSquare,
    &transformWeights<kPoints, kTaps, kIsSquare>,
    &transformInputs<kPoints, kIsSquare>,
    &transformOutputs<kPoints, kPoints - kTaps + 1, kIsSquare>};

template <int... kIndex>
constexpr blas::filters::WinogradKernels listWinogradKernels(
    std::integer_sequence<int, kIndex...>) {
  return {{kScheme<6, 2, true>, kScheme<6, 3, true>, kScheme<8, 2, false>, kScheme<8, 3, false>,
           kScheme<8, 4, false>, kScheme<8, 5, false>},
          {&multiplyPoint<kIndex + 1>...}};
}

constexpr blas::filters::WinogradKernels kWinogradKernels =
    listWinogradKernels(std::make_integer_sequence<int, kTileVectors>());

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::filters::WinogradKernels& sd::blas::filters::winogradKernels() {
  return *NDOPS_FOR_TARGET(kWinogradKernels);
}

#endif
