// The inner loops of our own matrix products. blas/blocked_product.h drives them.
#pragma once

#include "blas/product.h"

namespace sd::blas {

inline constexpr int kTileRows = 6;
inline constexpr int kMostTileVectors = 4;

/// A part of c = alpha a b + beta c that fits in registers. The rows of b and c are dense, and
/// those of b can be read in whole vectors.
template <class T>
struct Tile {
  const T* a;
  LongType aRowStride;
  LongType aColumnStride;
  const T* b;
  LongType bRowStride;
  T* c;
  LongType cRowStride;
  LongType depth;
  LongType columns;
  T alpha;
  T beta;

  /// `depth` cache lines, `aheadStride` apart, to fetch meanwhile for later tiles.
  const T* ahead;
  LongType aheadStride;
};

template <class T>
struct ProductLoops {
  int lanes;

  /// The columns of the widest tile.
  int panelColumns;

  /// By the number of rows and of vectors across, each less one.
  void (*tiles[kTileRows][kMostTileVectors])(const Tile<T>&);

  /// Copies b, whose rows are dense, into panels: dense matrices of `panelColumns` columns each,
  /// padded with zeros to whole vectors.
  void (*pack)(Matrix<const T> b, T* panels);

  /// c = alpha a bᵀ + beta c as dot products of dense rows, for an `a` of few rows.
  void (*dots)(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta);

  /// c += alpha a b, for an `a` of one row. The rows of b and c are dense.
  void (*addWeightedRows)(Matrix<const T> a, Matrix<const T> b, T* c, T alpha);
};

/// For float and double.
template <class T>
const ProductLoops<T>& productLoops();

/// The whole product, wrapping, for std::uint32_t and std::uint64_t. All rows are dense.
template <class T>
void multiplyIntegers(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta);

}  // namespace sd::blas
