#include "kernels/levels/levels.h"

#include <span>

#define NDOPS_KERNEL_FILE "kernels/levels/levels.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using Floats = Vec<float>;
using WordTag = hn::Rebind<std::int32_t, Floats::Tag>;
using NarrowTag = hn::Rebind<std::uint8_t, Floats::Tag>;
using Words = hn::Vec<WordTag>;

constexpr int kWidth = Floats::kLanes;

template <class T>
HWY_INLINE T* rowOf(const Plane& plane, LongType row) {
  return reinterpret_cast<T*>(plane.data + row * plane.rowStride);
}

/// Calls `body(row, column, count)` for each vector. `count` is a constant but for a row's last.
template <class Body>
HWY_INLINE void forEachVector(Extent extent, Body body) {
  const LongType whole = extent.columns - extent.columns % kWidth;
  for (LongType row = 0; row < extent.rows; ++row) {
    for (LongType column = 0; column < whole; column += kWidth) body(row, column, kWidth);
  }
  for (LongType row = 0; whole < extent.columns && row < extent.rows; ++row) {
    body(row, whole, extent.columns - whole);
  }
}

/// Gives levels less their zero point.
class LevelReader {
 public:
  HWY_INLINE LevelReader(DataType type, int zeroPoint)
      : flip_(hn::Set(WordTag(), type == INT8 ? 128 : 0)),
        zeroPoint_(hn::Set(WordTag(), zeroPoint + (type == INT8 ? 128 : 0))) {}

  HWY_INLINE Words loadCentred(const std::uint8_t* from, LongType count) const {
    std::uint8_t padded[kWidth] = {};
    if (count < kWidth) from = static_cast<std::uint8_t*>(std::memcpy(padded, from, count));

    const Words levels = hn::PromoteTo(WordTag(), hn::LoadU(NarrowTag(), from));
    return hn::Sub(hn::Xor(levels, flip_), zeroPoint_);
  }

  HWY_INLINE Floats load(const std::uint8_t* from, LongType count) const {
    return hn::ConvertTo(Floats::Tag(), loadCentred(from, count));
  }

 private:
  Words flip_;
  Words zeroPoint_;
};

/// Rounds, adds the zero point and saturates.
class LevelWriter {
 public:
  HWY_INLINE explicit LevelWriter(LevelRange range)
      : range_(range),
        lowest_(range.lowest - range.zeroPoint),
        highest_(range.highest - range.zeroPoint) {}

  HWY_INLINE void store(Floats values, std::uint8_t* to, LongType count) const {
    // Adding this leaves the nearest integer in a float's low bits.
    constexpr float kRounder = 3 << 22;

    const Floats rounded = min(max(values, lowest_), highest_) + kRounder;
    const Words levels =
        hn::Add(hn::BitCast(WordTag(), rounded.raw), hn::Set(WordTag(), range_.zeroPoint));
    const auto bytes =
        hn::TruncateTo(NarrowTag(), hn::BitCast(hn::RebindToUnsigned<WordTag>(), levels));
    if (count == kWidth) return hn::StoreU(bytes, NarrowTag(), to);

    std::uint8_t padded[kWidth];
    hn::StoreU(bytes, NarrowTag(), padded);
    std::memcpy(to, padded, count);
  }

  /// Four whole vectors, `step` bytes apart.
  HWY_INLINE void store(const std::array<Floats, 4>& values, std::uint8_t* to,
                        LongType step) const {
#if HWY_TARGET == HWY_AVX2
    // Narrowing saturates, and costs one vector as much as it does four.
    const auto halvesOf = [&](Floats first, Floats second) HWY_ATTR {
      const __m256i halves = _mm256_packs_epi32(_mm256_cvtps_epi32(min(first, highest_).raw.raw),
                                                _mm256_cvtps_epi32(min(second, highest_).raw.raw));
      return _mm256_subs_epi16(
          halves, _mm256_set1_epi16(static_cast<std::int16_t>(range_.lowest - range_.zeroPoint)));
    };
    __m256i bytes =
        _mm256_packus_epi16(halvesOf(values[0], values[1]), halvesOf(values[2], values[3]));
    bytes = _mm256_add_epi8(bytes, _mm256_set1_epi8(static_cast<char>(range_.lowest)));
    bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    if (step == kWidth) return _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), bytes);

    HWY_UNROLL(4)
    for (int k = 0; k < 4; ++k) {
      const std::int64_t vector = bytes[k];
      std::memcpy(to + k * step, &vector, kWidth);
    }
#else
    HWY_UNROLL(4)
    for (int k = 0; k < 4; ++k) store(values[k], to + k * step, kWidth);
#endif
  }

 private:
  LevelRange range_;
  Floats lowest_;
  Floats highest_;
};

/// Stores `valuesAt(row, column, count)` for each vector: four at a time along the rows, and then
/// down the columns that are left.
template <class Values>
HWY_INLINE void writeLevels(Plane y, Extent extent, LevelRange range, Values valuesAt) {
  const LevelWriter writer(range);
  const auto fourFrom = [&](LongType row, LongType column, LongType down,
                            LongType across) HWY_ATTR {
    writer.store({valuesAt(row, column, kWidth), valuesAt(row + down, column + across, kWidth),
                  valuesAt(row + 2 * down, column + 2 * across, kWidth),
                  valuesAt(row + 3 * down, column + 3 * across, kWidth)},
                 rowOf<std::uint8_t>(y, row) + column, down * y.rowStride + across);
  };

  constexpr int kFour = 4 * kWidth;
  const LongType wide = extent.columns - extent.columns % kFour;
  for (LongType row = 0; wide > 0 && row < extent.rows; ++row) {
    for (LongType column = 0; column < wide; column += kFour) fourFrom(row, column, 0, kWidth);
  }

  for (LongType column = wide; column < extent.columns; column += kWidth) {
    const LongType count = std::min<LongType>(extent.columns - column, kWidth);
    LongType row = 0;
    for (; count == kWidth && row + 4 <= extent.rows; row += 4) fourFrom(row, column, 1, 0);
    for (; row < extent.rows; ++row) {
      writer.store(valuesAt(row, column, count), rowOf<std::uint8_t>(y, row) + column, count);
    }
  }
}

HWY_INLINE void storeFloats(Floats values, float* to, LongType count) {
  return count == kWidth ? values.store(to) : values.store(to, count);
}

HWY_FLATTEN void quantiseRows(Plane x, float scale, LevelRange range, Plane y, Extent extent) {
  writeLevels(y, extent, range, [&](LongType row, LongType column, LongType count) HWY_ATTR {
    const float* from = rowOf<float>(x, row) + column;
    const Floats steps = (count == kWidth ? Floats::load(from) : Floats::load(from, count)) / scale;
    return where(isNan(steps), -range.zeroPoint, steps);
  });
}

HWY_FLATTEN void dequantiseRows(Plane x, float scale, int zeroPoint, Plane y, Extent extent) {
  const LevelReader reader(x.type, zeroPoint);
  forEachVector(extent, [&](LongType row, LongType column, LongType count) HWY_ATTR {
    storeFloats(reader.load(rowOf<std::uint8_t>(x, row) + column, count) * scale,
                rowOf<float>(y, row) + column, count);
  });
}

HWY_FLATTEN void averageRows(Plane x, float scale, int zeroPoint, Extent extent, float* means) {
  // The sum of so many centred levels fits 32 bits.
  constexpr LongType kMostRows = 1 << 23;

  const LevelReader reader(x.type, zeroPoint);
  forEachVector({1, extent.columns}, [&](LongType, LongType column, LongType count) HWY_ATTR {
    Floats total = 0;
    for (LongType top = 0; top < extent.rows; top += kMostRows) {
      Words sums = hn::Zero(WordTag());
      for (LongType row = top; row < std::min(top + kMostRows, extent.rows); ++row) {
        sums = hn::Add(sums, reader.loadCentred(rowOf<std::uint8_t>(x, row) + column, count));
      }
      total = total + hn::ConvertTo(Floats::Tag(), sums);
    }
    storeFloats(total * scale / extent.rows, means + column, count);
  });
}

template <LevelArithmetic::Kind kKind>
HWY_FLATTEN void combineRows(LevelArithmetic arithmetic, Plane a, Plane b, Plane y, Extent extent) {
  const LevelReader first(a.type, arithmetic.first.zeroPoint);
  const LevelReader second(b.type, arithmetic.second.zeroPoint);
  writeLevels(
      y, extent, arithmetic.range, [&](LongType row, LongType column, LongType count) HWY_ATTR {
        const Floats left =
            first.load(rowOf<std::uint8_t>(a, row) + column, count) * arithmetic.first.factor;
        const Floats right =
            second.load(rowOf<std::uint8_t>(b, row) + column, count) * arithmetic.second.factor;
        return kKind == LevelArithmetic::Kind::Sum ? left + right : left * right;
      });
}

/// With no fused multiply-add, so that every target gives the same bits.
HWY_INLINE Floats rescaled(const Rescaling& rescaling, const SumRows& sums, LongType row,
                           LongType column) {
  const Words total = hn::Add(hn::LoadU(WordTag(), sums.data + row * sums.stride + column),
                              hn::LoadU(WordTag(), rescaling.biases + column));
  return Floats(hn::ConvertTo(Floats::Tag(), total)) * Floats::load(rescaling.factors + column) +
         Floats::load(rescaling.shifts + column);
}

HWY_FLATTEN void rescaleToFloats(Rescaling rescaling, SumRows sums, Plane y) {
  forEachVector(sums.extent, [&](LongType row, LongType column, LongType count) HWY_ATTR {
    storeFloats(rescaled(rescaling, sums, row, column), rowOf<float>(y, row) + column, count);
  });
}

HWY_FLATTEN void rescaleToLevels(Rescaling rescaling, SumRows sums, LevelRange range, Plane y) {
  writeLevels(y, sums.extent, range, [&](LongType row, LongType column, LongType) HWY_ATTR {
    return rescaled(rescaling, sums, row, column);
  });
}

/// Looks up as many whole vectors as it can, and returns the number of bytes. A shuffle reads 16
/// entries, and gives 0 for a negative index. So each run up to a byte's own adds its difference.
LongType lookUpVectors([[maybe_unused]] const std::uint8_t* differences,
                       [[maybe_unused]] const std::uint8_t* x, [[maybe_unused]] std::uint8_t* y,
                       [[maybe_unused]] LongType count) {
  LongType done = 0;
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  const hn::ScalableTag<std::uint8_t> tag;
  constexpr LongType kBytes = hn::MaxLanes(tag);

  for (; done + kBytes <= count; done += kBytes) {
    const auto bytes = hn::LoadU(tag, x + done);
    auto index = hn::And(bytes, hn::Set(tag, 127));
    auto low = hn::Zero(tag);
    auto high = hn::Zero(tag);
    HWY_UNROLL(8)
    for (int run = 0; run < 128; run += 16) {
      low = hn::Xor(low, hn::TableLookupBytesOr0(hn::LoadDup128(tag, differences + run), index));
      high = hn::Xor(high,
                     hn::TableLookupBytesOr0(hn::LoadDup128(tag, differences + 128 + run), index));
      index = hn::Sub(index, hn::Set(tag, 16));
    }
    hn::StoreU(hn::IfThenElse(hn::TestBit(bytes, hn::Set(tag, 128)), high, low), tag, y + done);
  }
#endif
  return done;
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

constexpr int kMostArrays = 3;
constexpr LongType kStagedElements = 2048;

// Bytes cost less than the additions that kGrain counts.
constexpr LongType kByteGrain = 2 * kGrain;

using DenseRowsBody = FunctionRef<void(const Plane* planes, Extent extent)>;

bool hasDenseRows(const Plane& plane) {
  return plane.columnStride == elementSize(plane.type);
}

/// Copies the planes that have other strides, a tile at a time.
void stageRows(std::span<const Plane> planes, Extent extent, DenseRowsBody body) {
  alignas(simd::kVectorBytes) std::byte tiles[kMostArrays][kStagedElements * sizeof(float)];
  const LongType width =
      std::min(extent.columns, kStagedElements / std::min<LongType>(extent.rows, 32));
  const LongType height = kStagedElements / width;

  for (LongType row = 0; row < extent.rows; row += height) {
    for (LongType column = 0; column < extent.columns; column += width) {
      const Extent part = {std::min(height, extent.rows - row),
                           std::min(width, extent.columns - column)};
      Plane dense[kMostArrays] = {};
      for (std::size_t k = 0; k < planes.size(); ++k) {
        const Plane own = planes[k].from(row, column);
        dense[k] = hasDenseRows(own) ? own : densePlane(tiles[k], own.type, part);
        if (k > 0 && !hasDenseRows(own)) copyPlane(own, dense[k], part);
      }

      body(dense, part);
      if (!hasDenseRows(planes[0])) copyPlane(dense[0], planes[0].from(row, column), part);
    }
  }
}

/// The first array is the one that is written.
void forEachDenseRows(Operands arrays, DenseRowsBody body) {
  const auto visit = [&](const Block& block) {
    Plane all[kMostArrays] = {};
    for (int k = 0; k < arrays.size(); ++k) all[k] = planeOf(block, k, arrays[k].dataType());

    const std::span<const Plane> planes(all, arrays.size());
    if (std::ranges::all_of(planes, hasDenseRows)) return body(all, {block.rows, block.columns});
    stageRows(planes, {block.rows, block.columns}, body);
  };
  if (!arrays[0].isEmpty()) Iterator(arrays).forEachBlock(visit, kByteGrain);
}

}  // namespace

void quantise(const NDArray& x, float scale, LevelRange range, const NDArray& y) {
  forEachDenseRows({y, x}, [&](const Plane* planes, Extent extent) {
    NDOPS_FOR_TARGET(quantiseRows)(planes[1], scale, range, planes[0], extent);
  });
}

void dequantise(const NDArray& x, float scale, int zeroPoint, const NDArray& y) {
  forEachDenseRows({y, x}, [&](const Plane* planes, Extent extent) {
    NDOPS_FOR_TARGET(dequantiseRows)(planes[1], scale, zeroPoint, planes[0], extent);
  });
}

void averageLevels(const NDArray& x, float scale, int zeroPoint, const NDArray& y) {
  constexpr LongType kChannelsInTask = 64;
  const LongType channels = x.sizeAt(-1);
  const LongType pixels = productOf(x.dims().first(x.rankOf() - 1).from(1));
  const LongType slabs = divideRoundingUp(channels, kChannelsInTask);
  const Plane levels = densePlane(x.bytes(), x.dataType(), {pixels, channels});

  const LongType grain = grainFor(pixels * kChannelsInTask / 4);
  parallel_for(x.sizeAt(0) * slabs, grain, [&](LongType begin, LongType end) {
    for (LongType task = begin; task < end; ++task) {
      const LongType image = task / slabs;
      const LongType first = task % slabs * kChannelsInTask;
      const Extent extent = {pixels, std::min(kChannelsInTask, channels - first)};
      float* means = y.data<float>() + image * channels + first;
      NDOPS_FOR_TARGET(averageRows)
      (levels.from(image * pixels, first), scale, zeroPoint, extent, means);
    }
  });
}

LevelTable::LevelTable(const Entries& entries) : entries_(entries), differences_(entries) {
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (k % 128 >= 16) differences_[k] ^= entries[k - 16];
  }
}

void LevelTable::lookUp(const NDArray& x, const NDArray& y) const {
  forEachDenseRows({y, x}, [&](const Plane* planes, Extent extent) {
    for (LongType row = 0; row < extent.rows; ++row) {
      const auto* from = reinterpret_cast<const std::uint8_t*>(planes[1].from(row, 0).data);
      auto* to = reinterpret_cast<std::uint8_t*>(planes[0].from(row, 0).data);
      LongType k = NDOPS_FOR_TARGET(lookUpVectors)(differences_.data(), from, to, extent.columns);
      for (; k < extent.columns; ++k) to[k] = entries_[from[k]];
    }
  });
}

void LevelArithmetic::apply(const NDArray& a, const NDArray& b, const NDArray& y) const {
  forEachDenseRows({y, a, b}, [&](const Plane* planes, Extent extent) {
    apply(planes[1], planes[2], planes[0], extent);
  });
}

void LevelArithmetic::apply(const Plane& a, const Plane& b, const Plane& y, Extent extent) const {
  if (kind == Kind::Sum) return NDOPS_FOR_TARGET(combineRows<Kind::Sum>)(*this, a, b, y, extent);
  NDOPS_FOR_TARGET(combineRows<Kind::Product>)(*this, a, b, y, extent);
}

void Rescaling::toFloats(const SumRows& sums, const Plane& y) const {
  NDOPS_FOR_TARGET(rescaleToFloats)(*this, sums, y);
}

void Rescaling::toLevels(const SumRows& sums, LevelRange range, const Plane& y) const {
  NDOPS_FOR_TARGET(rescaleToLevels)(*this, sums, range, y);
}

}  // namespace sd::kernels

#endif
