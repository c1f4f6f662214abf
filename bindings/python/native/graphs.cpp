#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/arrays.h"
#include "bindings/python/native/keywords.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {
namespace {

using Names = std::vector<std::string>;

/// The buffers of a graph's runs. It serves one run at a time, which ndops.Graph sees to.
struct Workspace {
  using Variables = Handle<ndops_variables, ndops_variables_free>;
  Variables variables = make<Variables>(ndops_variables_new);
};

class Graph {
 public:
  void add(const std::string& name, const Op& op, const Names& inputs, const nb::dict& keywords) {
    const Arguments arguments = argumentsFrom(op, keywords);
    const std::vector<const char*> inputNames = pointersTo(inputs);

    auto node = arguments.lend<ndops_node>();
    node.name = name.c_str();
    node.op = op->name;
    node.inputs = inputNames.data();
    node.input_count = inputNames.size();
    check(ndops_graph_add_node(toChange(), &node));
  }

  void addGradients(const std::string& of, const std::optional<std::string>& weights,
                    const Names& values, const Names& names) {
    check(ndops_graph_add_gradients(toChange(), of.c_str(), weights ? weights->c_str() : nullptr,
                                    pointersTo(values).data(), pointersTo(names).data(),
                                    std::min(values.size(), names.size())));
  }

  nb::list run(Workspace& workspace, const nb::dict& inputs, const Names& outputs) {
    ndops_variables* variables = workspace.variables.get();
    for (const auto [name, array] : inputs) {
      check(ndops_variables_set(variables, nb::str(name).c_str(), arrayOver(array, false).get()));
    }
    if (const auto seed = nextSeed()) check(ndops_variables_seed(variables, *seed));

    const std::vector<const char*> names = pointersTo(outputs);
    ndops_error* error = nullptr;
    ++runs_;
    {
      const nb::gil_scoped_release released;
      error = ndops_graph_run(graph_.get(), variables, names.data(), names.size());
    }
    --runs_;
    check(error);

    nb::list results;
    for (const char* name : names) {
      results.append(ndops_variables_has(variables, name)
                         ? numpyArrayOf(make<Array>(ndops_variables_get, variables, name))
                         : nb::none());
    }
    return results;
  }

 private:
  using Nodes = Handle<ndops_graph, ndops_graph_free>;

  ndops_graph* toChange() {
    if (runs_ > 0) throw std::runtime_error("a graph cannot change while another thread runs it");
    return graph_.get();
  }

  Nodes graph_ = make<Nodes>(ndops_graph_new);

  // Guarded by the GIL.
  int runs_ = 0;
};

}  // namespace

void defineGraphs(nb::module_& module) {
  nb::class_<Workspace>(module, "Workspace").def(nb::init<>());
  nb::class_<Graph>(module, "Graph")
      .def(nb::init<>())
      .def("add", &Graph::add)
      .def("add_gradients", &Graph::addGradients, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("run", &Graph::run);
}

}  // namespace ndops::python
