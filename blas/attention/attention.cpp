#include "blas/attention.h"

#include <algorithm>
#include <limits>

#include "blas/attention/tiles.h"
#include "blas/gemm/panels.h"
#include "blas/product.h"
#include "blas/scratch.h"
#include "formulas/sigmoid_activations.h"
#include "kernels/elementwise/map.h"
#include "kernels/layers/attention_weights.h"
#include "kernels/layers/softmax.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

template <class T>
void copyScaled(const T* source, LongType count, T factor, T* target) {
  for (LongType k = 0; k < count; ++k) target[k] = source[k] * factor;
}

/// A matrix with a row for each of a tile's.
template <class T>
class TileMatrix {
 public:
  /// Rows an odd number of cache lines apart do not compete for the same sets of the cache.
  TileMatrix(const AttentionTiles<T>& tiles, LongType columns)
      : columns_(columns),
        stride_(roundUp(columns, kLine) | kLine),
        memory_(checkedProduct(tiles.tallestTile(), stride_)) {}

  Matrix<T> of(const QueryTile& tile) const {
    return {memory_.data(), tile.size, columns_, stride_};
  }

  /// With a column for each of the tile's keys.
  Matrix<T> overKeys(const QueryTile& tile) const {
    return of(tile).columnRange(0, tile.keys.size());
  }

  /// Fills it from an array that is [B, H, Tq, columns].
  Matrix<T> read(const NDArray& array, const QueryTile& tile, T factor) const {
    for (LongType k = 0; k < tile.size; ++k) {
      copyScaled(AttentionTiles<T>::rowOf(array, tile, k), columns_, factor, &of(tile)(k, 0));
    }
    return of(tile);
  }

  void writeRow(const QueryTile& tile, LongType row, T factor, const NDArray& array) const {
    copyScaled(&of(tile)(row, 0), columns_, factor, AttentionTiles<T>::rowOf(array, tile, row));
  }

 private:
  static constexpr LongType kLine = 64 / sizeof(T);

  LongType columns_;
  LongType stride_;
  Scratch<T> memory_;
};

/// A head's keys or values as the right-hand factor. It is packed if several tiles will read it.
template <class T>
class HeadFactor {
 public:
  HeadFactor(const AttentionTiles<T>& tiles, Matrix<const T> b)
      : b_(b),
        isPacked_(tiles.tilesPerHead() > 1 && b.rows > 0 && b.columns > 0),
        memory_(isPacked_ ? checkedProduct(b.rows, roundUp(b.columns, tiles.kernels().panelColumns))
                          : 0),
        panels_(isPacked_ ? packPanels(tiles.kernels(), b, memory_.data()) : Panels<T>{}) {}

  /// c = a times the block whose corner is at `top` and `left`, the edge of a panel.
  void multiplyFrom(LongType top, LongType left, Matrix<const T> a, Matrix<T> c) const {
    if (isPacked_ && a.columns > 0) return multiplyByPanels<T>(a, panels_.from(top, left), c, 0);
    multiply(a, b_.rowRange(top, a.columns).columnRange(left, c.columns), c);
  }

 private:
  Matrix<const T> b_;
  bool isPacked_;
  Scratch<T> memory_;
  Panels<T> panels_;
};

/// The steps from a tile's queries to its weights, for one key head on one thread.
template <class T>
class Scorer {
 public:
  Scorer(const AttentionTiles<T>& tiles, LongType keyHead, LongType keyCount)
      : tiles_(tiles),
        keys_(tiles, tiles.matrixOf(tiles.keys(), keyHead).rowRange(0, keyCount).transposed()),
        queries_(tiles, tiles.queries().sizeAt(3)),
        scores_(tiles, keyCount) {}

  /// Those of the last tile that was multiplied, times the scale.
  Matrix<T> queries(const QueryTile& tile) const { return queries_.of(tile); }

  Matrix<T> multiply(const QueryTile& tile) const {
    const auto scale = static_cast<T>(tiles_.call().scale);
    keys_.multiplyFrom(0, tile.keys.first, queries_.read(tiles_.queries(), tile, scale),
                       scores_.overKeys(tile));
    return scores_.overKeys(tile);
  }

  void cap(Matrix<T> scores) const {
    const double softcap = tiles_.call().softcap;
    if (softcap == 0) return;

    const NDArray array = arrayOver(scores);
    kernels::map(formula::scaledTanh, {array}, {array}, {softcap, 1 / softcap});
  }

  /// Only for showing the scores: weigh() does this itself.
  void mask(const QueryTile& tile, LongType row) const {
    T* seen = fillUnseen(tile, row, -std::numeric_limits<T>::infinity());
    const KeyRange keys = tile.rows[row].keys;
    if (const T* bias = tiles_.biasOf(tile, row)) {
      for (LongType k = 0; k < keys.size(); ++k) seen[k] += bias[keys.first + k];
    }
  }

  /// Turns a row into its weights, up to the factor that it returns.
  T weigh(const QueryTile& tile, LongType row) const {
    const KeyRange keys = tile.rows[row].keys;
    const T* bias = tiles_.biasOf(tile, row);
    return kernels::exponentiateScores<T>({.scores = fillUnseen(tile, row, 0),
                                           .length = keys.size(),
                                           .bias = bias != nullptr ? bias + keys.first : nullptr,
                                           .sink = tiles_.sinkOf(tile.rows[row].head)});
  }

 private:
  /// Returns the scores of the keys that the row does see.
  T* fillUnseen(const QueryTile& tile, LongType row, T value) const {
    const KeyRange keys = tile.rows[row].keys;
    T* scores = &scores_.of(tile)(row, 0);
    T* seen = scores + (keys.first - tile.keys.first);
    std::fill(scores, seen, value);
    std::fill(seen + keys.size(), scores + tile.keys.size(), value);
    return seen;
  }

  const AttentionTiles<T>& tiles_;
  HeadFactor<T> keys_;
  TileMatrix<T> queries_;
  TileMatrix<T> scores_;
};

/// Shares the tiles among the threads, and calls `body(keyHead, firstTile, endTile)`.
template <class T>
void shareTiles(const AttentionTiles<T>& tiles,
                FunctionRef<void(LongType, LongType, LongType)> body) {
  const LongType perHead = tiles.tilesPerHead();
  parallel_for(tiles.keyHeads() * perHead, grainFor(tiles.tileCost()),
               [&](LongType begin, LongType end) {
                 for (LongType head = begin / perHead; head * perHead < end; ++head) {
                   body(head, std::max<LongType>(begin - head * perHead, 0),
                        std::min(end - head * perHead, perHead));
                 }
               });
}

template <class T>
void showScores(const AttentionTiles<T>& tiles, Attention::Stage stage, const NDArray& shown) {
  using Stage = Attention::Stage;

  shareTiles(tiles, [&](LongType keyHead, LongType first, LongType end) {
    const Scorer<T> scorer(tiles, keyHead, shown.sizeAt(3));
    for (LongType index = first; index < end; ++index) {
      QueryTile tile = tiles.tile(keyHead, index);
      tile.keys = {0, shown.sizeAt(3)};
      const Matrix<T> scores = scorer.multiply(tile);
      if (stage != Stage::Products) scorer.cap(scores);

      for (LongType k = 0; k < tile.size; ++k) {
        if (stage == Stage::Masked) scorer.mask(tile, k);
        const T factor = stage == Stage::Weights ? scorer.weigh(tile, k) : 1;
        copyScaled(&scores(k, 0), scores.columns, factor, tiles.rowOf(shown, tile, k));
      }
    }
  });
}

/// All tiles of one key head, since each adds to the gradients of its keys and values.
/// `scoreGradients` is [B, H, Tq, Tk], or empty.
template <class T>
void differentiateHead(const AttentionTiles<T>& tiles, LongType keyHead, const NDArray& g,
                       const Attention::Gradients& gradients, const NDArray& scoreGradients) {
  const LongType keyCount = tiles.keyCount(keyHead);
  const auto matrixOf = [&](const NDArray& array) {
    return tiles.matrixOf(array, keyHead).rowRange(0, keyCount);
  };
  const double softcap = tiles.call().softcap;

  const Scorer<T> scorer(tiles, keyHead, keyCount);
  const HeadFactor<T> keys(tiles, matrixOf(tiles.keys()));
  const HeadFactor<T> values(tiles, matrixOf(tiles.values()).transposed());
  const TileMatrix<T> incoming(tiles, g.sizeAt(3));
  const TileMatrix<T> uncapped(tiles, softcap != 0 ? keyCount : 0);
  const TileMatrix<T> scoreSlopes(tiles, keyCount);
  const TileMatrix<T> querySlopes(tiles, gradients.queries.sizeAt(3));

  for (LongType index = 0; index < tiles.tilesPerHead(); ++index) {
    const QueryTile tile = tiles.tile(keyHead, index);
    const auto tileRowsOf = [&](const NDArray& array) {
      return matrixOf(array).rowRange(tile.keys.first, tile.keys.size());
    };

    const Matrix<T> weights = scorer.multiply(tile);
    if (softcap != 0) copyMatrix<T>(weights, uncapped.overKeys(tile));
    scorer.cap(weights);
    for (LongType k = 0; k < tile.size; ++k) {
      copyScaled(&weights(k, 0), weights.columns, scorer.weigh(tile, k), &weights(k, 0));
    }

    const Matrix<T> gy = incoming.read(g, tile, 1);
    const Matrix<T> slopes = scoreSlopes.overKeys(tile);
    const NDArray slopeArray = arrayOver(slopes);
    multiply(weights.transposed(), gy, tileRowsOf(gradients.values), T{1}, T{1});
    values.multiplyFrom(0, tile.keys.first, gy, slopes);
    kernels::softmaxGradientFromOutput(arrayOver(weights), slopeArray, AxisSet::of({1}, 2),
                                       slopeArray);

    for (LongType k = 0; k < tile.size && !scoreGradients.isEmpty(); ++k) {
      T* sums = tiles.rowOf(scoreGradients, tile, k) + tile.keys.first;
      for (LongType key = 0; key < slopes.columns; ++key) sums[key] += slopes(k, key);
    }
    if (softcap != 0) {
      kernels::map(formula::scaledTanhGradient, {arrayOver(uncapped.overKeys(tile)), slopeArray},
                   {slopeArray}, {softcap, 1 / softcap});
    }

    multiply(slopes.transposed(), scorer.queries(tile), tileRowsOf(gradients.keys), T{1}, T{1});
    keys.multiplyFrom(tile.keys.first, 0, slopes, querySlopes.of(tile));
    for (LongType k = 0; k < tile.size; ++k) {
      querySlopes.writeRow(tile, k, static_cast<T>(tiles.call().scale), gradients.queries);
    }
  }
}

}  // namespace

void Attention::writeScores(Stage stage, const NDArray& scores) const {
  if (scores.isEmpty()) return;

  dispatch<RealTypes>(scores.dataType(),
                      [&]<class T>() { showScores(AttentionTiles<T>(*this), stage, scores); });
}

void Attention::differentiate(const NDArray& g, const Gradients& gradients) const {
  gradients.keys.nullify();
  gradients.values.nullify();
  if (gradients.scores != nullptr) gradients.scores->nullify();
  if (g.isEmpty() || keys.isEmpty()) return gradients.queries.nullify();

  Dims scoreDims = queries.dims();
  scoreDims.back() = keys.sizeAt(2);
  const NDArray scoreGradients =
      gradients.scores != nullptr ? views::broadcast(*gradients.scores, scoreDims) : NDArray();

  const DataType type = gradients.queries.dataType();
  const NDArray denseG = withDenseRows(g, type);
  dispatch<RealTypes>(type, [&]<class T>() {
    const AttentionTiles<T> tiles(*this);
    const LongType cost = 3 * std::min(tiles.tilesPerHead(), kGrain) * tiles.tileCost();
    parallel_for(tiles.keyHeads(), grainFor(cost), [&](LongType begin, LongType end) {
      for (LongType keyHead = begin; keyHead < end; ++keyHead) {
        differentiateHead(tiles, keyHead, denseG, gradients, scoreGradients);
      }
    });
  });
}

}  // namespace sd::blas
