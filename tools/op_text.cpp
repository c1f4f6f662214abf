#include "tools/op_text.h"

#include "bindings/common/named_arguments.h"

namespace ndops::cli {
namespace {

struct DtypeGroup {
  const char* name;
  std::vector<ndops_dtype> members;
};

std::string defaultOf(const ndops_parameter& parameter) {
  const double value = parameter.default_value;
  if (parameter.kind == NDOPS_BOOL_ARGUMENT) return value != 0 ? "true" : "false";

  if (parameter.holds_dtype) {
    if (const char* name = ndops_dtype_name(static_cast<ndops_dtype>(value))) return name;
  }
  std::ostringstream text;
  text.precision(15);
  text << value;
  return text.str();
}

}  // namespace

const char* kindOf(const ndops_parameter& parameter) {
  constexpr const char* kNames[] = {"input", "output", "float", "int", "bool", "dtype"};
  return kNames[parameter.kind];
}

std::string useOf(const ndops_parameter& parameter) {
  if (parameter.has_default) return "default " + defaultOf(parameter);
  if (parameter.arity == NDOPS_VARIADIC) return "any number";
  return parameter.arity == NDOPS_OPTIONAL ? "optional" : "";
}

std::string dtypesOf(const ndops_parameter& parameter) {
  if (parameter.kind == NDOPS_OUTPUT) return parameter.dtype;

  const DtypeGroup groups[] = {
      {"integers",
       {NDOPS_INT8, NDOPS_INT16, NDOPS_INT32, NDOPS_INT64, NDOPS_UINT8, NDOPS_UINT16, NDOPS_UINT32,
        NDOPS_UINT64}},
      {"floats", {NDOPS_FLOAT16, NDOPS_BFLOAT16, NDOPS_FLOAT32, NDOPS_FLOAT64}}};

  const auto admitted = entriesOf(parameter.dtypes);
  std::vector<ndops_dtype> rest(admitted.begin(), admitted.end());
  std::vector<const char*> names;
  for (const DtypeGroup& group : groups) {
    const auto isMember = [&](auto dtype) { return std::ranges::count(group.members, dtype) > 0; };
    if (std::ranges::count_if(rest, isMember) < std::ssize(group.members)) continue;

    std::erase_if(rest, isMember);
    names.push_back(group.name);
  }
  for (const ndops_dtype dtype : rest) names.push_back(ndops_dtype_name(dtype));
  return joined(names);
}

std::vector<std::pair<std::string, std::string>> otherNamesOf(const Op& op) {
  std::vector<std::pair<std::string, std::string>> lists = {
      {"Gradient", op->gradient != nullptr ? op->gradient : ""},
      {"Synonyms", joined(entriesOf(op->synonyms))},
      {"ONNX", joined(entriesOf(op->onnx_names))},
      {"TensorFlow", joined(entriesOf(op->tensorflow_names))}};
  std::erase_if(lists, [](const auto& list) { return list.second.empty(); });
  return lists;
}

}  // namespace ndops::cli
