#include "graph/graph_test.h"
#include "harness/allocations.h"

namespace sd::test {
namespace {

/// y = x w, where each element of y is 80 times that of w.
class WeightsInGraphs : public GraphTest {
 protected:
  void SetUp() override {
    add({{"y", "matmul", {"x", "w"}}});
    graph.setWeight("w", f32.filled({80, 80}, 1));
    set("x", f32.filled({1, 80}, 1));
  }

  float firstOf(const std::string& name) { return evaluate(name).e<float>(0); }
};

TEST_F(WeightsInGraphs, ComeFromTheGraphUnlessTheSpaceHasThem) {
  EXPECT_EQ(firstOf("y"), 80);
  graph.setWeight("w", f32.filled({80, 80}, 2));
  EXPECT_EQ(firstOf("y"), 160);

  set("w", f32.filled({80, 3}, 3));
  EXPECT_TRUE(isEqual(evaluate("y"), f32.filled({1, 3}, 240)));
  variables.getVariable("w")->setNDArray(nullptr);
  EXPECT_EQ(firstOf("y"), 160);
  EXPECT_TRUE(isEqual(graph.weight("w"), f32.filled({80, 80}, 2)));
}

TEST_F(WeightsInGraphs, AreNotFedByHavingBeenAnOutput) {
  EXPECT_EQ(firstOf("w"), 1);
  graph.setWeight("w", f32.filled({80, 80}, 2));
  EXPECT_EQ(firstOf("y"), 160);
}

TEST_F(WeightsInGraphs, ChangeInPlaceUnseenByCopies) {
  EXPECT_EQ(firstOf("y"), 80);
  graph.weightToChange("w").assign(2);
  const graph::Graph copy = graph;
  graph.weightToChange("w").assign(3);

  EXPECT_EQ(firstOf("y"), 240);
  copy.run(variables, {"y"});
  EXPECT_EQ(get("y").e<float>(0), 160);
}

TEST_F(WeightsInGraphs, AreTrainedWithoutCompilingAgain) {
  graph.addGradients({{"y"}}, {{"dw", "w"}});
  const auto step = [&] {
    graph.run(variables, {"y", "dw"});
    const NDArray w = graph.weightToChange("w");
    w.p(0, w.e<float>(0) - get("dw").e<float>(0));
  };
  step();
  step();

  const std::size_t before = allocationCount();
  step();
  EXPECT_EQ(allocationCount(), before);
  EXPECT_EQ(get("y").e<float>(0), 78);
}

TEST_F(WeightsInGraphs, AreSafeFromOpsThatChangeTheirInputs) {
  graph.setWeight("table", f32({2, 1}, {1, 2}));
  add({{"changed", "scatter_update", {"table", "update"}, {}, {0, 1, 1, 1, 0}}});
  set("update", f32({1, 1}, {10}));

  for (int round = 0; round < 2; ++round) EXPECT_EQ(firstOf("changed"), 11);
  EXPECT_EQ(graph.weight("table").e<float>(0), 1);
}

TEST_F(WeightsInGraphs, KeepTheirNamesToThemselves) {
  graph.addConstant("two", f32.scalar(2));
  EXPECT_THAT(graph.weightNames(), testing::ElementsAre("w"));
  EXPECT_THAT([&] { graph.setWeight("two", f32.scalar(3)); }, throwsError("constant named 'two'"));
  EXPECT_THAT([&] { graph.setWeight("y", f32.scalar(3)); }, throwsError("node named 'y'"));
  EXPECT_THAT([&] { add({{"w", "cube", {"x"}}}); }, throwsError("weight named 'w'"));
  EXPECT_THAT([&] { graph.weight("v"); }, throwsError("no weight 'v'"));
}

}  // namespace
}  // namespace sd::test
