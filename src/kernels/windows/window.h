// The geometry of convolution and pooling: a window that slides over up to three spatial axes.
//
// The kernels that use it see images as [N, C, D, H, W] under any strides. A "pixel" is a row-major
// position among D, H and W, and a "tap" is one of the window's cells.
#pragma once

#include <array>
#include <span>

#include "ndops/dims.h"
#include "ndops/function_ref.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

inline constexpr int kSpatialAxes = 3;

/// The indices in [begin, end).
struct IndexInterval {
  bool operator==(const IndexInterval&) const = default;
  LongType size() const { return end - begin; }

  LongType begin;
  LongType end;
};

/// Neighbouring outputs along one axis, and the taps that read inside the image in each of them.
struct WindowSegment {
  IndexInterval outputs;
  IndexInterval taps;
};

/// The defaults are those of an axis that the images do not have.
struct WindowAxis {
  bool operator==(const WindowAxis&) const = default;

  /// From the first tap to the last.
  LongType span() const { return (kernel - 1) * dilation + 1; }

  /// The input that a tap of an output reads. Outside [0, input) lies padding.
  LongType inputAt(LongType at, LongType tap) const { return at * stride - pad + tap * dilation; }

  /// How far the last window reaches past the input; negative if it stops short.
  LongType padAfter() const { return inputAt(output - 1, kernel - 1) + 1 - input; }

  /// The taps of one output, and the outputs of one tap, that do not read padding.
  IndexInterval tapsAt(LongType at) const;
  IndexInterval outputsOf(LongType tap) const;

  /// All outputs in order, in as few segments as can be.
  PoolVector<WindowSegment> segments() const;

  bool hasOverlaps() const { return output > 1 && span() > stride; }
  bool readsPadding() const { return pad > 0 || padAfter() > 0; }

  LongType input = 1;
  LongType output = 1;
  LongType kernel = 1;
  LongType stride = 1;
  LongType pad = 0;
  LongType dilation = 1;
};

struct Window {
  bool operator==(const Window&) const = default;

  /// One member of each axis: window.along(&WindowAxis::stride).
  Dims along(LongType WindowAxis::*member) const {
    return {axes[0].*member, axes[1].*member, axes[2].*member};
  }

  LongType taps() const { return productOf(along(&WindowAxis::kernel)); }
  LongType inputPixels() const { return productOf(along(&WindowAxis::input)); }
  LongType outputPixels() const { return productOf(along(&WindowAxis::output)); }

  /// Whether each output reads just the pixel at its own place.
  bool isPointwise() const;

  /// Depth, height and width.
  std::array<WindowAxis, kSpatialAxes> axes;
};

struct Tap {
  /// What it reads in the first window of its block.
  LongType pixel;

  /// Its row-major position in the kernel.
  LongType index;
};

/// A rectangle of windows that all have the same taps inside the image.
struct WindowBlock {
  /// How many pixels a window's cells lie behind those of the first window.
  LongType shiftAt(LongType row, LongType column) const {
    return row * rowShift + column * columnShift;
  }

  LongType outputAt(LongType row, LongType column) const {
    return firstOutput + row * outputWidth + column;
  }

  IndexInterval rows;
  LongType columns;
  LongType rowShift;
  LongType columnShift;
  LongType firstOutput;
  LongType outputWidth;

  /// In row-major order.
  std::span<const Tap> taps;

  /// False if no pixel lies in two windows, of this or any other block.
  bool hasOverlaps;
};

/// Cuts the outputs into blocks, so that inner loops need not know about padding.
class WindowWalk {
 public:
  using Visitor = FunctionRef<void(const WindowBlock&)>;

  explicit WindowWalk(const Window& window);

  void forEachBlock(Visitor visit) const;

  /// The same, with the rows of a large block shared among threads.
  void shareBlocks(LongType channels, Visitor visit) const;

 private:
  void listTaps(LongType layer, const WindowSegment& rows, const WindowSegment& columns,
                PoolVector<Tap>& taps) const;

  Window window_;
  PoolVector<WindowSegment> rows_;
  PoolVector<WindowSegment> columns_;
};

}  // namespace sd::kernels
