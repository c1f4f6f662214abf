// How attention is cut up. The queries of all heads that share a key head make the rows of one
// matrix, in the order of their time, so that the rows of a tile see about the same keys.
#pragma once

#include <array>

#include "blas/attention.h"
#include "blas/gemm/micro_kernels.h"
#include "ndops/memory_pool.h"

namespace sd::blas {

struct KeyRange {
  LongType size() const { return end - first; }

  LongType first;
  LongType end;
};

/// Neighbouring rows of one key head.
struct QueryTile {
  static constexpr LongType kMostRows = LongType{8} * kTileRows;

  struct Row {
    LongType head;
    LongType time;

    /// Within the tile's. Others are dropped.
    KeyRange keys;
  };

  LongType example;
  LongType size;
  KeyRange keys;
  std::array<Row, kMostRows> rows;
};

/// Key heads are numbered through the whole batch. There must be queries.
template <class T>
class AttentionTiles {
 public:
  explicit AttentionTiles(const Attention& call);

  const Attention& call() const { return call_; }
  const MicroKernels<T>& kernels() const { return kernels_; }

  LongType keyHeads() const { return keys_.sizeAt(0) * headsPerExample_; }
  LongType tilesPerHead() const { return tilesPerHead_; }
  LongType tallestTile() const { return std::min(rowsPerHead_, QueryTile::kMostRows); }

  /// In cheap operations.
  LongType tileCost() const;

  /// Its keys start at the edge of a panel.
  QueryTile tile(LongType keyHead, LongType index) const;

  /// One key head's [keys, features] of an array of T.
  Matrix<T> matrixOf(const NDArray& array, LongType keyHead) const {
    const DimSpan strides = array.strides();
    const LongType offset =
        keyHead / headsPerExample_ * strides[0] + keyHead % headsPerExample_ * strides[1];
    return {array.data<T>() + offset, array.dims()[2], array.dims()[3], strides[2], strides[3]};
  }

  /// Where an array of T that is [B, H, Tq, ...] has a tile's row.
  static T* rowOf(const NDArray& array, const QueryTile& tile, LongType row) {
    const DimSpan strides = array.strides();
    return array.data<T>() + tile.example * strides[0] + tile.rows[row].head * strides[1] +
           tile.rows[row].time * strides[2];
  }

  /// As T. The queries' last axis is dense.
  const NDArray& queries() const { return queries_; }
  const NDArray& keys() const { return keys_; }
  const NDArray& values() const { return values_; }

  /// How many keys any query of this key head may see.
  LongType keyCount(LongType keyHead) const { return keyCounts_[keyHead / headsPerExample_]; }

  /// What is added to a row's scores, from key 0 on, or null.
  const T* biasOf(const QueryTile& tile, LongType row) const {
    return bias_.isEmpty() ? nullptr : rowOf(bias_, tile, row);
  }

  T sinkOf(LongType head) const;

 private:
  KeyRange visibleKeys(const QueryTile& tile, LongType row) const;

  const Attention& call_;
  const MicroKernels<T>& kernels_ = microKernels<T>();
  NDArray queries_;
  NDArray keys_;
  NDArray values_;
  NDArray bias_;
  NDArray sinks_;

  /// For each example.
  PoolVector<LongType> queryStarts_;
  PoolVector<LongType> keyCounts_;

  LongType headsPerExample_;
  LongType groupSize_;
  LongType rowsPerHead_;
  LongType tilesPerHead_;
};

/// `array` if it has `type` and a dense last axis, and otherwise such a copy.
NDArray withDenseRows(const NDArray& array, DataType type);

}  // namespace sd::blas
