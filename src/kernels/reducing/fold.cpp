#include "kernels/reducing/fold.h"

#define NDOPS_KERNEL_FILE "kernels/reducing/fold.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <Fold kFold, class T>
constexpr T identityOf() {
  using Limits = std::numeric_limits<T>;
  switch (kFold) {
    case Fold::Product: return 1;
    case Fold::Max:
    case Fold::MaxNumber: return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    case Fold::Min:
    case Fold::MinNumber: return Limits::has_infinity ? Limits::infinity() : Limits::max();
    default: return 0;
  }
}

/// Takes one more value into a total.
template <Fold kFold, class V>
HWY_INLINE V absorb(V total, V x) {
  if constexpr (kFold == Fold::Sum) {
    return total + x;
  } else if constexpr (kFold == Fold::SumOfSquares && Number<V>) {
    return total + x * x;
  } else if constexpr (kFold == Fold::SumOfSquares) {
    return fma(x, x, total);
  } else if constexpr (kFold == Fold::Product) {
    return total * x;
  } else {
    const V extreme =
        kFold == Fold::Max || kFold == Fold::MaxNumber ? max(x, total) : min(x, total);
    return kFold == Fold::Max || kFold == Fold::Min ? V(where(isNan(x), x, extreme)) : extreme;
  }
}

/// Joins two totals.
template <Fold kFold, class V>
HWY_INLINE V merge(V a, V b) {
  return absorb<(kFold == Fold::SumOfSquares ? Fold::Sum : kFold)>(a, b);
}

template <Fold kFold, class T>
HWY_INLINE T mergeLanes(Vec<T> totals) {
  if constexpr (kFold == Fold::Sum || kFold == Fold::SumOfSquares) {
    return sumOfLanes(totals);
  } else if constexpr (kFold == Fold::Product) {
    T lanes[Vec<T>::kLanes];
    totals.store(lanes);
    for (int i = 1; i < Vec<T>::kLanes; ++i) lanes[0] *= lanes[i];
    return lanes[0];
  } else {
    if (isNan(totals).any()) return std::numeric_limits<T>::quiet_NaN();
    return kFold == Fold::Max || kFold == Fold::MaxNumber ? maxOfLanes(totals) : minOfLanes(totals);
  }
}

template <Fold kFold, class T>
void start(std::byte* totals, LongType count) {
  for (LongType i = 0; i < count; ++i) reinterpret_cast<T*>(totals)[i] = identityOf<kFold, T>();
}

template <Fold kFold, class T>
HWY_NOINLINE void along(std::byte* totalBytes, const std::byte* values, LongType count) {
  T& total = *reinterpret_cast<T*>(totalBytes);
  const T* x = reinterpret_cast<const T*>(values);
  constexpr T kIdentity = identityOf<kFold, T>();

  if constexpr (std::is_integral_v<T>) {
    T sum = total;
    for (LongType i = 0; i < count; ++i) sum = absorb<kFold>(sum, x[i]);
    total = sum;
  } else {
    // Independent totals hide the latency, and keep each of them short and so accurate.
    constexpr int kLanes = Vec<T>::kLanes;
    constexpr int kTotals = std::max<int>(4, 128 / sizeof(Vec<T>));
    Vec<T> totals[kTotals];
    for (Vec<T>& each : totals) each = kIdentity;

    LongType i = 0;
    for (; i + kTotals * kLanes <= count; i += kTotals * kLanes) {
      HWY_UNROLL(32)
      for (int k = 0; k < kTotals; ++k) {
        totals[k] = absorb<kFold>(totals[k], Vec<T>::load(x + i + k * kLanes));
      }
    }
    for (; i + kLanes <= count; i += kLanes)
      totals[0] = absorb<kFold>(totals[0], Vec<T>::load(x + i));
    if (i < count) totals[1] = absorb<kFold>(totals[1], Vec<T>::load(x + i, count - i, kIdentity));

    HWY_UNROLL(5)
    for (int half = kTotals / 2; half > 0; half /= 2) {
      HWY_UNROLL(16)
      for (int k = 0; k < half; ++k) totals[k] = merge<kFold>(totals[k], totals[k + half]);
    }
    total = merge<kFold>(total, mergeLanes<kFold>(totals[0]));
  }
}

/// Takes `kRows` rows at once, so that the totals are loaded and stored only once for them all.
template <Fold kFold, class T, int kRows>
HWY_INLINE void absorbRows(T* __restrict totals, const T* __restrict x, LongType step,
                           LongType columns) {
  LongType i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (; i + Vec<T>::kLanes <= columns; i += Vec<T>::kLanes) {
      Vec<T> group = identityOf<kFold, T>();
      HWY_UNROLL(8)
      for (int k = 0; k < kRows; ++k) group = absorb<kFold>(group, Vec<T>::load(x + k * step + i));
      merge<kFold>(Vec<T>::load(totals + i), group).store(totals + i);
    }
    if (const LongType rest = columns - i; rest > 0) {
      Vec<T> group = identityOf<kFold, T>();
      for (int k = 0; k < kRows; ++k) {
        group = absorb<kFold>(group, Vec<T>::load(x + k * step + i, rest));
      }
      merge<kFold>(Vec<T>::load(totals + i, rest), group).store(totals + i, rest);
    }
  } else {
    static_assert(kRows == 1);
    for (; i < columns; ++i) totals[i] = absorb<kFold>(totals[i], x[i]);
  }
}

template <Fold kFold, class T>
void across(std::byte* totalBytes, const std::byte* values, LongType rowStride, Extent extent) {
  T* totals = reinterpret_cast<T*>(totalBytes);
  const T* x = reinterpret_cast<const T*>(values);
  const LongType step = rowStride / LongType{sizeof(T)};

  LongType row = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (; row + 8 <= extent.rows; row += 8) {
      absorbRows<kFold, T, 8>(totals, x + row * step, step, extent.columns);
    }
  }
  for (; row < extent.rows; ++row) {
    absorbRows<kFold, T, 1>(totals, x + row * step, step, extent.columns);
  }
}

template <Fold kFold, class T>
void eachRow(std::byte* totals, const std::byte* values, LongType rowStride, Extent extent) {
  for (LongType row = 0; row < extent.rows; ++row) {
    reinterpret_cast<T*>(totals)[row] = identityOf<kFold, T>();
    along<kFold, T>(totals + row * sizeof(T), values + row * rowStride, extent.columns);
  }
}

template <Fold kFold, class T>
constexpr FoldLoops kLoops = {&start<kFold, T>, &along<kFold, T>, &across<kFold, T>,
                              &eachRow<kFold, T>};

template <class T>
const FoldLoops& loopsOf(Fold fold) {
  constexpr bool kHasNan = std::is_floating_point_v<T>;

  // Wrapping sums and products do not depend on the sign.
  using Wrapping =
      typename std::conditional_t<kHasNan, std::type_identity<T>, std::make_unsigned<T>>::type;

  switch (fold) {
    case Fold::Sum: return kLoops<Fold::Sum, Wrapping>;
    case Fold::SumOfSquares: return kLoops<Fold::SumOfSquares, Wrapping>;
    case Fold::Product: return kLoops<Fold::Product, Wrapping>;
    case Fold::Max: return kLoops<(kHasNan ? Fold::Max : Fold::MaxNumber), T>;
    case Fold::Min: return kLoops<(kHasNan ? Fold::Min : Fold::MinNumber), T>;
    case Fold::MaxNumber: return kLoops<Fold::MaxNumber, T>;
    default: return kLoops<Fold::MinNumber, T>;
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::kernels::FoldLoops& sd::kernels::foldLoops(Fold fold, DataType type) {
  return dispatch<ComputeTypes>(
      type, [fold]<class T>() -> const FoldLoops& { return NDOPS_FOR_TARGET(loopsOf<T>)(fold); });
}

#endif
