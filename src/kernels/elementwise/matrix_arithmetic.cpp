#include "kernels/elementwise/matrix_arithmetic.h"

#include <optional>

#include "kernels/moving/plane.h"
#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/elementwise/matrix_arithmetic.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <Arithmetic Op, class V>
HWY_INLINE V combined(V x, V y) {
  if constexpr (Op == Arithmetic::Add) return x + y;
  if constexpr (Op == Arithmetic::Subtract) return x - y;
  if constexpr (Op == Arithmetic::Multiply) return x * y;
  return x / y;
}

/// `other(i, count)` gives the second operand from column i on.
template <Arithmetic Op, class T, class Other>
HWY_INLINE void combineRow(const T* x, const Other& other, T* z, LongType columns) {
  constexpr int kLanes = Vec<T>::kLanes;

  LongType i = 0;
  for (; i + kLanes <= columns; i += kLanes) {
    combined<Op>(Vec<T>::loadPastStores(x + i), other(i, kLanes)).store(z + i);
  }
  if (const LongType rest = columns - i; rest > 0) {
    combined<Op>(Vec<T>::load(x + i, rest), other(i, rest)).store(z + i, rest);
  }
}

template <Arithmetic Op, class T>
HWY_FLATTEN void combineRows(const T* x, const T* y, bool isColumn, T* z, Extent extent) {
  const auto alongRow = [y](LongType i, LongType count) HWY_ATTR {
    return count == Vec<T>::kLanes ? Vec<T>::load(y + i) : Vec<T>::load(y + i, count);
  };

  for (LongType row = 0; row < extent.rows; ++row, x += extent.columns, z += extent.columns) {
    if (isColumn) {
      const Vec<T> value = y[row];
      combineRow<Op>(
          x, [&](LongType, LongType) HWY_ATTR { return value; }, z, extent.columns);
    } else {
      combineRow<Op>(x, alongRow, z, extent.columns);
    }
  }
}

/// By Arithmetic.
template <class T>
constexpr std::array kRowLoops = {
    &combineRows<Arithmetic::Add, T>, &combineRows<Arithmetic::Subtract, T>,
    &combineRows<Arithmetic::Multiply, T>, &combineRows<Arithmetic::Divide, T>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

// A map is better at many short rows, which it gathers, and at a few long ones, which it splits.
constexpr LongType kShortestRow = 16;
constexpr LongType kFewRows = 32;
constexpr LongType kLongestRow = kGrain;

struct MatrixForm {
  Extent extent;
  bool isColumn;
};

std::optional<MatrixForm> matrixFormOf(const NDArray& y, const NDArray& z) {
  const int padding = z.rankOf() - y.rankOf();
  const LongType length = y.lengthOf();
  if (padding < 0 || length <= 1 || length >= z.lengthOf()) return std::nullopt;

  const LongType others = z.lengthOf() / length;

  // Whether y agrees with z from one end on, until all its elements are accounted for.
  const auto spans = [&](int axis, int step) {
    for (LongType seen = 1; seen < length; axis += step) {
      if (z.dims()[axis] != (axis < padding ? 1 : y.dims()[axis - padding])) return false;
      seen *= z.dims()[axis];
    }
    return true;
  };
  if (spans(z.rankOf() - 1, -1)) return MatrixForm{{others, length}, false};
  if (spans(0, 1)) return MatrixForm{{length, others}, true};
  return std::nullopt;
}

}  // namespace

bool tryMatrixArithmetic(Arithmetic op, const NDArray& x, const NDArray& y, const NDArray& z) {
  const std::optional<MatrixForm> form = matrixFormOf(y, z);
  const DataType type = z.dataType();
  if (!form || (type != FLOAT32 && type != DOUBLE) || !x.isSameShape(z)) return false;

  const LongType rows = form->extent.rows;
  const LongType columns = form->extent.columns;
  if (columns > kLongestRow || (columns < kShortestRow && rows > kFewRows)) return false;
  for (const NDArray* array : {&x, &y, &z}) {
    if (array->dataType() != type || !array->shape().isContiguous()) return false;
  }

  dispatch<RealTypes>(type, [&]<class T>() {
    const auto loop = (*NDOPS_FOR_TARGET(kRowLoops<T>))[static_cast<int>(op)];
    parallel_for(rows, grainFor(columns), [&](LongType begin, LongType end) {
      loop(x.data<T>() + begin * columns, y.data<T>() + (form->isColumn ? begin : 0),
           form->isColumn, z.data<T>() + begin * columns, {end - begin, columns});
    });
  });
  return true;
}

}  // namespace sd::kernels

#endif
