// The members of DeclarableOp that exist for bodies in libnd4j's dialect.
#include <memory>
#include <utility>

#include "ndops/declarable_op.h"
#include "ndops/variable_space.h"

namespace sd::ops {
namespace {

template <class Predicate>
Status everyInput(const Context& block, Status otherwise, const Predicate& holds) {
  for (int k = 0; k < block.width(); ++k) {
    if (!holds(block.input(k), block.input(0))) return otherwise;
  }
  return Status::OK;
}

}  // namespace

NDArray* DeclarableOp::getNullifiedZ(Context& block, int index) {
  NDArray& output = block.output(index);
  if (!block.isInplace()) output.nullify();
  return &output;
}

void DeclarableOp::storeResult(Context& block, int index, const NDArray& array) {
  VariableSpace* variables = block.getVariableSpace();
  if (variables == nullptr) return;

  Variable& variable = variables->ensureVariable(block.nodeId(), index);
  if (variable.hasNDArray() && variable.getNDArray()->bytes() == array.bytes()) return;

  variable.setNDArray(new NDArray(array.view()));
  variable.markRemovable(true);
}

void DeclarableOp::storeResult(Context& block, int index, const NDArray* array) {
  require(array != nullptr, "the result to store as output {} is null", index);
  storeResult(block, index, *array);
}

void DeclarableOp::overwriteResult(Context& block, int index, NDArray* array) {
  require(array != nullptr, "the result to put in place of output {} is null", index);
  NDArray* present = index < block.outputCount() ? block.fastpath_out()[index] : nullptr;
  if (present == array) return;

  if (VariableSpace* variables = block.getVariableSpace()) {
    Variable& variable = variables->ensureVariable(block.nodeId(), index);
    variable.setNDArray(array);
    variable.markRemovable(true);
    if (present != nullptr) block.fastpath_out()[index] = array;
    return;
  }

  // Without a VariableSpace, the caller can only be looking at the array that it supplied.
  std::unique_ptr<NDArray> result(array);
  if (present != nullptr && present->lengthOf() == result->lengthOf()) {
    present->assign(*result);
  } else {
    block.setOutput(index, std::move(*result));
  }
}

void DeclarableOp::overwriteResult(Context& block, int index, NDArrayList* list) {
  VariableSpace* variables = block.getVariableSpace();
  if (variables == nullptr) {
    delete list;
    fail("a list can only be returned through a VariableSpace");
  }

  variables->trackList(list);
  variables->ensureVariable(block.nodeId(), index).setNDArrayList(list);
}

Status DeclarableOp::validateInputLengthMatch(Context& block) {
  return everyInput(block, Status::BAD_LENGTH, [](const NDArray& each, const NDArray& first) {
    return each.lengthOf() == first.lengthOf();
  });
}

Status DeclarableOp::validateInputDimensionsMatch(Context& block) {
  return everyInput(block, Status::BAD_DIMENSIONS, [](const NDArray& each, const NDArray& first) {
    return each.isSameShape(first);
  });
}

Status DeclarableOp::validateOrdersMatch(Context& block) {
  return everyInput(block, Status::BAD_ORDER, [](const NDArray& each, const NDArray& first) {
    return each.ordering() == first.ordering();
  });
}

Status DeclarableOp::validateInputRank(Context& block, int rank) {
  return everyInput(block, Status::BAD_DIMENSIONS,
                    [rank](const NDArray& each, const NDArray&) { return each.rankOf() == rank; });
}

}  // namespace sd::ops
