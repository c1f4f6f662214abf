#include "harness/op_test.h"
#include "harness/strings.h"
#include "ndops/graph.h"

namespace sd::test {
namespace {

SAMPLES(Switch) {
  s.add({.inputs = {s.data({2, s.n}), boolean.scalar(0)}});
}

TEST(Switch, CopiesToTheChosenOutputAndRecordsIt) {
  const Call call = {.inputs = {f32({1, 2}), i32({-3, 0})}};
  Context block;
  load(block, call);
  execute("Switch", block);
  EXPECT_EQ(block.branch(), 1);
  EXPECT_TRUE(isEqual(block.output(0), f32({0, 0})));
  EXPECT_TRUE(isEqual(block.output(1), f32({1, 2})));
}

TEST(Switch, TruncatesThePredicateAndTakesStrings) {
  EXPECT_TRUE(isEqual(run("Switch", {.inputs = {utf8({"a"}), f32.scalar(0.5)}}), utf8({"a"})));
  EXPECT_TRUE(refuses("Switch", {.inputs = {f32({1}), f32.zeros({0})}}, "predicate"));
}

SAMPLES(expose) {
  s.add({.inputs = {s.data({2, s.n}), s.data({3})}});
}

TEST(expose, CopiesEachArray) {
  const Arrays y = runAll("expose", {.inputs = {i8({1, 2}), utf16({"é"})}});
  EXPECT_TRUE(isEqual(y.at(0), i8({1, 2})));
  EXPECT_TRUE(isEqual(y.at(1), utf16({"é"})));
}

TEST(expose, PassesAListThroughAGraph) {
  graph::Graph graph;
  graph.addNode({.name = "columns", .op = "unstack_list", .inputs = {"x"}, .ints = {1}});
  graph.addNode({.name = "entered", .op = "expose", .inputs = {"columns"}});
  graph.addNode({.name = "y", .op = "stack_list", .inputs = {"entered"}});

  VariableSpace variables;
  variables.putVariable("x", f32.counting({2, 2}));
  graph.run(variables, {"y"});
  EXPECT_TRUE(isEqual(*variables.getVariable("y")->getNDArray(), f32({2, 2}, {0, 2, 1, 3})));
}

SAMPLES(Assert) {
  s.add({.inputs = {s.data({s.n}, 1, 2)}});
}

TEST(Assert, LooksAtTheFirstElementAlone) {
  EXPECT_TRUE(tryRun("Assert", {.inputs = {f32({0.5, 0}), utf8({"why"})}}).has_value());
  EXPECT_TRUE(refuses("Assert", {.inputs = {boolean({0, 1})}}, "the condition is false"));
}

SAMPLES(noop) {
  // Zeros, since an output that is its input keeps its values.
  s.add({.inputs = {NDArray('c', {2, s.n}, s.type), i8.scalar(0)}});
}

TEST(noop, GivesZerosButSparesAnInput) {
  const Call call = {.inputs = {f32({1, 2})}};
  EXPECT_TRUE(isEqual(run("noop", call), f32({0, 0})));

  Arrays outputs;
  outputs.push_back(call.inputs[0].view());
  runInto("noop", call, outputs);
  EXPECT_TRUE(isEqual(call.inputs[0], f32({1, 2})));
  EXPECT_TRUE(runAll("noop", {}).empty());
}

}  // namespace
}  // namespace sd::test
