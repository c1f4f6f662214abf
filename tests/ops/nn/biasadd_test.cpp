#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(biasadd) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({3})}, .bools = {true}});
  s.add({.inputs = {s.data({2, s.n, 3, 7}), s.data({s.n})}, .bools = {true}});
}

TEST(biasadd, AddsAlongTheChannelAxis) {
  const Call call = {.inputs = {f32.counting({1, 2, 2}), f32({10, 20})}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("biasadd", call), f32({1, 2, 2}, {10, 11, 22, 23})));
}

TEST(biasadd, GivesTheDtypeOfTheBias) {
  EXPECT_TRUE(isEqual(run("biasadd", {.inputs = {f64({1, 2}), f16({10, 20})}}), f16({11, 22})));
}

TEST(biasadd, RefusesABiasThatDoesNotFit) {
  EXPECT_TRUE(refuses("biasadd", {.inputs = {f32.zeros({2, 3}), f32({1, 2})}}, "shape [3]"));
  EXPECT_TRUE(refuses("biasadd", {.inputs = {f32({1}), f32({1})}, .bools = {true}}, "axis 1"));
}

TEST(biasadd_bp, PassesAVectorThrough) {
  const NDArray g = f32({3, 4});
  EXPECT_TRUE(isEqual(runAll("biasadd_bp", {.inputs = {f32({1, 2}), f32({0, 0}), g}})[1], g));
}

}  // namespace
}  // namespace sd::test
