#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(biasadd) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({3})}, .bools = {true}});
}

TEST(biasadd, AddsAlongTheChannelAxis) {
  const Call call = {.inputs = {f32.counting({1, 2, 2}), f32({10, 20})}, .bools = {true}};
  EXPECT_TRUE(isEqual(run("biasadd", call), f32({1, 2, 2}, {10, 11, 22, 23})));
}

}  // namespace
}  // namespace sd::test
