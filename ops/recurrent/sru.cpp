#include "ndops/op.h"
#include "ops/recurrent/sru_engine.h"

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

OpDescription& describeSruInputs(OpDescription& op) {
  return op.input("x").input("w").input("b").input("c0");
}

void describeSruGradients(OpDescription& op) {
  op.optionalInput("mask").output("grad_x").output("grad_w").output("grad_b").output("grad_c0");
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
  op.input("x").input("c_prev").input("w").input("b").output("h").output("c");
  op.gradient("sruCell_bp");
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
  op.summary("The simple recurrent unit over x of shape [batch, features, time].");
  describeSruInputs(op).optionalInput("mask").output("h").output("c").gradient("sru_full_bp");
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
  op.summary("The gradients of sru.");
  describeSruGradients(describeSruInputs(op).input("grad_h").input("grad_c"));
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
  describeSruGradients(describeSruInputs(op).input("c").input("grad_c_last").input("grad_h"));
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
  op.summary("An SRU over [time, batch, features], with half the features running backward.");
  describeSruInputs(op).optionalInput("mask").output("h").output("c").gradient("sru_bi_full_bp");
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
  op.summary("The gradients of sru_bi.");
  describeSruGradients(describeSruInputs(op).input("grad_h").input("grad_c"));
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
  describeSruGradients(describeSruInputs(op).input("c").input("grad_c_last").input("grad_h"));
}

}  // namespace sd::ops
