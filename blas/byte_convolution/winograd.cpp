// 3x3 filters with a quarter of the multiplications, and still exactly. Transformed filters would
// take eight times the memory, so a task transforms each piece of a panel as it comes to it.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "blas/byte_convolution/methods.h"
#include "blas/byte_convolution/pair_products.h"
#include "blas/byte_convolution/runs.h"
#include "blas/byte_convolution/winograd_transforms.h"
#include "blas/gemm/blocking.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

constexpr int kTile = IntegerWinograd::kOutputs;
constexpr int kPositions = IntegerWinograd::kPositions;
constexpr int kTaps = 9;
constexpr int kMostColumns = 32;

// Of each position's panel, at a time.
constexpr LongType kWordsInPiece = 1024;

/// The words from one position's matrix to the next: an odd number of cache lines, or the 36 would
/// evict each other.
LongType stepFor(LongType words) {
  return (divideRoundingUp(words, 16) | 1) * 16;
}

/// The tiles of all images, in row-major order.
struct TileGrid {
  struct Place {
    LongType image;
    LongType y;
    LongType x;
  };

  explicit TileGrid(const kernels::Window& window)
      : height(window.axes[1]),
        width(window.axes[2]),
        down(divideRoundingUp(height.output, kTile)),
        across(divideRoundingUp(width.output, kTile)) {}

  /// Of its first output.
  Place placeOf(LongType tile) const {
    return {tile / across / down, tile / across % down * kTile, tile % across * kTile};
  }

  kernels::WindowAxis height;
  kernels::WindowAxis width;
  LongType down;
  LongType across;
};

/// A panel has a row for each tap of each pair of channels.
class WinogradFilters final : public ByteFilters {
 public:
  explicit WinogradFilters(const ByteFilterSource& source)
      : ByteFilters(source),
        pairs_(divideRoundingUp(channels(), 2)),
        panels_(divideRoundingUp(filters(), width())),
        storage_(newArray(Shape(INT8, {panels_, pairs_, kTaps, width(), 2}), source.lifetime)) {
    if (filters() % width() != 0) std::memset(storage_.bytes(), 0, storage_.lengthOf());
    forEachFilter(source,
                  [&](LongType filter, const std::int8_t* levels) { pack(filter, levels); });
  }

  /// Whether no image can give a sum that is too large.
  bool isExact() const { return isExact_; }

  void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const override {
    const TileGrid grid(window);
    const LongType fitting = caches().level2 / 2 / (kPositions * pairs_ * 4);
    const PanelWork work = {.groups = 1,
                            .rows = x.count * grid.down * grid.across,
                            .mostRowsInTask = std::clamp<LongType>(fitting, 16, 36),
                            .panels = panels_,
                            .products = kPositions * channels() * width(),
                            .rowCost = 0.3,
                            .panelCost = 3};

    shareWork(work, [&](LongType /*group*/, const Rectangle& task) {
      const LongType aStep = stepFor(task.rows * pairs_);
      const LongType cStep = stepFor(task.rows * width());
      const Scratch<std::int16_t> tiles(2 * aStep * kPositions);
      const Scratch<std::int32_t> products(cStep * kPositions);
      transformTiles(grid, x, task, tiles.data(), 2 * aStep);

      for (LongType panel = task.left; panel < task.left + task.columns; ++panel) {
        multiply(panel * width(), task.rows, tiles.data(), aStep, products.data(), cStep);
        giveSums(grid, task, panel * width(), products.data(), cStep, sink);
      }
    });
  }

 private:
  LongType width() const { return kernel_.panelColumns; }

  /// The products of transformed tiles by the panel that begins with `filter`.
  void multiply(LongType filter, LongType count, const std::int16_t* tiles, LongType aStep,
                std::int32_t* products, LongType cStep) const {
    std::int16_t centres[2 * kMostColumns];
    for (LongType k = 0; k < 2 * width(); ++k) {
      centres[k] = static_cast<std::int16_t>(zeroPoints()[filter + k / 2]);
    }

    const LongType piece = evenStep(pairs_, kWordsInPiece / width());
    const LongType bStep = stepFor(piece * width());
    const Scratch<std::int16_t> panels(2 * bStep * IntegerWinograd::kPositionsInPart);

    for (LongType pair = 0; pair < pairs_; pair += piece) {
      const LongType depth = std::min(piece, pairs_ - pair);
      for (LongType part = 0; part < IntegerWinograd::kParts; ++part) {
        const LongType first = part * IntegerWinograd::kPositionsInPart;
        transforms_.filters[part](columnOf(filter) + offsetOf(2 * pair, 0), depth,
                                  hasZeroPoints() ? centres : nullptr, panels.data(), 2 * bStep);
        kernel_.multiply({.a = tiles + 2 * (first * aStep + pair),
                          .aStride = pairs_,
                          .rows = count,
                          .b = panels.data(),
                          .pairs = depth,
                          .c = products + first * cStep,
                          .cStride = width(),
                          .accumulates = pair > 0,
                          .count = IntegerWinograd::kPositionsInPart,
                          .aStep = aStep,
                          .bStep = bStep,
                          .cStep = cStep});
      }
    }
  }

  std::int8_t* columnOf(LongType filter) const {
    return storage_.data<std::int8_t>() +
           (filter / width() * pairs_ * kTaps * width() + filter % width()) * 2;
  }

  LongType offsetOf(LongType channel, LongType tap) const {
    return (channel / 2 * kTaps + tap) * 2 * width() + channel % 2;
  }

  void readFilter(LongType filter, std::int8_t* levels) const override {
    const std::int8_t* column = columnOf(filter);
    for (LongType k = 0; k < channels() * kTaps; ++k)
      levels[k] = column[offsetOf(k / kTaps, k % kTaps)];
  }

  void pack(LongType filter, const std::int8_t* levels) {
    const LongType count = channels();
    const int zeroPoint = zeroPoints()[filter];
    std::int8_t* __restrict column = columnOf(filter);
    for (LongType channel = 0; channel < 2 * pairs_; ++channel) {
      for (LongType tap = 0; tap < kTaps; ++tap) {
        column[offsetOf(channel, tap)] =
            channel < count ? levels[channel * kTaps + tap] : static_cast<std::int8_t>(zeroPoint);
      }
    }

    // Centred levels span 255 and include 0. So the weights of one sign give the largest sum.
    const LongType above = sumOfExcess(levels, count * kTaps, 128, 128 + zeroPoint);
    const LongType below = sumOfExcess(levels, count * kTaps, 127, 127 - zeroPoint);
    if (255 * std::max(above, below) >= IntegerWinograd::kSumLimit) isExact_ = false;
  }

  void transformTiles(const TileGrid& grid, const ByteImages& x, const Rectangle& task,
                      std::int16_t* tiles, LongType step) const {
    const PoolVector<std::uint8_t> padding(x.channels, static_cast<std::uint8_t>(x.zeroPoint));
    const std::uint8_t* images = x.data();
    for (LongType k = 0; k < task.rows; ++k) {
      const TileGrid::Place place = grid.placeOf(task.top + k);
      const std::uint8_t* pixels[IntegerWinograd::kInputs][IntegerWinograd::kInputs];
      for (int i = 0; i < IntegerWinograd::kInputs; ++i) {
        const LongType row = place.y + i - grid.height.pad;
        const LongType line = (place.image * grid.height.input + row) * grid.width.input;
        for (int j = 0; j < IntegerWinograd::kInputs; ++j) {
          const LongType column = place.x + j - grid.width.pad;
          const bool isInside =
              row >= 0 && row < grid.height.input && column >= 0 && column < grid.width.input;
          pixels[i][j] = isInside ? images + (line + column) * x.channels : padding.data();
        }
      }
      transforms_.images(&pixels[0][0], x.channels, x.flip(), x.unsignedZeroPoint(),
                         tiles + 2 * k * pairs_, step);
    }
  }

  /// For each run of tiles that lie side by side, line by line.
  void giveSums(const TileGrid& grid, const Rectangle& task, LongType filter,
                const std::int32_t* products, LongType step, SumSink sink) const {
    const Scratch<std::int32_t> sums(std::min(task.rows, grid.across) * kTile * kTile * width() +
                                     kernels::Rescaling::kSlack);
    for (LongType done = 0; done < task.rows;) {
      const TileGrid::Place place = grid.placeOf(task.top + done);
      const LongType tiles = std::min(task.rows - done, grid.across - place.x / kTile);
      transforms_.sums(products + done * width(), step, tiles, sums.data());

      const kernels::Extent extent = {std::min(tiles * kTile, grid.width.output - place.x),
                                      std::min(width(), filters() - filter)};
      for (LongType i = 0; i < kTile && place.y + i < grid.height.output; ++i) {
        const LongType line = place.image * grid.height.output + place.y + i;
        sink(line * grid.width.output + place.x, filter,
             {sums.data() + i * tiles * kTile * width(), width(), extent});
      }
      done += tiles;
    }
  }

  const PairKernel& kernel_ = pairKernel();
  const IntegerWinograd& transforms_ = integerWinograd();
  LongType pairs_;
  LongType panels_;
  NDArray storage_;
  std::atomic<bool> isExact_ = true;
};

}  // namespace

std::shared_ptr<const ByteFilters> packForWinograd(const ByteFilterSource& source) {
  if (source.shape.dims().from(2) != DimSpan{3, 3} || !source.hasUnitSteps || source.groups != 1 ||
      source.channels() < IntegerWinograd::kFewestChannels) {
    return nullptr;
  }

  auto filters = newFilters<WinogradFilters>(source);
  return filters->isExact() ? filters : nullptr;
}

}  // namespace sd::blas
