#include "kernels/indexing/scatter_loops.h"

#define NDOPS_KERNEL_FILE "kernels/indexing/scatter_loops.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
HWY_INLINE V checkedQuotient(V a, V b) {
  if constexpr (std::is_integral_v<V>) {
    require(b != 0, "integer division by zero");
    if constexpr (std::is_signed_v<V>) {
      require(b != -1 || a != std::numeric_limits<V>::min(), "the quotient {} / -1 overflows", a);
    }
  }
  return a / b;
}

template <Combine kCombine, class V>
HWY_INLINE V combined(V a, V u) {
  switch (kCombine) {
    case Combine::Add: return a + u;
    case Combine::Subtract: return a - u;
    case Combine::Multiply: return a * u;
    case Combine::Divide: return checkedQuotient(a, u);
    case Combine::ReverseSubtract: return u - a;
    case Combine::ReverseDivide: return checkedQuotient(u, a);
    case Combine::Max: return where(isNan(u), u, max(u, a));
    case Combine::Min: return where(isNan(u), u, min(u, a));
    default: return u;
  }
}

template <Combine kCombine, class T>
void combineRows(std::span<const RowUpdate> updates, LongType length) {
  if (length == 1) {
    for (const auto [row, update] : updates) {
      T& a = *reinterpret_cast<T*>(row);
      a = combined<kCombine>(a, *reinterpret_cast<const T*>(update));
    }
    return;
  }

  for (const auto [row, update] : updates) {
    T* __restrict a = reinterpret_cast<T*>(row);
    const T* __restrict u = reinterpret_cast<const T*>(update);

    LongType i = 0;
    if constexpr (std::is_floating_point_v<T>) {
      for (; i + Vec<T>::kLanes <= length; i += Vec<T>::kLanes) {
        combined<kCombine>(Vec<T>::load(a + i), Vec<T>::load(u + i)).store(a + i);
      }
      // The compiler need not vectorise a remainder that it knows to be short.
      if (length - i >= Vec<T>::kLanes) __builtin_unreachable();
    }
    for (; i < length; ++i) a[i] = combined<kCombine>(a[i], u[i]);
  }
}

template <class T>
void assignRows(std::span<const RowUpdate> updates, LongType length) {
  if (length == 1) {
    for (const auto [row, update] : updates) std::memcpy(row, update, sizeof(T));
  } else {
    for (const auto [row, update] : updates) std::memcpy(row, update, length * sizeof(T));
  }
}

template <class T>
ScatterLoop arithmeticLoop(Combine combine) {
  switch (combine) {
    case Combine::Add: return &combineRows<Combine::Add, T>;
    case Combine::Subtract: return &combineRows<Combine::Subtract, T>;
    case Combine::Multiply: return &combineRows<Combine::Multiply, T>;
    case Combine::Divide: return &combineRows<Combine::Divide, T>;
    case Combine::ReverseSubtract: return &combineRows<Combine::ReverseSubtract, T>;
    case Combine::ReverseDivide: return &combineRows<Combine::ReverseDivide, T>;
    case Combine::Max: return &combineRows<Combine::Max, T>;
    default: return &combineRows<Combine::Min, T>;
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

DataType scatterType(Combine combine, DataType type) {
  if (combine == Combine::Assign) return type;
  if (isFloat(type)) return computeType(type);
  if (type == UINT32) return INT64;

  // In a wider type, a quotient past the range would go unnoticed.
  if (isDivision(combine) && !isUnsigned(type) && type != BOOL) return type;
  return elementSize(type) < 4 ? INT32 : type;
}

ScatterLoop scatterLoop(Combine combine, DataType type) {
  if (combine == Combine::Assign) {
    return dispatchWidth(type, []<class T>() { return &HWY_NAMESPACE::assignRows<T>; });
  }
  if (isFloat(type)) {
    return dispatch<RealTypes>(
        type, [=]<class T>() { return NDOPS_FOR_TARGET(arithmeticLoop<T>)(combine); });
  }

  if (elementSize(type) < 4) {
    return dispatch<TypeList<std::int8_t, std::int16_t>>(type, [=]<class T>() {
      return combine == Combine::Divide ? &HWY_NAMESPACE::combineRows<Combine::Divide, T>
                                        : &HWY_NAMESPACE::combineRows<Combine::ReverseDivide, T>;
    });
  }

  // Integers wait for memory, not for arithmetic: the baseline's loops serve every target.
  return dispatch<TypeList<std::int32_t, LongType, std::uint64_t>>(
      type, [=]<class T>() { return HWY_NAMESPACE::arithmeticLoop<T>(combine); });
}

}  // namespace sd::kernels

#endif
