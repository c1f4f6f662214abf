#include "graph/graph_test.h"
#include "harness/allocations.h"

namespace sd::test {
namespace {

using GraphGradients = GraphTest;

TEST_F(GraphGradients, FollowTheChainRule) {
  add({{"cubed", "cube", {"x"}}, {"y", "tanh", {"cubed"}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}, {"dcubed", "cubed"}});
  set("x", f64({0.5}));

  const double slope = 1 - std::pow(std::tanh(0.125), 2);
  EXPECT_TRUE(isClose(evaluate("dcubed"), f64({slope})));
  EXPECT_TRUE(isClose(evaluate("dx"), f64({slope * 0.75})));
}

TEST_F(GraphGradients, SumWhereAValueIsUsedTwice) {
  add({{"cubed", "cube", {"x"}},
       {"twice", "add", {"x", "x"}},
       {"y", "subtract", {"cubed", "twice"}}});
  graph.addGradients({{"y", "weights"}}, {{"dx", "x"}});
  set("x", f32({1, 2}));
  set("weights", f32({10, 1}));

  EXPECT_TRUE(isEqual(evaluate("dx"), f32({10, 10})));
}

TEST_F(GraphGradients, AreZeroForAValueThatPlaysNoPart) {
  add({{"held", "stop_gradient", {"b"}}, {"y", "add", {"a", "held"}}});
  graph.addGradients({{"y"}}, {{"da", "a"}, {"db", "b"}, {"dc", "c"}});
  for (const char* name : {"a", "b", "c"}) set(name, f32({5, 6}));

  EXPECT_TRUE(isEqual(evaluate("da"), f32({1, 1})));
  EXPECT_TRUE(isEqual(evaluate("db"), f32({0, 0})));
  EXPECT_TRUE(isEqual(evaluate("dc"), f32({0, 0})));
}

TEST_F(GraphGradients, FollowTheBranchThatWasTaken) {
  add({{"switch", "Switch", {"x", "flag"}},
       {"if_false", "cube", {"switch:0"}},
       {"if_true", "add", {"switch:1", "switch:1"}},
       {"y", "Merge", {"if_false", "if_true"}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}});
  set("x", f32({3}));

  set("flag", boolean.scalar(0));
  EXPECT_TRUE(isEqual(evaluate("dx"), f32({27})));
  set("flag", boolean.scalar(1));
  EXPECT_TRUE(isEqual(evaluate("dx"), f32({2})));
}

TEST_F(GraphGradients, UseTheMaskThatDropoutDrew) {
  add({{"y", "dropout", {"x"}, {0.5}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}});
  set("x", f32.filled({64}, 1));

  for (int round = 0; round < 2; ++round) {
    graph.run(variables, {"y", "dx"});
    EXPECT_TRUE(isEqual(get("dx"), get("y")));
  }
}

/// Each layer has a weight, and an op with an input that gets no gradient.
std::size_t allocationsToDifferentiate(int layers) {
  const auto name = [](const char* stem, int layer) { return stem + std::to_string(layer); };
  const std::size_t before = allocationCount();

  graph::Graph deep;
  VariableSpace space;
  std::vector<graph::Gradient> gradients;
  space.putVariable("x0", f32({1, 2}));
  for (int k = 0; k < layers; ++k) {
    space.putVariable(name("w", k), f32({1, 1}));
    deep.addNode({name("sum", k), "add", {name("x", k), name("w", k)}});
    deep.addNode({name("shape", k), "shape_of", {name("sum", k)}});
    deep.addNode({name("x", k + 1), "reshape", {name("sum", k), name("shape", k)}});
    gradients.push_back({name("dw", k), name("w", k)});
  }
  deep.addGradients({{name("x", layers)}}, gradients);
  deep.run(space, {"dw0"});

  EXPECT_TRUE(isEqual(*space.getVariable("dw0")->getNDArray(), f32({1, 1})));
  return allocationCount() - before;
}

TEST_F(GraphGradients, TakeMemoryInProportionToTheDepth) {
  const std::size_t shallow = allocationsToDifferentiate(100);
  EXPECT_LT(allocationsToDifferentiate(400), 5 * shallow);
}

TEST_F(GraphGradients, AllocateNothingThroughOutputsThatAreLeftOut) {
  add({{"rows", "unstack", {"x"}, {}, {0}}, {"y", "cube", {"rows:1"}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}});
  set("x", f32({3, 1}, {1, 2, 3}));
  EXPECT_TRUE(isEqual(evaluate("dx"), f32({3, 1}, {0, 12, 0})));

  const std::size_t before = allocationCount();
  graph.run(variables, {"dx"});
  EXPECT_EQ(allocationCount(), before);

  set("x", f32({2, 1}, {1, 3}));
  EXPECT_TRUE(isEqual(evaluate("dx"), f32({2, 1}, {0, 27})));
}

TEST_F(GraphGradients, AreComputedOnlyIfAnOutputNeedsThem) {
  add({{"y", "igamma", {"a", "x"}}});
  graph.addGradients({{"y"}}, {{"da", "a"}, {"dx", "x"}});
  for (const char* name : {"a", "x"}) set(name, f64({1}));

  EXPECT_TRUE(isClose(evaluate("dx"), f64({std::exp(-1.0)})));
}

TEST_F(GraphGradients, KeepEqualValuesApart) {
  add({{"a", "cube", {"x"}}, {"b", "cube", {"x"}}, {"y", "subtract", {"a", "b"}}});
  graph.addGradients({{"y"}}, {{"da", "a"}, {"db", "b"}});
  set("x", f32({2}));

  graph.run(variables, {"da", "db"});
  EXPECT_TRUE(isEqual(get("da"), f32({1})));
  EXPECT_TRUE(isEqual(get("db"), f32({-1})));
}

TEST_F(GraphGradients, DoNotFollowAShape) {
  add({{"first", "tanh", {"x"}},
       {"factor", "cast_like", {"two", "x", "^first"}},
       {"y", "multiply", {"x", "factor"}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}});
  set("x", f32({5}));
  set("two", i32.scalar(2));

  EXPECT_TRUE(isEqual(evaluate("dx"), f32({2})));
}

TEST_F(GraphGradients, RefuseAFloatInputThatAnOpLeavesOut) {
  add({{"y", "igamma", {"a", "x"}}});
  graph.addGradients({{"y"}}, {{"da", "a"}});
  for (const char* name : {"a", "x"}) set(name, f32({2}));

  EXPECT_THAT([&] { evaluate("da"); }, throwsError("igamma has no gradient for input 0"));
}

TEST_F(GraphGradients, NameTheOpThatHasNone) {
  add({{"slope", "cube_bp", {"x", "x"}}, {"y", "tanh", {"slope"}}});
  EXPECT_THAT(
      [&] {
        graph.addGradients({{"y"}}, {{"dx", "x"}});
      },
      throwsError("node 'slope': cube_bp has no gradient"));

  // The failed request left nothing behind, and one that stops short of that op works.
  graph.addGradients({{"y"}}, {{"dx", "slope"}});
  set("x", f32({0}));
  EXPECT_TRUE(isEqual(evaluate("dx"), f32({1})));
}

TEST_F(GraphGradients, RefuseIntegersAndWeightsOfAnotherShape) {
  add({{"y", "add", {"x", "x"}}});
  graph.addGradients({{"y", "weights"}}, {{"dx", "x"}});
  set("weights", f32({1, 2, 3}));

  set("x", i32({1, 2, 3}));
  EXPECT_THAT([&] { evaluate("dx"); }, throwsError("only floats can be differentiated"));
  set("x", f32({1, 2}));
  EXPECT_THAT([&] { evaluate("dx"); }, throwsError("the weights must have shape [2]"));
}

TEST_F(GraphGradients, CannotBeDifferentiatedAgain) {
  add({{"y", "cube", {"x"}}});
  graph.addGradients({{"y"}}, {{"dx", "x"}});

  EXPECT_THAT(
      [&] {
        graph.addGradients({{"dx"}}, {{"ddx", "x"}});
      },
      throwsError("cannot be differentiated again"));
}

}  // namespace
}  // namespace sd::test
