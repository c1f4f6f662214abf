#include "c_api/op_facts.h"

#include "errors/message.h"
#include "registry/call_checks.h"

namespace sd::c_api {
namespace {

using Kind = ops::OpParameter::Kind;

/// Empty if nothing does.
std::string impliedShape(const ops::OpDescriptor& op, const std::vector<ops::OpParameter>& inputs,
                         const std::string& output, int index) {
  for (const ops::OpParameter& input : inputs) {
    if (output == std::string("grad_") + input.name) return message("like {}", input.name);
  }
  if (inputs.empty()) return "";

  switch (op.kind()) {
    case ops::OpKind::Configurable:
      return message("like {}", inputs[std::min<std::size_t>(index, inputs.size() - 1)].name);
    case ops::OpKind::Divergent: return message("like {}", inputs[0].name);
    case ops::OpKind::Broadcastable:
    case ops::OpKind::BroadcastableBool:
      return message("{} and {}, broadcast", inputs[0].name, inputs.back().name);
    case ops::OpKind::Boolean: return "[]";
    default: return "";
  }
}

}  // namespace

OutputForm formOfOutput(ops::DeclarableOp& op, const ops::OpDescription& description, int index) {
  const ops::OpDescriptor& rules = *op.getOpDescriptor();
  const std::vector<ops::OpParameter> inputs = description.parameters(Kind::Input);
  const ops::OpParameter output = description.parameters(Kind::Output)[index];

  OutputForm form;
  form.shape =
      output.shape != nullptr ? output.shape : impliedShape(rules, inputs, output.name, index);
  if (output.dtype != nullptr) {
    form.dtype = output.dtype;
  } else if (rules.kind() == ops::OpKind::Boolean ||
             rules.kind() == ops::OpKind::BroadcastableBool ||
             rules.outputTypes(index) == ops::TypeSet{BOOL}) {
    form.dtype = "bool";
  } else if (form.shape.starts_with("like ") && form.shape.rfind(' ') == form.shape.find(' ')) {
    form.dtype = form.shape;
  } else if (!inputs.empty()) {
    form.dtype = message("like {}", inputs[0].name);
  }
  return form;
}

std::vector<ndops_dtype> dtypesOfInput(ops::DeclarableOp& op, int index) {
  const ops::TypeSet rule = op.getOpDescriptor()->inputTypes(index);

  std::vector<ndops_dtype> dtypes;
  for (const DataType type : {BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, HALF,
                              BFLOAT16, FLOAT32, DOUBLE}) {
    if (rule.admits(type)) dtypes.push_back(type);
  }
  if (rule.contains(UTF8)) dtypes.push_back(UTF8);
  dtypes.push_back(0);
  return dtypes;
}

std::vector<int> changedInputsOf(const ops::DeclarableOp& op) {
  const auto inputs = op.describe().parameters(Kind::Input);

  std::vector<int> positions;
  for (int k = 0; k < std::ssize(inputs); ++k) {
    if (inputs[k].isChanged) positions.push_back(k);
  }
  return positions;
}

int leastArgumentsOf(const ops::DeclarableOp& op, ndops_parameter_kind kind) {
  if (kind == NDOPS_FLOAT_ARGUMENT) return ops::leastArguments(op.signature().getNumberOfTArgs());
  if (kind == NDOPS_INT_ARGUMENT) return ops::leastArguments(op.signature().getNumberOfIArgs());
  return 0;
}

}  // namespace sd::c_api
