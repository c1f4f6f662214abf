#include "kernels/window.h"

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

WindowWalk::WindowWalk(const Window& window)
    : window_(window), rows_(segmentsOf(window.axes[1])), columns_(segmentsOf(window.axes[2])) {}

PoolVector<WindowWalk::Segment> WindowWalk::segmentsOf(const WindowAxis& axis) {
  PoolVector<Segment> segments;
  for (LongType at = 0; at < axis.output; at = segments.back().outputs.end) {
    const IndexInterval taps = axis.tapsAt(at);
    const LongType end = taps.size() == axis.kernel ? axis.outputsOf(axis.kernel - 1).end : at + 1;
    if (!segments.empty() && segments.back().taps == taps) {
      segments.back().outputs.end = end;
    } else {
      segments.push_back({{at, end}, taps});
    }
  }
  return segments;
}

void WindowWalk::listTaps(LongType layer, const Segment& rows, const Segment& columns,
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

  PoolVector<Tap> taps;
  for (LongType layer = 0; layer < depth.output; ++layer) {
    for (const Segment& rows : rows_) {
      const LongType firstRow = layer * height.output + rows.outputs.begin;
      for (const Segment& columns : columns_) {
        listTaps(layer, rows, columns, taps);
        visit({.rows = {0, rows.outputs.size()},
               .columns = columns.outputs.size(),
               .rowShift = taps.empty() ? 0 : height.stride * width.input,
               .columnShift = taps.empty() ? 0 : width.stride,
               .firstOutput = firstRow * width.output + columns.outputs.begin,
               .outputWidth = width.output,
               .taps = {taps.data(), taps.size()}});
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
