#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

void selections(Sampler& s) {
  s.add({.inputs = {s.mask({3, s.n}), s.data({3, s.n}), s.data({3, s.n})}});
  s.add({.inputs = {s.mask({s.n}), s.data({s.n, 2}), s.data({s.n, 2})}});
}

void replacements(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}, .floats = {1}, .ints = {3}});
}

SAMPLES_FROM(select, selections);
SAMPLES_FROM(compare_and_replace, replacements);
SAMPLES_FROM(compare_and_set, replacements);

SAMPLES(Where) {
  if (s.type != BOOL) selections(s);
}

SAMPLES(where_np) {
  selections(s);
  s.add({.inputs = {s.mask({3, s.n})}});
}

SAMPLES(choose) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {0.5}, .ints = {2}});
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n, 4})}, .ints = {7}});
}

SAMPLES(match_condition) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {3}});
}

TEST(select, ChoosesElementsSlicesOrTheWhole) {
  EXPECT_TRUE(
      gives("select",
            {boolean({2, 2}, {0, 1, 1, 0}), f32({2, 2}, {1.5, 2, 3, 4}), i32({2, 2}, {5, 6, 7, 8})},
            f32({2, 2}, {5, 2, 3, 8})));
  EXPECT_TRUE(gives("select",
                    {boolean({1, 0}), f32({2, 2}, {1.5, 2, 3, 4}), i32({2, 2}, {5, 6, 7, 8})},
                    f32({2, 2}, {1.5, 2, 7, 8})));
  EXPECT_TRUE(gives("select",
                    {boolean.scalar(0), f32({2, 2}, {1.5, 2, 3, 4}), i32({2, 2}, {5, 6, 7, 8})},
                    f32({2, 2}, {5, 6, 7, 8})));
  EXPECT_TRUE(refuses(
      "select",
      {.inputs = {boolean({1, 0, 1}), f32({2, 2}, {1.5, 2, 3, 4}), i32({2, 2}, {5, 6, 7, 8})}},
      "the condition must"));
}

TEST(select, ChecksYBesideAnEmptyX) {
  EXPECT_TRUE(refuses("select", {.inputs = {boolean({1}), f32.zeros({0}), f32({1})}},
                      "y must have the shape"));
}

TEST(Where, ListsCoordinatesWhateverTheLayout) {
  const NDArray condition = f32({2, 3}, {0, 0.5, kNan, 1, 0, 0});
  const NDArray expected = i64({3, 2}, {0, 1, 0, 2, 1, 0});
  EXPECT_TRUE(gives("Where", {condition}, expected));
  EXPECT_TRUE(gives("Where", {condition.dup('f')}, expected));
}

TEST(Where, GivesTheShapelessArrayForNoCoordinates) {
  EXPECT_TRUE(run("Where", {.inputs = {boolean({0, 0})}}).shape().isShapeless());
  EXPECT_TRUE(gives("Where", {boolean.scalar(1)}, i64.zeros({1, 0})));
}

TEST(where_np, ListsTheCoordinatesOfEachAxis) {
  const Arrays axes = runAll("where_np", {.inputs = {boolean({2, 2}, {0, 1, 1, 0})}});
  EXPECT_TRUE(isEqual(axes.at(0), i64({0, 1})));
  EXPECT_TRUE(isEqual(axes.at(1), i64({1, 0})));
}

TEST(where_np, AssignsThroughTheMask) {
  EXPECT_TRUE(
      gives("where_np",
            {boolean({2, 2}, {0, 1, 1, 0}), f32({2, 2}, {1.5, 2, 3, 4}), i32({2, 2}, {5, 6, 7, 8})},
            f32({2, 2}, {1.5, 5, 6, 4})));
  EXPECT_TRUE(
      gives("where_np", {boolean({0, 1, 1}), f32({1, 2, 3}), f32.scalar(9)}, f32({1, 9, 9})));
  EXPECT_TRUE(refuses("where_np", {.inputs = {boolean({1, 1, 1}), f32({1, 2, 3}), f32({1, 2})}},
                      "each of 3"));
}

TEST(choose, KeepsWhatPasses) {
  EXPECT_TRUE(isEqual(run("choose", {.inputs = {f32({1, 5, 2, 7})}, .floats = {2}, .ints = {3}}),
                      f32({5, 7})));
  EXPECT_TRUE(
      isEqual(run("choose", {.inputs = {f32.scalar(2), f32({1, 5})}, .ints = {2}}), f32({1})));
  EXPECT_TRUE(
      isEqual(run("choose", {.inputs = {f32({1, 5}), f32({0, 9, 0})}, .ints = {3}}), f32({1})));
  EXPECT_TRUE(refuses("choose", {.inputs = {f32({1})}, .floats = {0}, .ints = {16}}, "mode"));
}

TEST(match_condition, MeasuresIntegersWithoutWrapping) {
  EXPECT_TRUE(isEqual(
      run("match_condition", {.inputs = {i8({-128, 127, 126})}, .floats = {127, 1}, .ints = {0}}),
      boolean({0, 1, 1})));
  EXPECT_TRUE(
      isEqual(run("match_condition", {.inputs = {i8({-128, 5})}, .floats = {100}, .ints = {7}}),
              boolean({1, 0})));
}

TEST(compare_and_replace, TestsX) {
  EXPECT_TRUE(
      isEqual(run("compare_and_replace", {.inputs = {f32({1, -1}), f32({-5, 5})}, .ints = {3}}),
              f32({-5, -1})));
}

TEST(compare_and_set, TestsY) {
  EXPECT_TRUE(isEqual(run("compare_and_set", {.inputs = {f32({1, -1}), f32({-5, 5})}, .ints = {3}}),
                      f32({1, 5})));
}

}  // namespace
}  // namespace sd::test
