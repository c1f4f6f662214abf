#include "blas/byte_convolution/winograd_transforms.h"

#define NDOPS_KERNEL_FILE "blas/byte_convolution/winograd_transforms.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using ShortTag = hn::ScalableTag<std::int16_t>;
using Shorts = hn::Vec<ShortTag>;

// Unsigned, since they wrap round.
using SumTag = hn::ScalableTag<std::uint32_t>;
using Sums = hn::Vec<SumTag>;

constexpr LongType kShorts = hn::MaxLanes(ShortTag());
constexpr LongType kSums = hn::MaxLanes(SumTag());
constexpr LongType kColumns = 2 * kSums;

// Where each row of positions begins. The parts are those for the points 0 and infinity, 1 and -1,
// and 2 and -2.
constexpr LongType kRowStarts[] = {0, 12, 18, 24, 30, 6};

template <class V>
HWY_INLINE V twice(V x) {
  return hn::Add(x, x);
}

template <class V>
HWY_INLINE V fourTimes(V x) {
  return hn::ShiftLeft<2>(x);
}

HWY_INLINE std::array<Shorts, 6> transformPixels(const std::array<Shorts, 6>& d) {
  const Shorts even = hn::Sub(d[4], fourTimes(d[2]));
  const Shorts odd = hn::Sub(d[3], fourTimes(d[1]));
  const Shorts nearEven = hn::Sub(d[4], d[2]);
  const Shorts nearOdd = twice(hn::Sub(d[3], d[1]));
  return {hn::Add(fourTimes(hn::Sub(d[0], d[2])), nearEven),
          hn::Add(even, odd),
          hn::Sub(even, odd),
          hn::Add(nearEven, nearOdd),
          hn::Sub(nearEven, nearOdd),
          hn::Sub(hn::Sub(d[5], d[3]), twice(nearOdd))};
}

/// The last vector overlaps the one before it.
HWY_FLATTEN void transformImages(const std::uint8_t* const* pixels, LongType channels, int flip,
                                 int zeroPoint, std::int16_t* to, LongType step) {
  const hn::Rebind<std::uint8_t, ShortTag> narrow;
  const Shorts flips = hn::Set(ShortTag(), static_cast<std::int16_t>(flip));

  // An image of one level is 36 times that at position (1, 1), and 0 at the others.
  const Shorts centre = hn::Set(ShortTag(), static_cast<std::int16_t>(36 * zeroPoint));

  for (LongType next = 0; next < channels; next += kShorts) {
    const LongType first = std::min(next, channels - kShorts);
    std::array<Shorts, 6> halfway[6];
    for (int j = 0; j < 6; ++j) {
      std::array<Shorts, 6> column;
      HWY_UNROLL(6)
      for (int i = 0; i < 6; ++i) {
        const auto bytes = hn::LoadU(narrow, pixels[6 * i + j] + first);
        column[i] = hn::Xor(hn::PromoteTo(ShortTag(), bytes), flips);
      }
      column = transformPixels(column);
      HWY_UNROLL(6)
      for (int i = 0; i < 6; ++i) halfway[i][j] = column[i];
    }

    for (int i = 0; i < 6; ++i) {
      std::array<Shorts, 6> row = transformPixels(halfway[i]);
      if (i == 1) row[1] = hn::Sub(row[1], centre);
      HWY_UNROLL(6)
      for (int j = 0; j < 6; ++j)
        hn::StoreU(row[j], ShortTag(), to + (kRowStarts[i] + j) * step + first);
    }
  }
}

/// The polynomial a + b t + c t² at t and -t, for t of 1 or 2.
template <int kPoint>
HWY_INLINE std::array<Shorts, 2> valuesAt(Shorts a, Shorts b, Shorts c) {
  const Shorts even = hn::Add(a, kPoint == 1 ? c : fourTimes(c));
  const Shorts odd = kPoint == 1 ? b : twice(b);
  return {hn::Add(even, odd), hn::Sub(even, odd)};
}

/// Moves `to` on to the next six positions.
HWY_INLINE void storeTaps(Shorts a, Shorts b, Shorts c, std::int16_t*& to, LongType step) {
  const std::array<Shorts, 2> near = valuesAt<1>(a, b, c);
  const std::array<Shorts, 2> far = valuesAt<2>(a, b, c);
  const Shorts values[] = {a, near[0], near[1], far[0], far[1], c};
  HWY_UNROLL(6)
  for (int j = 0; j < 6; ++j, to += step) hn::StoreU(values[j], ShortTag(), to);
}

template <int kPoint>
HWY_INLINE void storeTapsAt(const Shorts* g, std::int16_t*& to, LongType step) {
  const std::array<Shorts, 2> a = valuesAt<kPoint>(g[0], g[3], g[6]);
  const std::array<Shorts, 2> b = valuesAt<kPoint>(g[1], g[4], g[7]);
  const std::array<Shorts, 2> c = valuesAt<kPoint>(g[2], g[5], g[8]);
  storeTaps(a[0], b[0], c[0], to, step);
  storeTaps(a[1], b[1], c[1], to, step);
}

template <int kPart>
HWY_FLATTEN void transformFilters(const std::int8_t* from, LongType pairs,
                                  const std::int16_t* zeroPoints, std::int16_t* to, LongType step) {
  constexpr LongType kRow = 2 * kColumns;
  const hn::Rebind<std::int8_t, ShortTag> narrow;

  // Each part fetches a third of the taps that follow.
  const std::int8_t* ahead = from + (9 + 3 * kPart) * kRow * pairs;

  for (LongType pair = 0; pair < pairs; ++pair, from += 9 * kRow, ahead += 3 * kRow) {
    HWY_UNROLL(3)
    for (LongType k = 0; k < 3 * kRow; k += 64) __builtin_prefetch(ahead + k, 0, 2);

    for (LongType first = 0; first < kRow; first += kShorts) {
      Shorts g[9];
      HWY_UNROLL(9)
      for (int tap = 0; tap < 9; ++tap) {
        g[tap] = hn::PromoteTo(ShortTag(), hn::LoadU(narrow, from + tap * kRow + first));
      }
      if (zeroPoints != nullptr) {
        HWY_UNROLL(9)
        for (Shorts& level : g) level = hn::Sub(level, hn::LoadU(ShortTag(), zeroPoints + first));
      }

      std::int16_t* place = to + pair * kRow + first;
      if constexpr (kPart == 0) {
        storeTaps(g[0], g[1], g[2], place, step);
        storeTaps(g[6], g[7], g[8], place, step);
      } else {
        storeTapsAt<kPart>(g, place, step);
      }
    }
  }
}

/// 24 times the four outputs.
HWY_INLINE std::array<Sums, 4> transformProducts(const std::array<Sums, 6>& m) {
  const Sums nearEven = fourTimes(hn::Add(m[1], m[2]));
  const Sums nearOdd = fourTimes(hn::Sub(m[1], m[2]));
  const Sums farEven = hn::Add(m[3], m[4]);
  const Sums farOdd = twice(hn::Sub(m[3], m[4]));
  const auto sixTimes = [](Sums x) HWY_ATTR { return twice(hn::Add(twice(x), x)); };
  return {hn::Sub(hn::Add(sixTimes(m[0]), farEven), nearEven), hn::Sub(farOdd, nearOdd),
          hn::Sub(fourTimes(farEven), nearEven),
          hn::Sub(fourTimes(hn::Add(sixTimes(m[5]), farOdd)), nearOdd)};
}

HWY_FLATTEN void transformSums(const std::int32_t* from, LongType step, LongType tiles,
                               std::int32_t* to) {
  constexpr std::uint32_t kNinth = 0x38E38E39;
  static_assert(kNinth * 9 == 1);
  const hn::RebindToSigned<SumTag> exact;

  for (LongType tile = 0; tile < tiles; ++tile) {
    for (LongType first = 0; first < kColumns; first += kSums) {
      const auto* products = reinterpret_cast<const std::uint32_t*>(from + tile * kColumns + first);
      std::array<Sums, 6> halfway[4];
      for (int j = 0; j < 6; ++j) {
        std::array<Sums, 6> column;
        HWY_UNROLL(6)
        for (int i = 0; i < 6; ++i)
          column[i] = hn::LoadU(SumTag(), products + (kRowStarts[i] + j) * step);

        const std::array<Sums, 4> outputs = transformProducts(column);
        HWY_UNROLL(4)
        for (int i = 0; i < 4; ++i) halfway[i][j] = outputs[i];
      }

      for (int i = 0; i < 4; ++i) {
        const std::array<Sums, 4> row = transformProducts(halfway[i]);
        HWY_UNROLL(4)
        for (int j = 0; j < 4; ++j) {
          const auto sums = hn::BitCast(exact, hn::Mul(row[j], hn::Set(SumTag(), kNinth)));
          hn::StoreU(hn::ShiftRight<6>(sums), exact,
                     to + (4 * (i * tiles + tile) + j) * kColumns + first);
        }
      }
    }
  }
}

constexpr blas::IntegerWinograd kIntegerWinograd = {
    &transformImages,
    {&transformFilters<0>, &transformFilters<1>, &transformFilters<2>},
    &transformSums};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::blas::IntegerWinograd& sd::blas::integerWinograd() {
  return *NDOPS_FOR_TARGET(kIntegerWinograd);
}

#endif
