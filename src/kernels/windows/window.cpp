#include "kernels/windows/window.h"

#include <algorithm>

#include "ndops/parallel.h"

namespace sd::kernels {
namespace {

/// The k in [0, count) for which first + k * step lies in [0, limit).
IndexInterval stepsInside(LongType first, LongType step, LongType count, LongType limit) {
  const LongType begin = first < 0 ? divideRoundingUp(-first, step) : 0;
  const LongType end = std::min(count, first < limit ? divideRoundingUp(limit - first, step) : 0);
  return begin < end ? IndexInterval{begin, end} : IndexInterval{0, 0};
}

}  // namespace

IndexInterval WindowAxis::tapsAt(LongType at) const {
  return stepsInside(inputAt(at, 0), dilation, kernel, input);
}

IndexInterval WindowAxis::outputsOf(LongType tap) const {
  return stepsInside(inputAt(0, tap), stride, output, input);
}

PoolVector<WindowSegment> WindowAxis::segments() const {
  PoolVector<WindowSegment> result;
  for (LongType at = 0; at < output; at = result.back().outputs.end) {
    const IndexInterval taps = tapsAt(at);
    const LongType end = taps.size() == kernel ? outputsOf(kernel - 1).end : at + 1;
    if (!result.empty() && result.back().taps == taps) {
      result.back().outputs.end = end;
    } else {
      result.push_back({{at, end}, taps});
    }
  }
  return result;
}

bool Window::isPointwise() const {
  return std::ranges::all_of(axes, [](const WindowAxis& axis) {
    return axis.kernel == 1 && axis.stride == 1 && axis.pad == 0 && axis.output == axis.input;
  });
}

WindowWalk::WindowWalk(const Window& window)
    : window_(window), rows_(window.axes[1].segments()), columns_(window.axes[2].segments()) {}

void WindowWalk::listTaps(LongType layer, const WindowSegment& rows, const WindowSegment& columns,
                          PoolVector<Tap>& taps) const {
  const auto& [depth, height, width] = window_.axes;
  const IndexInterval layers = depth.tapsAt(layer);

  taps.clear();
  for (LongType i = layers.begin; i < layers.end; ++i) {
    for (LongType j = rows.taps.begin; j < rows.taps.end; ++j) {
      const LongType row =
          depth.inputAt(layer, i) * height.input + height.inputAt(rows.outputs.begin, j);
      for (LongType k = columns.taps.begin; k < columns.taps.end; ++k) {
        taps.push_back({row * width.input + width.inputAt(columns.outputs.begin, k),
                        (i * height.kernel + j) * width.kernel + k});
      }
    }
  }
}

void WindowWalk::forEachBlock(Visitor visit) const {
  const auto& [depth, height, width] = window_.axes;
  const bool hasOverlaps = std::ranges::any_of(window_.axes, &WindowAxis::hasOverlaps);

  PoolVector<Tap> taps;
  for (LongType layer = 0; layer < depth.output; ++layer) {
    for (const WindowSegment& rows : rows_) {
      const LongType firstRow = layer * height.output + rows.outputs.begin;
      for (const WindowSegment& columns : columns_) {
        listTaps(layer, rows, columns, taps);
        visit({.rows = {0, rows.outputs.size()},
               .columns = columns.outputs.size(),
               .rowShift = taps.empty() ? 0 : height.stride * width.input,
               .columnShift = taps.empty() ? 0 : width.stride,
               .firstOutput = firstRow * width.output + columns.outputs.begin,
               .outputWidth = width.output,
               .taps = {taps.data(), taps.size()},
               .hasOverlaps = hasOverlaps});
      }
    }
  }
}

void WindowWalk::shareBlocks(LongType channels, Visitor visit) const {
  forEachBlock([&](const WindowBlock& block) {
    const LongType rowCost = block.columns * std::ssize(block.taps) * channels;
    parallel_for(block.rows.size(), grainFor(rowCost), [&](LongType begin, LongType end) {
      WindowBlock share = block;
      share.rows = {begin, end};
      visit(share);
    });
  });
}

}  // namespace sd::kernels
