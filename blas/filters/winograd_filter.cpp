// A kernel is cut into pieces that a scheme can take, and each piece counts as further input
// channels. That serves long kernels, strides and volumes.
//
// The weights are transformed as they are needed, a row of points at a time, and never leave the
// cache. Stored, they would take four times the memory, and longer to read than to make.
#include "blas/filters/winograd_filter.h"

#include "blas/filters/direct_filter.h"
#include "blas/gemm/blocking.h"
#include "blas/scratch.h"

namespace sd::blas::filters {
namespace {

using kernels::WindowAxis;

// They fill a vector of any target.
constexpr LongType kFewestInputs = 16;

// The tiles of a task, which shares one transformation of the weights among them.
constexpr LongType kFewestTiles = 48;
constexpr LongType kMostTiles = 96;

// A smaller gain is not worth the larger rounding errors.
constexpr double kMostCost = 0.9;

// Keeps the points' matrices out of each other's cache sets.
constexpr LongType kSkew = 16;

// In multiply-adds of vectors, for each vector at a point.
constexpr double kWeightCost = 5;
constexpr double kInputCost = 12;
constexpr double kOutputCost = 12;

/// A scheme along one axis. A piece has `taps` taps, which lie a stride apart.
struct SchemeAxis {
  SchemeAxis(const WindowAxis& axis, const WinogradScheme* scheme)
      : window(axis),
        taps(scheme != nullptr ? scheme->taps : 1),
        points(scheme != nullptr ? scheme->points : 1),
        tiles{axis.output, points - taps + 1, scheme != nullptr ? axis.dilation : 1} {}

  /// The pieces' first taps are numbered as the first pixels of tiles are.
  TileAxis pieces() const { return {window.kernel, taps, window.stride}; }

  /// A piece whose last tap lies past the kernel is zero at the last point.
  LongType pointsOfPiece(LongType firstTap) const {
    return points - (firstTap + (taps - 1) * window.stride < window.kernel ? 0 : 1);
  }

  LongType pointsOfAllPieces() const {
    LongType count = 0;
    for (LongType k = 0; k < pieces().count(); ++k)
      count += pointsOfPiece(pieces().firstPixelOf(k));
    return count;
  }

  WindowAxis window;
  LongType taps;
  LongType points;
  TileAxis tiles;
};

struct WinogradPlan {
  WinogradPlan(const WinogradScheme& chosen, const FilterCall& call)
      : scheme(&chosen),
        axes{SchemeAxis(call.window.axes[0], nullptr),
             SchemeAxis(call.window.axes[1], chosen.isSquare ? &chosen : nullptr),
             SchemeAxis(call.window.axes[2], &chosen)},
        grid(call.images, {axes[0].tiles, axes[1].tiles, axes[2].tiles}),
        pieces(1, {axes[0].pieces(), axes[1].pieces(), axes[2].pieces()}) {}

  LongType points() const { return axes[1].points * axes[2].points; }

  /// The transformed inputs of a task should stay in the cache.
  LongType mostTiles(const FilterPanels& w) const {
    const LongType bytes = points() * pieces.count() * w.inputs * LongType{sizeof(float)};
    return std::clamp<LongType>(caches().level2 / 2 / bytes, kFewestTiles, kMostTiles);
  }

  /// As a share of the time of plain sums.
  double cost(const FilterPanels& w, LongType pixels) const {
    const auto tiles = static_cast<double>(grid.count());
    const auto depth = static_cast<double>(pieces.count() * w.inputs);
    const auto vectors = static_cast<double>(w.count() * w.width) / w.kernels.lanes;
    const auto tasks = static_cast<double>(divideRoundingUp(grid.count(), mostTiles(w)));
    LongType steps = w.inputs;
    for (const SchemeAxis& axis : axes) steps *= axis.pointsOfAllPieces();

    const double products =
        static_cast<double>(steps) * vectors * (std::max(tiles, 4.0) + kWeightCost * tasks);
    const double transforms = static_cast<double>(points()) * tiles *
                              (kInputCost * depth / w.kernels.lanes + kOutputCost * vectors);
    return (products + transforms) / static_cast<double>(pixels) /
           static_cast<double>(w.taps * w.inputs * divideRoundingUp(w.outputs, w.kernels.lanes));
  }

  const WinogradScheme* scheme;
  std::array<SchemeAxis, kSpatialAxes> axes;
  TileGrid grid;
  TileGrid pieces;
};

/// Some inputs of one piece of the kernel.
struct DepthBlock {
  std::array<LongType, kSpatialAxes> firstTaps;
  IndexInterval inputs;
};

/// Memory that the products fetch a part of each.
struct Upcoming {
  const std::byte* next;
  LongType step;
};

class WinogradSums {
 public:
  WinogradSums(const WinogradPlan& plan, const FilterPanels& w, const FilterCall& call)
      : plan_(plan),
        scheme_(*plan.scheme),
        w_(w),
        call_(call),
        plain_(w, call),
        noWeights_(w.taps < plan.pieces.count() * tapsInAPiece() ? deepest() * w.width : 0) {
    for (LongType piece = 0; piece < plan.pieces.count(); ++piece) {
      DepthBlock block = {plan.pieces.positionOf(piece).at, {0, 0}};
      for (int k = 0; k < kSpatialAxes; ++k) {
        block.firstTaps[k] = plan.pieces.axis(k).firstPixelOf(block.firstTaps[k]);
      }
      while (block.inputs.end < w.inputs) {
        const LongType first = block.inputs.end;
        block.inputs = {first, w.inputs - first <= deepest() ? w.inputs : first + blockDepth()};
        blocks_.push_back(block);
      }
    }
  }

  void run() const {
    const TileWork work = {.tiles = plan_.grid.count(),
                           .panels = w_.count(),
                           .unit = plan_.grid.count() > 8 * kTileRows ? 2 : 4,
                           .mostTiles = plan_.mostTiles(w_),
                           .extraTiles = kWeightCost,
                           .extraPanels = kInputCost / static_cast<double>(w_.width),
                           .cost = plan_.points() * depth() * w_.width};
    shareTiles(work, [&](IndexInterval tiles, IndexInterval panels) {
      compute(tiles, panels);
      plan_.grid.finish(tiles, w_.columnsOf(panels), call_.epilogue);
    });
  }

 private:
  LongType depth() const { return plan_.pieces.count() * w_.inputs; }

  /// The inputs that are multiplied at a time: a point's weights take half the first-level cache.
  LongType blockDepth() const { return std::min<LongType>(4096 / w_.width, 256); }

  /// A rest of less than a vector joins the last block.
  LongType deepest() const { return std::min(w_.inputs, blockDepth() + kFewestInputs - 1); }
  LongType tapsInAPiece() const { return plan_.axes[1].taps * plan_.axes[2].taps; }
  LongType pixelsInATile() const { return plan_.axes[1].tiles.extent * plan_.axes[2].tiles.extent; }

  static LongType matrixStride(LongType rows, LongType columns) {
    return roundUp(rows * columns, 2 * kSkew) + kSkew;
  }

  /// About the pixels of the next task. Every second point fetches them.
  Upcoming upcomingPartOf(Matrix<const float> images, IndexInterval tiles,
                          IndexInterval panels) const {
    const double bytesForATile =
        static_cast<double>(images.rows * images.rowStride * LongType{sizeof(float)}) /
        static_cast<double>(plan_.grid.count());
    const auto bytesFor = [&](LongType count) {
      return static_cast<LongType>(bytesForATile * static_cast<double>(count));
    };
    const LongType steps = panels.size() * plan_.points() / 2 * depth();
    return {reinterpret_cast<const std::byte*>(images.data) + bytesFor(tiles.end),
            std::min<LongType>(divideRoundingUp(bytesFor(kTileRows), steps), 64)};
  }

  void compute(IndexInterval tiles, IndexInterval panels) const {
    const LongType count = tiles.size();
    const Scratch<float> inputs(plan_.points() *
                                (count * depth() + 3 * kSkew * std::ssize(blocks_)));
    transformInputs(tiles, inputs.data());

    const Scratch<float> unwanted(call_.y.columns);
    const Scratch<float*> targets(count * pixelsInATile());
    listTargets(tiles, unwanted.data(), targets.data());

    const LongType stride = matrixStride(count, w_.width);
    const Scratch<float> sums(plan_.points() * stride);
    const Scratch<float> weights(scheme_.points * matrixStride(deepest(), w_.width));
    Upcoming images[] = {upcomingPartOf(call_.x, tiles, panels),
                         upcomingPartOf(call_.y, tiles, panels)};
    for (LongType panel = panels.begin; panel < panels.end; ++panel) {
      multiply(panel, count, inputs.data(), weights.data(), {sums.data(), stride}, images);

      const IndexInterval columns = w_.columnsOf({panel, panel + 1});
      for (LongType k = 0; k < count; ++k) {
        if (scheme_.transformOutputs({&sums[k * w_.width], stride}, plain_.bias(),
                                     &targets[k * pixelsInATile()], columns.begin,
                                     columns.size())) {
          continue;
        }

        // The transforms turn an infinity into NaN, and spread NaN over the tile.
        plan_.grid.forEachRun({tiles.begin + k, tiles.begin + k + 1}, [&](IndexInterval pixels) {
          plain_.compute(pixels, {panel, panel + 1});
        });
      }
    }
  }

  /// Writes [block, point, tile, input], which is the order in which they are multiplied.
  void transformInputs(IndexInterval tiles, float* inputs) const {
    TilePosition position = plan_.grid.positionOf(tiles.begin);
    for (LongType k = 0; k < tiles.size(); ++k, plan_.grid.advance(position)) {
      const float* pixels[kMostWinogradPoints];
      float* matrices = inputs;
      for (const DepthBlock& block : blocks_) {
        if (block.inputs.begin == 0) listSources(position, block, pixels);

        const LongType depth = block.inputs.size();
        const LongType stride = matrixStride(tiles.size(), depth);
        scheme_.transformInputs(pixels, block.inputs.begin, depth, {matrices + k * depth, stride});
        matrices += plan_.points() * stride;
      }
    }
  }

  void listSources(const TilePosition& position, const DepthBlock& block,
                   const float** pixels) const {
    const auto& [depth, height, width] = call_.window.axes;
    const auto firstSource = [&](int k) {
      const SchemeAxis& axis = plan_.axes[k];
      return axis.window.inputAt(axis.tiles.firstPixelOf(position.at[k]), block.firstTaps[k]);
    };

    const LongType layer = firstSource(0);
    const LongType left = firstSource(2);
    const LongType step = width.stride * width.dilation;
    const float* zeros = plain_.zeros();
    LongType row = firstSource(1);
    for (LongType i = 0; i < plan_.axes[1].points; ++i, row += height.stride * height.dilation) {
      if (layer < 0 || layer >= depth.input || row < 0 || row >= height.input) {
        pixels = std::fill_n(pixels, scheme_.points, zeros);
        continue;
      }

      const float* line =
          &call_.x(((position.image * depth.input + layer) * height.input + row) * width.input, 0);
      for (LongType j = 0, column = left; j < scheme_.points; ++j, column += step) {
        *pixels++ = column >= 0 && column < width.input ? line + column * call_.x.rowStride : zeros;
      }
    }
  }

  /// Pixels past the end of the image go to `unwanted`.
  void listTargets(IndexInterval tiles, float* unwanted, float** pixels) const {
    const TileAxis down = plan_.axes[1].tiles;
    const TileAxis across = plan_.axes[2].tiles;

    TilePosition position = plan_.grid.positionOf(tiles.begin);
    for (LongType k = 0; k < tiles.size(); ++k, plan_.grid.advance(position)) {
      const LongType left = across.firstPixelOf(position.at[2]);
      LongType row = down.firstPixelOf(position.at[1]);
      for (LongType i = 0; i < down.extent; ++i, row += down.spacing) {
        const LongType start = plan_.grid.rowStart(position.image, position.at[0], row);
        for (LongType j = 0, column = left; j < across.extent; ++j, column += across.spacing) {
          const bool isInside = row < down.length && column < across.length;
          *pixels++ = isInside ? &call_.y(start + column, 0) : unwanted;
        }
      }
    }
  }

  /// The last piece along an axis may have taps past the kernel, which are zeros.
  void listTaps(LongType panel, const DepthBlock& block, const float** taps) const {
    const auto& [depth, height, width] = call_.window.axes;
    for (LongType i = 0; i < plan_.axes[1].taps; ++i) {
      const LongType row = block.firstTaps[1] + i * height.stride;
      for (LongType j = 0; j < scheme_.taps; ++j) {
        const LongType column = block.firstTaps[2] + j * width.stride;
        const LongType tap = (block.firstTaps[0] * height.kernel + row) * width.kernel + column;
        const bool isInside = row < height.kernel && column < width.kernel;
        *taps++ = isInside ? w_.at(panel, tap, block.inputs.begin) : noWeights_.data();
      }
    }
  }

  void multiply(LongType panel, LongType tiles, const float* inputs, float* weights, Points sums,
                std::span<Upcoming> images) const {
    // Small weights that serve many pixels stay near, and then it is the images that come from
    // afar.
    const LongType floats = w_.count() * w_.panelSize();
    const bool fetchesImages = floats * LongType{sizeof(float)} <= caches().level2 &&
                               4 * floats <= call_.y.rows * call_.y.columns;
    const LongType strips = divideRoundingUp(tiles, kTileRows);
    const auto multiplyPoint = w_.winograd.multiply[w_.width / w_.kernels.lanes - 1];

    // The products of a few points together fetch one tap of the next block.
    const LongType pointsForATap = plan_.points() / tapsInAPiece();
    const LongType share = w_.width * LongType{sizeof(float)} / pointsForATap;
    const LongType aheadStep = std::min<LongType>(divideRoundingUp(share, strips), 64);

    const float* taps[kMostWinogradPoints];
    const float* nextTaps[kMostWinogradPoints];
    listTaps(panel, blocks_[0], nextTaps);
    for (std::size_t k = 0; k < blocks_.size(); ++k) {
      std::copy_n(nextTaps, tapsInAPiece(), taps);
      const bool isLast = k + 1 == blocks_.size();
      listTaps(isLast ? (panel + 1) % w_.count() : panel, blocks_[isLast ? 0 : k + 1], nextTaps);

      const LongType depth = blocks_[k].inputs.size();
      const LongType stride = matrixStride(depth, w_.width);
      const LongType inputStride = matrixStride(tiles, depth);
      LongType tap = 0;
      LongType part = 0;

      // The first block starts the sums of every point.
      const auto pointsAlong = [&](int axis) {
        const SchemeAxis& own = plan_.axes[axis];
        return k == 0 ? own.points : own.pointsOfPiece(blocks_[k].firstTaps[axis]);
      };
      for (int row = 0; row < pointsAlong(1); ++row) {
        scheme_.transformWeights(taps, depth * w_.width, row, {weights, stride});
        for (int column = 0; column < pointsAlong(2); ++column) {
          const LongType point = row * scheme_.points + column;
          Upcoming nextWeights = {
              reinterpret_cast<const std::byte*>(nextTaps[tap]) + part * share * depth, aheadStep};
          Upcoming& ahead = fetchesImages ? images[column % 2] : nextWeights;
          multiplyPoint({inputs + point * inputStride, weights + column * stride,
                         sums.data + point * sums.stride, tiles, depth, k > 0, ahead.next,
                         ahead.step});
          ahead.next += ahead.step * strips * depth;
          if (++part == pointsForATap) {
            part = 0;
            tap = std::min(tap + 1, tapsInAPiece() - 1);
          }
        }
      }
      inputs += plan_.points() * inputStride;
    }
  }

  const WinogradPlan& plan_;
  const WinogradScheme& scheme_;
  const FilterPanels& w_;
  const FilterCall& call_;
  DirectSums plain_;
  PoolVector<float> noWeights_;
  PoolVector<DepthBlock> blocks_;
};

bool suitsWinograd(const WindowAxis& axis) {
  return axis.kernel > 1 && (axis.stride == 1 || axis.dilation == 1);
}

}  // namespace

bool convolveByWinograd(const FilterPanels& w, const FilterCall& call) {
  if (w.kind != FilterKind::Plain || w.groups > 1 || w.inputs < kFewestInputs ||
      w.outputs < kFewestInputs || !suitsWinograd(call.window.axes[2])) {
    return false;
  }

  const WinogradScheme* best = nullptr;
  double leastCost = kMostCost;
  for (const WinogradScheme& scheme : w.winograd.schemes) {
    if (scheme.isSquare && !suitsWinograd(call.window.axes[1])) continue;

    const double cost = WinogradPlan(scheme, call).cost(w, call.y.rows);
    if (cost < leastCost) {
      leastCost = cost;
      best = &scheme;
    }
  }
  if (best == nullptr) return false;

  const WinogradPlan plan(*best, call);
  WinogradSums(plan, w, call).run();
  return true;
}

}  // namespace sd::blas::filters
