#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(broadcast_to) {
  s.add({.inputs = {s.data({s.n, 1}), i32({2, s.n, 3})}});
  s.add({.inputs = {s.data({s.n}), i64({3, s.n})}});
}

TEST(broadcast_to, StretchesAxesOfSizeOne) {
  EXPECT_TRUE(isEqual(run("broadcast_to", {.inputs = {i8({2, 1}, {4, 5}), i32({1, 2, 2})}}),
                      i8({1, 2, 2}, {4, 4, 5, 5})));
  EXPECT_TRUE(refuses("broadcast_to", {.inputs = {f32.zeros({2}), i32({3})}}, "broadcast"));
  EXPECT_TRUE(refuses("broadcast_to", {.inputs = {f32.zeros({1, 2}), i32({2})}}, "fewer axes"));
}

SAMPLES(tile_to_shape) {
  s.add({.inputs = {s.data({s.n, 1})}, .ints = {2, s.n, 3}});
  s.add({.inputs = {s.data({3, s.n})}, .ints = {2, 1, s.n}});
}

TEST(tile_to_shape, TakesIndexZeroWhereTheShapeHasOne) {
  EXPECT_TRUE(isEqual(run("tile_to_shape", {.inputs = {f32.counting({2, 2})}, .ints = {2, 1, 2}}),
                      f32({2, 1, 2}, {0, 1, 0, 1})));
}

SAMPLES(tile) {
  s.add({.inputs = {s.data({2, s.n})}, .ints = {0, 2}, .bools = {true}});
  s.add({.inputs = {s.data({2, s.n})}, .ints = {3, 2}});
  s.add({.inputs = {s.data({s.n, 1, 2}), i32({1, 2, 2})}});
}

TEST(tile, RepeatsTheWhole) {
  EXPECT_TRUE(isEqual(run("tile", {.inputs = {f32({1, 2}, {1, 2})}, .ints = {2, 2}}),
                      f32({2, 4}, {1, 2, 1, 2, 1, 2, 1, 2})));
  EXPECT_TRUE(refuses("tile", {.inputs = {f32.zeros({2, 2})}, .ints = {2}}, "each axis"));
  EXPECT_TRUE(refuses("tile", {.inputs = {f32.zeros({2})}, .ints = {-1}}, "positive"));
}

SAMPLES(repeat) {
  s.add({.inputs = {s.data({2, s.n})}, .ints = {3, -1}});
  s.add({.inputs = {s.data({3, s.n})}, .ints = {2, 0, 3, 0}});
  s.add({.inputs = {s.data({s.n, 2})}, .ints = {1, 3, 1}});
}

TEST(repeat, RepeatsEachIndex) {
  const NDArray x = i16({2, 2}, {1, 2, 3, 4});
  EXPECT_TRUE(isEqual(run("repeat", {.inputs = {x}, .ints = {2, 1}}),
                      i16({2, 4}, {1, 1, 2, 2, 3, 3, 4, 4})));
  EXPECT_TRUE(
      isEqual(run("repeat", {.inputs = {x}, .ints = {0, 2, 0}}), i16({2, 2}, {3, 4, 3, 4})));
  EXPECT_TRUE(refuses("repeat", {.inputs = {x}, .ints = {1, 1, 1, 0}}, "one count"));
}

SAMPLES(meshgrid) {
  s.add({.inputs = {s.data({s.n}), s.data({3})}});
  s.add({.inputs = {s.data({2}), s.data({s.n}), s.data({2, 2})}, .ints = {0}});
}

TEST(meshgrid, SwapsTheFirstAxesIfCartesian) {
  const Arrays inputs = {f32({1, 2, 3}), f32({8, 9})};
  const Arrays xy = runAll("meshgrid", {.inputs = inputs});
  EXPECT_TRUE(isEqual(xy.at(0), f32({2, 3}, {1, 2, 3, 1, 2, 3})));
  EXPECT_TRUE(isEqual(xy.at(1), f32({2, 3}, {8, 8, 8, 9, 9, 9})));
  EXPECT_TRUE(
      isEqual(run("meshgrid", {.inputs = inputs, .ints = {0}}), f32({3, 2}, {1, 1, 2, 2, 3, 3})));
}

TEST(tile, TakesACountOfZeroIfAllowed) {
  Call call = {.inputs = {f32.zeros({2, 2})}, .ints = {0, 2}};
  EXPECT_TRUE(refuses("tile", call, "positive"));
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("tile", call), f32.zeros({0, 4})));
}

SAMPLES(expand) {
  s.add({.inputs = {s.data({s.n, 1}), i64({2, 1, 3})}});
  s.add({.inputs = {s.data({2, s.n, 1}), i32({4})}});
}

TEST(expand, BroadcastsBothWays) {
  EXPECT_TRUE(isEqual(run("expand", {.inputs = {f32({2, 1}, {1, 2}), i64({1, 1, 2})}}),
                      f32({1, 2, 2}, {1, 1, 2, 2})));
  EXPECT_TRUE(isEqual(run("expand", {.inputs = {utf8({"ab"}), i64({2})}}), utf8({"ab", "ab"})));
  EXPECT_TRUE(refuses("expand", {.inputs = {f32.zeros({2}), i64({3})}}, "cannot be broadcast"));
  EXPECT_TRUE(refuses("expand", {.inputs = {f32.zeros({1}), i64({-1})}}, "negative"));
}

}  // namespace
}  // namespace sd::test
