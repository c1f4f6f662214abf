#include <thread>

#include "graph/graph_test.h"
#include "harness/allocations.h"

namespace sd::test {
namespace {

using GraphRuns = GraphTest;

TEST_F(GraphRuns, TakeNodesInAnyOrder) {
  add({{"y", "lrelu", {"sum"}, {0.5}}, {"sum", "add", {"a", "b"}}});
  set("a", f32({1, -5}));
  set("b", f32({2, 1}));

  EXPECT_TRUE(isEqual(evaluate("y"), f32({3, -2})));
  EXPECT_FALSE(variables.hasVariable("sum"));
}

TEST_F(GraphRuns, ReachEveryOutputOfANode) {
  add({{"clip", "clip_by_global_norm", {"x"}, {1}}, {"y", "add", {"clip", "clip:1"}}});
  set("x", f32({3, 4}));

  EXPECT_TRUE(isClose(evaluate("y"), f32({5.6, 5.8})));
  EXPECT_TRUE(isClose(evaluate("clip:1"), f32.scalar(5)));
  EXPECT_THAT([&] { evaluate("clip:2"); }, throwsError("node 'clip' has no output 2"));
}

TEST_F(GraphRuns, SkipWhatTheOutputsDoNotNeed) {
  add({{"y", "relu", {"x"}, {0}}, {"other", "add", {"x", "missing"}}});
  set("x", f32({-1, 1}));

  EXPECT_TRUE(isEqual(evaluate("y"), f32({0, 1})));
  EXPECT_THAT([&] { graph.check(variables); }, throwsError("node 'other': the input 'missing'"));
}

TEST_F(GraphRuns, NameTheNodeThatIsWrong) {
  EXPECT_THAT([&] { add({{"y", "rellu", {"x"}}}); }, throwsError("node 'y': there is no op named"));

  add({{"sum", "add", {"a", "b"}}});
  EXPECT_THAT([&] { add({{"sum", "add", {"b", "a"}}}); }, throwsError("'sum' already"));

  set("a", f32({1, 2}));
  set("b", f32({1, 2, 3}));
  EXPECT_THAT([&] { evaluate("sum"); }, throwsError("node 'sum': add: "));
  EXPECT_THAT([&] { evaluate("typo"); }, throwsError("the output 'typo' is neither"));

  set("b", f32({3, 4}));
  EXPECT_TRUE(isEqual(evaluate("sum"), f32({4, 6})));
}

TEST_F(GraphRuns, RefuseCycles) {
  add({{"a", "tanh", {"b"}}, {"b", "tanh", {"c"}}, {"c", "tanh", {"a"}}});
  EXPECT_THAT([&] { graph.check(variables); }, throwsError("a <- b <- c <- a"));
}

TEST_F(GraphRuns, TakeChainsDeeperThanTheStack) {
  constexpr int kDepth = 20000;
  for (int k = 1; k <= kDepth; ++k) {
    add({{"n" + std::to_string(k), "add", {"n" + std::to_string(k - 1), "one"}}});
  }
  set("n0", i32.scalar(0));
  set("one", i32.scalar(1));

  EXPECT_TRUE(isEqual(evaluate("n" + std::to_string(kDepth)), i32.scalar(kDepth)));
}

TEST_F(GraphRuns, FollowTheBranchThatASwitchTakes) {
  add({{"switch", "Switch", {"x", "flag"}},
       {"if_false", "cube", {"switch:0"}},
       {"if_true", "add", {"switch:1", "switch:1"}},
       {"y", "Merge", {"if_false", "if_true"}}});
  set("x", f32({3}));

  set("flag", boolean.scalar(1));
  graph.run(variables, {"y", "if_false"});
  EXPECT_TRUE(isEqual(get("y"), f32({6})));
  EXPECT_FALSE(variables.getVariable("if_false")->hasNDArray());

  set("flag", boolean.scalar(0));
  graph.run(variables, {"y", "if_false"});
  EXPECT_TRUE(isEqual(get("y"), f32({27})));
  EXPECT_TRUE(isEqual(get("if_false"), f32({27})));
}

TEST_F(GraphRuns, PassListsBetweenNodes) {
  add({{"rows", "unstack_list", {"x"}, {}, {0}}, {"row", "read_list", {"rows"}, {}, {1}}});
  set("x", f32({2, 2}, {1, 2, 3, 4}));

  EXPECT_TRUE(isEqual(evaluate("row"), f32({3, 4})));
}

TEST_F(GraphRuns, AdvanceTheSpacesGenerator) {
  add({{"noise", "randomuniform", {"shape"}, {0, 1}}});
  set("shape", i64({8}));

  variables.randomGenerator() = RandomGenerator(1, 2);
  const NDArray first = evaluate("noise");
  EXPECT_FALSE(isEqual(evaluate("noise"), first));

  variables.randomGenerator() = RandomGenerator(1, 2);
  EXPECT_TRUE(isEqual(evaluate("noise"), first));
}

TEST_F(GraphRuns, DropOtherUnitsEachTimeUnlessSeeded) {
  add({{"free", "dropout", {"x"}, {0.5}},
       {"zero", "dropout", {"x"}, {0.5}, {0}},
       {"seeded", "dropout", {"x"}, {0.5}, {7}}});
  set("x", f32.filled({128}, 1));

  for (const std::string name : {"free", "zero", "seeded"}) {
    variables.randomGenerator() = RandomGenerator(1, 2);
    const NDArray first = evaluate(name).dup();
    EXPECT_EQ(static_cast<bool>(isEqual(evaluate(name), first)), name == "seeded") << name;

    variables.randomGenerator() = RandomGenerator(1, 2);
    EXPECT_TRUE(isEqual(evaluate(name), first)) << name;
  }
}

TEST_F(GraphRuns, LeaveEarlierResultsToThoseWhoHoldThem) {
  add({{"y", "cube", {"x"}}});
  set("x", f32({2}));
  const NDArray earlier = evaluate("y").view();

  set("x", f32({3}));
  EXPECT_TRUE(isEqual(evaluate("y"), f32({27})));
  EXPECT_TRUE(isEqual(earlier, f32({8})));
}

TEST_F(GraphRuns, AllocateNothingWhenRepeated) {
  add({{"h", "tanh", {"x"}}, {"sum", "add", {"h", "x"}}, {"loss", "reduce_sum", {"sum"}}});
  graph.addGradients({{"loss"}}, {{"dx", "x"}});

  // Larger than what a thread keeps of freed memory.
  set("x", f32.zeros({4096, 4096}));
  graph.run(variables, {"loss", "dx"});

  const std::size_t before = allocationCount();
  graph.run(variables, {"loss", "dx"});
  EXPECT_EQ(allocationCount(), before);
  EXPECT_EQ(get("dx").e<float>(12345), 2);
}

TEST_F(GraphRuns, GiveTheLayoutsOfEagerCalls) {
  add({{"turned", "transpose", {"x"}},
       {"squashed", "tanh", {"turned"}},
       {"y", "add", {"squashed", "squashed"}},
       {"flat", "reshape", {"x"}, {}, {-102, 6}},
       {"same", "identity", {"x"}}});

  for (const char order : {'c', 'f'}) {
    set("x", f32({2, 3}, {1, 2, 3, 4, 5, 6}).dup(order));
    graph.run(variables, {"y", "flat", "same"});

    const NDArray eager = run("transpose", {.inputs = {get("x")}});
    EXPECT_EQ(get("y").ordering(), eager.ordering());
    EXPECT_EQ(get("y").strides(), eager.strides());
    EXPECT_EQ(get("flat").ordering(),
              run("reshape", {.inputs = {get("x")}, .ints = {-102, 6}}).ordering());
    EXPECT_NE(get("same").dataBuffer(), get("x").dataBuffer());
  }
}

TEST_F(GraphRuns, SkipANodeThatWaitsForASkippedOne) {
  add({{"switch", "Switch", {"x", "flag"}},
       {"if_true", "cube", {"switch:1"}},
       {"y", "cube", {"x", "^if_true"}}});
  set("x", f32({2}));

  set("flag", boolean.scalar(1));
  EXPECT_TRUE(isEqual(evaluate("y"), f32({8})));
  set("flag", boolean.scalar(0));
  graph.run(variables, {"y"});
  EXPECT_FALSE(variables.getVariable("y")->hasNDArray());
}

TEST_F(GraphRuns, ShareOneGraphAmongThreads) {
  add({{"cubed", "cube", {"x"}}, {"y", "add", {"cubed", "x"}}});

  std::vector<std::jthread> threads;
  for (int id = 0; id < 8; ++id) {
    threads.emplace_back([&, id] {
      VariableSpace own;
      own.putVariable("x", f64.filled({100}, id));
      for (int round = 0; round < 50; ++round) graph.run(own, {"y"});

      EXPECT_TRUE(
          isEqual(*own.getVariable("y")->getNDArray(), f64.filled({100}, id * id * id + id)));
    });
  }
}

}  // namespace
}  // namespace sd::test
