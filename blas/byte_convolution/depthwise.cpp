// Filters that each read one channel. The lanes of a vector are neighbouring channels.
#include <algorithm>

#include "blas/byte_convolution/depthwise_kernels.h"
#include "blas/byte_convolution/methods.h"
#include "blas/matrix.h"
#include "blas/scratch.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

// The channels that go to the sink together. The last slab also takes those that are left over.
constexpr LongType kSlab = 64;

/// The weights are a row of words for each tap, with a centred level in the lower half of each.
class DepthwiseFilters final : public ByteFilters {
 public:
  explicit DepthwiseFilters(const ByteFilterSource& source)
      : ByteFilters(source), weights_(taps() * filters() + DepthwiseRun::kMostLanes) {
    const LongType count = taps();
    forEachFilter(source, [&](LongType filter, const std::int8_t* levels) {
      for (LongType tap = 0; tap < count; ++tap) {
        weights_[tap * filters() + filter] = (levels[tap] - zeroPoints()[filter]) & 0xFFFF;
      }
    });
  }

  void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const override {
    // With fewer channels than lanes, the last pixel is read past its end.
    PoolVector<std::uint8_t> padded;
    if (x.channels < DepthwiseRun::kMostLanes) {
      padded.resize(x.array.lengthOf() + DepthwiseRun::kMostLanes);
      std::copy_n(x.data(), x.array.lengthOf(), padded.data());
    }

    const kernels::WindowAxis& width = window.axes[2];
    const PoolVector<kernels::WindowSegment> segments = width.segments();
    const LongType pieces = divideRoundingUp(width.output, kMostPixels);
    const LongType lines = x.count * window.outputPixels() / width.output;
    const LongType slabs = std::max<LongType>(x.channels / kSlab, 1);
    const LongType cost = width.output / pieces * x.channels / slabs * (taps() + 4) / 4;

    parallel_for(slabs * lines * pieces, grainFor(cost), [&](LongType begin, LongType end) {
      const Scratch<std::int32_t> sums(std::min(width.output, kMostPixels) * 2 * kSlab);
      PoolVector<DepthwiseRun::Tap> taps;
      for (LongType index = begin; index < end; ++index) {
        const LongType slab = index / pieces / lines;
        const LongType line = index / pieces % lines;
        const LongType left = index % pieces * kMostPixels;
        const LongType right = std::min(left + kMostPixels, width.output);
        const LongType first = slab * kSlab;
        const LongType channels = slab + 1 < slabs ? kSlab : x.channels - first;
        const LongType stride = roundUp(channels, DepthwiseRun::kMostLanes);

        for (const kernels::WindowSegment& segment : segments) {
          const kernels::IndexInterval outputs = {std::max(segment.outputs.begin, left),
                                                  std::min(segment.outputs.end, right)};
          if (outputs.size() <= 0) continue;

          listTaps(window, line, {outputs, segment.taps}, taps);
          convolveDepthwise({.x = (padded.empty() ? x.data() : padded.data()) + first,
                             .isSigned = x.flip() != 0,
                             .zeroPoint = x.zeroPoint,
                             .xStride = width.stride * x.channels,
                             .weights = weights_.data() + first,
                             .taps = taps,
                             .pixels = outputs.size(),
                             .channels = channels,
                             .sums = sums.data() + (outputs.begin - left) * stride,
                             .sumStride = stride});
        }
        sink(line * width.output + left, first, {sums.data(), stride, {right - left, channels}});
      }
    });
  }

 private:
  static constexpr LongType kMostPixels = 128;

  void readFilter(LongType filter, std::int8_t* levels) const override {
    for (LongType tap = 0; tap < taps(); ++tap) {
      levels[tap] =
          static_cast<std::int8_t>(weights_[tap * filters() + filter] + zeroPoints()[filter]);
    }
  }

  /// Those that read inside the image, for the first output of a segment.
  void listTaps(const kernels::Window& window, LongType line, const kernels::WindowSegment& segment,
                PoolVector<DepthwiseRun::Tap>& taps) const {
    const auto& [depth, height, width] = window.axes;
    const LongType image = line / height.output / depth.output;
    const LongType layer = line / height.output % depth.output;
    const LongType top = line % height.output;
    const LongType count = filters();

    taps.clear();
    for (LongType i = 0; i < depth.kernel; ++i) {
      const LongType z = depth.inputAt(layer, i);
      for (LongType j = 0; j < height.kernel; ++j) {
        const LongType y = height.inputAt(top, j);
        if (z < 0 || z >= depth.input || y < 0 || y >= height.input) continue;

        const LongType row = ((image * depth.input + z) * height.input + y) * width.input;
        for (LongType k = segment.taps.begin; k < segment.taps.end; ++k) {
          taps.push_back({(row + width.inputAt(segment.outputs.begin, k)) * count,
                          ((i * height.kernel + j) * width.kernel + k) * count});
        }
      }
    }
  }

  PoolVector<std::int32_t> weights_;
};

}  // namespace

std::shared_ptr<const ByteFilters> packForDepthwise(const ByteFilterSource& source) {
  if (source.channels() != 1 || source.filters() != source.groups) return nullptr;
  return newFilters<DepthwiseFilters>(source);
}

}  // namespace sd::blas
