// Triangular work on matrices that stay in cache, where OpenBLAS spends most of its time packing.
// All of it is done by the tiles of our products, on the calling thread.
#pragma once

#include "blas/product.h"

namespace sd::blas {

/// Whether the functions below take square matrices of this order, and are quicker than LAPACK.
bool suitsSubstitution(LongType order);

/// Replaces the upper triangle of `a`, which is dense and row-major, by the u with uᵀ u = a.
/// Returns the first row whose pivot is not positive, or else the order.
template <class T>
LongType factorCholeskyByRows(Matrix<T> a);

/// Replaces what getrf left, which is dense and column-major, by the inverse of L U.
template <class T>
void invertFactors(Matrix<T> lu);

}  // namespace sd::blas
