#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(nll_loss) {
  s.add({.inputs = {s.data({s.n + 1, 4}), s.indices({s.n + 1}, 4)}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.indices({2, s.n}, 3, INT32), s.data({3}, 1, 2)},
         .ints = {0, 1}});
  s.add({.inputs = {s.data({s.n, 4}), s.indices({s.n}, 4)}, .ints = {1, 2}});
  s.add({.inputs = {s.data({s.n + 1, 4}), s.indices({s.n + 1}, 4), s.data({4}, 1, 2)}});
}

TEST(nll_loss, WeighsAndReducesWhatIsNotIgnored) {
  const auto lossFor = [](LongType reduction) {
    return run("nll_loss", {.inputs = {f32({3, 2}, {-1, -2, -kInf, kNan, -5, -6}),
                                       i64({1, -100, 0}), f32({1, 3})},
                            .ints = {reduction, -100}});
  };
  EXPECT_TRUE(isEqual(lossFor(0), f32({6, 0, 5})));
  EXPECT_TRUE(isEqual(lossFor(1), f32.scalar(11)));
  EXPECT_TRUE(isEqual(lossFor(2), f32.scalar(2.75)));
}

TEST(nll_loss, HasTheClassesOnAxisOne) {
  const Call call = {.inputs = {f32.counting({2, 2, 2}), i32({2, 2}, {1, 0, 0, 1})}, .ints = {0}};
  EXPECT_TRUE(isEqual(run("nll_loss", call), f32({2, 2}, {-2, -1, -4, -7})));
}

TEST(nll_loss, RefusesBadArguments) {
  EXPECT_TRUE(refuses("nll_loss", {.inputs = {f32.zeros({1, 2}), i32({2})}}, "label 2"));
  EXPECT_TRUE(refuses("nll_loss", {.inputs = {f32.zeros({1, 2}), i32({0, 0})}}, "labels"));
  EXPECT_TRUE(refuses("nll_loss", {.inputs = {f32.zeros({1, 2}), i32({0}), f32({1})}}, "weights"));
}

}  // namespace
}  // namespace sd::test
