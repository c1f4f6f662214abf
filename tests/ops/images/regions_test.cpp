#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(roi_align) {
  s.add(
      {.inputs = {s.data({2, 3, 5, 6}), s.data({s.n, 4}, -2, 8).cast(FLOAT32), s.indices({s.n}, 2)},
       .ints = {2, 3}});
  s.add({.inputs = {s.data({2, s.n, 5, 6}), f32({2, 4}, {1, 0, 9, 7, 4, 4, 20, 5}), i32({1, 0})},
         .floats = {0.5},
         .ints = {2, 2, 2},
         .bools = {false, true}});
}

TEST(roi_align, AveragesSamplesInEachBin) {
  Call call = {.inputs = {f32.counting({2, 1, 4, 4}), f32({1, 4}, {0, 0, 4, 2}), i64({1})},
               .ints = {1, 2}};
  EXPECT_TRUE(isClose(run("roi_align", call), f32({1, 1, 1, 2}, {18.5, 20.5})));

  call.bools = {true, true};
  EXPECT_TRUE(isClose(run("roi_align", call), f32({1, 1, 1, 2}, {21, 23})));
}

TEST(roi_align, RefusesRegionsThatLieNowhere) {
  const NDArray x = f32.zeros({1, 1, 4, 4});
  EXPECT_TRUE(refuses("roi_align", {.inputs = {x, f32.zeros({1, 4}), i64({1})}, .ints = {1, 1}},
                      "image must be in [0, 1)"));
  EXPECT_TRUE(refuses("roi_align",
                      {.inputs = {x, f32({1, 4}, {0, 0, kInf, 1}), i64({0})}, .ints = {1, 1}},
                      "corners"));
}

SAMPLES(max_roi_pool) {
  s.add({.inputs = {s.data({2, s.n, 5, 6}), f32({2, 5}, {1, 0, 1, 4, 4, 0, 3, -2, 9, 2})},
         .ints = {2, 3}});
}

TEST(max_roi_pool, GivesZeroForABinOutsideTheImage) {
  const Call call = {.inputs = {f32.counting({1, 1, 4, 4}, -20), f32({1, 5}, {0, 2, 0, 12, 2})},
                     .floats = {0.5},
                     .ints = {1, 3}};
  EXPECT_TRUE(isEqual(run("max_roi_pool", call), f32({1, 1, 1, 3}, {-14, -13, 0})));
}

SAMPLES(batched_non_max_suppression) {
  s.add({.inputs = {s.data({2, s.n, 4}), s.data({2, 3, s.n}), i64({3}), f32({0.25})}});
  s.add({.inputs = {s.data({1, s.n, 4}, 1, 2), s.data({1, 2, s.n}), i64({9}), f32({0.5}), f32({0})},
         .bools = {true}});
}

TEST(batched_non_max_suppression, SelectsInEachClassAlone) {
  Call call = {.inputs = {f32({1, 3, 4}, {0, 0, 2, 2, 0, 0, 2, 3, 5, 5, 6, 6}),
                          f32({1, 2, 3}, {0.9, 0.8, 0.5, 0.1, 0.7, 0.6}), i64({5}), f32({0.5})}};
  EXPECT_TRUE(isEqual(run("batched_non_max_suppression", call),
                      i64({4, 3}, {0, 0, 0, 0, 0, 2, 0, 1, 1, 0, 1, 2})));

  call.inputs.push_back(f32({0.75}));
  EXPECT_TRUE(isEqual(run("batched_non_max_suppression", call), i64({1, 3}, {0, 0, 0})));
}

}  // namespace
}  // namespace sd::test
