#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(identity) {
  s.add({.inputs = {s.data({3, s.n})}});
}

TEST(identity, CopiesEveryBit) {
  const NDArray x = u64({0, ~std::uint64_t{0}});
  EXPECT_TRUE(isEqual(run("identity", {.inputs = {x}}), x));
}

TEST(identity_bp, ConvertsTheGradientToTheTypeOfX) {
  EXPECT_TRUE(isEqual(run("identity_bp", {.inputs = {f32({1, 2}), f64({3, 4})}}), f32({3, 4})));
}

TEST(identity_bp, GivesAScalarTheFirstGradient) {
  EXPECT_TRUE(isEqual(run("identity_bp", {.inputs = {f32({1}), f64({3, 4})}}), f32({3})));
}

SAMPLES(identity_n) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n}), s.data({3, s.n})}});
}

TEST(identity_n, KeepsEachShapeAndType) {
  const Arrays outputs = runAll("identity_n", {.inputs = {f32({1, 2}), boolean.scalar(1)}});
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_TRUE(isEqual(outputs[0], f32({1, 2})));
  EXPECT_TRUE(isEqual(outputs[1], boolean.scalar(1)));
}

TEST(identity_n_bp, PassesEachGradientOn) {
  EXPECT_TRUE(
      isEqual(runAll("identity_n_bp", {.inputs = {f32({1}), f64({2, 3})}}).at(1), f64({2, 3})));
}

}  // namespace
}  // namespace sd::test
