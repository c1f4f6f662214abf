#include "ops/nn/attention.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "blas/product.h"
#include "kernels/layers/softmax.h"
#include "kernels/moving/dense.h"

namespace sd::ops {
namespace {

constexpr LongType kQueriesPerTile = 64;

// What is taken off the score of a dropped key.
constexpr double kMaskPenalty = 1e9;

// A product gets through about this many multiplications in the time of one cheap operation.
constexpr LongType kProductsPerOperation = 8;

/// One head's matrix of a row-major array.
template <class T>
blas::Matrix<T> matrixOfHead(const NDArray& array, LongType head) {
  const LongType rows = array.sizeAt(-2);
  const LongType columns = array.sizeAt(-1);
  return {array.data<T>() + head * rows * columns, rows, columns, columns};
}

/// Scores are laid out as [keys, queries], so a softmax has a query in each lane of its vectors.
/// Heads are numbered through the whole batch.
template <class T>
class TiledAttention {
 public:
  explicit TiledAttention(const Attention& call)
      : queries_(kernels::contiguous(call.queries, dataTypeOf<T>())),
        keys_(kernels::contiguous(call.keys, dataTypeOf<T>())),
        values_(kernels::contiguous(call.values, dataTypeOf<T>())),
        mask_(call.mask != nullptr ? kernels::contiguous(*call.mask, dataTypeOf<T>()) : NDArray()),
        headsPerExample_(queries_.rankOf() == 4 ? queries_.sizeAt(1) : 1),
        heads_(queries_.sizeAt(0) * headsPerExample_),
        keyCount_(keys_.sizeAt(-1)),
        queryCount_(queries_.sizeAt(-1)),
        tilesPerHead_(divideRoundingUp(queryCount_, kQueriesPerTile)) {
    const auto features = static_cast<double>(std::max<LongType>(queries_.sizeAt(-2), 1));
    scale_ = call.isScaled ? static_cast<T>(1 / std::sqrt(features)) : 1;
  }

  void apply(const NDArray& output, const NDArray* weights) const {
    parallel_for(heads_ * tilesPerHead_, grainFor(tileCost()), [&](LongType begin, LongType end) {
      const NDArray scratch = weights == nullptr ? roomForScores() : NDArray();
      for (LongType index = begin; index < end; ++index) {
        const Tile tile = tileAt(index);
        const Matrix a = weights != nullptr ? part(*weights, tile) : scoresIn(scratch, tile);
        weigh(tile, a);
        blas::multiply(matrixOfHead<T>(values_, tile.head), a, part(output, tile));
      }
    });
  }

  /// A head stays on one thread, since each of its tiles adds to the keys' and values' gradients.
  void differentiate(const NDArray& g, const NDArray& dQueries, const NDArray& dKeys,
                     const NDArray& dValues) const {
    parallel_for(
        heads_, grainFor(2 * tilesPerHead_ * tileCost()), [&](LongType begin, LongType end) {
          const NDArray weights = roomForScores();
          const NDArray gradients = roomForScores();
          for (LongType index = begin * tilesPerHead_; index < end * tilesPerHead_; ++index) {
            const Tile tile = tileAt(index);
            const auto whole = [&](const NDArray& array) {
              return matrixOfHead<T>(array, tile.head);
            };
            const Matrix a = scoresIn(weights, tile);
            const Matrix d = scoresIn(gradients, tile);
            const T kept = tile.first == 0 ? 0 : 1;

            weigh(tile, a);
            blas::multiply(part(g, tile), a.transposed(), whole(dValues), T{1}, kept);
            blas::multiply(whole(values_).transposed(), part(g, tile), d);
            kernels::softmaxGradientFromOutput(arrayOver(a), arrayOver(d), keyAxis_, arrayOver(d));
            blas::multiply(part(queries_, tile), d.transposed(), whole(dKeys), scale_, kept);
            blas::multiply(whole(keys_), d, part(dQueries, tile), scale_);
          }
        });
  }

 private:
  using Matrix = blas::Matrix<T>;

  /// Some queries of one head.
  struct Tile {
    LongType head;
    LongType first;
    LongType count;
  };

  Tile tileAt(LongType index) const {
    const LongType first = index % tilesPerHead_ * kQueriesPerTile;
    return {index / tilesPerHead_, first, std::min(kQueriesPerTile, queryCount_ - first)};
  }

  LongType widestTile() const { return std::min(kQueriesPerTile, queryCount_); }

  LongType tileCost() const {
    const LongType features = keys_.sizeAt(-2) + values_.sizeAt(-2);
    return keyCount_ * widestTile() * (4 + features / kProductsPerOperation);
  }

  /// The tile's columns of an array that has one for each query.
  static Matrix part(const NDArray& array, Tile tile) {
    const Matrix all = matrixOfHead<T>(array, tile.head);
    return {all.data + tile.first, all.rows, tile.count, all.rowStride};
  }

  NDArray roomForScores() const {
    return NDArray::uninitialized(Shape(dataTypeOf<T>(), {keyCount_, widestTile()}));
  }

  Matrix scoresIn(const NDArray& room, Tile tile) const {
    return {room.data<T>(), keyCount_, tile.count, tile.count};
  }

  /// Fills `a` with the weight of each key for each of the tile's queries.
  void weigh(Tile tile, Matrix a) const {
    const bool isMasked = !mask_.isEmpty();
    if (isMasked) {
      const T* keeps = mask_.data<T>() + tile.head / headsPerExample_ * keyCount_;
      for (LongType key = 0; key < keyCount_; ++key) {
        std::fill_n(a.data + key * a.rowStride, a.columns, (keeps[key] - 1) * T{kMaskPenalty});
      }
    }
    blas::multiply(matrixOfHead<T>(keys_, tile.head).transposed(), part(queries_, tile), a, scale_,
                   isMasked ? T{1} : T{0});

    const NDArray scores = arrayOver(a);
    kernels::softmax(scores, keyAxis_, scores);
  }

  NDArray queries_;
  NDArray keys_;
  NDArray values_;
  NDArray mask_;
  LongType headsPerExample_;
  LongType heads_;
  LongType keyCount_;
  LongType queryCount_;
  LongType tilesPerHead_;
  T scale_;
  AxisSet keyAxis_ = AxisSet::of({0}, 2);
};

}  // namespace

void Attention::apply(const NDArray& output, const NDArray* weights) const {
  if (weights != nullptr && weights->isEmpty()) weights = nullptr;
  if (keys.sizeAt(-1) == 0 || (output.isEmpty() && weights == nullptr)) {
    output.nullify();
    return;
  }

  const DataType type = computeType(values.dataType());
  const kernels::DenseOutput denseOutput(output, type);
  std::optional<kernels::DenseOutput> denseWeights;
  if (weights != nullptr) denseWeights.emplace(*weights, type);

  dispatch<RealTypes>(type, [&]<class T>() {
    TiledAttention<T>(*this).apply(denseOutput.array(),
                                   denseWeights ? &denseWeights->array() : nullptr);
  });
  denseOutput.commit();
  if (denseWeights) denseWeights->commit();
}

void Attention::differentiate(const NDArray& g, const NDArray& dQueries, const NDArray& dKeys,
                              const NDArray& dValues) const {
  if (g.isEmpty() || values.isEmpty()) {
    for (const NDArray* gradient : {&dQueries, &dKeys, &dValues}) gradient->nullify();
    return;
  }

  const DataType type = computeType(values.dataType());
  const kernels::DenseOutput dense[] = {{dQueries, type}, {dKeys, type}, {dValues, type}};
  dispatch<RealTypes>(type, [&]<class T>() {
    TiledAttention<T>(*this).differentiate(kernels::contiguous(g, type), dense[0].array(),
                                           dense[1].array(), dense[2].array());
  });
  for (const kernels::DenseOutput& gradient : dense) gradient.commit();
}

void requireAttentionInputs(const Attention& call) {
  const int rank = call.queries.rankOf();
  const DimSpan batch = call.queries.dims().first(rank - 2);
  for (const auto& [name, array] : {std::pair{"keys", &call.keys}, {"values", &call.values}}) {
    requireRank(name, *array, rank);
    requireTypeLike(name, *array, "queries", call.queries);
    require(array->dims().first(rank - 2) == batch,
            "{} must start with {} like queries, got shape {}", name, batch, array->dims());
  }

  const LongType keyCount = call.keys.sizeAt(-1);
  require(call.values.sizeAt(-1) == keyCount,
          "values of shape {} do not have one for each of {} keys", call.values.dims(), keyCount);
  if (call.mask != nullptr) requireDims("mask", *call.mask, {batch[0], keyCount});
}

}  // namespace sd::ops
