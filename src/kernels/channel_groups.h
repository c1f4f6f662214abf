// Kernels that treat each channel on its own put neighbouring channels into a vector's lanes, which
// works for any window and for the smallest images. This brings every layout and dtype into that
// form, a few channels at a time so that they stay in the cache.
#pragma once

#include <cstddef>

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

  LongType firstChannel;
  LongType channels;
  Pixels output;
  Pixels inputs[kMostInputs];
};

enum class Grouping {
  /// All channels are treated alike, so a group may span images. firstChannel means nothing.
  AcrossImages,
  WithinImages,
  /// One thread visits a group in all images, in order, and so may keep totals for each channel.
  ThroughImages,
};

struct GroupPlan {
  /// The dtype of all that the body sees.
  DataType type;
  Grouping grouping;

  /// Whether the body adds to the output, which then starts as zeros.
  bool accumulates = false;
};

/// The arrays are [N, C, D, H, W] with the same N and C. There are one or two inputs.
void forEachChannelGroup(const GroupPlan& plan, Operands inputs, const NDArray& output,
                         FunctionRef<void(const ChannelGroup&)> body);

}  // namespace sd::kernels
