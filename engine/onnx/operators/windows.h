// From a node's window attributes to the integer arguments of ops.
#pragma once

#include "engine/onnx/lowering.h"

namespace sd::engine {

/// All the arguments of the op `convolution`, for Conv and the operators that share its attributes.
Arguments convolutionArguments(const Lowering& node);

/// The argument auto_pad.
LongType autoPadOf(const Lowering& node);

/// The number of spatial axes, or 0 if no attribute tells it.
LongType windowRankOf(const Lowering& node);

/// Appends a list attribute of `length` numbers, which are all `fallback` if it is missing.
void appendListAttribute(const Lowering& node, std::string_view name, LongType length,
                         LongType fallback, Ints& ints);

/// Appends the strides, the pads and the dilations.
void appendWindow(const Lowering& node, LongType rank, Ints& ints);

/// `ints`, and then the kernel's sizes and the usual lists.
Ints withPoolWindow(const Lowering& node, Ints ints);

}  // namespace sd::engine
