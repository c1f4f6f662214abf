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

struct QueryRow {
  LongType example;
  LongType head;
  LongType time;

  /// Others are dropped, or get no weight that could be told from 0.
  KeyRange keys;

  /// False if the mask adds only zeros to the scores of those keys.
  bool hasBias;
};

/// Neighbouring rows of one key head.
struct QueryTile {
  static constexpr LongType kMostRows = LongType{8} * kTileRows;

  LongType example;
  LongType size;

  /// Those of all rows lie within these.
  KeyRange keys;
  std::array<QueryRow, kMostRows> rows;
};

/// Key heads are numbered through the whole batch. There must be queries.
template <class T>
class AttentionTiles {
 public:
  explicit AttentionTiles(const Attention& call);

  const Attention& call() const { return call_; }
  const MicroKernels<T>& kernels() const { return kernels_; }

  LongType keyHeads() const { return keys_.sizeAt(0) * headsPerExample_; }
  LongType groupSize() const { return groupSize_; }
  LongType rowsPerHead() const { return rowsPerHead_; }
  LongType tilesPerHead() const { return tilesPerHead_; }
  LongType tallestTile() const { return std::min(rowsPerHead_, QueryTile::kMostRows); }

  /// Of so many rows, in cheap operations.
  LongType costOf(LongType rows) const;
  LongType tileCost() const { return costOf(tallestTile()); }

  QueryRow rowAt(LongType keyHead, LongType index) const;

  /// Its keys start at the edge of a panel.
  QueryTile tile(LongType keyHead, LongType index) const;

  /// One key head's [keys, features] of an array of T.
  Matrix<T> matrixOf(const NDArray& array, LongType keyHead) const {
    const DimSpan strides = array.strides();
    const LongType offset =
        keyHead / headsPerExample_ * strides[0] + keyHead % headsPerExample_ * strides[1];
    return {array.data<T>() + offset, array.dims()[2], array.dims()[3], strides[2], strides[3]};
  }

  /// Where an array of T that is [B, H, Tq, ...] has a row.
  static T* rowOf(const NDArray& array, const QueryRow& row) {
    const DimSpan strides = array.strides();
    return reinterpret_cast<T*>(array.bytes()) + row.example * strides[0] + row.head * strides[1] +
           row.time * strides[2];
  }

  static T* rowOf(const NDArray& array, const QueryTile& tile, LongType row) {
    return rowOf(array, tile.rows[row]);
  }

  /// As T. The queries' last axis is dense.
  const NDArray& queries() const { return queries_; }
  const NDArray& keys() const { return keys_; }
  const NDArray& values() const { return values_; }

  /// How many keys any query of this key head may see.
  LongType keyCount(LongType keyHead) const { return keyCounts_[keyHead / headsPerExample_]; }

  /// What is added to a row's scores, from key 0 on, or null.
  const T* biasOf(const QueryRow& row) const {
    return bias_.isEmpty() ? nullptr : rowOf(bias_, row);
  }
  const T* biasOf(const QueryTile& tile, LongType row) const { return biasOf(tile.rows[row]); }

  T sinkOf(LongType head) const;

 private:
  /// What a row of the mask leaves of the keys.
  struct Opening {
    KeyRange keys;
    bool hasBias;
  };

  void findOpenings();

  const Attention& call_;
  const MicroKernels<T>& kernels_ = microKernels<T>();
  NDArray queries_;
  NDArray keys_;
  NDArray values_;
  NDArray bias_;
  NDArray sinks_;

  /// For each row of the mask that is no repeat. The strides are by example, head and time.
  PoolVector<Opening> openings_;
  std::array<LongType, 3> openingStrides_ = {};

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
