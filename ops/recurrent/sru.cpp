#include "ops/recurrent/sru_call.h"

namespace sd::ops {
namespace {

using recurrent::Sru;
using recurrent::SruForm;

ShapeList* sruShapes(Context& block, SruForm form) {
  const Sru layer(block, form, 4);
  const Shape& shape = form == SruForm::Cell ? layer.initialShape() : block.input(0).shape();
  return block.outputShapes(shape, shape);
}

/// A full gradient gets the four inputs, the gradients of h and c, and perhaps the mask.
Status differentiateSru(Context& block, SruForm form) {
  Sru(block, form, 6).differentiate({.h = block.input(4), .c = &block.input(5)});
  return Status::OK;
}

ShapeList* sruGradientShapes(Context& block, SruForm form) {
  const Sru layer(block, form, 6);
  const Shape& x = block.input(0).shape();
  return recurrent::gradientShapes(block, 4, *block.outputShapes(x, x));
}

/// libnd4j's gradients get c, and the gradients of the last c and of h.
Status differentiateSruInTerms(Context& block, SruForm form) {
  Sru(block, form, 7)
      .differentiate({.h = block.input(6), .lastC = &block.input(5), .knownC = &block.input(4)});
  return Status::OK;
}

ShapeList* sruTermShapes(Context& block, SruForm form) {
  const Sru layer(block, form, 7);
  const Shape& x = block.input(0).shape();
  recurrent::gradientShapes(block, 4, *block.outputShapes(x, layer.initialShape(), x));

  const auto likeX = [&](DimSpan dims) { return Shape(x.dataType(), dims, x.order()); };
  const NDArray& w = block.input(1);
  const LongType biases = block.input(2).lengthOf();
  return block.outputShapes(x, likeX({x.dims()[0], w.sizeAt(0), w.sizeAt(1)}),
                            likeX(form == SruForm::OneWay ? Dims{1, biases} : Dims{biases}),
                            likeX(layer.initialShape().dims()));
}

OpDescription& describeSruInputs(OpDescription& op, SruForm form) {
  const bool isOneWay = form == SruForm::OneWay;
  op.input("x").shaped(isOneWay ? "[B, I, T]" : "[T, B, I]");
  op.input("w").shaped(isOneWay ? "[3I, I]" : "[I, 3I]");
  return op.input("b").shaped("2I elements").input("c0").shaped("[B, I]");
}

void describeSru(OpDescription& op, SruForm form) {
  describeSruInputs(op, form).optionalInput("mask").shaped("[B, I]").about("multiplies x");
  op.output("h").shaped("like x").output("c").shaped("like x");
}

void describeSruGradients(OpDescription& op, SruForm form) {
  describeSruInputs(op, form).input("grad_h").input("grad_c").optionalInput("mask");
  op.output("grad_x").output("grad_w").output("grad_b").output("grad_c0");
}

void describeSruTerms(OpDescription& op, SruForm form) {
  const bool isOneWay = form == SruForm::OneWay;
  describeSruInputs(op, form).input("c").input("grad_c_last").input("grad_h").optionalInput("mask");
  op.output("grad_x").output("grad_w").shaped(isOneWay ? "[B, 3I, I]" : "[T, I, 3I]");
  op.output("grad_b").shaped(isOneWay ? "[1, 2I]" : "[2I]").output("grad_c0");
}

}  // namespace

CUSTOM_OP_IMPL(sruCell, 4, 2, false, 0, 0) {
  Sru(block, SruForm::Cell, 4).run();
  return Status::OK;
}

DECLARE_SHAPE_FN(sruCell) {
  return sruShapes(block, SruForm::Cell);
}

DECLARE_TYPES(sruCell) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sruCell) {
  op.summary("One step of the simple recurrent unit. Gates: candidate, forget, reset.");
  op.input("x").shaped("[B, I]").input("c_prev").shaped("[B, I]");
  op.input("w").shaped("[I, 3I]").input("b").shaped("2I elements");
  op.output("h").shaped("[B, I]").output("c").shaped("[B, I]").gradient("sruCell_bp");
}

CUSTOM_OP_IMPL(sruCell_bp, 6, 4, false, 0, 0) {
  return differentiateSru(block, SruForm::Cell);
}

DECLARE_SHAPE_FN(sruCell_bp) {
  return sruGradientShapes(block, SruForm::Cell);
}

DECLARE_TYPES(sruCell_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sruCell_bp) {
  op.summary("The gradients of sruCell.");
  op.input("x").input("c_prev").input("w").input("b").input("grad_h").input("grad_c");
  op.output("grad_x").output("grad_c_prev").output("grad_w").output("grad_b");
}

CUSTOM_OP_IMPL(sru, 5, 2, false, 0, 0) {
  Sru(block, SruForm::OneWay, 4).run();
  return Status::OK;
}

DECLARE_SHAPE_FN(sru) {
  return sruShapes(block, SruForm::OneWay);
}

DECLARE_TYPES(sru) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru) {
  op.summary("The simple recurrent unit over a sequence.").gradient("sru_full_bp");
  describeSru(op, SruForm::OneWay);
}

CUSTOM_OP_IMPL(sru_full_bp, 6, 4, false, 0, 0) {
  return differentiateSru(block, SruForm::OneWay);
}

DECLARE_SHAPE_FN(sru_full_bp) {
  return sruGradientShapes(block, SruForm::OneWay);
}

DECLARE_TYPES(sru_full_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru_full_bp) {
  describeSruGradients(op.summary("The gradients of sru."), SruForm::OneWay);
}

CUSTOM_OP_IMPL(sru_bp, 8, 4, true, 0, 0) {
  return differentiateSruInTerms(block, SruForm::OneWay);
}

DECLARE_SHAPE_FN(sru_bp) {
  return sruTermShapes(block, SruForm::OneWay);
}

DECLARE_TYPES(sru_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru_bp) {
  op.summary("The gradients of sru from its c, with that of w as a term for each batch item.");
  describeSruTerms(op, SruForm::OneWay);
}

CUSTOM_OP_IMPL(sru_bi, 5, 2, true, 0, 0) {
  Sru(block, SruForm::TwoWay, 4).run();
  return Status::OK;
}

DECLARE_SHAPE_FN(sru_bi) {
  return sruShapes(block, SruForm::TwoWay);
}

DECLARE_TYPES(sru_bi) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru_bi) {
  op.summary("An SRU in which half the features run backward.").gradient("sru_bi_full_bp");
  describeSru(op, SruForm::TwoWay);
}

CUSTOM_OP_IMPL(sru_bi_full_bp, 6, 4, false, 0, 0) {
  return differentiateSru(block, SruForm::TwoWay);
}

DECLARE_SHAPE_FN(sru_bi_full_bp) {
  return sruGradientShapes(block, SruForm::TwoWay);
}

DECLARE_TYPES(sru_bi_full_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru_bi_full_bp) {
  describeSruGradients(op.summary("The gradients of sru_bi."), SruForm::TwoWay);
}

CUSTOM_OP_IMPL(sru_bi_bp, 8, 4, true, 0, 0) {
  return differentiateSruInTerms(block, SruForm::TwoWay);
}

DECLARE_SHAPE_FN(sru_bi_bp) {
  return sruTermShapes(block, SruForm::TwoWay);
}

DECLARE_TYPES(sru_bi_bp) {
  recurrent::allowRecurrentTypes(getOpDescriptor());
}

DESCRIBE_OP(sru_bi_bp) {
  op.summary("The gradients of sru_bi from its c, with that of w as a term for each step.");
  describeSruTerms(op, SruForm::TwoWay);
}

}  // namespace sd::ops
