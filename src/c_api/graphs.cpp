#include "c_api/graphs.h"

#include <string>
#include <string_view>
#include <vector>

#include "c_api/op_facts.h"
#include "ndops/memory_pool.h"
#include "ndops/op_registrator.h"

using namespace sd;
using namespace sd::c_api;

namespace {

template <class To, class From>
std::vector<To> valuesIn(const From* values, std::size_t count, const char* what) {
  std::vector<To> list;
  for (int k = 0; k < countOf(values, count, what); ++k) list.push_back(static_cast<To>(values[k]));
  return list;
}

}  // namespace

bool sd::c_api::changesInputs(const std::string& opName) {
  const ops::DeclarableOp* op = ops::OpRegistrator::getInstance().getOperation(opName);
  return op != nullptr && !changedInputsOf(*op).empty();
}

void sd::c_api::copyReadOnlyArrays(ndops_variables& variables) {
  for (const std::string& name : variables.readOnly) {
    const graph::Variable& variable = *variables.space.getVariable(name);
    if (variable.hasNDArray() && isReadOnly(*variable.getNDArray())) {
      variables.space.putVariable(name, variable.getNDArray()->dup());
    }
  }
  variables.readOnly.clear();
}

ndops_error* ndops_variables_new(ndops_variables** variables) {
  return produce(variables, "variables", [] { return new ndops_variables; });
}

void ndops_variables_free(ndops_variables* variables) {
  delete variables;
}

ndops_error* ndops_variables_set(ndops_variables* variables, const char* name,
                                 const ndops_array* array) {
  return guarded([&] {
    checked(variables, "variables")
        .space.putVariable(&checked(name, "name"), checked(array, "array").array.view());
    if (isReadOnly(array->array)) variables->readOnly.insert(name);
  });
}

ndops_error* ndops_variables_get(const ndops_variables* variables, const char* name,
                                 ndops_array** array) {
  return produce(array, "array", [&] {
    const graph::VariableSpace& space = checked(variables, "variables").space;
    const graph::Variable& variable = *space.getVariable(&checked(name, "name"));
    require(!variable.hasNDArrayList(), "the variable '{}' holds a list, not an array", name);
    require(variable.hasNDArray(),
            "the variable '{}' holds no array: its run failed or did not take its branch", name);
    return new ndops_array{variable.getNDArray()->view()};
  });
}

ndops_error* ndops_variables_unset(ndops_variables* variables, const char* name) {
  return guarded([&] {
    const graph::VariableSpace& space = checked(variables, "variables").space;
    if (space.hasVariable(&checked(name, "name"))) space.getVariable(name)->setNDArray(nullptr);
  });
}

bool ndops_variables_has(const ndops_variables* variables, const char* name) {
  bool has = false;
  ndops_error_free(guarded([&] {
    const graph::VariableSpace& space = checked(variables, "variables").space;
    has = space.hasVariable(&checked(name, "name")) && space.getVariable(name)->hasNDArray();
  }));
  return has;
}

ndops_error* ndops_variables_seed(ndops_variables* variables, uint64_t seed) {
  return guarded(
      [&] { checked(variables, "variables").space.randomGenerator() = seededGenerator(seed); });
}

ndops_error* ndops_graph_new(ndops_graph** graph) {
  return produce(graph, "graph", [] { return new ndops_graph; });
}

void ndops_graph_free(ndops_graph* graph) {
  delete graph;
}

ndops_error* ndops_graph_add_node(ndops_graph* graph, const ndops_node* node) {
  return guarded([&] {
    const ndops_node& given = checked(node, "node");
    checked(graph, "graph")
        .graph.addNode({
            .name = &checked(given.name, "node->name"),
            .op = &checked(given.op, "node->op"),
            .inputs = namesIn<Names>(given.inputs, given.input_count, "inputs"),
            .floats = valuesIn<double>(given.floats, given.float_count, "floats"),
            .ints = valuesIn<LongType>(given.ints, given.int_count, "integers"),
            .bools = valuesIn<bool>(given.bools, given.bool_count, "bools"),
            .dtypes = valuesIn<DataType>(given.dtypes, given.dtype_count, "dtypes"),
        });
    graph->changesInputs = graph->changesInputs || changesInputs(given.op);
  });
}

ndops_error* ndops_graph_add_gradients(ndops_graph* graph, const char* of, const char* weights,
                                       const char* const* with_respect_to, const char* const* names,
                                       size_t count) {
  return guarded([&] {
    const auto values = namesIn<Names>(with_respect_to, count, "values");
    const auto nodes = namesIn<Names>(names, count, "names");
    std::vector<graph::Gradient> gradients;
    for (std::size_t k = 0; k < count; ++k) gradients.push_back({nodes[k], values[k]});

    const graph::Objective objective = {&checked(of, "of"), weights != nullptr ? weights : ""};
    checked(graph, "graph").graph.addGradients({objective}, gradients);
  });
}

ndops_error* ndops_graph_check(const ndops_graph* graph, const ndops_variables* variables) {
  return guarded(
      [&] { checked(graph, "graph").graph.check(checked(variables, "variables").space); });
}

ndops_error* ndops_graph_run(const ndops_graph* graph, ndops_variables* variables,
                             const char* const* outputs, size_t output_count) {
  return guarded([&] {
    const auto names = namesIn<PoolVector<std::string_view>>(outputs, output_count, "outputs");
    if (checked(graph, "graph").changesInputs) copyReadOnlyArrays(checked(variables, "variables"));
    graph->graph.run(checked(variables, "variables").space, names);
  });
}

ndops_error* ndops_graph_copy(const ndops_graph* graph, ndops_graph** copy) {
  return produce(copy, "copy", [&] { return new ndops_graph(checked(graph, "graph")); });
}

bool ndops_graph_has(const ndops_graph* graph, const char* name) {
  bool has = false;
  ndops_error_free(
      guarded([&] { has = checked(graph, "graph").graph.has(&checked(name, "name")); }));
  return has;
}

ndops_error* ndops_graph_set_weight(ndops_graph* graph, const char* name,
                                    const ndops_array* array) {
  return guarded([&] {
    checked(graph, "graph").graph.setWeight(&checked(name, "name"), checked(array, "array").array);
  });
}

ndops_error* ndops_graph_get_weight(const ndops_graph* graph, const char* name,
                                    ndops_array** array) {
  return produce(array, "array", [&] {
    return new ndops_array{checked(graph, "graph").graph.weight(&checked(name, "name"))};
  });
}

ndops_error* ndops_graph_add_constant(ndops_graph* graph, const char* name,
                                      const ndops_array* array) {
  return guarded([&] {
    checked(graph, "graph")
        .graph.addConstant(&checked(name, "name"), checked(array, "array").array);
  });
}
