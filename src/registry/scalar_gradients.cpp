// A gradient of rank 0 stands for that value at every element of its output. SameDiff seeds each
// loss so, whatever the loss's shape. The shape comes from the forward op's own shape function.
#include <algorithm>

#include "ndops/views.h"
#include "registry/call_checks.h"
#include "registry/forward_calls.h"
#include "registry/gradient_convention.h"
#include "registry/invocation.h"

namespace sd::ops {
namespace {

using Source = GradientPlan::Source;

bool isFloatScalar(const NDArray* array) {
  return array->rankOf() == 0 && array->lengthOf() == 1 && isFloat(array->dataType());
}

bool isScalarGradient(const ForwardCall& call, const Context& block, int position) {
  return call.sources[position].kind == Source::Kind::OutputGradient &&
         isFloatScalar(&block.input(position));
}

bool hasScalarGradient(const ForwardCall& call, const Context& block) {
  for (int k = 0; k < std::ssize(call.sources); ++k) {
    if (isScalarGradient(call, block, k)) return true;
  }
  return false;
}

/// Null unless the gradient op is given that output of the forward op.
const Shape* shapeOfGivenOutput(const ForwardCall& call, const Context& block, int index) {
  for (int k = 0; k < std::ssize(call.sources); ++k) {
    const Source& source = call.sources[k];
    if (source.kind == Source::Kind::Output && source.index == index)
      return &block.input(k).shape();
  }
  return nullptr;
}

}  // namespace

void Invocation::broadcastScalarGradients() {
  if (!descriptor_.getOpName()->ends_with(kBackwardSuffix) ||
      std::ranges::none_of(block_.inputs_, isFloatScalar)) {
    return;
  }

  const auto calls = forwardCallsOf(op_, block_.width());
  for (const ForwardCall& call : *calls) {
    if (hasScalarGradient(call, block_) && broadcastToOutputsOf(call)) return;
  }
}

bool Invocation::broadcastToOutputsOf(const ForwardCall& call) {
  // Kept, so that a prepared call allocates nothing.
  thread_local Context forwardBlock;
  static_cast<graph::OpArguments&>(forwardBlock) = block_;
  forwardBlock.inputs_.clear();
  for (const int position : call.inputPositions) {
    forwardBlock.inputs_.push_back(block_.inputs_[position]);
  }

  Invocation forward(*call.op, forwardBlock);
  const ShapeList* inferred = forward.shapesIfValid();
  if (inferred != nullptr && inferred->size() != call.outputCount) return false;

  bool isKnown = false;
  for (int k = 0; k < std::ssize(call.sources); ++k) {
    if (!isScalarGradient(call, block_, k)) continue;

    const int output = call.sources[k].index;
    const Shape* shape =
        inferred != nullptr ? &inferred->shape(output) : shapeOfGivenOutput(call, block_, output);
    if (shape == nullptr) continue;

    isKnown = true;
    if (shape->rank() > 0) {
      substitute(block_.inputs_, k, views::broadcast(block_.input(k), shape->dims()).dup());
    }
  }
  return isKnown;
}

const ShapeList* Invocation::shapesIfValid() {
  if (block_.inputs_.empty() || !hasEnoughArguments(descriptor_, block_)) return nullptr;

  try {
    return checkInputs() ? &inferShapes(shapesOfInputs()) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace sd::ops
