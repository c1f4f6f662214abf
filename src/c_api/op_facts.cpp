#include "c_api/op_facts.h"

#include "registry/call_checks.h"

namespace sd::c_api {
namespace {

struct Membership {
  const char* op;
  const char* family;
};

constexpr Membership kFamilies[] = {
#include "op_families.inc"
};

}  // namespace

const char* familyOf(const ops::DeclarableOp& op) {
  for (const Membership& each : kFamilies) {
    if (*op.getOpName() == each.op) return each.family;
  }
  return "plugins";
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
  const auto inputs = op.describe().parameters(ops::OpParameter::Kind::Input);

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
