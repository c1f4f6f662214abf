// One loop nest for every rank and layout. An op supplies the inner loop:
//
//   Iterator({y, x}).forEachRun([](const Run& run) {
//     for (LongType i = 0; i < run.length; ++i) run.at<float>(0, i) = 2 * run.at<float>(1, i);
//   });
#pragma once

#include <cstddef>
#include <initializer_list>

#include "ndops/export.h"
#include "ndops/function_ref.h"
#include "ndops/loop_nest.h"
#include "ndops/ndarray.h"
#include "ndops/parallel.h"

namespace sd {

/// A borrowed list of arrays, for parameters: {x, y}.
class Operands {
 public:
  struct Entry {
    Entry() = default;
    Entry(const NDArray& operand) : array(&operand) {}

    const NDArray* array;
  };

  Operands(const Entry* entries, int size) : entries_(entries), size_(size) {}

  Operands(std::initializer_list<Entry> entries)
      : Operands(entries.begin(), static_cast<int>(entries.size())) {}

  int size() const { return size_; }
  const NDArray& operator[](int index) const { return *entries_[index].array; }

 private:
  const Entry* entries_;
  int size_;
};

/// Evenly spaced elements of each operand. Strides are in bytes.
struct Run {
  LongType length;
  std::byte* const* data;
  const LongType* strides;

  template <class T>
  T& at(int operand, LongType index) const {
    return *reinterpret_cast<T*>(data[operand] + index * strides[operand]);
  }
};

/// Evenly spaced runs of each operand. Strides are in bytes.
struct Block {
  LongType rows;
  LongType columns;
  std::byte* const* data;
  const LongType* rowStrides;
  const LongType* columnStrides;
};

/// Visits corresponding elements of several arrays. The first fixes the dimensions, and the others
/// are broadcast to them. Elements come in whatever order suits the memory.
class NDOPS_API Iterator {
 public:
  explicit Iterator(Operands operands);

  /// Work of at least twice `grain` elements is shared among threads.
  void forEachBlock(FunctionRef<void(const Block&)> body, LongType grain = kGrain) const;
  void forEachRun(FunctionRef<void(const Run&)> body, LongType grain = kGrain) const;

  /// Some operand lies across the first: its neighbours in memory are in different rows of a
  /// block. Blocks are then kept narrow enough for the cache.
  bool isTransposing() const { return transposing_; }

 private:
  void visitInOrder(LongType begin, LongType end, FunctionRef<void(const Block&)> body) const;
  void visitTiles(LongType begin, LongType end, FunctionRef<void(const Block&)> body) const;

  LoopNest::Axis columns_;
  LoopNest rows_;
  std::byte* origins_[kMaxOperands];
  LongType length_;
  bool transposing_ = false;
};

/// The stride in bytes with which `array`, broadcast to `dims`, moves along `axis` of them.
NDOPS_API LongType broadcastStride(const NDArray& array, DimSpan dims, int axis);

/// Throws unless `array` can be stretched to `dims`.
NDOPS_API void requireBroadcastsTo(const NDArray& array, DimSpan dims);

}  // namespace sd
