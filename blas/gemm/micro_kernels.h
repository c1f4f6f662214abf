// The inner loops of GEMM. A micro-kernel keeps a tile of c in registers while it runs through the
// depth: it broadcasts elements of a, and reads rows of b as vectors.
#pragma once

#include "blas/matrix.h"
#include "ndops/half.h"

namespace sd::blas {

inline constexpr int kTileRows = 6;
inline constexpr int kMostTileVectors = 4;

/// Rows at equal distances, as in any Matrix.
template <class T>
struct StridedRows {
  T* operator[](int row) const { return data + row * stride; }

  T* data;
  LongType stride;
};

/// Rows that lie where a table says.
template <class T>
struct IndexedRows {
  T* operator[](int row) const { return data + offsets[row]; }

  T* data;
  const LongType* offsets;
};

/// What a tile of c = alpha a b + beta c needs, wherever a and c lie. The rows of b and c are
/// dense, and those of b can be read in whole vectors.
template <class T>
struct Tile {
  const T* b;
  LongType bRowStride;
  LongType depth;
  LongType columns;
  T alpha;
  T beta;

  /// If not null, a row that takes the place of each row of c as beta's factor.
  const T* bias;

  /// `depth` cache lines, `aheadStride` apart, to fetch meanwhile for later tiles.
  const T* ahead;
  LongType aheadStride;
};

template <class T>
struct StridedTile : Tile<T> {
  LongType aColumn(LongType k) const { return k * aColumnStride; }

  StridedRows<const T> a;
  LongType aColumnStride;
  StridedRows<T> c;
};

template <class T>
struct IndexedTile : Tile<T> {
  LongType aColumn(LongType k) const { return aColumnOffsets[k]; }

  IndexedRows<const T> a;
  const LongType* aColumnOffsets;
  IndexedRows<T> c;
};

template <class AnyTile>
using TileKernels = void (*[kTileRows][kMostTileVectors])(const AnyTile&);

/// The kernels that read b as it is stored, and widen it as they go.
template <class T, class Stored>
struct FactorKernels {
  /// Copies b, whose rows are dense, into dense panels of `width` columns each, padding the last
  /// vector with zeros.
  void (*pack)(Matrix<const Stored> b, T* panels, LongType width);

  /// c = alpha a bᵀ + beta c as dot products of dense rows, for an `a` of few rows.
  void (*dots)(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha, T beta);

  /// c += alpha a b, for an `a` of few rows. The rows of b and c are dense.
  void (*addWeightedRows)(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha);
};

/// The kernels of one vector target. Panels differ between targets, and another thread may change
/// the target at any time, so a product asks for these once and hands them down.
template <class T>
struct MicroKernels {
  int lanes;

  /// The columns of the widest tile.
  int panelColumns;

  /// By the number of rows and of vectors across, each less one.
  TileKernels<StridedTile<T>> stridedTiles;
  TileKernels<IndexedTile<T>> indexedTiles;

  FactorKernels<T, T> plain;

  /// Only for float.
  FactorKernels<T, float16> halves = {};
  FactorKernels<T, bfloat16> bfloats = {};

  template <class Stored>
  const FactorKernels<T, Stored>& forFactor() const {
    if constexpr (std::is_same_v<Stored, float16>) {
      return halves;
    } else if constexpr (std::is_same_v<Stored, bfloat16>) {
      return bfloats;
    } else {
      return plain;
    }
  }
};

/// For float and double.
template <class T>
const MicroKernels<T>& microKernels();

/// The whole product, wrapping, for std::uint32_t and std::uint64_t. All rows are dense.
template <class T>
void multiplyIntegers(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta);

}  // namespace sd::blas
