#include "kernels/find.h"

#define NDOPS_KERNEL_FILE "kernels/find.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
LongType findAlong(const std::byte* wantedBytes, const std::byte* values, LongType count) {
  const T wanted = *reinterpret_cast<const T*>(wantedBytes);
  const T* x = reinterpret_cast<const T*>(values);

  const hn::ScalableTag<T> tag;
  const auto lanes = static_cast<LongType>(hn::Lanes(tag));
  const auto pattern = hn::Set(tag, wanted);

  LongType i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto equal = hn::Eq(hn::LoadU(tag, x + i), pattern);
    if (!hn::AllFalse(tag, equal)) return i + hn::FindFirstTrue(tag, equal);
  }
  for (; i < count; ++i) {
    if (x[i] == wanted) return i;
  }
  return -1;
}

template <class T>
void findAcross(const std::byte* wantedBytes, const std::byte* formerBytes, const std::byte* values,
                LongType rowStride, Extent extent, LongType firstRow,
                LongType* __restrict positions) {
  const T* wanted = reinterpret_cast<const T*>(wantedBytes);
  const T* former = reinterpret_cast<const T*>(formerBytes);

  // Row numbers as wide as the values share their vector lanes.
  using Row = hwy::MakeUnsigned<T>;
  constexpr Row kNowhere = SliceWalk::kMaxRowsAcross;
  Row found[SliceWalk::kMaxWidth];
  for (LongType i = 0; i < extent.columns; ++i) found[i] = kNowhere;

  for (LongType row = extent.rows - 1; row >= 0; --row) {
    const T* x = reinterpret_cast<const T*>(values + row * rowStride);
    const auto number = static_cast<Row>(row);
    for (LongType i = 0; i < extent.columns; ++i) found[i] = x[i] == wanted[i] ? number : found[i];
  }

  for (LongType i = 0; i < extent.columns; ++i) {
    const bool isNew = (found[i] != kNowhere) & ((wanted[i] != former[i]) | (positions[i] < 0));
    positions[i] = isNew ? firstRow + static_cast<LongType>(found[i]) : positions[i];
  }
}

template <class T>
constexpr FindLoops kFindLoops = {&findAlong<T>, &findAcross<T>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::kernels::FindLoops& sd::kernels::findLoops(DataType type) {
  const auto loopsOf = []<class T>() { return NDOPS_FOR_TARGET(kFindLoops<T>); };
  return *(isFloat(type) ? dispatch<RealTypes>(type, loopsOf) : dispatchWidth(type, loopsOf));
}

#endif
