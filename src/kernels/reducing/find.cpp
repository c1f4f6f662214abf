#include "kernels/reducing/find.h"

#define NDOPS_KERNEL_FILE "kernels/reducing/find.cpp"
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

  const hn::ScalableTag<T> tag;
  const hn::RebindToUnsigned<decltype(tag)> rowTag;
  const auto lanes = static_cast<LongType>(hn::Lanes(tag));
  const auto rowAt = [=](LongType row)
                         HWY_ATTR { return reinterpret_cast<const T*>(values + row * rowStride); };

  LongType column = 0;
  for (; column + lanes <= extent.columns; column += lanes) {
    const auto pattern = hn::LoadU(tag, wanted + column);
    auto first = hn::Set(rowTag, kNowhere);
    for (LongType row = extent.rows - 1; row >= 0; --row) {
      const auto equal =
          hn::RebindMask(rowTag, hn::Eq(hn::LoadU(tag, rowAt(row) + column), pattern));
      first = hn::IfThenElse(equal, hn::Set(rowTag, static_cast<Row>(row)), first);
    }
    hn::StoreU(first, rowTag, found + column);
  }
  for (; column < extent.columns; ++column) {
    LongType row = 0;
    while (row < extent.rows && !(rowAt(row)[column] == wanted[column])) ++row;
    found[column] = row < extent.rows ? static_cast<Row>(row) : kNowhere;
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
