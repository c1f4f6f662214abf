#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(concat) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, 3}), s.data({2, 0})}, .ints = {-1}});
  s.add({.inputs = {s.data({s.n, 1}), s.data({s.n, 5})}, .ints = {1}});
  s.add({.inputs = {s.data({s.n}), s.data({}), i32.scalar(-1)}, .bools = {true}});
}

TEST(concat, JoinsAlongAnyAxis) {
  const Arrays inputs = {f32({2, 1}, {1, 2}), f32({2, 1}, {3, 4})};
  EXPECT_TRUE(isEqual(run("concat", {.inputs = inputs, .ints = {0}}), f32({4, 1}, {1, 2, 3, 4})));
  EXPECT_TRUE(isEqual(run("concat", {.inputs = inputs, .ints = {1}}), f32({2, 2}, {1, 3, 2, 4})));
}

TEST(concat, TakesThousandsOfInputs) {
  Call call = {.ints = {0}};
  for (int k = 0; k < 5000; ++k) call.inputs.push_back(i32.counting({2}, 2 * k));
  EXPECT_TRUE(isEqual(run("concat", call), i32.counting({10000})));
}

TEST(concat, RefusesInputsThatDoNotMatch) {
  EXPECT_TRUE(refuses("concat", {.inputs = {f32.zeros({2, 2}), f32.zeros({0, 3})}, .ints = {0}},
                      "input 1 has shape [0, 3]"));
  EXPECT_TRUE(refuses("concat", {.inputs = {f32({1}), f64({1})}, .ints = {0}}, "one dtype"));
}

TEST(concat_bp, TakesANegativeAxisAfterGrad) {
  const Arrays gradients = runAll(
      "concat_bp",
      {.inputs = {f32.scalar(0), f32({0, 0}), f32({1, 2, 3}), i32.scalar(-1)}, .bools = {true}});
  EXPECT_TRUE(isEqual(gradients.at(0), f32.scalar(1)));
  EXPECT_TRUE(isEqual(gradients.at(1), f32({2, 3})));
}

SAMPLES(stack) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, s.n})}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n}), s.data({s.n})}, .ints = {-1}});
}

TEST(stack, JoinsAlongANewAxis) {
  EXPECT_TRUE(isEqual(run("stack", {.inputs = {f32({1, 2}), f64({3, 4})}, .ints = {-1}}),
                      f32({2, 2}, {1, 3, 2, 4})));
  EXPECT_TRUE(isEqual(run("stack", {.inputs = {i8.scalar(1), i8.scalar(2)}}), i8({1, 2})));
  EXPECT_TRUE(refuses("stack", {.inputs = {f32({1, 2}), f32({3})}}, "of input 0, got [1]"));
}

SAMPLES(parallel_stack) {
  s.add({.inputs = {s.data({2, s.n}), s.data({2, s.n})}});
}

TEST(parallel_stack, JoinsAlongANewFirstAxis) {
  EXPECT_TRUE(
      isEqual(run("parallel_stack", {.inputs = {f32({0, 1}), f32({2, 3})}}), f32.counting({2, 2})));
}

void expectPieces(const Arrays& actual, const Arrays& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t k = 0; k < actual.size(); ++k) EXPECT_TRUE(isEqual(actual[k], expected[k]));
}

SAMPLES(unstack) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {0}});
  s.add({.inputs = {s.data({s.n, 2, 2})}, .ints = {-1}});
}

TEST(unstack, RemovesTheAxis) {
  expectPieces(runAll("unstack", {.inputs = {f32.counting({2, 2})}, .ints = {1}}),
               {f32({0, 2}), f32({1, 3})});
  expectPieces(runAll("unstack", {.inputs = {f32.zeros({0, 2})}, .ints = {0}}), {});
}

SAMPLES(split) {
  s.add({.inputs = {s.data({4, s.n})}, .ints = {2}});
  s.add({.inputs = {s.data({s.n, 6})}, .ints = {3, -1}});
  s.add({.inputs = {i32.scalar(1), s.data({s.n, 4})}, .ints = {2}});
}

TEST(split, TakesTheAxisBeforeOrAfterX) {
  const NDArray x = f32.counting({2, 2});
  const Arrays columns = {f32({2, 1}, {0, 2}), f32({2, 1}, {1, 3})};
  expectPieces(runAll("split", {.inputs = {x, i32.scalar(1)}, .ints = {2}}), columns);
  expectPieces(runAll("split", {.inputs = {i32.scalar(1), x}, .ints = {2}}), columns);
  EXPECT_TRUE(refuses("split", {.inputs = {x, x}, .ints = {2}}, "axis must be a single value"));
  EXPECT_TRUE(refuses("split", {.inputs = {x}, .ints = {3}}, "3 equal pieces"));
}

SAMPLES(split_v) {
  s.add({.inputs = {s.data({5, s.n}), i32({1, -1, 0})}});
  s.add({.inputs = {s.data({s.n, 6}), i64({2, 3}), i32.scalar(1)}});
}

TEST(split_v, GivesTheRestToMinusOne) {
  const NDArray x = f32.counting({4});
  expectPieces(runAll("split_v", {.inputs = {x, i32({1, 0, -1})}}),
               {f32({0}), f32.zeros({0}), f32({1, 2, 3})});
  EXPECT_TRUE(refuses("split_v", {.inputs = {x, i32({2, 3})}}, "add up to more"));
}

SAMPLES(tear) {
  s.add({.inputs = {s.data({2, s.n, 2})}, .ints = {1}});
  s.add({.inputs = {s.data({s.n, 3, 2})}, .ints = {2, 0}});
}

TEST(tear, KeepsTheGivenAxesAndTheDtype) {
  expectPieces(runAll("tear", {.inputs = {i16.counting({2, 2, 2})}, .ints = {2, 0}}),
               {i16({2, 2}, {0, 1, 4, 5}), i16({2, 2}, {2, 3, 6, 7})});
}

SAMPLES(concatenate) {
  s.add({.inputs = {s.data({2, s.n}), s.data({1, s.n})}});
  s.add({.inputs = {s.data({0}), s.data({s.n, 2}), s.data({s.n, 3})}, .ints = {-1}});
}

TEST(concatenate, PassesOverArraysThatAddNothing) {
  const Call call = {
      .inputs = {f32.zeros({0}), f32({2, 1}, {1, 3}), f32.zeros({1, 0}), f32({2, 1}, {2, 4})},
      .ints = {1}};
  EXPECT_TRUE(isEqual(run("concatenate", call), f32({2, 2}, {1, 2, 3, 4})));
  EXPECT_TRUE(
      refuses("concatenate", {.inputs = {f32.zeros({2, 0}), f32.zeros({2, 1})}}, "off axis 0"));
  EXPECT_TRUE(refuses("concatenate", {.inputs = {f32({1}), i32({1})}}, "one dtype"));
}

TEST(concatenate, JoinsStrings) {
  const Call call = {.inputs = {utf16({2, 1}, {"a", ""}), utf16({2, 1}, {"bé", "c"})}, .ints = {1}};
  EXPECT_TRUE(isEqual(run("concatenate", call), utf16({2, 2}, {"a", "bé", "", "c"})));
}

SAMPLES(chunk) {
  s.add({.inputs = {s.data({5, s.n})}, .ints = {3}});
  s.add({.inputs = {s.data({s.n, 4}), i64({1, 0, 3})}, .ints = {3, -1}});
}

TEST(chunk, LeavesTheRestForTheLast) {
  const Arrays chunks = runAll("chunk", {.inputs = {i8.counting({5})}, .ints = {4}});
  ASSERT_EQ(chunks.size(), 4);
  EXPECT_TRUE(isEqual(chunks[1], i8({2, 3})));
  EXPECT_TRUE(isEqual(chunks[2], i8({4})));
  EXPECT_TRUE(isEqual(chunks[3], i8.zeros({0})));
}

TEST(chunk, NeedsSizesThatAddUp) {
  const NDArray x = f32.zeros({4});
  EXPECT_TRUE(refuses("chunk", {.inputs = {x, i64({1, 2})}, .ints = {2}}, "add up to 4"));
  EXPECT_TRUE(refuses("chunk", {.inputs = {x, i64({INT64_MAX, INT64_MAX, 6})}, .ints = {3}},
                      "add up to 4"));
  EXPECT_TRUE(refuses("chunk", {.inputs = {x, i64({4})}, .ints = {2}}, "2 values"));
}

}  // namespace
}  // namespace sd::test
