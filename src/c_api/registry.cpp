#include <algorithm>
#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "c_api/boundary.h"
#include "c_api/op_facts.h"
#include "ndops/op_registrator.h"

using namespace sd;
using namespace sd::c_api;

namespace {

ops::OpRegistrator& registry() {
  return ops::OpRegistrator::getInstance();
}

std::vector<const char*> terminated(std::vector<const char*> names) {
  names.push_back(nullptr);
  return names;
}

/// An ndops_op_info with the lists that it points to.
struct OpInfo : ndops_op_info {
  explicit OpInfo(ops::DeclarableOp& op) : ndops_op_info{} {
    const ops::OpDescription description = op.describe();

    synonymList = registry().getAllNames();
    std::erase_if(synonymList, [&](const char* other) {
      return registry().getOperation(other) != &op || *op.getOpName() == other;
    });
    synonymList.push_back(nullptr);
    onnxList = terminated(description.onnxNames());
    tensorflowList = terminated(description.tensorflowNames());

    for (const ops::OpParameter& each : description.parameters()) add(op, description, each);
    for (const ndops_parameter& each : parameterList) parameterPointers.push_back(&each);
    parameterPointers.push_back(nullptr);

    name = op.getOpName()->c_str();
    summary = description.summary();
    gradient = description.gradient();
    synonyms = synonymList.data();
    onnx_names = onnxList.data();
    tensorflow_names = tensorflowList.data();
    parameters = parameterPointers.data();
    family = description.facts().family;
  }

  void add(ops::DeclarableOp& op, const ops::OpDescription& description,
           const ops::OpParameter& described) {
    ndops_parameter& parameter = parameterList.emplace_back();
    parameter.name = described.name;
    parameter.kind = static_cast<ndops_parameter_kind>(described.kind);
    parameter.arity = static_cast<ndops_arity>(described.arity);
    parameter.has_default = described.defaultValue.has_value();
    parameter.default_value = described.defaultValue.value_or(0);

    const auto index = static_cast<int>(
        std::ranges::count(parameterList, parameter.kind, &ndops_parameter::kind) - 1);
    parameter.must_be_listed = index < leastArgumentsOf(op, parameter.kind);
    parameter.is_changed = described.isChanged;
    parameter.is_operand = described.isOperand;
    parameter.holds_indices = described.holdsIndices;
    parameter.holds_dtype = described.holdsDtype;
    parameter.meaning = described.meaning != nullptr ? described.meaning : "";
    parameter.shape = described.shape != nullptr ? described.shape : "";
    parameter.dtype = "";

    if (parameter.kind == NDOPS_INPUT) {
      parameter.dtypes = inputDtypes.emplace_back(dtypesOfInput(op, index)).data();
    } else if (parameter.kind == NDOPS_OUTPUT) {
      const OutputForm& form = outputForms.emplace_back(formOfOutput(op, description, index));
      parameter.shape = form.shape.c_str();
      parameter.dtype = form.dtype.c_str();
    }
  }

  std::vector<const char*> synonymList;
  std::vector<const char*> onnxList;
  std::vector<const char*> tensorflowList;
  std::deque<std::vector<ndops_dtype>> inputDtypes;
  std::deque<OutputForm> outputForms;
  std::vector<ndops_parameter> parameterList;
  std::vector<const ndops_parameter*> parameterPointers;
};

}  // namespace

ndops_error* ndops_op_names(const char*** names) {
  return produce(names, "names", [] {
    std::vector<const char*> own = registry().getAllNames();
    std::erase_if(
        own, [](const char* name) { return *registry().getOperation(name)->getOpName() != name; });

    const auto list = new const char* [own.size() + 1] {};
    std::copy(own.begin(), own.end(), list);
    return list;
  });
}

void ndops_op_names_free(const char** names) {
  delete[] names;
}

ndops_error* ndops_op_describe(const char* op_name, ndops_op_info** info) {
  return produce(info, "info", [&] {
    return new OpInfo(registry().requireOperation(&checked(op_name, "op_name")));
  });
}

void ndops_op_info_free(ndops_op_info* info) {
  delete static_cast<OpInfo*>(info);
}

ndops_error* ndops_op_find(ndops_framework framework, const char* foreign_name,
                           const char** op_name) {
  return produce(op_name, "op_name", [&] {
    require(framework == NDOPS_ONNX || framework == NDOPS_TENSORFLOW,
            "the framework must be NDOPS_ONNX or NDOPS_TENSORFLOW, got {}",
            static_cast<int>(framework));
    const bool isOnnx = framework == NDOPS_ONNX;
    const std::string_view wanted = &checked(foreign_name, "foreign_name");

    for (const char* name : registry().getAllNames()) {
      const ops::DeclarableOp& op = *registry().getOperation(name);
      const ops::OpDescription description = op.describe();
      const auto& known = isOnnx ? description.onnxNames() : description.tensorflowNames();
      if (std::ranges::count(known, wanted) > 0) return op.getOpName()->c_str();
    }
    fail("no op has the {} name '{}'", isOnnx ? "ONNX" : "TensorFlow", wanted);
  });
}

ndops_error* ndops_load_plugin(const char* path, int flags) {
  return guarded([&] {
    require(flags == 0 || flags == NDOPS_TAKE_OVER,
            "the flags must be 0 or NDOPS_TAKE_OVER, got {}", flags);
    ops::loadPlugin(&checked(path, "path"), flags == NDOPS_TAKE_OVER);
  });
}
