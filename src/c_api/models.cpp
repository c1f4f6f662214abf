#include <algorithm>
#include <deque>
#include <vector>

#include "c_api/boundary.h"
#include "c_api/ports.h"
#include "engine/onnx/operators.h"
#include "ndops/model.h"

using namespace sd;
using namespace sd::c_api;

namespace {

/// An ndops_results, with all that it points to.
struct Results : ndops_results {
  Results(Model::Values computed, std::vector<NodeTime> measured)
      : ndops_results{}, named(std::move(computed)), steps(std::move(measured)) {
    for (const auto& [name, value] : named) {
      std::vector<ndops_array*>& list = arrayLists.emplace_back();
      const auto add = [&](const NDArray& array) {
        list.push_back(&arrays.emplace_back(ndops_array{array.view()}));
      };
      if (value.kind() == ModelValue::Kind::Tensor) add(value.tensor());
      if (value.kind() == ModelValue::Kind::Sequence) std::ranges::for_each(value.sequence(), add);
      valueList.push_back(
          {name.c_str(), static_cast<ndops_value_kind>(value.kind()), list.data(), list.size()});
    }
    for (const NodeTime& step : steps) {
      timeList.push_back(
          {step.node.c_str(), step.onnxOperator.c_str(), step.op.c_str(), step.seconds});
    }

    values = valueList.data();
    count = valueList.size();
    times = timeList.data();
    time_count = timeList.size();
  }

  Model::Values named;
  std::vector<NodeTime> steps;
  std::deque<ndops_array> arrays;
  std::deque<std::vector<ndops_array*>> arrayLists;
  std::vector<ndops_value> valueList;
  std::vector<ndops_node_time> timeList;
};

ModelValue valueOf(const ndops_value& given) {
  std::vector<NDArray> arrays;
  for (int k = 0; k < countOf(given.arrays, given.count, "arrays"); ++k) {
    arrays.push_back(checked(given.arrays[k], "arrays").array.view());
  }
  if (given.kind == NDOPS_SEQUENCE) return arrays;
  if (given.kind == NDOPS_ABSENT) return {};

  require(given.kind == NDOPS_TENSOR && arrays.size() == 1,
          "the input '{}' must be absent, a tensor of one array, or a sequence", given.name);
  return std::move(arrays[0]);
}

ModelOptions optionsFrom(const char* const* texts) {
  ModelOptions options;
  for (; texts != nullptr && texts[0] != nullptr; texts += 2) {
    const std::string_view name = texts[0];
    require(name == "quantize", "a model has no option '{}', but only 'quantize'", name);
    require(texts[1] != nullptr, "the option '{}' has no value", name);
    options.quantize = quantizationNamed(texts[1]);
  }
  return options;
}

}  // namespace

struct ndops_model {
  explicit ndops_model(Model loaded)
      : model(std::move(loaded)), inputs(model.inputs()), outputs(model.outputs()) {
    for (const auto& [key, value] : model.metadata())
      metadata.insert(metadata.end(), {key.c_str(), value.c_str()});
    metadata.push_back(nullptr);
  }

  Model model;
  Ports inputs;
  Ports outputs;
  std::vector<const char*> metadata;
};

ndops_error* ndops_model_load(const char* path, ndops_model** model) {
  return ndops_model_load_with(path, nullptr, model);
}

ndops_error* ndops_model_from_bytes(const void* bytes, size_t size, ndops_model** model) {
  return ndops_model_from_bytes_with(bytes, size, nullptr, model);
}

ndops_error* ndops_model_load_with(const char* path, const char* const* options,
                                   ndops_model** model) {
  return produce(model, "model", [&] {
    return new ndops_model(Model(&checked(path, "path"), optionsFrom(options)));
  });
}

ndops_error* ndops_model_from_bytes_with(const void* bytes, size_t size, const char* const* options,
                                         ndops_model** model) {
  return produce(model, "model", [&] {
    require(bytes != nullptr || size == 0, "the parameter 'bytes' is null");
    const std::span file(static_cast<const std::byte*>(bytes), size);
    return new ndops_model(Model::fromBytes(file, optionsFrom(options)));
  });
}

void ndops_model_free(ndops_model* model) {
  delete model;
}

const ndops_port* const* ndops_model_inputs(const ndops_model* model) {
  return model != nullptr ? model->inputs.list() : nullptr;
}

const ndops_port* const* ndops_model_outputs(const ndops_model* model) {
  return model != nullptr ? model->outputs.list() : nullptr;
}

const char* const* ndops_model_metadata(const ndops_model* model) {
  return model != nullptr ? model->metadata.data() : nullptr;
}

ndops_error* ndops_model_run(const ndops_model* model, const ndops_value* inputs,
                             size_t input_count, const char* const* outputs, size_t output_count,
                             int flags, ndops_results** results) {
  return produce(results, "results", [&] {
    require(flags == 0 || flags == NDOPS_TIME_NODES,
            "the flags must be 0 or NDOPS_TIME_NODES, got {}", flags);

    Model::Values values;
    for (int k = 0; k < countOf(inputs, input_count, "inputs"); ++k) {
      const char* name = &checked(inputs[k].name, "name");
      values.emplace_back(name, valueOf(inputs[k]));
    }
    std::vector<std::string> names;
    for (int k = 0; k < countOf(outputs, output_count, "outputs"); ++k)
      names.emplace_back(&checked(outputs[k], "outputs"));

    std::vector<NodeTime> times;
    Model::Values computed =
        checked(model, "model").model.run(values, names, flags != 0 ? &times : nullptr);
    return new Results(std::move(computed), std::move(times));
  });
}

void ndops_results_free(ndops_results* results) {
  delete static_cast<Results*>(results);
}

const ndops_operator* ndops_model_operators(void) {
  const ndops_operator* list = nullptr;
  ndops_error_free(guarded([&] {
    static const auto* operators = [] {
      auto* all = new std::vector<ndops_operator>;
      for (const engine::Operator& each : engine::allOperators()) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): both are literals
        all->push_back({each.domain.data(), each.type.data(), each.since});
      }
      all->push_back({});
      return all;
    }();
    list = operators->data();
  }));
  return list;
}
