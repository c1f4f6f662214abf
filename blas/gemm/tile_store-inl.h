// The end of a micro-kernel. Include it after simd/each_target.h. It has no include guard, on
// purpose.

NDOPS_BEGIN_TARGET_CODE

// The sums, one row of b and one element of a must all stay in the 16 or 32 registers.
constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <class T>
HWY_NOINLINE void finishPartOfVector(Vec<T> scaled, T beta, const T* addend, T* c, LongType count) {
  (beta == 0 ? scaled : fma(Vec<T>::load(addend, count), beta, scaled)).store(c, count);
}

template <class T, int kRows, int kVectors, class AnyTile>
HWY_INLINE void storeTile(const AnyTile& tile, const Vec<T> (&sums)[kRows][kVectors]) {
  constexpr int kLanes = Vec<T>::kLanes;
  constexpr int kLastVector = (kVectors - 1) * kLanes;

  // Copies, since the compiler must assume that a store to c changes the tile.
  const Vec<T> alpha = tile.alpha;
  const T beta = tile.beta;
  const T* const bias = tile.bias;
  const auto rows = tile.c;
  const LongType lastLanes = tile.columns - kLastVector;

  Vec<T> ragged[kRows];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    T* c = rows[i];
    const T* addend = bias != nullptr ? bias : c;
    HWY_UNROLL(4)
    for (int j = 0; j < kVectors; ++j) {
      const Vec<T> scaled = alpha * sums[i][j];
      if (j == kVectors - 1 && lastLanes < kLanes) {
        ragged[i] = scaled;
      } else {
        const Vec<T> result =
            beta == 0 ? scaled : fma(Vec<T>::load(addend + j * kLanes), beta, scaled);
        result.store(c + j * kLanes);
      }
    }
  }

  for (int i = 0; lastLanes < kLanes && i < kRows; ++i) {
    T* c = rows[i] + kLastVector;
    finishPartOfVector(ragged[i], beta, bias != nullptr ? bias + kLastVector : c, c, lastLanes);
  }
}

NDOPS_END_TARGET_CODE
