// Pooling and depthwise kernels give each channel a vector lane, which suits any window and the
// smallest images. This driver converts every layout and dtype to channels last, a few channels at
// a time so that they stay in the cache. For long rows it uses kernels/windows/column_lanes.h
// instead, which looks the same to a kernel.
#pragma once

#include <cstddef>

#include "kernels/windows/window.h"
#include "ndops/function_ref.h"
#include "ndops/iterator.h"

namespace sd::kernels {

/// Pixels whose channels lie side by side.
struct Pixels {
  std::byte* data;

  /// From one pixel to the next, in elements.
  LongType stride;
};

struct ChannelGroup {
  static constexpr int kMostInputs = 2;

  LongType image = 0;
  LongType firstChannel = 0;
  LongType channels = 0;

  /// The group is really the one channel `firstChannel`, whose columns stand in for channels.
  bool isOnePlane = false;

  Pixels output = {};
  Pixels inputs[kMostInputs] = {};
};

enum class Grouping {
  /// All channels are treated alike, so a group may span images, and does not say where it lies.
  AcrossImages,
  WithinImages,
};

struct GroupPlan {
  /// The dtype of all that the body sees.
  DataType type;
  Grouping grouping;

  /// A forward pass folds the windows of its one input into the output. A gradient adds input 0,
  /// which has a value for each window, to the windows of the output, which starts as zeros; it may
  /// have an input 1 like the output.
  bool isGradient = false;
};

using BlockVisitor = FunctionRef<void(const WindowBlock&, const ChannelGroup&)>;

/// Visits every window of every channel once. The arrays are [N, C, D, H, W] with the same N and C.
/// In a gradient, one thread visits all blocks of a group, in a fixed order.
void forEachWindowBlock(const Window& window, const GroupPlan& plan, Operands inputs,
                        const NDArray& output, BlockVisitor visit);

}  // namespace sd::kernels
