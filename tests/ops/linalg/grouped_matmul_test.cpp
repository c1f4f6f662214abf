#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(grouped_matmul) {
  s.add({.inputs = {s.data({s.n, 3}), s.data({4, 3, 2}), s.indices({s.n, 2}, 3), s.data({4, 2})}});
  s.add({.inputs = {s.data({3, s.n}), s.data({2, 4, s.n}), s.indices({3, 1}, 2, INT32)},
         .bools = {true}});
}

TEST(grouped_matmul, MultipliesEachRowByItsChoices) {
  Call call = {.inputs = {f32({2, 2}, {1, 2, 3, 4}), f32({2, 2, 1}, {1, 1, 10, 0}),
                          i32({2, 2}, {1, 0, 1, 1}), f32({2, 1}, {0, 100})}};
  EXPECT_TRUE(isEqual(run("grouped_matmul", call), f32({2, 2, 1}, {110, 3, 130, 130})));

  call.inputs[2] = i32({2, 1}, {0, 2});
  EXPECT_TRUE(refuses("grouped_matmul", call, "2"));
}

}  // namespace
}  // namespace sd::test
