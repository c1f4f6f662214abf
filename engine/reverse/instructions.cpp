#include "engine/reverse/instructions.h"

#include <algorithm>

#include "engine/session.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

/// An instruction without state.
class Function final : public Instruction {
 public:
  using Body = void (*)(std::span<const Input> inputs, std::span<Value> outputs);

  Function(std::string_view name, Body body) : name_(name), body_(body) {}

  std::string_view name() const override { return name_; }
  void run(Operands operands, Session& /*session*/) const override {
    body_(operands.inputs, operands.outputs);
  }

 private:
  std::string_view name_;
  Body body_;
};

void outline(std::span<const Input> inputs, std::span<Value> outputs) {
  const Value& value = *inputs[0].value;
  const bool hasOutline =
      value.kind() == Value::Kind::Tensor && !value.tensor().isS() && !value.tensor().isEmpty();
  outputs[0] = hasOutline ? outlineOf(value.tensor().shape()) : value.view();
}

void seed(std::span<const Input> inputs, std::span<Value> outputs) {
  if (std::ranges::any_of(inputs, &Input::isAbsent)) return;

  const NDArray& value = inputs[0].tensor();
  require(isFloat(value.dataType()), "only floats can be differentiated, got {}", value.dataType());
  if (inputs.size() == 1) {
    NDArray ones = value.ulike();
    ones.assign(1);
    outputs[0] = std::move(ones);
    return;
  }

  const NDArray& weights = inputs[1].tensor();
  require(weights.isSameShape(value), "the weights must have shape {}, got {}", value.dims(),
          weights.dims());
  outputs[0] =
      weights.dataType() == value.dataType() ? inputs[1].take() : weights.cast(value.dataType());
}

void sumLike(std::span<const Input> inputs, std::span<Value> outputs) {
  const NDArray& terms = inputs[0].tensor();
  const NDArray& like = inputs[1].tensor();
  if (terms.dataType() == like.dataType() && terms.isSameShape(like)) {
    outputs[0] = inputs[0].take();
    return;
  }

  NDArray sums = like.ulike();
  if (terms.isEmpty()) {
    sums.nullify();
  } else if (terms.lengthOf() == sums.lengthOf()) {
    sums.assign(terms);
  } else {
    kernels::reduce(kernels::Fold::Sum, terms, kernels::stretchedAxes(sums.dims(), terms.dims()),
                    sums);
  }
  outputs[0] = std::move(sums);
}

void liveSum(std::span<const Input> inputs, std::span<Value> outputs) {
  if (inputs[0].isAbsent() || inputs[1].isAbsent()) {
    outputs[0] = inputs[inputs[0].isAbsent() ? 1 : 0].take();
    return;
  }

  NDArray sum = inputs[0].tensor().ulike();
  kernels::map(formula::add, {inputs[0].tensor(), inputs[1].tensor()}, {sum});
  outputs[0] = std::move(sum);
}

void unmerge(std::span<const Input> inputs, std::span<Value> outputs) {
  if (!inputs[0].isAbsent()) outputs[inputs[0].tensor().e<LongType>(0)] = inputs[1].take();
}

class GradientOrZeros final : public Instruction {
 public:
  explicit GradientOrZeros(std::string value) : value_(std::move(value)) {}

  std::string_view name() const override { return "gradient_or_zeros"; }

  void run(Operands operands, Session& session) const override {
    if (operands.inputs[0].isAbsent()) return;

    const NDArray& value = operands.inputs[0].tensor();
    require(isFloat(value.dataType()), "'{}' must be a float array to have a gradient, got {}",
            value_, value.dataType());

    const Input& gradient = operands.inputs[1];
    if (gradient.isAbsent()) {
      operands.outputs[0] = value.like();
    } else if (session.keepsEagerLayouts && gradient.tensor().ordering() != value.ordering()) {
      operands.outputs[0] = gradient.tensor().dup(value.ordering());
    } else {
      operands.outputs[0] = gradient.take();
    }
  }

 private:
  std::string value_;
};

}  // namespace

NDArray outlineOf(const Shape& shape) {
  const Dims strides = Dims::filled(shape.rank(), 0);
  return NDArray(Shape::scalar(shape.dataType()))
      .view(Shape(shape.dataType(), shape.dims(), strides, shape.order()));
}

InstructionPointer makeOutline() {
  return std::make_shared<Function>("outline", outline);
}

InstructionPointer makeSeed() {
  return std::make_shared<Function>("seed", seed);
}

InstructionPointer makeSumLike() {
  return std::make_shared<Function>("sum_like", sumLike);
}

InstructionPointer makeLiveSum() {
  return std::make_shared<Function>("live_sum", liveSum);
}

InstructionPointer makeUnmerge() {
  return std::make_shared<Function>("unmerge", unmerge);
}

InstructionPointer makeBarrier() {
  return std::make_shared<Function>("barrier", [](std::span<const Input>, std::span<Value>) {});
}

InstructionPointer makeGradientOrZeros(std::string name) {
  return std::make_shared<GradientOrZeros>(std::move(name));
}

}  // namespace sd::engine
