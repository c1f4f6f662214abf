#include "blas/filters/depthwise_filter.h"

#include "blas/filters/tile_grid.h"
#include "blas/scratch.h"

namespace sd::blas::filters {
namespace {

using kernels::WindowAxis;

const DepthwiseKernel& depthwiseKernelFor(const FilterKernels& kernels, const WindowAxis& axis) {
  for (const DepthwiseKernel& kernel : kernels.depthwise) {
    if (kernel.taps == axis.kernel && kernel.stride == axis.stride && axis.dilation == 1) {
      return kernel;
    }
  }
  return kernels.depthwise[0];
}

class DepthwiseSums {
 public:
  DepthwiseSums(const FilterPanels& w, const FilterCall& call)
      : w_(w),
        call_(call),
        depth_(call.window.axes[0]),
        height_(call.window.axes[1]),
        width_(call.window.axes[2]),
        kernel_(depthwiseKernelFor(w.kernels, width_)),
        grid_(call.images, {TileAxis{depth_.output}, TileAxis{height_.output},
                            TileAxis{width_.output, kDepthwisePixels}}),
        zeros_(w.outputs) {}

  void run() const {
    // The results of a task stay in the first-level cache for the epilogue.
    constexpr LongType kResults = 4096;
    constexpr LongType kUnit = kFewestDepthwiseChannels;

    const LongType units = w_.outputs / kUnit;
    const TileWork work = {.tiles = grid_.count(),
                           .panels = units,
                           .unit = 1,
                           .mostTiles = divideRoundingUp(kResults, kDepthwisePixels * w_.outputs),
                           .extraTiles = 0,
                           .extraPanels = 1 + static_cast<double>(units) / 2,
                           .cost = 4 * kDepthwisePixels * kUnit * w_.taps};
    shareTiles(work, [&](IndexInterval tiles, IndexInterval part) {
      const IndexInterval channels = {part.begin * kUnit,
                                      part.end == units ? w_.outputs : part.end * kUnit};
      compute(tiles, channels);
      grid_.finish(tiles, channels, call_.epilogue);
    });
  }

 private:
  LongType inputsAcross() const { return (kDepthwisePixels - 1) * kernel_.stride + kernel_.taps; }

  void compute(IndexInterval tiles, IndexInterval channels) const {
    const Scratch<const float*> weights(w_.taps / kernel_.taps);
    const Scratch<const float*> sources(w_.taps / kernel_.taps * inputsAcross());
    DepthwiseTile tile = {.sources = sources.data(),
                          .weights = {},
                          .tapStride = w_.width,
                          .bias = call_.bias != nullptr ? call_.bias : zeros_.data(),
                          .target = nullptr,
                          .targetStride = call_.y.rowStride,
                          .pixels = 0,
                          .firstChannel = channels.begin,
                          .endChannel = channels.end};

    TilePosition position = grid_.positionOf(tiles.begin);
    for (LongType k = 0; k < tiles.size(); ++k, grid_.advance(position)) {
      const LongType left = position.at[2] * kDepthwisePixels;
      const LongType start = grid_.rowStart(position.image, position.at[0], position.at[1]);
      tile.weights = {weights.data(), gather(position, weights.data(), sources.data())};
      tile.target = &call_.y(start + left, 0);
      tile.pixels = std::min<LongType>(kDepthwisePixels, width_.output - left);
      kernel_.run(tile);
    }
  }

  /// Lists the rows of taps that are not wholly in the padding, and returns how many they are.
  std::size_t gather(const TilePosition& position, const float** weights,
                     const float** sources) const {
    const LongType inputs = inputsAcross();
    const LongType step = kernel_.taps == 1 ? width_.stride : 1;
    const LongType length = width_.input;
    const LongType pixelStride = call_.x.rowStride;

    std::size_t count = 0;
    for (LongType i = 0; i < depth_.kernel; ++i) {
      const LongType layer = depth_.inputAt(position.at[0], i);
      if (layer < 0 || layer >= depth_.input) continue;

      for (LongType j = 0; j < height_.kernel; ++j) {
        const LongType row = height_.inputAt(position.at[1], j);
        if (row < 0 || row >= height_.input) continue;

        const float* line =
            &call_.x(((position.image * depth_.input + layer) * height_.input + row) * length, 0);
        for (LongType tap = 0; tap < width_.kernel; tap += kernel_.taps) {
          weights[count++] = w_.at(0, (i * height_.kernel + j) * width_.kernel + tap);
          LongType column = width_.inputAt(position.at[2] * kDepthwisePixels, tap);
          for (LongType k = 0; k < inputs; ++k, column += step) {
            *sources++ =
                column >= 0 && column < length ? line + column * pixelStride : zeros_.data();
          }
        }
      }
    }
    return count;
  }

  const FilterPanels& w_;
  const FilterCall& call_;
  WindowAxis depth_;
  WindowAxis height_;
  WindowAxis width_;
  DepthwiseKernel kernel_;
  TileGrid grid_;
  PoolVector<float> zeros_;
};

}  // namespace

void convolveDepthwise(const FilterPanels& w, const FilterCall& call) {
  DepthwiseSums(w, call).run();
}

}  // namespace sd::blas::filters
