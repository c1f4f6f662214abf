// Where no padding is read, the patches are a strided view of the images, with overlaps. So both
// directions are plain loop nests, one for each box of outputs and taps that lies inside.
#include "kernels/windows/im2col.h"

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/loop_nest.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/windows/im2col.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// One loop, with its strides in the target and in the source.
struct Loop {
  Loop(const LoopNest::Axis& axis) : size(axis.size), to(axis.strides[0]), from(axis.strides[1]) {}

  LongType size;
  LongType to;
  LongType from;
};

template <class T, class Move>
HWY_INLINE void forEachRun(Loop outer, Loop inner, T* to, const T* from, Move move) {
  for (LongType i = 0; i < outer.size; ++i) {
    for (LongType j = 0; j < inner.size; ++j) {
      move(to + i * outer.to + j * inner.to, from + i * outer.from + j * inner.from);
    }
  }
}

/// Runs are often a few cells long, so each takes vectors of ever smaller widths, without a mask.
template <class T, bool kAdds, int kWidth = Vec<T>::kLanes>
HWY_INLINE void moveDenseRuns(Loop outer, Loop inner, T* to, const T* from, LongType length) {
  const LongType whole = kWidth == Vec<T>::kLanes ? length - length % kWidth : kWidth;
  if (length >= kWidth) {
    forEachRun(outer, inner, to, from, [=](T* target, const T* source) HWY_ATTR {
      const hn::CappedTag<T, kWidth> tag;
      for (LongType k = 0; k < whole; k += kWidth) {
        const auto cells = hn::LoadU(tag, source + k);
        hn::StoreU(kAdds ? hn::Add(hn::LoadU(tag, target + k), cells) : cells, tag, target + k);
      }
    });
  }

  if constexpr (kWidth > 1) {
    const LongType done = length - length % kWidth;
    moveDenseRuns<T, kAdds, kWidth / 2>(outer, inner, to + done, from + done, length - done);
  }
}

/// Copies or adds along the three innermost loops of `nest`.
template <class T, bool kAdds>
void moveRuns(const LoopNest& nest, T* to, const T* from) {
  const Loop run = nest.axis(0);
  const Loop inner = nest.axis(1);
  const Loop outer = nest.axis(2);
  if (run.to == 1 && run.from == 1) {
    return moveDenseRuns<T, kAdds>(outer, inner, to, from, run.size);
  }

  forEachRun(outer, inner, to, from,
             [=](T* __restrict target, const T* __restrict source) HWY_ATTR {
               if (!kAdds && run.to == 1 && run.from == 2) {
                 for (LongType k = 0; k < run.size; ++k) target[k] = source[2 * k];
                 return;
               }

               HWY_UNROLL(4)
               for (LongType k = 0; k < run.size; ++k) {
                 T& cell = target[k * run.to];
                 cell = kAdds ? cell + source[k * run.from] : source[k * run.from];
               }
             });
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

constexpr int kFirstTapAxis = 2;
constexpr int kFirstOutputAxis = kFirstTapAxis + kSpatialAxes;

/// Whether the cells of one window lie closer together than those of one tap.
bool keepsWindowsTogether(const NDArray& patches) {
  LongType nearest = std::numeric_limits<LongType>::max();
  int innermost = 0;
  for (int axis = 0; axis < patches.rankOf(); ++axis) {
    if (patches.sizeAt(axis) > 1 && std::abs(patches.strideAt(axis)) < nearest) {
      nearest = std::abs(patches.strideAt(axis));
      innermost = axis;
    }
  }
  return innermost < kFirstOutputAxis;
}

/// Rectangles of outputs and taps that cover every pair which reads no padding. With `cutsOutputs`
/// each output lies in one rectangle, with all its taps; otherwise each tap, with all its outputs.
PoolVector<WindowSegment> segmentsOf(WindowAxis axis, bool cutsOutputs) {
  // A position depends on the output and on the tap in the same way.
  if (!cutsOutputs) {
    std::swap(axis.output, axis.kernel);
    std::swap(axis.stride, axis.dilation);
  }

  PoolVector<WindowSegment> segments = axis.segments();
  std::erase_if(segments, [](const WindowSegment& segment) { return segment.taps.size() == 0; });
  if (!cutsOutputs) {
    for (WindowSegment& segment : segments) std::swap(segment.outputs, segment.taps);
  }
  return segments;
}

template <class T, bool kAdds>
void moveNest(const LoopNest& nest, T* to, const T* from) {
  constexpr int kInnerLoops = 3;
  const auto move = NDOPS_FOR_TARGET(moveRuns<T, kAdds>);

  LoopNest outer(2);
  for (int k = kInnerLoops; k < nest.rank(); ++k) outer.addOuterAxis(nest.axis(k));

  LoopNest::Cursor cursor(outer, 0);
  for (LongType left = outer.length(); left > 0; --left, cursor.advance(1)) {
    move(nest, to + cursor.offset(0), from + cursor.offset(1));
  }
}

template <class T, bool kAdds>
void moveBox(const Window& window, const std::array<WindowSegment, kSpatialAxes>& box,
             const NDArray& images, const NDArray& patches) {
  T* pixel = images.data<T>();
  T* cell = patches.data<T>();
  LoopNest nest(2);
  const auto addLoop = [&](LongType size, LongType pixelStride, int patchAxis) {
    const LongType cellStride = patches.strideAt(patchAxis);
    nest.addOuterAxis({size, {kAdds ? pixelStride : cellStride, kAdds ? cellStride : pixelStride}});
  };

  for (int k = 0; k < kSpatialAxes; ++k) {
    const WindowAxis& axis = window.axes[k];
    const auto [outputs, taps] = box[k];
    const LongType step = images.strideAt(2 + k);
    addLoop(taps.size(), axis.dilation * step, kFirstTapAxis + k);
    addLoop(outputs.size(), axis.stride * step, kFirstOutputAxis + k);
    pixel += axis.inputAt(outputs.begin, taps.begin) * step;
    cell += taps.begin * patches.strideAt(kFirstTapAxis + k) +
            outputs.begin * patches.strideAt(kFirstOutputAxis + k);
  }
  for (const int axis : {0, 1}) addLoop(images.sizeAt(axis), images.strideAt(axis), axis);

  nest.sortByStrideOf(kAdds ? 1 : 0);
  nest.coalesce();
  moveNest<T, kAdds>(nest, kAdds ? pixel : cell, kAdds ? cell : pixel);
}

template <bool kAdds>
void movePatches(const Window& window, const NDArray& images, const NDArray& patches) {
  if (images.isEmpty()) return;

  const bool cutsOutputs = keepsWindowsTogether(patches);
  const PoolVector<WindowSegment> rows = segmentsOf(window.axes[1], cutsOutputs);
  const PoolVector<WindowSegment> columns = segmentsOf(window.axes[2], cutsOutputs);
  for (const WindowSegment& layer : segmentsOf(window.axes[0], cutsOutputs)) {
    for (const WindowSegment& row : rows) {
      for (const WindowSegment& column : columns) {
        dispatch<RealTypes>(images.dataType(), [&]<class T>() {
          moveBox<T, kAdds>(window, {layer, row, column}, images, patches);
        });
      }
    }
  }
}

/// Writes `value` to all cells that stand for padding, and perhaps to others.
void fillPadding(const Window& window, const NDArray& value, const NDArray& patches) {
  if (!keepsWindowsTogether(patches)) return copy(value, patches);

  for (int k = 0; k < kSpatialAxes; ++k) {
    const WindowAxis& axis = window.axes[k];
    const LongType begin = axis.outputsOf(0).begin;
    const LongType end = std::min(axis.outputsOf(0).end, axis.outputsOf(axis.kernel - 1).end);
    if (begin >= end) return copy(value, patches);

    if (begin > 0) copy(value, views::slice(patches, kFirstOutputAxis + k, 0, begin));
    if (end < axis.output) {
      copy(value, views::slice(patches, kFirstOutputAxis + k, end, axis.output - end));
    }
  }
}

/// Visits a few channels of one image at a time, or a few whole images.
void forEachChannelRun(const NDArray& images, const NDArray& patches,
                       FunctionRef<void(const NDArray& images, const NDArray& patches)> visit) {
  constexpr LongType kRunElements = 2 * kGrain;
  constexpr LongType kFewestRuns = 8;

  const LongType batch = images.sizeAt(0);
  const LongType channels = images.sizeAt(1);
  const LongType channelLength = productOf(patches.dims().from(2));
  LongType width = divideRoundingUp(kRunElements, channelLength);
  if (keepsWindowsTogether(patches)) {
    // Then the channels of a window are neighbours, and cutting them leaves gaps in memory.
    width = std::max(width, divideRoundingUp(channels, divideRoundingUp(kFewestRuns, batch)));
  }

  const LongType height = std::max<LongType>(width / channels, 1);
  const LongType across = divideRoundingUp(channels, width);
  parallel_for(divideRoundingUp(batch, height) * across, 1, [&](LongType begin, LongType end) {
    for (LongType run = begin; run < end; ++run) {
      const LongType image = run / across * height;
      const LongType channel = run % across * width;
      const auto partOf = [&](const NDArray& array) {
        return views::slice(views::slice(array, 0, image, std::min(height, batch - image)), 1,
                            channel, std::min(width, channels - channel));
      };
      visit(partOf(images), partOf(patches));
    }
  });
}

NDArray readAs(const NDArray& array, DataType type) {
  return array.dataType() == type ? array.view() : contiguous(array, type);
}

}  // namespace

void unfoldPatches(const Window& window, const NDArray& images, const NDArray& patches,
                   double padding) {
  if (std::ranges::any_of(window.axes, &WindowAxis::readsPadding)) {
    fillPadding(window, NDArray::scalar(padding, patches.dataType()), patches);
  }
  movePatches<false>(window, images, patches);
}

void addPatches(const Window& window, const NDArray& patches, const NDArray& images) {
  movePatches<true>(window, images, patches);
}

void imagesToPatches(const Window& window, const NDArray& images, const NDArray& patches,
                     double padding) {
  if (patches.isEmpty()) return;

  const DataType type = computeType(images.dataType());
  forEachChannelRun(images, patches, [&](const NDArray& from, const NDArray& to) {
    if (to.dataType() == type) return unfoldPatches(window, readAs(from, type), to, padding);

    const DenseOutput dense(to, type);
    unfoldPatches(window, readAs(from, type), dense.array(), padding);
    dense.commit();
  });
}

void patchesToImages(const Window& window, const NDArray& patches, const NDArray& images) {
  if (images.isEmpty()) return;

  const DataType type = computeType(patches.dataType());
  forEachChannelRun(images, patches, [&](const NDArray& to, const NDArray& from) {
    const DenseOutput dense(to, type);
    dense.array().nullify();
    addPatches(window, readAs(from, type), dense.array());
    dense.commit();
  });
}

}  // namespace sd::kernels

#endif
