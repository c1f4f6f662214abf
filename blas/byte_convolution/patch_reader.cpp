#include "blas/byte_convolution/patch_reader.h"

#include <algorithm>
#include <cstring>

#include "blas/byte_convolution/runs.h"
#include "blas/gemm/blocking.h"

namespace sd::blas {

template <class T>
PatchReader<T>::PatchReader(const kernels::Window& window, const ByteImages& x, LongType channels)
    : x_(x),
      channels_(channels),
      pixels_(x.count * window.outputPixels()),
      window_(window.isPointwise() ? windowOverRow(pixels_) : window),
      stride_(roundUp(window.taps() * channels + ByteRuns::kSlack, 16)),
      columns_(window_.axes[2].segments()) {}

template <class T>
LongType PatchReader<T>::mostInTask() const {
  return std::clamp<LongType>(caches().level2 / 2 / (stride_ * LongType{sizeof(T)}), 24, 96);
}

template <class T>
void PatchReader<T>::read(LongType group, kernels::IndexInterval pixels, T* patches) const {
  const LongType width = window_.axes[2].output;
  for (LongType row = pixels.begin / width; row * width < pixels.end; ++row) {
    for (const kernels::WindowSegment& segment : columns_) {
      const LongType begin = std::max(row * width + segment.outputs.begin, pixels.begin);
      const LongType end = std::min(row * width + segment.outputs.end, pixels.end);
      if (begin >= end) continue;

      readSegment(group, row, {{begin - row * width, end - row * width}, segment.taps},
                  patches + (begin - pixels.begin) * stride_);
    }
  }
}

/// It writes a patch from its start to its end, since copyRuns overshoots.
template <class T>
void PatchReader<T>::readSegment(LongType group, LongType row,
                                 const kernels::WindowSegment& segment, T* to) const {
  const auto& [depth, height, width] = window_.axes;
  const LongType image = row / height.output / depth.output;
  const LongType layer = row / height.output % depth.output;
  const LongType top = row % height.output;
  const kernels::IndexInterval taps = segment.taps;
  const LongType count = segment.outputs.size();
  const LongType joined = width.dilation == 1 && channels_ == x_.channels ? taps.size() : 1;
  const std::uint8_t* images = x_.data();
  ByteRuns runs = {.from = nullptr,
                   .fromStride = width.stride * x_.channels,
                   .toStride = stride_,
                   .count = count,
                   .length = joined * channels_,
                   .end = images + x_.array.lengthOf(),
                   .flip = x_.flip(),
                   .zeroPoint = x_.unsignedZeroPoint()};

  for (LongType i = 0; i < depth.kernel; ++i) {
    const LongType z = depth.inputAt(layer, i);
    for (LongType j = 0; j < height.kernel; ++j, to += width.kernel * channels_) {
      const LongType y = height.inputAt(top, j);
      if (z < 0 || z >= depth.input || y < 0 || y >= height.input || taps.size() <= 0) {
        pad(count, {0, width.kernel}, to);
        continue;
      }

      const LongType line = ((image * depth.input + z) * height.input + y) * width.input;
      pad(count, {0, taps.begin}, to);
      for (LongType tap = taps.begin; tap < taps.end; tap += joined) {
        const LongType pixel = line + width.inputAt(segment.outputs.begin, tap);
        runs.from = images + pixel * x_.channels + group * channels_;
        copyRuns(runs, to + tap * channels_);
      }
      pad(count, {taps.end, width.kernel}, to);
    }
  }
}

template <class T>
void PatchReader<T>::pad(LongType count, kernels::IndexInterval taps, T* to) const {
  for (LongType k = 0; k < count && taps.size() > 0; ++k) {
    std::memset(to + k * stride_ + taps.begin * channels_,
                sizeof(T) == 1 ? x_.unsignedZeroPoint() : 0, taps.size() * channels_ * sizeof(T));
  }
}

template class PatchReader<std::uint8_t>;
template class PatchReader<std::int16_t>;

}  // namespace sd::blas
