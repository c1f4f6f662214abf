#include "blas/integer/byte_kernels.h"

#include "simd/dot_products.h"

#define NDOPS_KERNEL_FILE "blas/integer/byte_kernels.cpp"
#include "simd/each_target.h"

#include "simd/dot_products-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::ByteTile;
using blas::kStepInputs;

constexpr int kByteVectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;
constexpr int kByteStep = kByteVectors * sizeof(Words);

template <bool kVnni, int kRows>
HWY_INLINE void addByteStep(Words (&sums)[kRows][kByteVectors], const std::uint8_t* a,
                            LongType aStride, const std::byte* b) {
  Words weights[kByteVectors];
  HWY_UNROLL(4)
  for (int j = 0; j < kByteVectors; ++j) weights[j] = loadWords(b + j * sizeof(Words));

  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    const Words factor = broadcastWord(a + i * aStride);
    HWY_UNROLL(4)
    for (int j = 0; j < kByteVectors; ++j) {
      sums[i][j] = addByteProducts<kVnni>(sums[i][j], factor, weights[j]);
    }
  }
}

/// With three multiplications where two single steps take four.
template <int kRows>
HWY_INLINE void addTwoByteSteps(Words (&sums)[kRows][kByteVectors], const std::uint8_t* a,
                                LongType aStride, const std::byte* b) {
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    const Words first = broadcastWord(a + i * aStride);
    const Words second = broadcastWord(a + i * aStride + kStepInputs);
    HWY_UNROLL(4)
    for (int j = 0; j < kByteVectors; ++j) {
      const std::byte* weights = b + j * sizeof(Words);
      const Words halves = addHalves(bytePairProducts(first, loadWords(weights)),
                                     bytePairProducts(second, loadWords(weights + kByteStep)));
      sums[i][j] = addWords(sums[i][j], sumOfHalves(halves));
    }
  }
}

template <bool kVnni, int kRows>
HWY_FLATTEN void multiplyByteTile(const ByteTile& tile) {
  Words sums[kRows][kByteVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (int j = 0; j < kByteVectors; ++j) {
      sums[i][j] = Words{};
      if (j * kWords % 16 == 0) __builtin_prefetch(tile.sums + i * tile.sumsStride + j * kWords);
    }
  }

  const LongType aStride = tile.aStride;
  const std::uint8_t* a = tile.a;
  blas::Lookahead ahead = tile.ahead;
  const std::byte* end = tile.b + tile.steps * kByteStep;
  for (const std::byte* b = tile.b; b != end; b += 2 * kByteStep, a += 2 * kStepInputs) {
    ahead.fetch<kRows, 2 * kByteStep>();
    if constexpr (kVnni) {
      addByteStep<true>(sums, a, aStride, b);
      addByteStep<true>(sums, a + kStepInputs, aStride, b + kByteStep);
    } else {
      addTwoByteSteps(sums, a, aStride, b);
    }
  }
  for (LongType k = 0; !kVnni && k < tile.extraCount; ++k) {
    addByteStep<false>(sums, tile.a + LongType{tile.extraSteps[k]} * kStepInputs, aStride,
                       tile.extras + k * kByteStep);
  }

  std::int32_t* row = tile.sums;
  const LongType sumsStride = tile.sumsStride;
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i, row += sumsStride) {
    HWY_UNROLL(4)
    for (int j = 0; j < kByteVectors; ++j) storeWords(sums[i][j], row + j * kWords);
  }
}

/// The weights of one 16-bit sum. It holds 255 times 128, so the positive ones may add up to 128,
/// and so may the negative ones.
class WeightBudget {
 public:
  /// Returns the bytes that still fit, and leaves the others.
  HWY_INLINE Words takeFrom(Words& weights) {
    const Halves low = fits(Halves(weights) << 8 >> 8) & 255;
    const Halves high = fits(Halves(weights) >> 8) << 8;
    const Words taken = weights & Words(low | high);
    weights ^= taken;
    return taken;
  }

 private:
  HWY_INLINE Halves fits(Halves weight) {
    const Halves gain = weight & (weight > 0);
    const Halves loss = gain - weight;
    const Halves doesFit = (gains_ + gain <= 128) & (losses_ + loss <= 128);
    gains_ += gain & doesFit;
    losses_ += loss & doesFit;
    return doesFit;
  }

  Halves gains_ = {};
  Halves losses_ = {};
};

HWY_INLINE bool hasWeights(const Words (&step)[kByteVectors]) {
  Words any = {};
  for (const Words weights : step) any |= weights;

  std::int32_t bits = 0;
  for (int lane = 0; lane < kWords; ++lane) bits |= any[lane];
  return bits != 0;
}

inline LongType splitBytePanel(std::byte* panel, LongType steps, std::byte* extras,
                               std::int32_t* extraSteps) {
  LongType count = 0;
  for (LongType first = 0; first < steps; first += 2) {
    Words rests[2][kByteVectors];
    for (int j = 0; j < kByteVectors; ++j) {
      WeightBudget budget{};
      for (int k = 0; k < 2; ++k) {
        std::byte* place = panel + (first + k) * kByteStep + j * sizeof(Words);
        rests[k][j] = loadWords(place);
        const Words kept = budget.takeFrom(rests[k][j]);
        if (extras != nullptr) storeWords(kept, place);
      }
    }

    for (int k = 0; k < 2; ++k) {
      for (; hasWeights(rests[k]); ++count) {
        for (int j = 0; j < kByteVectors; ++j) {
          const Words moved = WeightBudget{}.takeFrom(rests[k][j]);
          if (extras != nullptr) storeWords(moved, extras + count * kByteStep + j * sizeof(Words));
        }
        if (extras != nullptr) extraSteps[count] = static_cast<std::int32_t>(first + k);
      }
    }
  }
  return count;
}

inline void subtractTerms(std::int32_t* __restrict sums, std::int32_t factor,
                          const std::int32_t* terms, LongType count) {
  for (LongType j = 0; j < count; ++j) sums[j] -= factor * terms[j];
}

inline void subtractTermsAndScale(std::int32_t* __restrict sums, std::int32_t factor,
                                  const std::int32_t* terms, float scale, const float* scales,
                                  const float* bias, LongType count) {
  for (LongType j = 0; j < count; ++j) {
    const auto sum = static_cast<float>(sums[j] - factor * terms[j]);
    sums[j] = std::bit_cast<std::int32_t>(sum * (scale * scales[j]) + bias[j]);
  }
}

template <bool kVnni, int... kRows>
constexpr blas::ByteKernels listByteKernels(std::integer_sequence<int, kRows...>) {
  return {.panelColumns = kByteVectors * kWords,
          .tileRows = sizeof...(kRows),
          .tiles = {&multiplyByteTile<kVnni, kRows + 1>...},
          .splitPanel = kVnni ? nullptr : &splitBytePanel,
          .subtract = &subtractTerms,
          .subtractAndScale = &subtractTermsAndScale};
}

// Two steps at once leave registers for the sums of fewer rows.
template <bool kVnni>
constexpr blas::ByteKernels kByteKernelsWith =
    listByteKernels<kVnni>(std::make_integer_sequence<int, kVnni ? 6 : (kHasVnni ? 4 : 1)>());

constexpr blas::ByteKernels kByteKernels[] = {kByteKernelsWith<false>, kByteKernelsWith<kHasVnni>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::ByteKernels& sd::blas::byteKernels() {
  return (*NDOPS_FOR_TARGET(kByteKernels))[simd::usesVnni() ? 1 : 0];
}

#endif
