#include "ndops/op_description.h"

#include "ndops/error.h"

namespace sd::ops {

using Kind = OpParameter::Kind;
using Arity = OpParameter::Arity;

OpDescription& OpDescription::summary(const char* text) {
  summary_ = text;
  return *this;
}

OpDescription& OpDescription::input(const char* name) {
  return add(name, Kind::Input, Arity::Required);
}

OpDescription& OpDescription::optionalInput(const char* name) {
  return add(name, Kind::Input, Arity::Optional);
}

OpDescription& OpDescription::inputs(const char* name) {
  return add(name, Kind::Input, Arity::Variadic);
}

OpDescription& OpDescription::changedInput(const char* name) {
  input(name).last().isChanged = true;
  return *this;
}

OpDescription& OpDescription::output(const char* name) {
  return add(name, Kind::Output, Arity::Required);
}

OpDescription& OpDescription::optionalOutput(const char* name) {
  return add(name, Kind::Output, Arity::Optional);
}

OpDescription& OpDescription::outputs(const char* name) {
  return add(name, Kind::Output, Arity::Variadic);
}

OpDescription& OpDescription::floatArg(const char* name) {
  return add(name, Kind::Float, Arity::Required);
}

OpDescription& OpDescription::floatArg(const char* name, double defaultValue) {
  return add(name, Kind::Float, Arity::Optional, defaultValue);
}

OpDescription& OpDescription::optionalFloatArg(const char* name) {
  return add(name, Kind::Float, Arity::Optional);
}

OpDescription& OpDescription::floatArgs(const char* name) {
  return add(name, Kind::Float, Arity::Variadic);
}

OpDescription& OpDescription::intArg(const char* name) {
  return add(name, Kind::Int, Arity::Required);
}

OpDescription& OpDescription::intArg(const char* name, LongType defaultValue) {
  return add(name, Kind::Int, Arity::Optional, static_cast<double>(defaultValue));
}

OpDescription& OpDescription::optionalIntArg(const char* name) {
  return add(name, Kind::Int, Arity::Optional);
}

OpDescription& OpDescription::intArgs(const char* name) {
  return add(name, Kind::Int, Arity::Variadic);
}

OpDescription& OpDescription::boolArg(const char* name) {
  return add(name, Kind::Bool, Arity::Required);
}

OpDescription& OpDescription::boolArg(const char* name, bool defaultValue) {
  return add(name, Kind::Bool, Arity::Optional, defaultValue ? 1 : 0);
}

OpDescription& OpDescription::optionalBoolArg(const char* name) {
  return add(name, Kind::Bool, Arity::Optional);
}

OpDescription& OpDescription::dtypeArg(const char* name, DataType defaultValue) {
  return add(name, Kind::Dtype, Arity::Optional, static_cast<double>(defaultValue));
}

OpDescription& OpDescription::optionalDtypeArg(const char* name) {
  return add(name, Kind::Dtype, Arity::Optional);
}

OpDescription& OpDescription::about(const char* meaning) {
  last().meaning = meaning;
  return *this;
}

OpDescription& OpDescription::shaped(const char* shape) {
  last().shape = shape;
  return *this;
}

OpDescription& OpDescription::typed(const char* dtype) {
  last().dtype = dtype;
  return *this;
}

OpDescription& OpDescription::operand() {
  last().isOperand = true;
  return *this;
}

OpDescription& OpDescription::indices() {
  last().holdsIndices = true;
  return *this;
}

OpDescription& OpDescription::dtypeCode() {
  last().holdsDtype = true;
  return *this;
}

OpDescription& OpDescription::family(const char* name) {
  facts_.family = name;
  return *this;
}

OpDescription& OpDescription::promotes(OpFacts::Promotion promotion) {
  facts_.promotion = promotion;
  return *this;
}

OpDescription& OpDescription::operandsWhere(OpFacts::OperandTest isOperand) {
  facts_.isOperand = isOperand;
  return *this;
}

OpDescription& OpDescription::shapeOnly() {
  last().givesOnlyShape = true;
  return *this;
}

OpDescription& OpDescription::viewOf(OpFacts::ViewForm form) {
  facts_.viewForm = form;
  return *this;
}

OpDescription& OpDescription::formula(OpFacts::FormulaForm form) {
  facts_.formulaForm = form;
  return *this;
}

OpDescription& OpDescription::keepsLayout() {
  facts_.keepsLayout = true;
  return *this;
}

OpDescription& OpDescription::draws() {
  facts_.draws = true;
  return *this;
}

OpDescription& OpDescription::prints() {
  facts_.prints = true;
  return *this;
}

OpDescription& OpDescription::stopsGradients() {
  facts_.stopsGradients = true;
  return *this;
}

OpDescription& OpDescription::passesListsOn() {
  facts_.passesListsOn = true;
  return *this;
}

OpDescription& OpDescription::zeroIsNoSeedInGraphs() {
  facts_.zeroIsNoSeedInGraphs = true;
  return *this;
}

OpDescription& OpDescription::gradient(const char* opName) {
  gradient_ = opName;
  return *this;
}

OpDescription& OpDescription::onnx(const char* name) {
  onnxNames_.push_back(name);
  return *this;
}

OpDescription& OpDescription::tensorflow(const char* name) {
  tensorflowNames_.push_back(name);
  return *this;
}

std::vector<OpParameter> OpDescription::parameters(Kind kind) const {
  std::vector<OpParameter> chosen = parameters_;
  std::erase_if(chosen, [kind](const OpParameter& parameter) { return parameter.kind != kind; });
  return chosen;
}

OpParameter& OpDescription::last() {
  require(!parameters_.empty(), "a modifier in DESCRIBE_OP must follow a parameter");
  return parameters_.back();
}

OpDescription& OpDescription::add(const char* name, Kind kind, Arity arity,
                                  std::optional<double> defaultValue) {
  parameters_.push_back({name, kind, arity, defaultValue});
  last().holdsDtype = kind == Kind::Dtype;
  return *this;
}

}  // namespace sd::ops
