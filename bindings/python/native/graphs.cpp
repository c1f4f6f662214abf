#include "bindings/python/native/graphs.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/arrays.h"
#include "bindings/python/native/keywords.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {

ndops_variables* Workspace::feed(const nb::dict& inputs) {
  for (const std::string& name : fed_) check(ndops_variables_unset(variables_.get(), name.c_str()));
  fed_.clear();

  for (const auto [key, array] : inputs) {
    const std::string& name = fed_.emplace_back(nb::str(key).c_str());
    check(ndops_variables_set(variables_.get(), name.c_str(), arrayOver(array, false).get()));
  }
  return variables_.get();
}

nb::list Workspace::takeResults(const Names& names) {
  ndops_variables* variables = variables_.get();
  nb::list arrays;
  for (const char* name : pointersTo(names)) {
    arrays.append(ndops_variables_has(variables, name)
                      ? numpyArrayOf(make<Array>(ndops_variables_get, variables, name))
                      : nb::none());
  }
  return arrays;
}

namespace {

void addNode(SharedGraph& graph, ndops_node node, const char* name, const char* op,
             const Names& inputs) {
  const std::vector<const char*> inputNames = pointersTo(inputs);
  node.name = name;
  node.op = op;
  node.inputs = inputNames.data();
  node.input_count = inputNames.size();
  check(ndops_graph_add_node(graph.toChange(), &node));
}

void add(SharedGraph& graph, const char* name, const Op& op, const Names& inputs,
         const nb::dict& keywords) {
  const Arguments arguments = argumentsFrom(op, keywords);
  addNode(graph, arguments.lend<ndops_node>(), name, op->name, inputs);
}

/// Merge is the graph's own, and no op of the registry.
void addMerge(SharedGraph& graph, const char* name, const Names& inputs) {
  addNode(graph, {}, name, "Merge", inputs);
}

void addGradients(SharedGraph& graph, const std::string& of,
                  const std::optional<std::string>& weights, const Names& values,
                  const Names& names) {
  check(ndops_graph_add_gradients(graph.toChange(), of.c_str(),
                                  weights ? weights->c_str() : nullptr, pointersTo(values).data(),
                                  pointersTo(names).data(), std::min(values.size(), names.size())));
}

void addConstant(SharedGraph& graph, const char* name, nb::handle array) {
  check(ndops_graph_add_constant(graph.toChange(), name, arrayOver(array, false).get()));
}

void setWeight(SharedGraph& graph, const char* name, nb::handle array) {
  check(ndops_graph_set_weight(graph.toChange(), name, arrayOver(array, false).get()));
}

nb::object weight(const SharedGraph& graph, const char* name) {
  return numpyArrayOf(make<Array>(ndops_graph_get_weight, graph.toRead(), name));
}

bool has(const SharedGraph& graph, const char* name) {
  return ndops_graph_has(graph.toRead(), name);
}

/// The weights' names, the fields of ndops.Node for each node, and those of ndops.Port for each
/// input and output.
nb::tuple describe(const SharedGraph& graph) {
  const auto info =
      make<Handle<ndops_graph_info, ndops_graph_info_free>>(ndops_graph_describe, graph.toRead());
  nb::list nodes;
  for (const ndops_node_summary* node : entriesOf(info->nodes)) {
    nodes.append(
        nb::make_tuple(node->name, node->op, tupleOf(node->inputs), tupleOf(node->outputs)));
  }
  return nb::make_tuple(tupleOf(info->weights), nodes, fieldsOf(info->inputs),
                        fieldsOf(info->outputs));
}

void checkWith(const SharedGraph& graph, const nb::dict& inputs) {
  check(ndops_graph_check(graph.toRead(), Workspace().feed(inputs)));
}

nb::list run(const SharedGraph& graph, Workspace& workspace, const nb::dict& inputs,
             const Names& outputs) {
  ndops_variables* variables = workspace.feed(inputs);
  if (const auto seed = nextSeed()) check(ndops_variables_seed(variables, *seed));

  graph.read([&](const ndops_graph* source) {
    check(ndops_graph_run(source, variables, pointersTo(outputs).data(), outputs.size()));
  });
  return workspace.takeResults(outputs);
}

SharedGraph copy(const SharedGraph& graph) {
  return SharedGraph(make<SharedGraph::Owner>(ndops_graph_copy, graph.toRead()));
}

SharedGraph load(const nb::bytes& path) {
  const char* text = path.c_str();
  const nb::gil_scoped_release released;
  return SharedGraph(make<SharedGraph::Owner>(ndops_graph_load, text));
}

/// An input's name, dtype, extents and axes' names.
using Declared =
    std::tuple<std::string, nb::object, std::optional<std::vector<std::int64_t>>, Names>;

void save(const SharedGraph& graph, const nb::bytes& path, const Names& outputs,
          const std::vector<Declared>& inputs, std::optional<bool> hasExternalWeights) {
  std::vector<std::vector<const char*>> axisNames(inputs.size());
  std::vector<ndops_port> ports(inputs.size());
  std::vector<const ndops_port*> portList(inputs.size());
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const auto& [name, dtype, shape, axes] = inputs[k];
    axisNames[k] = pointersTo(axes);
    ports[k].name = name.c_str();
    ports[k].dtype = nb::str(dtype).equal(nb::str("object")) ? NDOPS_UTF8 : dtypeFrom(dtype);
    ports[k].rank = shape ? static_cast<int>(std::min(shape->size(), axes.size())) : -1;
    ports[k].shape = shape ? shape->data() : nullptr;
    ports[k].axis_names = axisNames[k].data();
    portList[k] = &ports[k];
  }

  int flags = 0;
  if (hasExternalWeights)
    flags = *hasExternalWeights ? NDOPS_EXTERNAL_WEIGHTS : NDOPS_EMBEDDED_WEIGHTS;
  const char* text = path.c_str();
  graph.read([&](const ndops_graph* source) {
    check(ndops_graph_save(source, text, pointersTo(outputs).data(), outputs.size(),
                           portList.data(), portList.size(), flags));
  });
}

void saveWeights(const SharedGraph& graph, const nb::bytes& path, const Names& names) {
  const char* text = path.c_str();
  graph.read([&](const ndops_graph* source) {
    check(ndops_graph_save_weights(source, text, pointersTo(names).data(), names.size()));
  });
}

nb::object loadWeights(SharedGraph& graph, const nb::bytes& path, bool skipsUnknown) {
  const char* text = path.c_str();
  return numpyArrayOf(graph.change([&](ndops_graph* target) {
    return make<Array>(ndops_graph_load_weights, target, text,
                       skipsUnknown ? NDOPS_SKIP_UNKNOWN : 0);
  }));
}

nb::bytes snapshot(const SharedGraph& graph) {
  const auto bytes = make<Array>(ndops_graph_snapshot, graph.toRead());
  return nb::bytes(ndops_array_data(bytes.get()), ndops_array_size(bytes.get()));
}

SharedGraph fromSnapshot(const nb::bytes& bytes) {
  return SharedGraph(
      make<SharedGraph::Owner>(ndops_graph_from_snapshot, bytes.data(), bytes.size()));
}

}  // namespace

void defineGraphs(nb::module_& module) {
  nb::class_<Workspace>(module, "Workspace").def(nb::init<>());
  nb::class_<SharedGraph>(module, "Graph")
      .def(nb::init<>())
      .def_static("load", load)
      .def_static("from_snapshot", fromSnapshot)
      .def("add", add)
      .def("add_merge", addMerge)
      .def("add_gradients", addGradients, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("add_constant", addConstant)
      .def("set_weight", setWeight)
      .def("weight", weight)
      .def("has", has)
      .def("describe", describe)
      .def("check", checkWith)
      .def("run", run)
      .def("copy", copy)
      .def("save", save, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("save_weights", saveWeights)
      .def("load_weights", loadWeights)
      .def("snapshot", snapshot);
}

}  // namespace ndops::python
