#include "registry/invocation.h"

#include <algorithm>
#include <utility>

#include "arrays/overlap_index.h"
#include "errors/message.h"
#include "ndops/variable_space.h"
#include "ndops/views.h"
#include "registry/call_checks.h"

namespace sd::ops {
namespace {

using Kind = OpParameter::Kind;

[[noreturn]] void refuseMemory(const DeclarableOp& op, Kind kind, int index) {
  fail("the memory of {} is null, misaligned, closed or too small for its shape",
       parameterLabel(op, kind, index));
}

std::string textOf(const Shape& shape) {
  return shape.isShapeless() ? "the rank-0 empty shape" : message("shape {}", shape.dims());
}

/// Kernels take elements to have a fixed size, so a built-in op gets only the strings that it
/// names.
bool asksForStrings(const OpDescriptor& op, TypeSet rule, DataType type) {
  return rule.contains(type) || op.isDivergent();
}

}  // namespace

Invocation::Invocation(DeclarableOp& op, Context& block)
    : op_(*op.definition_), descriptor_(*op_.descriptor_), block_(block) {
  if (!op_.hasTypes_.load(std::memory_order_acquire)) op_.registerTypesOnce();
}

Invocation::~Invocation() {
  for (const Substitution& each : substitutions_) {
    std::vector<NDArray*>& slots = *each.slots;
    if (each.index < std::ssize(slots) && slots[each.index] == &each.standIn) {
      slots[each.index] = each.original;
    }
  }
  if (hasBoundInputs_) block_.inputs_.clear();
  if (hasBoundOutputs_) block_.outputs_.clear();
}

Status Invocation::run() {
  block_.failure_.clear();
  require(descriptor_.kind() != OpKind::Logic, "it only marks a graph's control flow");

  if (!hasEnoughArguments(descriptor_, block_)) {
    refuse(whyCountsAreWrong(op_, block_));
    return Status::VALIDATION;
  }

  if (descriptor_.kind() != OpKind::List) {
    bindInputs();
    bindOutputVariables();
    if (!checkInputs() || !checkOutputTypes()) return Status::VALIDATION;

    broadcastScalarGradients();
    prepareOutputs();
    isolateInputs();
  }
  return runBody();
}

std::unique_ptr<ShapeList> Invocation::outputShapes() {
  if (descriptor_.kind() == OpKind::List) return outputShapes(shapesOfInputs());

  bindInputs();
  if (!checkInputs()) throw Error(block_.failure_);

  broadcastScalarGradients();
  return outputShapes(shapesOfInputs());
}

std::unique_ptr<ShapeList> Invocation::outputShapes(ShapeList& inputShapes) {
  const ShapeList& inferred = inferShapes(inputShapes);

  auto dense = std::make_unique<ShapeList>();
  for (int k = 0; k < inferred.size(); ++k) dense->push_back(inferred.shape(k).dense());
  return dense;
}

void Invocation::bindInputs() {
  if (!block_.inputs_.empty()) return;

  hasBoundInputs_ = true;
  for (int k = 0; k < std::ssize(block_.inputKeys_); ++k) {
    if (block_.isList(k) && op_.describe().facts().passesListsOn) {
      substitute(block_.inputs_, k, NDArray());
    } else {
      block_.inputs_.push_back(block_.arrayOfVariable(k));
    }
  }
}

void Invocation::bindOutputVariables() {
  const VariableSpace* variables = block_.variables_;
  if (variables == nullptr || !hasBoundInputs_ || !block_.outputs_.empty()) return;

  hasBoundOutputs_ = true;
  for (int k = 0; variables->hasVariable(block_.nodeId_, k); ++k) {
    block_.outputs_.push_back(variables->getVariable(block_.nodeId_, k)->getNDArray());
  }
}

bool Invocation::checkInputs() {
  for (int k = 0; k < std::ssize(block_.inputs_); ++k) {
    const NDArray& input = block_.input(k);
    if (descriptor_.kind() != OpKind::Boolean &&
        !descriptor_.inputTypes(k).admits(input.dataType())) {
      return refuse(whyInputTypeIsWrong(op_, block_, k));
    }
    if (isString(input.dataType()) && op_.isBuiltIn_ &&
        !asksForStrings(descriptor_, descriptor_.inputTypes(k), input.dataType())) {
      return refuse(parameterLabel(op_, Kind::Input, k) + " cannot be an array of strings");
    }
    if (!input.hasValidMemory()) refuseMemory(op_, Kind::Input, k);
  }
  return true;
}

bool Invocation::checkOutputTypes() {
  if (descriptor_.kind() == OpKind::Boolean) return true;

  for (int k = 0; k < block_.outputCount(); ++k) {
    if (block_.isSupplied(k) && !admitsOutput(descriptor_, block_, k)) {
      return refuse(whyOutputTypeIsWrong(op_, block_, k));
    }
  }
  return true;
}

ShapeList& Invocation::shapesOfInputs() {
  block_.inputShapes_.clear();
  for (const NDArray* input : block_.inputs_) {
    require(input != nullptr, "input {} is missing", block_.inputShapes_.size());
    block_.inputShapes_.borrow(input->shape());
  }
  return block_.inputShapes_;
}

const ShapeList& Invocation::inferShapes(ShapeList& inputShapes) {
  ShapeList* shapes = op_.inferShapes(&inputShapes, block_);
  require(shapes != nullptr, "the shape function returned null");

  // A shape function in libnd4j's dialect returns a list from the heap.
  if (shapes != &block_.outputShapes_ && shapes != &inputShapes) heapShapes_.reset(shapes);
  return *shapes;
}

void Invocation::prepareOutputs() {
  // Built-in bodies rely on their shape functions' checks, so they always get them.
  if (op_.isBuiltIn_ || !(block_.inplace_ || block_.shapeFunctionOverride_)) {
    const ShapeList& expected = inferShapes(shapesOfInputs());
    for (int k = 0; k < expected.size(); ++k) prepareOutput(k, expected.shape(k));

    // An earlier run may have had more outputs.
    while (block_.outputCount() > expected.size() && !block_.isSupplied(block_.outputCount() - 1)) {
      block_.outputs_.pop_back();
    }
  } else if (block_.inplace_) {
    for (int k = 0; k < block_.width(); ++k) {
      if (!block_.isSupplied(k)) useInputAsOutput(k);
    }
  }

  for (int k = 0; k < block_.outputCount(); ++k) {
    const NDArray* output = block_.outputs_[k];
    if (output == nullptr) continue;

    if (isString(output->dataType()) && op_.isBuiltIn_ && !descriptor_.isSameMode() &&
        !asksForStrings(descriptor_, descriptor_.outputTypes(k), output->dataType())) {
      fail("{} cannot be an array of strings", parameterLabel(op_, Kind::Output, k));
    }
    if (!output->hasValidMemory()) refuseMemory(op_, Kind::Output, k);
    if (repeatsElements(output->shape())) {
      fail("{} cannot be written: its strides {} repeat elements",
           parameterLabel(op_, Kind::Output, k), output->strides());
    }
  }
}

void Invocation::prepareOutput(int index, const Shape& expected) {
  if (!block_.isSupplied(index)) {
    if (!block_.inplace_ || index >= block_.width()) {
      allocateOutput(index, expected);
      return;
    }
    useInputAsOutput(index);
  }

  const NDArray& output = *block_.outputs_[index];
  if (hasBoundOutputs_ && !block_.inplace_ && output.dataType() != expected.dataType()) {
    fail("{} must be {}, got {}", parameterLabel(op_, Kind::Output, index), expected.dataType(),
         output.dataType());
  }
  if (output.shape().hasSameDims(expected)) return;

  // Where no elements are expected, any empty shape will do, and so will a scalar.
  if (expected.isEmpty() && (output.isEmpty() || output.rankOf() + expected.rank() == 0)) {
    substitute(block_.outputs_, index, output.view(expected.dense(output.dataType())));
    return;
  }

  // A caller who works in place or overrides the shape function need only get the length right.
  const bool onlyLengthCounts =
      block_.inplace_ || block_.shapeFunctionOverride_ || descriptor_.kind() == OpKind::Boolean;
  if (onlyLengthCounts && output.lengthOf() == expected.length()) {
    if (auto reshaped = views::tryReshape(output, expected.dims())) {
      substitute(block_.outputs_, index, std::move(*reshaped));
      return;
    }
  }
  fail("{} must have {}, got {}", parameterLabel(op_, Kind::Output, index), textOf(expected),
       textOf(output.shape()));
}

void Invocation::useInputAsOutput(int index) {
  NDArray* input = block_.inputs_[index];
  substitute(block_.outputs_, index, input->view());

  if (hasBoundOutputs_) {
    Variable& variable = block_.variables_->ensureVariable(block_.nodeId_, index);
    variable.setNDArray(input);
    variable.markRemovable(false);
  }
}

void Invocation::allocateOutput(int index, const Shape& shape) {
  if (index >= block_.outputCount()) block_.outputs_.resize(index + 1);

  // A variable counts as supplied from here on, so it needs values.
  if (hasBoundOutputs_) {
    Variable& variable = block_.variables_->ensureVariable(block_.nodeId_, index);
    variable.setNDArray(new NDArray(shape));
    variable.markRemovable(true);
    block_.outputs_[index] = variable.getNDArray();
    return;
  }

  // Releasing the last run's output first lets the pool hand the same memory back.
  if (NDArray* former = block_.outputs_[index]) *former = NDArray();

  // Bodies written for libnd4j may count on zeros.
  block_.setOutput(index, op_.isBuiltIn_ ? NDArray::uninitialized(shape) : NDArray(shape));
  block_.keptOutputs_[index].allocatedByRun = true;
}

void Invocation::isolateInputs() {
  const int outputs = block_.outputCount();
  const auto spoils = [&](int output, int input) {
    return !descriptor_.isAliasSafe() || (outputs > 1 && input != output) ||
           !isSameMemory(*block_.inputs_[input], *block_.outputs_[output]);
  };
  const auto isolateIf = [&](const auto& isSpoilt) {
    for (int k = 0; k < std::ssize(block_.inputs_); ++k) {
      if (isSpoilt(*block_.inputs_[k], k)) substitute(block_.inputs_, k, block_.inputs_[k]->dup());
    }
  };

  if (outputs == 1) {
    if (!block_.isSupplied(0)) return;
    isolateIf([&](const NDArray& input, int k) {
      return mayOverlap(input, *block_.outputs_[0]) && spoils(0, k);
    });
    return;
  }

  // An op may have thousands of inputs and of outputs.
  OverlapIndex supplied(outputs);
  for (int k = 0; k < outputs; ++k) {
    if (block_.isSupplied(k)) supplied.add(k, *block_.outputs_[k]);
  }
  supplied.sort();
  isolateIf([&](const NDArray& input, int k) {
    return supplied.anyOverlapping(input, [&](int output) { return spoils(output, k); });
  });
}

Status Invocation::runBody() {
  Status status = op_.validateAndExecute(block_);

  if (descriptor_.kind() == OpKind::Boolean) {
    const bool isAnswer = status == Status::EQ_TRUE || status == Status::EQ_FALSE;
    if (isAnswer) block_.output(0).p(0, status == Status::EQ_TRUE);
    status = isAnswer ? Status::OK : Status::KERNEL_FAILURE;
  }
  if (status != Status::OK) refuse(message("failed with status {}", static_cast<int>(status)));
  return status;
}

bool Invocation::refuse(const std::string& reason) {
  block_.failure_ = *op_.getOpName() + ": " + reason;
  return false;
}

void Invocation::substitute(std::vector<NDArray*>& slots, int index, NDArray&& standIn) {
  if (index >= std::ssize(slots)) slots.resize(index + 1);

  substitutions_.push_front({&slots, index, slots[index], std::move(standIn)});
  slots[index] = &substitutions_.front().standIn;
}

}  // namespace sd::ops
