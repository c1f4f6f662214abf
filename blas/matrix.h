#pragma once

#include <type_traits>

#include "kernels/moving/convert.h"
#include "ndops/dims.h"

namespace sd::blas {

/// Borrowed memory, with strides in elements.
template <class T>
struct Matrix {
  T* data;
  LongType rows;
  LongType columns;
  LongType rowStride;
  LongType columnStride = 1;

  T& operator()(LongType row, LongType column) const {
    return data[row * rowStride + column * columnStride];
  }

  Matrix transposed() const { return {data, columns, rows, columnStride, rowStride}; }

  Matrix rowRange(LongType first, LongType count) const {
    return {data + first * rowStride, count, columns, rowStride, columnStride};
  }

  Matrix columnRange(LongType first, LongType count) const {
    return {data + first * columnStride, rows, count, rowStride, columnStride};
  }

  Matrix withRowsReversed() const {
    return {data + (rows - 1) * rowStride, rows, columns, -rowStride, columnStride};
  }

  bool hasDenseRows() const { return columnStride == 1 || columns == 1; }

  operator Matrix<const T>() const { return {data, rows, columns, rowStride, columnStride}; }
};

/// A matrix that is read, in a signature whose T another parameter decides.
template <class T>
using Operand = std::type_identity_t<Matrix<const T>>;

template <class T>
kernels::Plane planeOf(Matrix<T> m) {
  using Element = std::remove_const_t<T>;
  constexpr LongType kWidth = sizeof(T);
  return {.data = reinterpret_cast<std::byte*>(const_cast<Element*>(m.data)),
          .type = dataTypeOf<Element>(),
          .rowStride = m.rowStride * kWidth,
          .columnStride = m.columnStride * kWidth};
}

/// On the calling thread.
template <class T>
void copyMatrix(Operand<T> source, Matrix<T> target) {
  if (target.columnStride != 1 && target.rowStride == 1) {
    source = source.transposed();
    target = target.transposed();
  }
  kernels::convert(planeOf(source), planeOf(target), {target.rows, target.columns});
}

/// With a factor of 0, m may hold anything beforehand.
template <class T>
void scale(Matrix<T> m, T factor) {
  if (factor == 1) return;
  for (LongType i = 0; i < m.rows; ++i) {
    for (LongType j = 0; j < m.columns; ++j) m(i, j) = factor == 0 ? 0 : factor * m(i, j);
  }
}

constexpr LongType roundUp(LongType count, LongType unit) {
  return divideRoundingUp(count, unit) * unit;
}

/// `step`, lowered until its multiples divide `length` about evenly.
constexpr LongType evenStep(LongType length, LongType step) {
  return length <= step ? length : divideRoundingUp(length, divideRoundingUp(length, step));
}

/// A view of a matrix with dense rows.
template <class T>
NDArray arrayOver(Matrix<T> m) {
  return {m.data, Shape(dataTypeOf<T>(), {m.rows, m.columns}, {m.rowStride, 1}, 'c')};
}

}  // namespace sd::blas
