#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/arrays.h"
#include "tools/op_text.h"
#include "tools/report.h"

namespace ndops::cli {
namespace {

using Json = nlohmann::ordered_json;

void print(const Json& value) {
  std::cout << value.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

template <class T>
Json jsonOf(const T& value) {
  return value;
}

/// JSON has no numbers for these, so they are the texts that Python and JavaScript can convert.
Json jsonOf(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  return value;
}

Json jsonOf(const char* const* names) {
  Json list = Json::array();
  for (const char* name : entriesOf(names)) list.push_back(name);
  return list;
}

Json defaultOf(const ndops_parameter& argument) {
  const double value = argument.default_value;
  switch (argument.kind) {
    case NDOPS_INT_ARGUMENT: return static_cast<std::int64_t>(value);
    case NDOPS_BOOL_ARGUMENT: return value != 0;
    case NDOPS_DTYPE_ARGUMENT: return ndops_dtype_name(static_cast<ndops_dtype>(value));
    default: return jsonOf(value);
  }
}

Json jsonOf(const Op::Parameters& parameters) {
  constexpr const char* kArities[] = {"required", "optional", "variadic"};

  Json list = Json::array();
  for (const ndops_parameter* each : parameters) {
    Json entry = {{"name", each->name}, {"kind", kindOf(*each)}, {"arity", kArities[each->arity]}};
    if (each->has_default) entry["default"] = defaultOf(*each);
    for (const ndops_dtype dtype : entriesOf(each->dtypes)) {
      entry["dtypes"].push_back(ndops_dtype_name(dtype));
    }
    if (*each->meaning != '\0') entry["meaning"] = each->meaning;
    if (*each->shape != '\0') entry["shape"] = each->shape;
    if (*each->dtype != '\0') entry["dtype"] = each->dtype;
    list.push_back(entry);
  }
  return list;
}

Json jsonOf(const Op& op) {
  return {{"name", op.name()},
          {"family", op->family},
          {"summary", op->summary},
          {"inputs", jsonOf(op.inputs())},
          {"arguments", jsonOf(op.arguments())},
          {"outputs", jsonOf(op.outputs())},
          {"gradient", op->gradient != nullptr ? Json(op->gradient) : Json()},
          {"synonyms", jsonOf(op->synonyms)},
          {"onnx", jsonOf(op->onnx_names)},
          {"tensorflow", jsonOf(op->tensorflow_names)}};
}

Json jsonOf(const Deviation& deviation) {
  return {{"relative", jsonOf(deviation.relative)}, {"largest", jsonOf(deviation.largest)}};
}

Json jsonOf(const Output& output) {
  const Array& array = output.array;
  Json entry = {{"name", output.name},
                {"dtype", ndops_dtype_name(ndops_array_dtype(array.get()))},
                {"shape", extentsOf(array)}};
  if (output.deviation) entry["deviation"] = jsonOf(*output.deviation);
  if (!output.file.empty()) {
    entry["file"] = output.file;
    return entry;
  }

  Json& values = entry["values"] = Json::array();
  for (const Element& element : elementsOf(array, ndops_array_size(array.get()))) {
    values.push_back(std::visit([](const auto& value) { return jsonOf(value); }, element));
  }
  return entry;
}

/// Null stands for what the file does not say.
Json jsonOf(const ndops_port* port) {
  Json shape = port->rank >= 0 ? Json::array() : Json();
  for (int k = 0; k < port->rank; ++k) {
    const Json name = *port->axis_names[k] != '\0' ? Json(port->axis_names[k]) : Json();
    shape.push_back(port->shape[k] >= 0 ? Json(port->shape[k]) : name);
  }
  return {{"name", port->name},
          {"dtype", port->dtype != 0 ? Json(ndops_dtype_name(port->dtype)) : Json()},
          {"shape", shape},
          {"is_sequence", port->is_sequence},
          {"is_optional", port->is_optional}};
}

Json jsonOf(const TimeShare& share) {
  Json entry = {{"operator", share.onnxOperator}, {"ops", share.ops}, {"seconds", share.seconds}};
  if (!share.node.empty()) entry["node"] = share.node;
  return entry;
}

template <class List>
Json jsonOfEach(const List& entries) {
  Json list = Json::array();
  for (const auto& entry : entries) list.push_back(jsonOf(entry));
  return list;
}

class JsonReport final : public Report {
  void list(const std::vector<Op>& ops) const override { print(jsonOfEach(ops)); }
  void describe(const Op& op) const override { print(jsonOf(op)); }
  void outputs(const std::vector<Output>& outputs) const override { print(jsonOfEach(outputs)); }

  void describe(const Model& model) const override {
    const auto texts = entriesOf(ndops_model_metadata(model.get()));
    Json metadata = Json::object();
    for (std::size_t k = 0; k < texts.size(); k += 2) metadata[texts[k]] = texts[k + 1];

    print({{"inputs", jsonOfEach(entriesOf(ndops_model_inputs(model.get())))},
           {"outputs", jsonOfEach(entriesOf(ndops_model_outputs(model.get())))},
           {"metadata", metadata}});
  }

  void timing(const Timing& timing) const override {
    print({{"op", timing.op},
           {"inputs", timing.inputs},
           {"median_seconds", timing.medianSeconds},
           {"fastest_seconds", timing.leastSeconds},
           {"bytes", timing.bytes},
           {"calls", timing.calls},
           {"threads", ndops_thread_count()}});
  }

  void timing(const ModelTiming& timing) const override {
    Json deviations = Json::object();
    for (const Output& output : timing.outputs) {
      if (output.deviation) deviations[output.name] = jsonOf(*output.deviation);
    }

    print({{"inputs", timing.inputs},
           {"loading_seconds", timing.loadSeconds},
           {"first_seconds", timing.firstSeconds},
           {"median_seconds", timing.medianSeconds},
           {"fastest_seconds", timing.leastSeconds},
           {"runs", timing.runs},
           {"threads", ndops_thread_count()},
           {"deviations", deviations},
           {"operators", jsonOfEach(timing.operators)},
           {"nodes", jsonOfEach(timing.nodes)}});
  }

  void info() const override {
    print({{"version", ndops_version()},
           {"ops", opNames().size()},
           {"vector_target", ndops_vector_target()},
           {"threads", ndops_thread_count()},
           {"blas", ndops_blas_info()}});
  }
};

}  // namespace

std::unique_ptr<Report> jsonReport() {
  return std::make_unique<JsonReport>();
}

}  // namespace ndops::cli
