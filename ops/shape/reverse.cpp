#include "ops/common/checks.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// The first `count` indices of `axis`, backwards.
NDArray backwards(const NDArray& array, int axis, LongType count) {
  return views::slice(array, axis, count - 1, count, -1);
}

NDArray flipped(const NDArray& array, const NDArray* axesInput, const Context& block) {
  const AxisSet axes = AxisSet::of(shapes::listOr(axesInput, block.intArgs()), array.rankOf());
  NDArray result = array.view();
  for (int axis = 0; axis < array.rankOf(); ++axis) {
    if (axes.contains(axis)) result = backwards(result, axis, array.sizeAt(axis));
  }
  return result;
}

NDArray flippedGradient(const Context& block) {
  const bool hasAxesInput = block.width() > 2;
  const NDArray grad = shapes::gradientOf(block.input(0).dims(), block.input(hasAxesInput ? 2 : 1));
  return flipped(grad, hasAxesInput ? &block.input(1) : nullptr, block);
}

class SequenceReversal {
 public:
  explicit SequenceReversal(const Context& block)
      : lengths_(block.input(1)),
        sequenceAxis_(normalizeAxis(block.intArg(0), block.input(0).rankOf())),
        batchAxis_(normalizeAxis(block.intArg(1), block.input(0).rankOf())) {
    require(sequenceAxis_ != batchAxis_, "seq_axis and batch_axis must differ, but both are {}",
            batchAxis_);
    requireDims("lengths", lengths_, {block.input(0).sizeAt(batchAxis_)});
  }

  void apply(const NDArray& x, const NDArray& y) const {
    const LongType extent = x.sizeAt(sequenceAxis_);
    const PoolVector<LongType> lengths = kernels::readIntegers(lengths_);
    for (const LongType length : lengths) {
      require(length >= 0 && length <= extent, "a length must be in [0, {}], got {}", extent,
              length);
    }
    if (x.isEmpty()) return;

    // Setting up the views of one sequence costs about as much as moving this many elements.
    constexpr LongType kSetUpCost = 2048;
    const LongType batch = std::ssize(lengths);
    const int axis = sequenceAxis_ - (batchAxis_ < sequenceAxis_ ? 1 : 0);
    kernels::copy(x, y);
    parallel_for(
        batch, grainFor(x.lengthOf() / batch + kSetUpCost), [&](LongType begin, LongType end) {
          for (LongType k = begin; k < end; ++k) {
            if (lengths[k] < 2) continue;

            kernels::copy(backwards(views::pick(x, batchAxis_, k), axis, lengths[k]),
                          views::slice(views::pick(y, batchAxis_, k), axis, 0, lengths[k]));
          }
        });
  }

 private:
  const NDArray& lengths_;
  int sequenceAxis_;
  int batchAxis_;
};

}  // namespace

CONFIGURABLE_OP_IMPL(reverse, 1, 1, true, 0, -2) {
  kernels::copy(flipped(block.input(0), block.optionalInput(1), block), block.output(0));
  return Status::OK;
}

DECLARE_SYN(reverse_v2, reverse);

DECLARE_TYPES(reverse) {
  shapes::allowCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(reverse) {
  op.summary("x reversed along the listed axes. With none, it is only copied.");
  op.input("x").optionalInput("axes_input").indices().output("y").intArgs("axes");
  op.gradient("reverse_bp").tensorflow("ReverseV2");
}

CUSTOM_OP_IMPL(reverse_bp, 2, 1, false, 0, -2) {
  kernels::copy(flippedGradient(block), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reverse_bp) {
  flippedGradient(block);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(reverse_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(reverse_bp) {
  op.summary("The gradient of reverse: grad reversed along the same axes.");
  op.input("x").optionalInput("axes_input").indices().input("grad");
  op.output("grad_x").intArgs("axes");
}

CUSTOM_OP_IMPL(reverse_sequence, 2, 1, false, 0, 2) {
  return moveElements(
      block, [](Context& call) { SequenceReversal(call).apply(call.input(0), call.output(0)); });
}

DECLARE_SHAPE_FN(reverse_sequence) {
  const SequenceReversal checked(block);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(reverse_sequence) {
  shapes::allowStringCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(reverse_sequence) {
  op.summary("x with the first lengths[b] steps of each sequence b reversed.");
  op.input("x").input("lengths").indices().shaped("[batch]").output("y").shaped("like x");
  op.intArg("seq_axis").intArg("batch_axis");
  op.gradient("reverse_sequence_bp").onnx("ReverseSequence").tensorflow("ReverseSequence");
}

CUSTOM_OP_IMPL(reverse_sequence_bp, 3, 1, false, 0, 2) {
  const NDArray grad = shapes::gradientOf(block.input(0).dims(), block.input(2));
  SequenceReversal(block).apply(grad, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(reverse_sequence_bp) {
  const SequenceReversal checked(block);
  return shapes::gradientShapes(block, block.input(0).dims(), block.input(2));
}

DECLARE_TYPES(reverse_sequence_bp) {
  shapes::allowGradientTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(reverse_sequence_bp) {
  op.summary("The gradient of reverse_sequence: the same reversal of grad.");
  op.input("x").input("lengths").indices().input("grad").output("grad_x");
  op.intArg("seq_axis").intArg("batch_axis");
}

}  // namespace sd::ops
