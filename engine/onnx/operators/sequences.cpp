// Sequences and optionals. They only hold tensors, so they are the engine's own and no op's.
#include "engine/instructions/sequences.h"

#include <functional>

#include "engine/onnx/lowering.h"
#include "kernels/moving/dense.h"

namespace sd::engine {
namespace {

using Inputs = std::span<const Input>;

class Rearrangement final : public Instruction {
 public:
  using Body = std::function<Value(Inputs, Session&)>;

  explicit Rearrangement(Body body) : body_(std::move(body)) {}

  void run(Operands operands, Session& session) const override {
    operands.outputs[0] = body_(operands.inputs, session);
  }

  std::string_view name() const override { return "sequence"; }

 private:
  Body body_;
};

void giveRearranged(Lowering& node, Ids inputs, Rearrangement::Body body) {
  node.giveAll(node.add(std::make_shared<Rearrangement>(std::move(body)), 1, std::move(inputs)));
}

/// In [0, last], counting from the end of `length` if it is negative. By default `last`.
LongType positionIn(const Input& input, LongType length, LongType last) {
  require(input.isAbsent() || input.tensor().lengthOf() == 1,
          "the position must be a single value");
  const LongType given = input.isAbsent() ? last : input.tensor().e<LongType>(0);
  const LongType position = given < 0 ? given + length : given;
  require(position >= 0 && position <= last, "position {} is out of range for a sequence of {}",
          given, length);
  return position;
}

void append(std::vector<NDArray>& sequence, const NDArray& tensor) {
  require(sequence.empty() || sequence[0].dataType() == tensor.dataType(),
          "the tensors of a sequence must have one dtype");
  sequence.push_back(tensor.view());
}

/// `split` has the lengths of all parts, or one length for all but perhaps the last.
Ints partLengths(const NDArray& split, LongType extent) {
  const PoolVector<LongType> given = kernels::readIntegers(split);
  Ints lengths;
  LongType rest = extent;
  if (split.rankOf() == 0) {
    require(given[0] > 0, "split must be positive, got {}", given[0]);
    for (; rest > 0; rest -= lengths.back()) lengths.push_back(std::min(given[0], rest));
    return lengths;
  }

  for (const LongType length : given) {
    require(length >= 0 && length <= rest, "the lengths in split must add up to {}", extent);
    rest -= lengths.emplace_back(length);
  }
  require(rest == 0, "the lengths in split must add up to {}", extent);
  return lengths;
}

}  // namespace

ONNX_OPERATOR(SequenceEmpty, 11) {
  giveRearranged(node, {}, [](Inputs, Session&) { return std::vector<NDArray>(); });
}

ONNX_OPERATOR(SequenceConstruct, 11) {
  giveRearranged(node, node.inputs(), [](Inputs inputs, Session&) {
    std::vector<NDArray> sequence;
    for (const Input& input : inputs) append(sequence, input.tensor());
    return sequence;
  });
}

ONNX_OPERATOR(SequenceLength, 11) {
  giveRearranged(node, {node.input(0)}, [](Inputs inputs, Session&) {
    return NDArray::scalar<LongType>(std::ssize(inputs[0].value->sequence()));
  });
}

ONNX_OPERATOR(SequenceAt, 11) {
  giveRearranged(node, {node.input(0), node.input(1)}, [](Inputs inputs, Session&) {
    const std::vector<NDArray>& sequence = inputs[0].value->sequence();
    return sequence[positionIn(inputs[1], std::ssize(sequence), std::ssize(sequence) - 1)].view();
  });
}

ONNX_OPERATOR(SequenceInsert, 11) {
  giveRearranged(
      node, {node.input(0), node.input(1), node.optionalInput(2)}, [](Inputs inputs, Session&) {
        std::vector<NDArray> sequence = inputs[0].take().takeSequence();
        const LongType position = positionIn(inputs[2], std::ssize(sequence), std::ssize(sequence));
        append(sequence, inputs[1].tensor());
        std::rotate(sequence.begin() + position, sequence.end() - 1, sequence.end());
        return sequence;
      });
}

ONNX_OPERATOR(SequenceErase, 11) {
  giveRearranged(node, {node.input(0), node.optionalInput(1)}, [](Inputs inputs, Session&) {
    std::vector<NDArray> sequence = inputs[0].take().takeSequence();
    sequence.erase(sequence.begin() +
                   positionIn(inputs[1], std::ssize(sequence), std::ssize(sequence) - 1));
    return sequence;
  });
}

ONNX_OPERATOR(ConcatFromSequence, 11) {
  const LongType axis = node.intAttribute("axis");
  const auto join = node.flag("new_axis") ? stacked : concatenated;
  giveRearranged(node, {node.input(0)}, [=](Inputs inputs, Session& session) {
    return join(inputs[0].value->sequence(), axis, session);
  });
}

ONNX_OPERATOR(SplitToSequence, 11) {
  const LongType listedAxis = node.intAttribute("axis", 0);
  const bool dropsAxis = !node.has(1) && !node.flag("keepdims", true);
  const ValueId split = node.has(1) ? node.input(1) : node.integer(1);

  giveRearranged(node, {node.input(0), split}, [=](Inputs inputs, Session&) {
    const NDArray& x = inputs[0].tensor();
    const int axis = normalizeAxis(listedAxis, x.rankOf());

    std::vector<NDArray> parts;
    LongType start = 0;
    for (const LongType length : partLengths(inputs[1].tensor(), x.sizeAt(axis))) {
      parts.push_back(dropsAxis ? elementAlong(x, axis, start)
                                : rangeAlong(x, axis, start, length));
      start += length;
    }
    return parts;
  });
}

ONNX_OPERATOR(Optional, 15) {
  giveRearranged(node, {node.optionalInput(0)},
                 [](Inputs inputs, Session&) { return inputs[0].take(); });
}

ONNX_OPERATOR(OptionalHasElement, 15) {
  giveRearranged(node, {node.optionalInput(0)},
                 [](Inputs inputs, Session&) { return NDArray::scalar(!inputs[0].isAbsent()); });
}

ONNX_OPERATOR(OptionalGetElement, 15) {
  giveRearranged(node, {node.input(0)}, [](Inputs inputs, Session&) {
    require(!inputs[0].isAbsent(), "the optional holds nothing");
    return inputs[0].take();
  });
}

}  // namespace sd::engine
