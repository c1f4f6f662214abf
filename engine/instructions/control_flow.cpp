#include "engine/instructions/control_flow.h"

#include <algorithm>
#include <limits>

#include "engine/instructions/sequences.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

using Values = std::vector<Value>;
using Stacks = std::vector<std::vector<NDArray>>;

Values runSubgraph(const Subgraph& graph, Values inputs, std::span<const Input> outer,
                   Session& session) {
  for (const Input& input : outer) inputs.push_back(input.value->view());

  Values outputs(graph.outputs);
  graph.program.run(inputs, outputs, session);
  return outputs;
}

template <class T>
T onlyElementOf(const Value& value, const char* name) {
  require(value.tensor().lengthOf() == 1, "{} must be a single value, got {}", name, value.text());
  return value.tensor().e<T>(0);
}

Values take(std::span<const Input> inputs) {
  Values values;
  for (const Input& input : inputs) values.push_back(input.take());
  return values;
}

/// Shares out the outputs of one trip, from `first` on.
void collect(Values& outputs, std::size_t first, Values& states, Stacks& stacks) {
  for (Value& state : states) state = std::move(outputs[first++]);
  for (std::vector<NDArray>& stack : stacks) stack.push_back(outputs[first++].tensor().view());
}

/// The states, and then the stacks along `axes`, which may be too few.
Values finish(const Subgraph& body, Values states, Stacks stacks, std::span<const ScanAxis> axes,
              Session& session) {
  for (std::size_t k = 0; k < stacks.size(); ++k) {
    const ScanAxis along = k < axes.size() ? axes[k] : ScanAxis();
    if (along.isReversed) std::ranges::reverse(stacks[k]);

    if (stacks[k].empty()) {
      const Shape& empty = body.emptyStacks[body.outputs - stacks.size() + k];
      Dims dims = empty.dims();
      std::rotate(dims.begin(), dims.begin() + 1,
                  dims.begin() + 1 + normalizeAxis(along.axis, dims.size()));
      states.emplace_back(NDArray(Shape(empty.dataType(), dims)));
    } else {
      states.emplace_back(stacked(stacks[k], along.axis, session));
    }
  }
  return states;
}

/// A node may leave out its last outputs.
void give(Values values, std::span<Value> outputs) {
  std::move(values.begin(), values.begin() + outputs.size(), outputs.begin());
}

class If final : public Instruction {
 public:
  If(Subgraph whenTrue, Subgraph whenFalse)
      : whenTrue_(std::move(whenTrue)), whenFalse_(std::move(whenFalse)) {}

  std::string_view name() const override { return "if"; }

  void run(Operands operands, Session& session) const override {
    const bool holds = onlyElementOf<bool>(*operands.inputs[0].value, "the condition");
    const auto outer = holds ? operands.inputs.subspan(1, whenTrue_.outerInputs)
                             : operands.inputs.last(whenFalse_.outerInputs);
    give(runSubgraph(holds ? whenTrue_ : whenFalse_, {}, outer, session), operands.outputs);
  }

 private:
  Subgraph whenTrue_;
  Subgraph whenFalse_;
};

class Loop final : public Instruction {
 public:
  explicit Loop(Subgraph body) : body_(std::move(body)) {}

  std::string_view name() const override { return "loop"; }

  void run(Operands operands, Session& session) const override {
    const Input& limit = operands.inputs[0];
    const Input& condition = operands.inputs[1];
    const LongType trips = limit.isAbsent()
                               ? std::numeric_limits<LongType>::max()
                               : onlyElementOf<LongType>(*limit.value, "the trip count");
    Value goesOn = condition.isAbsent() ? NDArray::scalar(true) : condition.value->view();
    Values states = take(operands.inputs.subspan(2, body_.ownInputs - 2));
    Stacks stacks(body_.outputs - 1 - states.size());

    for (LongType trip = 0; trip < trips && onlyElementOf<bool>(goesOn, "the condition"); ++trip) {
      Values inputs;
      inputs.emplace_back(NDArray::scalar(trip));
      inputs.push_back(goesOn.view());
      std::ranges::move(states, std::back_inserter(inputs));

      Values outputs =
          runSubgraph(body_, std::move(inputs), operands.inputs.last(body_.outerInputs), session);
      collect(outputs, 1, states, stacks);

      // A loop that has only a trip count does not heed its body.
      if (!condition.isAbsent() || limit.isAbsent()) goesOn = std::move(outputs[0]);
    }
    give(finish(body_, std::move(states), std::move(stacks), {}, session), operands.outputs);
  }

 private:
  Subgraph body_;
};

class Scan : public Instruction {
 public:
  Scan(Subgraph body, ScanLayout layout) : body_(std::move(body)), layout_(std::move(layout)) {}

  std::string_view name() const override { return "scan"; }

  void run(Operands operands, Session& session) const override {
    give(scan(take(operands.inputs.first(body_.ownInputs)), operands.inputs.last(body_.outerInputs),
              session),
         operands.outputs);
  }

 protected:
  std::size_t stateCount() const { return body_.ownInputs - layout_.inputs.size(); }

  Values scan(Values states, std::span<const Input> outer, Session& session) const {
    const Values arrays(std::move_iterator(states.begin() + stateCount()),
                        std::move_iterator(states.end()));
    states.resize(stateCount());
    const auto axisOf = [&](std::size_t k) {
      return normalizeAxis(layout_.inputs[k].axis, arrays[k].tensor().rankOf());
    };

    const LongType length = arrays[0].tensor().sizeAt(axisOf(0));
    for (std::size_t k = 1; k < arrays.size(); ++k) {
      const LongType own = arrays[k].tensor().sizeAt(axisOf(k));
      require(own == length, "the scanned inputs must have one length, got {} and {}", length, own);
    }

    Stacks stacks(body_.outputs - states.size());
    for (LongType step = 0; step < length; ++step) {
      Values inputs(std::move_iterator(states.begin()), std::move_iterator(states.end()));
      for (std::size_t k = 0; k < arrays.size(); ++k) {
        const LongType index = layout_.inputs[k].isReversed ? length - 1 - step : step;
        inputs.emplace_back(elementAlong(arrays[k].tensor(), axisOf(k), index));
      }
      Values outputs = runSubgraph(body_, std::move(inputs), outer, session);
      collect(outputs, 0, states, stacks);
    }
    return finish(body_, std::move(states), std::move(stacks), layout_.outputs, session);
  }

  Subgraph body_;
  ScanLayout layout_;
};

class BatchedScan final : public Scan {
 public:
  using Scan::Scan;

  void run(Operands operands, Session& session) const override {
    const Input& lengths = operands.inputs[0];
    const std::span<const Input> arrays = operands.inputs.subspan(1, body_.ownInputs);
    const LongType examples = arrays.back().tensor().sizeAt(0);
    const LongType longest = arrays.back().tensor().sizeAt(1);
    require(examples > 0, "the batch is empty");

    Stacks stacks(body_.outputs);
    for (LongType example = 0; example < examples; ++example) {
      const LongType length = lengths.isAbsent() ? longest : lengths.tensor().e<LongType>(example);
      Values inputs;
      for (std::size_t k = 0; k < arrays.size(); ++k) {
        NDArray own = elementAlong(arrays[k].tensor(), 0, example);
        inputs.emplace_back(k < stateCount() ? std::move(own) : views::slice(own, 0, 0, length));
      }

      const Values outputs =
          scan(std::move(inputs), operands.inputs.last(body_.outerInputs), session);
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        const NDArray& output = outputs[k].tensor();
        stacks[k].push_back(k < stateCount() ? output.view() : padded(output, longest));
      }
    }
    give(finish(body_, {}, std::move(stacks), {}, session), operands.outputs);
  }

 private:
  static NDArray padded(const NDArray& steps, LongType length) {
    Dims dims = steps.dims();
    dims[0] = length;
    NDArray result('c', dims, steps.dataType());
    views::slice(result, 0, 0, steps.sizeAt(0)).assign(steps);
    return result;
  }
};

class SequenceMap final : public Instruction {
 public:
  explicit SequenceMap(Subgraph body) : body_(std::move(body)) {}

  std::string_view name() const override { return "sequence_map"; }

  void run(Operands operands, Session& session) const override {
    const std::size_t length = operands.inputs[0].value->sequence().size();
    Values noStates;
    Stacks sequences(body_.outputs);

    for (std::size_t k = 0; k < length; ++k) {
      Values inputs;
      for (const Input& input : operands.inputs.first(body_.ownInputs)) {
        if (input.value->kind() != Value::Kind::Sequence) {
          inputs.push_back(input.value->view());
          continue;
        }
        const std::vector<NDArray>& own = input.value->sequence();
        require(own.size() == length, "the sequences must have one length, got {} and {}", length,
                own.size());
        inputs.emplace_back(own[k].view());
      }

      Values outputs =
          runSubgraph(body_, std::move(inputs), operands.inputs.last(body_.outerInputs), session);
      collect(outputs, 0, noStates, sequences);
    }
    for (std::size_t k = 0; k < operands.outputs.size(); ++k)
      operands.outputs[k] = std::move(sequences[k]);
  }

 private:
  Subgraph body_;
};

}  // namespace

Subgraph::Subgraph(const Graph& graph, int outerValues)
    : program(graph),
      ownInputs(static_cast<int>(graph.inputs.size()) - outerValues),
      outerInputs(outerValues),
      outputs(static_cast<int>(graph.outputs.size())) {}

std::shared_ptr<Instruction> makeIf(Subgraph whenTrue, Subgraph whenFalse) {
  return std::make_shared<If>(std::move(whenTrue), std::move(whenFalse));
}

std::shared_ptr<Instruction> makeLoop(Subgraph body) {
  return std::make_shared<Loop>(std::move(body));
}

std::shared_ptr<Instruction> makeScan(Subgraph body, ScanLayout layout) {
  return std::make_shared<Scan>(std::move(body), std::move(layout));
}

std::shared_ptr<Instruction> makeBatchedScan(Subgraph body, ScanLayout layout) {
  return std::make_shared<BatchedScan>(std::move(body), std::move(layout));
}

std::shared_ptr<Instruction> makeSequenceMap(Subgraph body) {
  return std::make_shared<SequenceMap>(std::move(body));
}

}  // namespace sd::engine
