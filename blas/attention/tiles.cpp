#include "blas/attention/tiles.h"

#include <algorithm>
#include <limits>

#include "blas/gemm/blocking.h"
#include "formulas/exp_log.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

template <class T>
constexpr T kDropped = -std::numeric_limits<T>::infinity();

/// Exporters mask with the lowest finite number, beside which no score counts.
constexpr double kMasked = -1e30;

/// Products read any strides.
NDArray inType(const NDArray& array, DataType type) {
  return array.dataType() == type ? array.view() : kernels::contiguous(array, type);
}

/// The mask as what is added to the scores: [B, H, Tq, the keys that it covers], with dense rows.
NDArray biasFor(const Attention& call, DataType type) {
  const NDArray& mask = *call.mask;
  Dims dims = call.queries.dims();
  dims.back() = mask.rankOf() > 0 && mask.sizeAt(-1) != 1 ? mask.sizeAt(-1) : call.keys.sizeAt(2);

  // What the mask repeats is converted only once.
  NDArray distinct = views::broadcast(mask, dims);
  for (int axis = 0; axis < 3; ++axis) {
    if (distinct.strides()[axis] == 0) distinct = views::slice(distinct, axis, 0, 1);
  }
  if (!mask.isB()) return views::broadcast(withDenseRows(distinct, type), dims);

  // The logarithms of true and false are 0 and -infinity.
  const NDArray bias = NDArray::uninitialized(Shape(type, distinct.dims()));
  kernels::map(formula::log, {distinct}, {bias}, {}, type);
  return views::broadcast(bias, dims);
}

PoolVector<LongType> perExample(const NDArray* values, LongType examples, LongType fallback) {
  if (values == nullptr) return PoolVector<LongType>(examples, fallback);
  return kernels::readIntegers(views::broadcast(*values, {examples}));
}

}  // namespace

NDArray withDenseRows(const NDArray& array, DataType type) {
  return array.strideAt(-1) == 1 ? inType(array, type) : kernels::contiguous(array, type);
}

template <class T>
AttentionTiles<T>::AttentionTiles(const Attention& call)
    : call_(call),
      queries_(withDenseRows(call.queries, dataTypeOf<T>())),
      keys_(inType(call.keys, dataTypeOf<T>())),
      values_(inType(call.values, dataTypeOf<T>())),
      bias_(call.mask != nullptr ? biasFor(call, dataTypeOf<T>()) : NDArray()),
      sinks_(call.sinks != nullptr ? kernels::contiguous(*call.sinks, dataTypeOf<T>()) : NDArray()),
      queryStarts_(perExample(call.queryStarts, keys_.sizeAt(0), 0)),
      keyCounts_(perExample(call.keyLengths, keys_.sizeAt(0), Attention::kUnlimited)),
      headsPerExample_(keys_.sizeAt(1)),
      groupSize_(queries_.sizeAt(1) / headsPerExample_),
      rowsPerHead_(groupSize_ * queries_.sizeAt(2)),
      tilesPerHead_(divideRoundingUp(rowsPerHead_, QueryTile::kMostRows)) {
  const LongType covered = call.mask != nullptr ? bias_.sizeAt(3) : keys_.sizeAt(2);
  for (LongType& count : keyCounts_) count = std::clamp<LongType>(count, 0, covered);
  for (LongType& start : queryStarts_) {
    start = std::clamp(start, -Attention::kUnlimited / 2, Attention::kUnlimited / 2);
  }
  if (!bias_.isEmpty()) findOpenings();
}

template <class T>
void AttentionTiles<T>::findOpenings() {
  NDArray distinct = bias_.view();
  LongType count = 1;
  for (int axis = 2; axis >= 0; --axis) {
    if (bias_.strides()[axis] == 0) distinct = views::slice(distinct, axis, 0, 1);
    openingStrides_[axis] = distinct.sizeAt(axis) > 1 ? count : 0;
    count *= distinct.sizeAt(axis);
  }

  const NDArray starts = views::pick(distinct, 3, 0);
  const LongType length = distinct.sizeAt(3);
  openings_.resize(count);
  parallel_for(count, grainFor(4 * length), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) {
      const T* bias = starts.data<T>() + starts.shape().offsetOf(row);
      KeyRange keys = {0, length};
      while (keys.size() > 0 && bias[keys.end - 1] <= kMasked) --keys.end;
      while (keys.size() > 0 && bias[keys.first] <= kMasked) ++keys.first;

      LongType zeros = 0;
      for (LongType key = keys.first; key < keys.end; ++key) zeros += bias[key] == 0 ? 1 : 0;
      openings_[row] = {keys, zeros < keys.size()};
    }
  });
}

template <class T>
LongType AttentionTiles<T>::costOf(LongType rows) const {
  constexpr LongType kCostOfSoftmax = 4;
  constexpr LongType kCostOfRow = 64;

  const auto capped = [](LongType extent) { return std::min(extent, kGrain); };
  const LongType features = capped(keys_.sizeAt(3)) + capped(values_.sizeAt(3));
  const LongType perKey =
      kCostOfSoftmax * rows + features * (rows + kFetchCost) / kProductsPerElement<T>;
  return kCostOfRow * rows + capped(keys_.sizeAt(2)) * perKey;
}

template <class T>
QueryRow AttentionTiles<T>::rowAt(LongType keyHead, LongType index) const {
  QueryRow row = {.example = keyHead / headsPerExample_,
                  .head = keyHead % headsPerExample_ * groupSize_ + index % groupSize_,
                  .time = index / groupSize_,
                  .keys = {},
                  .hasBias = !openings_.empty()};
  const LongType position = queryStarts_[row.example] + row.time;
  row.keys = {std::max<LongType>(position - call_.keysBefore, 0),
              std::min(position + call_.keysAfter + 1, keyCounts_[row.example])};
  if (openings_.empty()) return row;

  const Opening& opening = openings_[row.example * openingStrides_[0] +
                                     row.head * openingStrides_[1] + row.time * openingStrides_[2]];
  const KeyRange open = {std::max(row.keys.first, opening.keys.first),
                         std::min(row.keys.end, opening.keys.end)};

  // A row that is masked throughout by finite numbers still weighs its keys.
  const T* bias = biasOf(row);
  if (open.size() > 0 && (bias[open.first] > kMasked || bias[open.end - 1] > kMasked)) {
    row.keys = open;
    row.hasBias = opening.hasBias;
  }
  return row;
}

template <class T>
QueryTile AttentionTiles<T>::tile(LongType keyHead, LongType index) const {
  const LongType top = index * QueryTile::kMostRows;

  QueryTile tile;
  tile.example = keyHead / headsPerExample_;
  tile.size = std::min(rowsPerHead_ - top, QueryTile::kMostRows);
  tile.keys = {keyCounts_[tile.example], 0};

  for (LongType k = 0; k < tile.size; ++k) {
    const QueryRow& row = tile.rows[k] = rowAt(keyHead, top + k);
    if (row.keys.size() > 0) {
      tile.keys = {std::min(tile.keys.first, row.keys.first),
                   std::max(tile.keys.end, row.keys.end)};
    }
  }

  tile.keys.first = std::min(tile.keys.first, tile.keys.end);
  tile.keys.first -= tile.keys.first % kernels_.panelColumns;
  for (LongType k = 0; k < tile.size; ++k) {
    if (tile.rows[k].keys.size() <= 0) tile.rows[k].keys = {tile.keys.first, tile.keys.first};
  }
  return tile;
}

template <class T>
T AttentionTiles<T>::sinkOf(LongType head) const {
  return sinks_.isEmpty() ? kDropped<T> : sinks_.data<T>()[head];
}

template class AttentionTiles<float>;
template class AttentionTiles<double>;

}  // namespace sd::blas
