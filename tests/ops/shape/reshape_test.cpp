#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(reshape) {
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {3, -1}});
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {-102, s.n, 6}});
  s.add({.inputs = {s.data({4, s.n}), i32({2, 2, s.n})}});
}

TEST(reshape, InfersOneSize) {
  EXPECT_TRUE(isEqual(run("reshape", {.inputs = {f32.counting({6})}, .ints = {-1, 2}}),
                      f32.counting({3, 2})));
  EXPECT_TRUE(isEqual(run("reshape", {.inputs = {f32.zeros({2, 0, 6})}, .ints = {0, -1, 4}}),
                      f32.zeros({0, 3, 4})));
}

TEST(reshape, KeepsRowMajorNumberingInColumnMajorMemory) {
  const NDArray y =
      run("reshape", {.inputs = {f32.counting({4, 3}).dup('f')}, .ints = {-102, 2, 2, 3}});
  EXPECT_TRUE(isEqual(y, f32.counting({2, 2, 3})));
  EXPECT_EQ(y.ordering(), 'f');
}

TEST(reshape, TakesStrings) {
  EXPECT_TRUE(isEqual(run("reshape", {.inputs = {utf8({"ab", "c"})}, .ints = {2, 1}}),
                      utf8({2, 1}, {"ab", "c"})));
}

TEST(reshape, RefusesAnotherNumberOfElements) {
  EXPECT_TRUE(refuses("reshape", {.inputs = {f32.zeros({6})}, .ints = {4, -1}}, "cannot become"));
  EXPECT_TRUE(refuses("reshape", {.inputs = {f32.zeros({6})}, .ints = {-1, -1}}, "only one -1"));
  EXPECT_TRUE(refuses("reshape", {.inputs = {f32.zeros({6})}}, "cannot become []"));
}

SAMPLES(reshapeas) {
  s.add({.inputs = {s.data({2, s.n}), s.data({s.n, 2})}});
}

TEST(reshapeas, LeavesItsInputAlone) {
  const Call call = {.inputs = {f32.counting({2, 3}).dup('f'), f32.zeros({3, 2})}};
  EXPECT_TRUE(isEqual(run("reshapeas", call), f32.counting({3, 2})));
  EXPECT_TRUE(isEqual(call.inputs[0], f32.counting({2, 3})));
}

SAMPLES(set_shape) {
  s.add({.inputs = {s.data({2, s.n}), i64({s.n, 2})}});
}

TEST(set_shape, GivesTheRequestedShape) {
  EXPECT_TRUE(isEqual(run("set_shape", {.inputs = {f32.counting({6}), i64({2, 3})}}),
                      f32.counting({2, 3})));
  EXPECT_TRUE(refuses("set_shape", {.inputs = {f32.zeros({6}), i64({2, 2})}}, "cannot become"));
}

SAMPLES(order) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {1}});
}

TEST(order, ChangesOnlyTheLayout) {
  const NDArray y = run("order", {.inputs = {f32.counting({2, 3})}, .ints = {1}});
  EXPECT_TRUE(isEqual(y, f32.counting({2, 3})));
  EXPECT_EQ(y.strideAt(0), 1);
}

SAMPLES(expand_dims) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {1}});
  s.add({.inputs = {s.data({3, s.n}), i32.scalar(-1)}});
}

TEST(expand_dims, InsertsAnAxis) {
  EXPECT_TRUE(isEqual(run("expand_dims", {.inputs = {f32.counting({2, 3})}, .ints = {-2}}),
                      f32.counting({2, 1, 3})));
  EXPECT_TRUE(isEqual(run("expand_dims", {.inputs = {f32.zeros({1, 1})}, .ints = {0}}),
                      f32.zeros({1, 1, 1})));
  EXPECT_TRUE(refuses("expand_dims", {.inputs = {f32.zeros({2, 3})}, .ints = {3}}, "axis 3"));
}

SAMPLES(squeeze) {
  s.add({.inputs = {s.data({1, s.n, 1, 3})}});
  s.add({.inputs = {s.data({1, s.n, 1, 3}), i32({2})}});
}

TEST(squeeze, RemovesOnlyAxesOfSizeOne) {
  EXPECT_TRUE(isEqual(run("squeeze", {.inputs = {f32.zeros({0, 1, 3})}}), f32.zeros({0, 3})));
  EXPECT_TRUE(isEqual(run("squeeze", {.inputs = {f32.counting({1, 2, 1})}, .ints = {-1, 1, 9}}),
                      f32.counting({1, 2})));
}

SAMPLES(flatten_2d) {
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {-1}});
}

TEST(flatten_2d, MergesTheAxesOnEachSide) {
  const NDArray x = f32.counting({2, 3, 4});
  EXPECT_TRUE(isEqual(run("flatten_2d", {.inputs = {x}, .ints = {1}}), f32.counting({2, 12})));
  EXPECT_TRUE(isEqual(run("flatten_2d", {.inputs = {x}, .ints = {3}}), f32.counting({24, 1})));
}

SAMPLES(flatten) {
  s.add({.inputs = {s.data({3, s.n}), s.data({2})}, .ints = {'c'}});
  s.add({.inputs = {s.data({}), s.data({2, s.n, 2})}, .ints = {'f'}});
}

TEST(flatten, ReadsEachInputInTheGivenOrder) {
  const Arrays inputs = {f32.counting({2, 2}), f32.scalar(9)};
  EXPECT_TRUE(isEqual(run("flatten", {.inputs = inputs, .ints = {'c'}}), f32({0, 1, 2, 3, 9})));
  EXPECT_TRUE(isEqual(run("flatten", {.inputs = inputs, .ints = {'f'}}), f32({0, 2, 1, 3, 9})));
}

void permutations(Sampler& s) {
  s.add({.inputs = {s.data({s.n, s.n})}});
  s.add({.inputs = {s.data({2, s.n, 19})}, .ints = {0, 2, 1}});
  s.add({.inputs = {s.data({3, s.n, 2}), i32({1, -1, 0})}});
}

SAMPLES_FROM(permute, permutations);
SAMPLES_FROM(transpose, permutations);

TEST(permute, CountsNegativeAxesFromTheEnd) {
  EXPECT_TRUE(isEqual(run("permute", {.inputs = {i32.counting({2, 1, 3})}, .ints = {-1, 0, 1}}),
                      i32({3, 2, 1}, {0, 3, 1, 4, 2, 5})));
}

TEST(permute, RefusesWhatIsNoPermutation) {
  for (const std::vector<LongType>& axes : {std::vector<LongType>{0, 0}, {0}, {1, 0, 2}}) {
    EXPECT_TRUE(refuses("permute", {.inputs = {f32.zeros({2, 3})}, .ints = axes}, "permutation"));
  }
}

TEST(transpose, ReversesTheAxesAndIgnoresSurplusOnes) {
  const NDArray expected = i32({3, 2}, {0, 3, 1, 4, 2, 5});
  EXPECT_TRUE(isEqual(run("transpose", {.inputs = {i32.counting({2, 3})}}), expected));
  EXPECT_TRUE(
      isEqual(run("transpose", {.inputs = {i32.counting({2, 3})}, .ints = {1, 0, 7}}), expected));
}

SAMPLES(view) {
  s.add({.inputs = {s.data({2, s.n, 3}), i64({0, -1})}});
  s.add({.inputs = {s.data({s.n, 4}), i32({2, s.n, 2})}, .bools = {true}});
}

TEST(view, KeepsTheSizeOfAnAxisForZero) {
  EXPECT_TRUE(isEqual(run("view", {.inputs = {f32.counting({2, 3, 2}), i64({0, -1})}}),
                      f32.counting({2, 6})));
  EXPECT_TRUE(
      isEqual(run("view", {.inputs = {f32.zeros({0, 4}), i64({0, -1, 2})}}), f32.zeros({0, 2, 2})));
  EXPECT_TRUE(refuses("view", {.inputs = {f32.zeros({4}), i64({4, 0})}}, "keeps axis 1"));
}

TEST(view, TakesZeroAsASizeIfAllowed) {
  Call call = {.inputs = {f32.zeros({0, 3}), i64({3, 0})}};
  EXPECT_TRUE(refuses("view", call, "cannot become [3, 3]"));
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("view", call), f32.zeros({3, 0})));
}

SAMPLES(unsqueeze) {
  s.add({.inputs = {s.data({2, s.n}), i64({-1, 1})}});
  s.add({.inputs = {s.data({}), i32.scalar(0)}});
}

TEST(unsqueeze, CountsTheAxesInTheResult) {
  EXPECT_TRUE(isEqual(run("unsqueeze", {.inputs = {i8.counting({2, 3}), i64({-1, 0, 2})}}),
                      i8.counting({1, 2, 1, 3, 1})));
  EXPECT_TRUE(refuses("unsqueeze", {.inputs = {i8({1}), i64({2, -1})}}, "repeat"));
  EXPECT_TRUE(refuses("unsqueeze", {.inputs = {i8({1}), i64.counting({32})}}, "at most 32 axes"));
}

SAMPLES(drop_axes) {
  s.add({.inputs = {s.data({1, s.n, 1, 2})}});
  s.add({.inputs = {s.data({1, s.n, 1}), i64({-1})}});
}

TEST(drop_axes, DropsOnlyAxesOfSizeOne) {
  const NDArray x = f32.counting({1, 2, 1});
  EXPECT_TRUE(isEqual(run("drop_axes", {.inputs = {x}}), f32({0, 1})));
  EXPECT_TRUE(isEqual(run("drop_axes", {.inputs = {x, i64({-1})}}), f32.counting({1, 2})));
  EXPECT_TRUE(isEqual(run("drop_axes", {.inputs = {x, i64.zeros({0})}}), x));
  EXPECT_TRUE(refuses("drop_axes", {.inputs = {x, i64({1})}}, "must have size 1"));
}

}  // namespace
}  // namespace sd::test
