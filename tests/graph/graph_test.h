#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>

#include "harness/op_test.h"
#include "ndops/graph.h"

namespace sd::test {

class GraphTest : public testing::Test {
 protected:
  void add(std::initializer_list<graph::Node> nodes) {
    for (const graph::Node& node : nodes) graph.addNode(node);
  }

  void set(const std::string& name, NDArray array) {
    variables.putVariable(name, std::move(array));
  }

  const NDArray& get(const std::string& name) const {
    return *variables.getVariable(name)->getNDArray();
  }

  const NDArray& evaluate(const std::string& name) {
    graph.run(variables, {name});
    return get(name);
  }

  graph::Graph graph;
  VariableSpace variables;
};

inline auto throwsError(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace sd::test
