#include "ndops/iterator.h"

#include <algorithm>
#include <cstdlib>

namespace sd {
namespace {

// Threads get whole multiples of this many elements, which keeps vectors and cache lines whole.
constexpr LongType kShare = 64;

// A transposing block has about kTileSide² elements: of each operand, that many fit the L1 cache.
constexpr LongType kTileSide = 64;

struct Tiling {
  Tiling(LongType allRows, LongType allColumns)
      : rows(std::min(allRows, kTileSide * std::max<LongType>(1, kTileSide / allColumns))),
        columns(std::min(allColumns, kTileSide * std::max<LongType>(1, kTileSide / allRows))),
        down(divideRoundingUp(allRows, rows)),
        across(divideRoundingUp(allColumns, columns)) {}

  LongType rows;
  LongType columns;
  LongType down;
  LongType across;
};

/// The loop, other than the innermost, along which some operand's elements are closest; else 0.
int crossingAxis(const LoopNest& nest) {
  for (int operand = 1; operand < nest.operands(); ++operand) {
    const auto distance = [&](int axis) { return std::abs(nest.axis(axis).strides[operand]); };

    int closest = 0;
    for (int axis = 1; axis < nest.rank(); ++axis) {
      if (distance(axis) != 0 && distance(axis) < distance(closest)) closest = axis;
    }
    if (closest != 0) return closest;
  }
  return 0;
}

}  // namespace

LongType broadcastStride(const NDArray& array, DimSpan dims, int axis) {
  const int own = axis + array.rankOf() - dims.size();
  if (own < 0 || array.dims()[own] == 1) return 0;
  return array.strides()[own] * elementSize(array.dataType());
}

void requireBroadcastsTo(const NDArray& array, DimSpan dims) {
  for (int own = 0; own < array.rankOf(); ++own) {
    const int axis = own + dims.size() - array.rankOf();
    const LongType size = array.dims()[own];
    require(size == 1 || (axis >= 0 && size == dims[axis]), "shape {} cannot be broadcast to {}",
            array.dims(), dims);
  }
  require(!array.shape().isShapeless() || productOf(dims) == 0,
          "the rank-0 empty array cannot be broadcast to {}", dims);
}

Iterator::Iterator(Operands operands) : rows_(operands.size()), length_(operands[0].lengthOf()) {
  if (length_ == 0) return;

  const DimSpan dims = operands[0].dims();
  for (int k = 0; k < operands.size(); ++k) {
    require(!isString(operands[k].dataType()), "strings are not supported here");
    requireBroadcastsTo(operands[k], dims);
    origins_[k] = operands[k].checkedBytes();
  }

  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    LoopNest::Axis loop = {dims[axis], {}};
    for (int k = 0; k < operands.size(); ++k) {
      loop.strides[k] = broadcastStride(operands[k], dims, axis);
    }
    rows_.addOuterAxis(loop);
  }
  rows_.sortByStrideOf(0);
  rows_.coalesce();

  if (const int crossing = crossingAxis(rows_); crossing != 0) {
    rows_.swapAxes(1, crossing);
    transposing_ = true;
  }
  columns_ = rows_.axis(0);
  rows_.removeInnermost();
}

void Iterator::forEachBlock(FunctionRef<void(const Block&)> body, LongType grain) const {
  if (length_ == 0) return;

  if (transposing_) {
    const LongType height = rows_.axis(0).size;
    const Tiling tiling(height, columns_.size);
    const LongType tiles = rows_.length() / height * tiling.down * tiling.across;
    parallel_for(tiles, divideRoundingUp(grain, tiling.rows * tiling.columns),
                 [&](LongType begin, LongType end) { visitTiles(begin, end, body); });
    return;
  }

  const LongType share = std::clamp<LongType>(grain, 1, kShare);
  parallel_for(divideRoundingUp(length_, share), divideRoundingUp(grain, share),
               [&](LongType begin, LongType end) {
                 visitInOrder(begin * share, std::min(end * share, length_), body);
               });
}

void Iterator::forEachRun(FunctionRef<void(const Run&)> body, LongType grain) const {
  const int operands = rows_.operands();
  forEachBlock(
      [&](const Block& block) {
        std::byte* data[kMaxOperands];
        for (LongType row = 0; row < block.rows; ++row) {
          for (int k = 0; k < operands; ++k) data[k] = block.data[k] + row * block.rowStrides[k];
          body({block.columns, data, block.columnStrides});
        }
      },
      grain);
}

void Iterator::visitInOrder(LongType begin, LongType end,
                            FunctionRef<void(const Block&)> body) const {
  const LongType width = columns_.size;
  LoopNest::Cursor cursor(rows_, begin / width);
  LongType column = begin % width;
  std::byte* data[kMaxOperands];

  // The first and the last row may be partial, and are then blocks of their own.
  for (LongType left = end - begin; left > 0; column = 0) {
    const LongType columns = std::min(width - column, left);
    const LongType rows = columns < width ? 1 : std::min(left / width, cursor.runLength());
    for (int k = 0; k < rows_.operands(); ++k) {
      data[k] = origins_[k] + cursor.offset(k) + column * columns_.strides[k];
    }

    body({rows, columns, data, rows_.axis(0).strides, columns_.strides});
    left -= rows * columns;
    cursor.advance(rows);
  }
}

void Iterator::visitTiles(LongType begin, LongType end,
                          FunctionRef<void(const Block&)> body) const {
  const LongType height = rows_.axis(0).size;
  const Tiling tiling(height, columns_.size);
  std::byte* data[kMaxOperands];

  for (LongType tile = begin; tile < end; ++tile) {
    const LongType band = tile / tiling.across;
    const LongType row = band % tiling.down * tiling.rows;
    const LongType column = tile % tiling.across * tiling.columns;

    const LoopNest::Cursor cursor(rows_, band / tiling.down * height + row);
    for (int k = 0; k < rows_.operands(); ++k) {
      data[k] = origins_[k] + cursor.offset(k) + column * columns_.strides[k];
    }
    body({std::min(tiling.rows, height - row), std::min(tiling.columns, columns_.size - column),
          data, rows_.axis(0).strides, columns_.strides});
  }
}

}  // namespace sd
