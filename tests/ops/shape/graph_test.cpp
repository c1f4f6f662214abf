// The declared gradients, as a graph chains them.
#include "ndops/graph.h"

#include "harness/op_test.h"

namespace sd::test {
namespace {

TEST(ShapeGradients, CountHowOftenEachElementArrives) {
  graph::Graph graph;
  graph.addNode({.name = "matrix", .op = "reshape", .inputs = {"x"}, .ints = {2, 3}});
  graph.addNode({.name = "turned", .op = "transpose", .inputs = {"matrix"}});
  graph.addNode({.name = "halves", .op = "split", .inputs = {"one", "turned"}, .ints = {2}});
  graph.addNode({.name = "tiled", .op = "tile", .inputs = {"halves:1"}, .ints = {1, 2}});
  graph.addNode(
      {.name = "joined", .op = "concat", .inputs = {"tiled", "halves", "one"}, .bools = {true}});
  graph.addNode({.name = "cut", .op = "slice", .inputs = {"joined"}, .ints = {1, 0, 2, -1}});
  graph.addNode({.name = "y", .op = "pad", .inputs = {"cut", "margins"}, .ints = {1}});
  graph.addGradients({{"y"}}, {{"grad_x", "x"}});

  graph::VariableSpace variables;
  variables.putVariable("x", f32.counting({6}));
  variables.putVariable("one", i32.scalar(1));
  variables.putVariable("margins", i32({2, 2}, {1, 0, 0, 0}));
  const auto valueOf = [&](const char* name) {
    return variables.getVariable(name)->getNDArray()->view();
  };

  // The second run writes into the buffers of the first.
  for (int run = 0; run < 2; ++run) {
    graph.run(variables, {"y", "grad_x"});
    EXPECT_TRUE(isEqual(valueOf("y"), f32({3, 3}, {5, 5, 2, 4, 4, 1, 5, 5, 2})));
    EXPECT_TRUE(isEqual(valueOf("grad_x"), f32({0, 1, 2, 0, 2, 4})));
  }
}

}  // namespace
}  // namespace sd::test
