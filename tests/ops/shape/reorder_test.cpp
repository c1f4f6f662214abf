#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(reverse) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {-1}});
  s.add({.inputs = {s.data({2, s.n, 3}), i32({0, 1})}});
}

TEST(reverse, FlipsEachListedAxisOnce) {
  const NDArray x = f32.counting({2, 2});
  EXPECT_TRUE(isEqual(run("reverse", {.inputs = {x}, .ints = {1, -1}}), f32({2, 2}, {1, 0, 3, 2})));
  EXPECT_TRUE(isEqual(run("reverse", {.inputs = {x}}), x));
}

SAMPLES(reverse_sequence) {
  s.add({.inputs = {s.data({s.n, 4, 2}), s.indices({s.n}, 5)}, .ints = {1, 0}});
  s.add({.inputs = {s.data({s.n, 3}), s.indices({3}, s.n + 1)}, .ints = {0, 1}});
}

TEST(reverse_sequence, ReversesOnlyThePrefixes) {
  EXPECT_TRUE(isEqual(
      run("reverse_sequence", {.inputs = {f32.counting({2, 3}), i32({2, 3})}, .ints = {1, 0}}),
      f32({2, 3}, {1, 0, 2, 5, 4, 3})));
  EXPECT_TRUE(
      isEqual(run("reverse_sequence", {.inputs = {f32.counting({1, 3}), i32({0})}, .ints = {1, 0}}),
              f32.counting({1, 3})));
  EXPECT_TRUE(refuses("reverse_sequence",
                      {.inputs = {f32.zeros({1, 3}), i32({-1})}, .ints = {1, 0}},
                      "[0, 3], got -1"));
}

SAMPLES(roll) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {4}});
  s.add({.inputs = {s.data({3, s.n})}, .ints = {-2, 0, 1}});
  s.add({.inputs = {s.data({s.n, 4}), i32({1, 7}), i32({-1, 0})}});
}

TEST(roll, RotatesByEveryShift) {
  for (LongType size = 1; size <= 10; ++size) {
    for (LongType shift = -size; shift <= size; ++shift) {
      const NDArray y = run("roll", {.inputs = {i32.counting({size})}, .ints = {shift}});
      for (LongType k = 0; k < size; ++k) ASSERT_EQ(y.e<LongType>((k + shift + size) % size), k);
    }
  }
}

TEST(roll, AddsUpTheShiftsOfEachAxis) {
  EXPECT_TRUE(
      isEqual(run("roll", {.inputs = {f32.counting({2, 3}), i32({4, 1, -2}), i32({-1, 0, 1})}}),
              f32({2, 3}, {4, 5, 3, 1, 2, 0})));
}

}  // namespace
}  // namespace sd::test
