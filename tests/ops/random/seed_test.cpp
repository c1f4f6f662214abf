#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(get_seed) {
  s.add({});
}

TEST(get_seed, GivesTheRootState) {
  Context block;
  block.setRng(RandomGenerator(42, 7));
  execute("get_seed", block);
  EXPECT_TRUE(isEqual(block.output(0), i64.scalar(42)));
}

SAMPLES(set_seed) {
  s.add({.ints = {3}});
  s.add({.inputs = {i32.scalar(3)}});
}

TEST(set_seed, SetsTheNodeStateTo32Bits) {
  Context block;
  load(block, {.ints = {0x1FFFFFFFE}});
  execute("set_seed", block);
  EXPECT_EQ(block.getRng().rootState(), 119);
  EXPECT_EQ(block.getRng().nodeState(), -2);
}

TEST(set_seed, NeedsOneSeed) {
  EXPECT_TRUE(refuses("set_seed", {}, "a seed is needed"));
  EXPECT_TRUE(refuses("set_seed", {.inputs = {i32({1, 2})}}, "scalar"));
}

}  // namespace
}  // namespace sd::test
