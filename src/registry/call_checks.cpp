#include "registry/call_checks.h"

#include <vector>

#include "errors/message.h"

namespace sd::ops {
namespace {

using Kind = OpParameter::Kind;

std::string namesOf(TypeSet types) {
  std::vector<const char*> names;
  for (const DataType type : {ALL_NUMBERS_AND_BOOL, ALL_STRINGS}) {
    if (types.contains(type)) names.push_back(nameOf(type));
  }

  std::string text;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k > 0) text += k + 1 < names.size() ? ", " : " or ";
    text += names[k];
  }
  return text;
}

const char* nounFor(Kind kind) {
  switch (kind) {
    case Kind::Input: return "input";
    case Kind::Output: return "output";
    case Kind::Float: return "float argument";
    case Kind::Int: return "integer argument";
    case Kind::Bool: return "bool argument";
    case Kind::Dtype: return "dtype argument";
  }
  return "parameter";
}

}  // namespace

std::string parameterLabel(const DeclarableOp& op, Kind kind, int index) {
  const std::vector<OpParameter> described = op.describe().parameters(kind);

  // After a variadic parameter, positions no longer tell names.
  bool isNamed = index < std::ssize(described);
  for (int k = 0; isNamed && k < index; ++k) {
    isNamed = described[k].arity != OpParameter::Arity::Variadic;
  }
  return isNamed ? message("{} {} ({})", nounFor(kind), index, described[index].name)
                 : message("{} {}", nounFor(kind), index);
}

std::string whyCountsAreWrong(const DeclarableOp& op, const Context& block) {
  const OpDescriptor& declared = op.signature();
  if (block.numT() < leastArguments(declared.getNumberOfTArgs())) {
    return parameterLabel(op, Kind::Float, block.numT()) + " is missing";
  }
  if (block.numI() < leastArguments(declared.getNumberOfIArgs())) {
    return parameterLabel(op, Kind::Int, block.numI()) + " is missing";
  }
  return parameterLabel(op, Kind::Input, 0) + " is missing";
}

std::string whyInputTypeIsWrong(const DeclarableOp& op, const Context& block, int index) {
  return message("{} must be {}, got {}", parameterLabel(op, Kind::Input, index),
                 namesOf(op.signature().inputTypes(index)), block.input(index).dataType());
}

std::string whyOutputTypeIsWrong(const DeclarableOp& op, const Context& block, int index) {
  const OpDescriptor& declared = op.signature();
  std::string rule = namesOf(declared.outputTypes(index));
  if (declared.isSameMode()) {
    const int model = index < block.width() ? index : 0;
    rule = message("{} like {}", block.input(model).dataType(),
                   parameterLabel(op, Kind::Input, model));
  } else if (declared.outputInherits(index)) {
    rule = "of the dtype of an input";
  }
  return message("{} must be {}, got {}", parameterLabel(op, Kind::Output, index), rule,
                 block.output(index).dataType());
}

}  // namespace sd::ops
