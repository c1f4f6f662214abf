#include "kernels/patches.h"

#include <algorithm>
#include <cstring>

#include "kernels/dense.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// The outputs for which one tap reads no padding: a box.
struct TapReach {
  LongType layers;
  LongType rows;
  LongType columns;
  LongType firstInput;
  LongType firstOutput;
};

PoolVector<TapReach> reachOfTaps(const Window& window) {
  const auto& [depth, height, width] = window.axes;

  PoolVector<TapReach> reaches;
  reaches.reserve(window.taps());
  for (LongType i = 0; i < depth.kernel; ++i) {
    const IndexInterval layers = depth.outputsOf(i);
    for (LongType j = 0; j < height.kernel; ++j) {
      const IndexInterval rows = height.outputsOf(j);
      const LongType row =
          depth.inputAt(layers.begin, i) * height.input + height.inputAt(rows.begin, j);

      for (LongType k = 0; k < width.kernel; ++k) {
        const IndexInterval columns = width.outputsOf(k);
        reaches.push_back(
            {layers.size(), columns.size() > 0 ? rows.size() : 0, columns.size(),
             row * width.input + width.inputAt(columns.begin, k),
             (layers.begin * height.output + rows.begin) * width.output + columns.begin});
      }
    }
  }
  return reaches;
}

/// Calls `visit(firstInput, firstOutput)` for each row of the box.
template <class Visit>
void forEachRowOf(const TapReach reach, const Window& window, const Visit& visit) {
  const auto& [depth, height, width] = window.axes;
  const LongType inputStep = height.stride * width.input;
  const LongType outputStep = width.output;

  for (LongType layer = 0; layer < reach.layers; ++layer) {
    const LongType input = reach.firstInput + layer * depth.stride * height.input * width.input;
    const LongType output = reach.firstOutput + layer * height.output * width.output;
    for (LongType row = 0; row < reach.rows; ++row) {
      visit(input + row * inputStep, output + row * outputStep);
    }
  }
}

/// Calls `visit(plane, row, reach)` for each tap of each channel of each image. One thread has all
/// the taps of a channel.
template <class T, class Visit>
void forEachTapRow(const Window& window, const NDArray& images, PatchRows rows,
                   const Visit& visit) {
  const PoolVector<TapReach> reaches = reachOfTaps(window);
  const LongType taps = std::ssize(reaches);
  const LongType channels = images.sizeAt(1);
  const LongType pixels = window.inputPixels();

  const LongType grain = grainFor(taps * window.outputPixels());
  parallel_for(images.sizeAt(0) * channels, grain, [&](LongType begin, LongType end) {
    for (LongType index = begin; index < end; ++index) {
      T* plane = images.data<T>() + index * pixels;
      T* first = reinterpret_cast<T*>(rows.data) + index / channels * rows.imageStride +
                 index % channels * taps * rows.rowStride;
      for (LongType tap = 0; tap < taps; ++tap) {
        visit(plane, first + tap * rows.rowStride, reaches[tap]);
      }
    }
  });
}

template <class T>
void gatherRow(const T* __restrict from, LongType step, T* __restrict to, LongType count) {
  // The rows of small images are too short to be worth a call.
  constexpr LongType kChunk = 32 / sizeof(T);

  if (step != 1 || count < kChunk) {
    for (LongType i = 0; i < count; ++i) to[i] = from[i * step];
  } else if (count <= 2 * kChunk) {
    std::memcpy(to, from, kChunk * sizeof(T));
    std::memcpy(to + count - kChunk, from + count - kChunk, kChunk * sizeof(T));
  } else {
    std::memcpy(to, from, count * sizeof(T));
  }
}

template <class T>
void addRow(const T* __restrict from, T* __restrict to, LongType step, LongType count) {
  if (step == 1) {
    for (LongType i = 0; i < count; ++i) to[i] += from[i];
  } else {
    for (LongType i = 0; i < count; ++i) to[i * step] += from[i];
  }
}

/// Visits a few channels of one image at a time, so that a change of layout happens in the cache.
void forEachChannelRun(const NDArray& images, const NDArray& patches, LongType taps,
                       FunctionRef<void(const NDArray& images, const NDArray& patches)> visit) {
  constexpr LongType kFewestRows = 64;

  const LongType channels = images.sizeAt(1);
  const LongType channelLength = productOf(patches.dims().from(2));
  const LongType wanted = std::max(grainFor(channelLength), divideRoundingUp(kFewestRows, taps));
  const LongType width = std::min(wanted, channels);
  const LongType runs = divideRoundingUp(channels, width);

  const auto visitRuns = [&](LongType begin, LongType end) {
    for (LongType run = begin; run < end; ++run) {
      const LongType first = run % runs * width;
      const auto partOf = [&](const NDArray& array) {
        return views::slice(views::slice(array, 0, run / runs, 1), 1, first,
                            std::min(width, channels - first));
      };
      visit(partOf(images), partOf(patches));
    }
  };
  parallel_for(images.sizeAt(0) * runs, grainFor(width * channelLength), visitRuns);
}

}  // namespace

void unfoldPatches(const Window& window, const NDArray& images, PatchRows rows, double padding) {
  const LongType pixels = window.outputPixels();
  const LongType step = window.axes[2].stride;

  dispatch<RealTypes>(images.dataType(), [&]<class T>() {
    forEachTapRow<T>(window, images, rows, [&](const T* plane, T* row, const TapReach reach) {
      if (reach.layers * reach.rows * reach.columns < pixels) {
        std::fill_n(row, pixels, static_cast<T>(padding));
      }
      forEachRowOf(reach, window, [=](LongType input, LongType output) {
        gatherRow(plane + input, step, row + output, reach.columns);
      });
    });
  });
}

void addPatches(const Window& window, PatchRows rows, const NDArray& images) {
  const LongType step = window.axes[2].stride;

  dispatch<RealTypes>(images.dataType(), [&]<class T>() {
    forEachTapRow<T>(window, images, rows, [&](T* plane, const T* row, const TapReach reach) {
      forEachRowOf(reach, window, [=](LongType input, LongType output) {
        addRow(row + output, plane + input, step, reach.columns);
      });
    });
  });
}

void imagesToPatches(const Window& window, const NDArray& images, const NDArray& patches,
                     double padding) {
  if (patches.isEmpty()) return;
  if (images.isEmpty()) return patches.assign(padding);

  const DataType type = computeType(images.dataType());
  forEachChannelRun(images, patches, window.taps(), [&](const NDArray& from, const NDArray& to) {
    const DenseOutput dense(to, type);
    const PatchRows rows = {dense.array().bytes(), 0, window.outputPixels()};
    unfoldPatches(window, contiguous(from, type), rows, padding);
    dense.commit();
  });
}

void patchesToImages(const Window& window, const NDArray& patches, const NDArray& images) {
  if (images.isEmpty()) return;
  if (patches.isEmpty()) return images.nullify();

  const DataType type = computeType(patches.dataType());
  forEachChannelRun(images, patches, window.taps(), [&](const NDArray& to, const NDArray& from) {
    const NDArray rows = contiguous(from, type);
    const DenseOutput dense(to, type);
    dense.array().nullify();
    addPatches(window, {rows.bytes(), 0, window.outputPixels()}, dense.array());
    dense.commit();
  });
}

}  // namespace sd::kernels
