#include "blas/byte_convolution/pair_products.h"

#include "simd/dot_products.h"

#define NDOPS_KERNEL_FILE "blas/byte_convolution/pair_products.cpp"
#include "simd/each_target.h"

#include "simd/dot_products-inl.h"

NDOPS_BEGIN_TARGET_CODE

using blas::PairProducts;

// VNNI needs more sums to hide its latency. Without it, the products need the registers.
template <bool kVnni>
constexpr int kPairRows = kVnni ? 6 : 4;

template <bool kVnni>
HWY_INLINE void addToRow(Words (&sums)[2], Words factor, Words left, Words right) {
  if constexpr (kVnni) {
    sums[0] = addPairProducts<true>(sums[0], factor, left);
    sums[1] = addPairProducts<true>(sums[1], factor, right);
  } else {
    Words first = pairProducts(factor, left);
    Words second = pairProducts(factor, right);
#if HWY_TARGET == HWY_AVX2
    // Zen spreads the work over its pipes a sixth better if both products come before both sums.
    asm volatile("" : "+x"(first), "+x"(second));
#endif
    sums[0] = addWords(sums[0], first);
    sums[1] = addWords(sums[1], second);
  }
}

template <bool kVnni, int kRows>
HWY_INLINE void multiplyPairTile(const PairProducts& p, const std::int16_t* a,
                                 const std::int16_t* b, std::int32_t* c) {
  Words sums[kRows][2];
  HWY_UNROLL(6)
  for (int i = 0; i < kRows; ++i) {
    sums[i][0] = p.accumulates ? loadWords(c + i * p.cStride) : Words{};
    sums[i][1] = p.accumulates ? loadWords(c + i * p.cStride + kWords) : Words{};
  }

  HWY_UNROLL(2)
  for (LongType pair = 0; pair < p.pairs; ++pair) {
    const Words left = loadWords(b + 2 * (2 * pair) * kWords);
    const Words right = loadWords(b + 2 * (2 * pair + 1) * kWords);
    HWY_UNROLL(6)
    for (int i = 0; i < kRows; ++i) {
      const Words factor = broadcastWord(a + 2 * (i * p.aStride + pair));
      addToRow<kVnni>(sums[i], factor, left, right);
    }
  }

  HWY_UNROLL(6)
  for (int i = 0; i < kRows; ++i) {
    storeWords(sums[i][0], c + i * p.cStride);
    storeWords(sums[i][1], c + i * p.cStride + kWords);
  }
}

/// Tiles of `kRows` while they fit, and then lower ones.
template <bool kVnni, int kRows>
HWY_INLINE void multiplyPairRows(const PairProducts& p, LongType rows, const std::int16_t* a,
                                 const std::int16_t* b, std::int32_t* c) {
  for (; rows >= kRows; rows -= kRows, a += 2 * p.aStride * kRows, c += p.cStride * kRows) {
    multiplyPairTile<kVnni, kRows>(p, a, b, c);
  }
  if constexpr (kRows > 1) {
    if (rows > 0) multiplyPairRows<kVnni, (kRows > 4 ? 4 : kRows / 2)>(p, rows, a, b, c);
  }
}

template <bool kVnni>
HWY_FLATTEN void multiplyPairs(const PairProducts& products) {
  const PairProducts p = products;
  for (LongType k = 0; k < p.count; ++k) {
    multiplyPairRows<kVnni, kPairRows<kVnni>>(p, p.rows, p.a + 2 * k * p.aStep,
                                              p.b + 2 * k * p.bStep, p.c + k * p.cStep);
  }
}

constexpr blas::PairKernel kPairKernels[] = {{2 * kWords, &multiplyPairs<false>},
                                             {2 * kWords, &multiplyPairs<kHasVnni>}};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::PairKernel& sd::blas::pairKernel() {
  return (*NDOPS_FOR_TARGET(kPairKernels))[simd::usesVnni() ? 1 : 0];
}

#endif
