#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <deque>

#include "bindings/python/native/arrays.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {

nb::list fieldsOf(const ndops_port* const* ports) {
  nb::list list;
  for (const ndops_port* port : entriesOf(ports)) {
    nb::list shape;
    for (int k = 0; k < port->rank; ++k) {
      if (port->shape[k] >= 0) {
        shape.append(port->shape[k]);
      } else {
        shape.append(*port->axis_names[k] != '\0' ? nb::cast(port->axis_names[k]) : nb::none());
      }
    }
    list.append(nb::make_tuple(port->name,
                               port->dtype != 0 ? numpyDtypeOf(port->dtype) : nb::none(),
                               port->rank >= 0 ? nb::object(nb::tuple(shape)) : nb::none(),
                               port->is_sequence, port->is_optional));
  }
  return list;
}

namespace {

/// Some ndops_values over a dict's arrays, lists of arrays and Nones. The dict must outlive them.
class Feeds {
 public:
  explicit Feeds(const nb::dict& objects) {
    for (const auto [name, object] : objects) {
      std::vector<ndops_array*>& list = lists_.emplace_back();
      const auto add = [&](nb::handle array) {
        list.push_back(arrays_.emplace_back(arrayOver(array, false)).get());
      };

      ndops_value_kind kind = NDOPS_ABSENT;
      if (nb::isinstance<nb::list>(object)) {
        kind = NDOPS_SEQUENCE;
        for (const nb::handle array : object) add(array);
      } else if (!object.is_none()) {
        kind = NDOPS_TENSOR;
        add(object);
      }
      values_.push_back({nb::cast<const char*>(name), kind, list.data(), list.size()});
    }
  }

  std::span<const ndops_value> values() const { return values_; }

 private:
  std::vector<Array> arrays_;
  std::deque<std::vector<ndops_array*>> lists_;
  std::vector<ndops_value> values_;
};

nb::object objectOf(const ndops_value& value) {
  if (value.kind == NDOPS_ABSENT) return nb::none();

  nb::list arrays;
  for (const ndops_array* array : std::span(value.arrays, value.count)) {
    arrays.append(numpyArrayOf(make<Array>(ndops_array_share, array)));
  }
  return value.kind == NDOPS_SEQUENCE ? nb::object(arrays) : nb::object(arrays[0]);
}

class LoadedModel {
 public:
  static LoadedModel fromPath(const nb::bytes& path, const std::string& quantize) {
    const char* const options[] = {"quantize", quantize.c_str(), nullptr};
    const char* text = path.c_str();
    const nb::gil_scoped_release released;
    return LoadedModel(make<Model>(ndops_model_load_with, text, options));
  }

  static LoadedModel fromBytes(const nb::bytes& file, const std::string& quantize) {
    const char* const options[] = {"quantize", quantize.c_str(), nullptr};
    const std::string_view bytes(file.c_str(), file.size());
    const nb::gil_scoped_release released;
    return LoadedModel(
        make<Model>(ndops_model_from_bytes_with, bytes.data(), bytes.size(), options));
  }

  nb::list inputs() const { return fieldsOf(ndops_model_inputs(model_.get())); }
  nb::list outputs() const { return fieldsOf(ndops_model_outputs(model_.get())); }

  nb::dict metadata() const {
    const auto texts = entriesOf(ndops_model_metadata(model_.get()));
    nb::dict entries;
    for (std::size_t k = 0; k < texts.size(); k += 2) entries[texts[k]] = texts[k + 1];
    return entries;
  }

  /// A node, its operator, the op and the seconds, for each step.
  nb::list profile(const nb::dict& inputs, const std::vector<std::string>& outputs) const {
    const Results results = resultsFor(inputs, outputs, NDOPS_TIME_NODES);
    nb::list steps;
    for (const ndops_node_time& step : std::span(results->times, results->time_count)) {
      steps.append(nb::make_tuple(step.node, step.onnx_operator, step.op, step.seconds));
    }
    return steps;
  }

  nb::dict run(const nb::dict& inputs, const std::vector<std::string>& outputs) const {
    const Results results = resultsFor(inputs, outputs, 0);
    nb::dict objects;
    for (const ndops_value& value : std::span(results->values, results->count)) {
      objects[value.name] = objectOf(value);
    }
    return objects;
  }

 private:
  explicit LoadedModel(Model model) : model_(std::move(model)) {}

  Results resultsFor(const nb::dict& inputs, const std::vector<std::string>& outputs,
                     int flags) const {
    const Feeds feeds(inputs);
    const std::vector<const char*> names = pointersTo(outputs);
    const nb::gil_scoped_release released;
    return make<Results>(ndops_model_run, model_.get(), feeds.values().data(),
                         feeds.values().size(), names.data(), names.size(), flags);
  }

  Model model_;
};

}  // namespace

void defineModels(nb::module_& module) {
  nb::class_<LoadedModel>(module, "Model")
      .def_static("from_path", &LoadedModel::fromPath)
      .def_static("from_bytes", &LoadedModel::fromBytes)
      .def("inputs", &LoadedModel::inputs)
      .def("outputs", &LoadedModel::outputs)
      .def("metadata", &LoadedModel::metadata)
      .def("profile", &LoadedModel::profile)
      .def("run", &LoadedModel::run);
}

}  // namespace ndops::python
