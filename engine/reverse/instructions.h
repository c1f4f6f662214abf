// What the reverse pass needs besides calls. Each gives nothing if the value that it is for is
// dead.
#pragma once

#include <memory>
#include <string>

#include "engine/instructions/instruction.h"

namespace sd::engine {

using InstructionPointer = std::shared_ptr<const Instruction>;

/// An array of this dtype and these dims that holds one element.
NDArray outlineOf(const Shape& shape);

/// Gives the outline of its input.
InstructionPointer makeOutline();

/// Inputs: an objective, and perhaps its weights. Gives the weights, or ones.
InstructionPointer makeSeed();

/// Inputs: terms, and the value that was broadcast to them. Gives their sums, like that value.
InstructionPointer makeSumLike();

/// The sum of those of its two inputs that are live.
InstructionPointer makeLiveSum();

/// Inputs: a Merge's token and its gradient, which goes to the output numbered as the input that it
/// chose.
InstructionPointer makeUnmerge();

/// Does nothing. To read its output is to wait for all its inputs.
InstructionPointer makeBarrier();

/// Inputs: the value of this name, its gradient or nothing, and a barrier. Gives the gradient or
/// zeros.
InstructionPointer makeGradientOrZeros(std::string name);

}  // namespace sd::engine
