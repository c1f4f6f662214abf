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

}  // namespace
}  // namespace sd::test
