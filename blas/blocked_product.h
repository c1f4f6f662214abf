// Our own products of floats and doubles, on the calling thread. An element's bits do not depend on
// how many of its neighbours are computed with it, so threads may divide c as they like.
#pragma once

#include "blas/product.h"

namespace sd::blas {

/// c = alpha a b + beta c, where c has dense rows and no extent is 0.
template <class T>
struct Product {
  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
  T alpha;
  T beta;
};

/// The rows of b to take at a time. It settles the order of the sums, so ask it of a whole product.
template <class T>
LongType depthStepFor(const Product<T>& product);

template <class T>
void multiplyInBlocks(const Product<T>& product, LongType depthStep);

/// For a b that is in cache, and whose dense rows can be read in whole vectors. It may have no
/// rows.
template <class T>
void multiplyUnpacked(const Product<T>& product);

/// Copies b into the panels that tiles read fastest: see ProductLoops::pack.
template <class T>
void packIntoPanels(Matrix<const T> b, T* panels);

/// As multiplyInBlocks, with the elements of b taken from its panels.
template <class T>
void multiplyByPanels(const Product<T>& product, const T* panels);

}  // namespace sd::blas
