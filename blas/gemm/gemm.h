#pragma once

#include "blas/epilogue.h"
#include "blas/matrix.h"

namespace sd::blas {

/// With so few rows or columns in c, packing the other operand costs more than multiplying by it.
inline constexpr LongType kMostRowsForDots = 4;

/// c = alpha a b + beta c, and then the epilogue unless that is null. T is float or double. For
/// float, b may be stored as float16 or bfloat16 if the rows of c are dense.
template <class T, class Stored>
void gemm(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha, T beta,
          const Epilogue* epilogue = nullptr);

}  // namespace sd::blas
