#include "blas/integer/weight_quantisers.h"

#define NDOPS_KERNEL_FILE "blas/integer/weight_quantisers.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using blas::kGroupInputs;
using Floats = Vec<float>;

/// A lane for each column. The weights are divided by their `peak`, so their squares stay in range.
struct GroupColumns {
  HWY_INLINE GroupColumns(const float* weights, LongType width, LongType count) {
    Floats notFinite = 0;
    for (int k = 0; k < kGroupInputs; ++k) {
      const float* row = weights + k * width;
      values[k] = count >= Floats::kLanes ? Floats::load(row) : Floats::load(row, count);
      peak = max(abs(values[k]), peak);
      notFinite = fma(values[k], 0, notFinite);
    }

    peak = peak + notFinite;
    const Floats inverse = 1 / peak;
    for (Floats& value : values) value = value * inverse;
  }

  Floats values[kGroupInputs];
  Floats peak = 0x1p-100F;
};

/// A weight is (level - zero) * step.
struct Grid {
  HWY_INLINE Floats levelOf(Floats weight, Floats inverseStep, int highest) const {
    return hn::Round(min(max(fma(weight, inverseStep, zero), 0), highest).raw);
  }

  Floats step;
  Floats zero;
};

/// Adds `bias` to the bits that bfloat16 lacks, and drops them.
HWY_INLINE Floats narrowed(Floats x, std::uint32_t bias) {
  const hn::RebindToUnsigned<Floats::Tag> bits;
  const Floats rounded = hn::BitCast(
      Floats::Tag(), hn::And(bitsOf(x) + hn::Set(bits, bias), hn::Set(bits, 0xFFFF0000U)));
  return where(isNan(x), std::numeric_limits<float>::quiet_NaN(), rounded);
}

HWY_INLINE Grid byteGridFor(const GroupColumns& group) {
  Floats squares[2] = {0, 0};
  for (int k = 0; k < kGroupInputs / 2; ++k) {
    const Floats second = group.values[k + kGroupInputs / 2];
    squares[0] = fma(group.values[k], group.values[k], squares[0]);
    squares[1] = fma(second, second, squares[1]);
  }

  // Rounding adds at most 2 to the length of a half.
  const Floats step = max(sqrt(max(squares[0], squares[1])) / 178.9F, 1.0F / 127);
  return {narrowed(step * group.peak, 0xFFFF), 128};
}

/// Starts from the range of the weights, and fits the grid to the levels and those to the grid by
/// turns, by least squares.
HWY_INLINE Grid nibbleGridFor(const GroupColumns& group) {
  constexpr int kRounds = 4;

  Floats low = 0;
  Floats high = 0x1p-20F;
  Floats mean = 0;
  for (const Floats value : group.values) {
    low = min(value, low);
    high = max(value, high);
    mean = fma(value, 1.0F / kGroupInputs, mean);
  }

  Grid grid = {(high - low) / 15, 15 * low / (low - high)};
  for (int round = 0; round < kRounds; ++round) {
    const Floats inverseStep = 1 / grid.step;
    Floats levels = 0;
    Floats squares = 0;
    Floats products = 0;
    for (const Floats value : group.values) {
      const Floats level = grid.levelOf(value, inverseStep, 15);
      levels = levels + level;
      squares = fma(level, level, squares);
      products = fma(level, value, products);
    }

    const Floats spread = squares - levels * levels / kGroupInputs;
    const Floats step = (products - levels * mean) / spread;
    const auto isSound = spread > 1 && step > grid.step / 2;
    grid = {where(isSound, step, grid.step),
            where(isSound, levels / kGroupInputs - mean / step, grid.zero)};
  }
  return {narrowed(grid.step * group.peak, 0x8000), 8 - narrowed(8 - grid.zero, 0x8000)};
}

HWY_FLATTEN inline void quantiseColumns(const float* weights, LongType width, int bits,
                                        std::uint8_t* levels, float* scales, float* offsets) {
  const hn::Rebind<std::uint8_t, Floats::Tag> bytes;
  for (LongType left = 0; left < width; left += Floats::kLanes) {
    const LongType count = std::min<LongType>(width - left, Floats::kLanes);
    const GroupColumns group(weights + left, width, count);
    const Grid grid = bits == 8 ? byteGridFor(group) : nibbleGridFor(group);
    grid.step.store(scales + left, count);
    narrowed((1 << (bits - 1)) - grid.zero, 0x8000).store(offsets + left, count);

    const Floats inverseStep = group.peak / grid.step;
    for (int k = 0; k < kGroupInputs; ++k) {
      const Floats level = grid.levelOf(group.values[k], inverseStep, (1 << bits) - 1);
      std::uint8_t row[Floats::kLanes];
      hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(level.raw)), bytes, row);
      if (count == Floats::kLanes) {
        std::memcpy(levels + k * width + left, row, sizeof(row));
      } else {
        std::memcpy(levels + k * width + left, row, count);
      }
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

void sd::blas::quantiseGroupOfWeights(const float* weights, LongType width, int bits,
                                      std::uint8_t* levels, float* scales, float* offsets) {
  NDOPS_FOR_TARGET(quantiseColumns)(weights, width, bits, levels, scales, offsets);
}

#endif
