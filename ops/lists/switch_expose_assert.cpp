// Switch, expose, Assert and noop, which compute nothing and only steer a graph.
#include "arrays/overlap.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

void passOn(const NDArray& input, const NDArray& output) {
  require(input.isS() == output.isS(), "an array of {} cannot be passed on as {}", input.dataType(),
          output.dataType());
  if (!output.isEmpty()) output.assign(input);
}

/// An output without a meaning gets zeros or empty strings, unless it is its input.
void clearOutput(const Context& block, int index) {
  const NDArray& output = block.output(index);
  if (block.isInplace() || isSameMemory(block.input(index), output)) return;

  if (output.isS()) {
    strings::write(PoolVector<std::string_view>(output.lengthOf()), output);
  } else {
    output.nullify();
  }
}

const NDArray& conditionAt(const Context& block, int index, std::string_view name) {
  const NDArray& condition = block.input(index);
  require(!condition.isEmpty() && !condition.isS(), "{} must hold a number, got {} of shape {}",
          name, condition.dataType(), condition.dims());
  return condition;
}

void allowAnythingUnchanged(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})->setSameMode(true);
}

}  // namespace

DIVERGENT_OP_IMPL(Switch, 2, 2, true) {
  const int branch = conditionAt(block, 1, "predicate").e<LongType>(0) != 0 ? 1 : 0;
  passOn(block.input(0), block.output(branch));
  clearOutput(block, 1 - branch);
  block.setBranch(branch);
  return Status::OK;
}
DECLARE_SYN(switch, Switch);
DECLARE_SYN(if, Switch);

DESCRIBE_OP(Switch) {
  op.summary(
      "Copies data to the output that the predicate's first element chooses. A graph skips what "
      "depends on the other.");
  op.input("data").input("predicate").output("output_false").output("output_true");
  op.tensorflow("Switch");
}

CUSTOM_OP_IMPL(expose, -2, -2, true, 0, 0) {
  for (int k = 0; k < block.width(); ++k) {
    if (block.isList(k)) {
      overwriteResult(block, k, block.list(k));
    } else {
      passOn(block.input(k), block.output(k));
    }
  }
  return Status::OK;
}
DECLARE_SYN(Enter, expose);
DECLARE_SYN(enter, expose);

DECLARE_SHAPE_FN(expose) {
  return inputShape;
}

DECLARE_TYPES(expose) {
  allowAnythingUnchanged(getOpDescriptor());
}

DESCRIBE_OP(expose) {
  op.summary("A copy of each array among the inputs, and each list itself.");
  op.inputs("x").outputs("y").shaped("like x");
  op.gradient("expose_bp").tensorflow("Enter").passesListsOn();
}

OP_IMPL(expose_bp, -1, -1, true) {
  for (int k = 0; k < block.width(); ++k) passOn(block.input(k), block.output(k));
  return Status::OK;
}

DECLARE_SAME_TYPE(expose_bp)

DESCRIBE_OP(expose_bp) {
  op.summary("The gradients of expose.").inputs("grad_y").outputs("grad_x");
}

OP_IMPL(Assert, 1, 1, false) {
  require(conditionAt(block, 0, "condition").e<bool>(0), "the condition is false");
  clearOutput(block, 0);
  return Status::OK;
}

DECLARE_TYPES(Assert) {
  allowAnythingUnchanged(getOpDescriptor());
}

DESCRIBE_OP(Assert) {
  op.summary("Fails if the first element of condition is 0. The output has no meaning.");
  op.input("condition").inputs("ignored").output("y").tensorflow("Assert");
}

OP_IMPL(noop, -2, -2, true) {
  for (int k = 0; k < block.width(); ++k) clearOutput(block, k);
  return Status::OK;
}

DECLARE_TYPES(noop) {
  allowAnythingUnchanged(getOpDescriptor());
}

DESCRIBE_OP(noop) {
  op.summary("Nothing: a node that only waits for its inputs. The outputs have no meaning.");
  op.inputs("x").outputs("y").tensorflow("NoOp").passesListsOn();
}

}  // namespace sd::ops
