// One step of the GRU whose reset gate acts before the product with the state.
#include "blas/product.h"
#include "formulas/activations.h"
#include "formulas/arithmetic.h"
#include "formulas/recurrent_cells.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/recurrent/operands.h"
#include "ops/recurrent/recurrence.h"

namespace sd::ops {
namespace {

using recurrent::blockOf;

ShapeList* gruCellShapes(Context& block) {
  recurrent::InputReader inputs(block, 2);
  const NDArray& x = inputs.x();
  const LongType units = inputs.unitsOf("h_prev");
  const LongType rows = x.sizeAt(1) + units;

  inputs.take("h_prev", {x.sizeAt(0), units});
  inputs.take("w_ru", {rows, 2 * units});
  inputs.take("w_c", {rows, units});
  inputs.take("b_ru", {2 * units});
  inputs.take("b_c", {units});

  const Shape state(x.dataType(), {x.sizeAt(0), units}, x.ordering());
  return block.outputShapes(state, state, state, state);
}

/// [x, state] w + b, where the joined rows are kept for the gradient.
class JoinedProduct {
 public:
  JoinedProduct(const NDArray& x, const NDArray& state, const NDArray& w, const NDArray& b)
      : features_(x.sizeAt(1)),
        w_(w),
        rows_(NDArray::uninitialized(Shape(computeType(x.dataType()), {x.sizeAt(0), w.sizeAt(0)}))),
        sums_(NDArray::uninitialized(Shape(rows_.dataType(), {x.sizeAt(0), w.sizeAt(1)}))) {
    kernels::copy(x, inputPart(rows_));
    kernels::copy(state, statePart(rows_));
    kernels::copy(b, sums_);
    blas::multiply(rows_, w, sums_, 1, 1);
  }

  const NDArray& sums() const { return sums_; }

  NDArray inputPart(const NDArray& rows) const { return views::slice(rows, 1, 0, features_); }

  NDArray statePart(const NDArray& rows) const {
    return views::slice(rows, 1, features_, rows.sizeAt(1) - features_);
  }

  /// Returns the gradient of the joined rows.
  NDArray differentiate(const NDArray& dSums, const NDArray& dw, const NDArray& db) const {
    blas::multiply(views::transpose(rows_), dSums, dw);
    kernels::copy(recurrent::sumOfRows(dSums), db);

    NDArray dRows = rows_.ulike();
    blas::multiply(dSums, views::transpose(w_), dRows);
    return dRows;
  }

 private:
  LongType features_;
  const NDArray& w_;
  NDArray rows_;
  NDArray sums_;
};

struct GruCell {
  explicit GruCell(const Context& block)
      : previous(block.input(1)),
        gates(block.input(0), previous, block.input(2), block.input(4)),
        r(kernels::mapped(formula::sigmoid, {blockOf(gates.sums(), 0, 2)})),
        u(kernels::mapped(formula::sigmoid, {blockOf(gates.sums(), 1, 2)})),
        candidate(block.input(0), kernels::mapped(formula::multiply, {r, previous}), block.input(3),
                  block.input(5)),
        c(kernels::mapped(formula::tanh, {candidate.sums()})) {}

  const NDArray& previous;
  JoinedProduct gates;
  NDArray r;
  NDArray u;
  JoinedProduct candidate;
  NDArray c;
};

/// Unless `chains`, the gradients of r, u and c already hold what reaches them from later results.
Status differentiateGruCell(Context& block, bool chains) {
  const GruCell cell(block);
  const NDArray& dh = block.input(9);
  const NDArray dr = block.input(6).cast(cell.c.dataType());
  const NDArray du = block.input(7).cast(cell.c.dataType());
  const NDArray dc = block.input(8).cast(cell.c.dataType());
  if (chains) {
    const NDArray change = kernels::mapped(formula::subtract, {cell.previous, cell.c});
    const NDArray share = kernels::mapped(formula::gatedBlend, {cell.u, NDArray::scalar(0), dh});
    kernels::map(formula::gatedSum, {change, dh, du}, {du});
    kernels::map(formula::add, {dc, share}, {dc});
  }

  const NDArray fromCandidate = cell.candidate.differentiate(
      kernels::mapped(formula::tanhGradient, {cell.candidate.sums(), dc}), block.output(3),
      block.output(5));
  const NDArray dReset = cell.candidate.statePart(fromCandidate);
  if (chains) kernels::map(formula::gatedSum, {dReset, cell.previous, dr}, {dr});

  const NDArray& sums = cell.gates.sums();
  const NDArray dSums = sums.ulike();
  kernels::map(formula::sigmoidGradient, {blockOf(sums, 0, 2), dr}, {blockOf(dSums, 0, 2)});
  kernels::map(formula::sigmoidGradient, {blockOf(sums, 1, 2), du}, {blockOf(dSums, 1, 2)});
  const NDArray fromGates = cell.gates.differentiate(dSums, block.output(2), block.output(4));

  kernels::map(formula::add, {cell.gates.inputPart(fromGates), cell.gates.inputPart(fromCandidate)},
               {block.output(0)});
  const NDArray dPrevious = cell.gates.statePart(fromGates);
  kernels::map(formula::gatedSum, {cell.r, dReset, dPrevious}, {dPrevious});
  kernels::map(formula::gatedSum, {cell.u, dh, dPrevious}, {block.output(1)});
  return Status::OK;
}

OpDescription& describeGruCellInputs(OpDescription& op) {
  op.input("x").shaped("[B, I]").input("h_prev").shaped("[B, H]");
  op.input("w_ru").shaped("[I + H, 2H]").input("w_c").shaped("[I + H, H]");
  return op.input("b_ru").shaped("[2H]").input("b_c").shaped("[H]");
}

void describeGruCellGradient(OpDescription& op) {
  describeGruCellInputs(op).input("grad_r").input("grad_u").input("grad_c").input("grad_h");
  op.output("grad_x").output("grad_h_prev").output("grad_w_ru").output("grad_w_c");
  op.output("grad_b_ru").output("grad_b_c");
}

}  // namespace

CUSTOM_OP_IMPL(gruCell, 6, 4, false, 0, 0) {
  const GruCell cell(block);
  recurrent::OutputWriter(block).write({cell.r, cell.u, cell.c});
  kernels::map(formula::gatedBlend, {cell.u, cell.previous, cell.c}, {block.output(3)});
  return Status::OK;
}

DECLARE_SHAPE_FN(gruCell) {
  return gruCellShapes(block);
}

DECLARE_TYPES(gruCell) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(gruCell) {
  op.summary("One GRU step: its reset gate, update gate, candidate and new state.");
  describeGruCellInputs(op).gradient("gruCell_full_bp").tensorflow("GRUBlockCell");
  for (const char* name : {"r", "u", "c", "h"}) op.output(name).shaped("[B, H]");
}

CUSTOM_OP_IMPL(gruCell_full_bp, 10, 6, false, 0, 0) {
  return differentiateGruCell(block, true);
}

DECLARE_SHAPE_FN(gruCell_full_bp) {
  return recurrent::gradientShapes(block, 6, *gruCellShapes(block));
}

DECLARE_TYPES(gruCell_full_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(gruCell_full_bp) {
  describeGruCellGradient(op.summary("The gradients of gruCell."));
}

CUSTOM_OP_IMPL(gruCell_bp, 10, 6, false, 0, 0) {
  return differentiateGruCell(block, false);
}

DECLARE_SHAPE_FN(gruCell_bp) {
  return recurrent::gradientShapes(block, 6, *gruCellShapes(block));
}

DECLARE_TYPES(gruCell_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(gruCell_bp) {
  op.summary("As gruCell_full_bp, given the total derivatives of r, u and c.");
  describeGruCellGradient(op);
}

}  // namespace sd::ops
