// The inner loops of attention. Each query has a vector lane, so the softmax needs no sum across
// lanes, and keys and values are read as they lie, one element at a time.
#pragma once

#include "blas/gemm/micro_kernels.h"

namespace sd::blas {

/// The matrices of a panel have this many rows to spare.
inline constexpr LongType kSpareRows = 8;

/// Some queries on their way through the keys. The matrices have a column for each, and dense rows
/// of whole vectors.
template <class T>
struct QueryPanel {
  /// A row for each feature, times the scale.
  T* queries;

  /// A row for each key of the present block.
  T* scores;

  /// A row for each feature of the values: their sum with the weights so far.
  T* sums;

  // One row each. The weights are exp(score - shift), and `totals` are their sums.
  T* shifts;
  T* totals;

  /// What the latest change of the shifts makes the sums worth.
  T* decays;

  /// The keys of the present block that each query sees.
  T* firsts;
  T* ends;
};

template <class T>
struct BlockKernels {
  struct OfWidth {
    /// The scores of some keys. It fetches their values, unless those are null, and the next keys.
    void (*score)(const QueryPanel<T>& panel, Matrix<const T> keys, const Matrix<const T>* values);

    /// Its rows are dense, or repeat one element.
    void (*addBias)(const QueryPanel<T>& panel, Matrix<const T> bias);

    /// Turns scores into weights. Without `hasRanges`, every query sees every key.
    void (*weigh)(const QueryPanel<T>& panel, LongType keys, bool hasRanges);

    void (*addValues)(const QueryPanel<T>& panel, Matrix<const T> values);
  };

  int lanes;
  int mostQueries;
  void (*scale)(const T* source, LongType count, T factor, T* target);

  /// By the number of vectors less one.
  OfWidth widths[kMostTileVectors];
};

/// For float and double.
template <class T>
const BlockKernels<T>& blockKernels();

}  // namespace sd::blas
