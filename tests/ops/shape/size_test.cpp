#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

void oneArray(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
}

SAMPLES_FROM(rank, oneArray);
SAMPLES_FROM(size, oneArray);
SAMPLES_FROM(shape_of, oneArray);

TEST(rank, CountsAxes) {
  EXPECT_TRUE(isEqual(run("rank", {.inputs = {f32.zeros({2, 0, 3})}}), i32.scalar(3)));
}

TEST(size, CountsElements) {
  EXPECT_TRUE(isEqual(run("size", {.inputs = {u8.zeros({2, 3})}}), i64.scalar(6)));
  EXPECT_TRUE(isEqual(run("size", {.inputs = {utf8({"ab", "c"})}}), i64.scalar(2)));
}

SAMPLES(size_at) {
  s.add({.inputs = {s.data({3, s.n})}, .ints = {1}});
}

TEST(size_at, CountsFromEitherEnd) {
  EXPECT_TRUE(isEqual(run("size_at", {.inputs = {u8.zeros({2, 3})}, .ints = {-1}}), i64.scalar(3)));
  EXPECT_TRUE(refuses("size_at", {.inputs = {u8.zeros({2, 3})}, .ints = {2}}, "axis 2"));
}

TEST(shape_of, ListsTheDimensions) {
  EXPECT_TRUE(isEqual(run("shape_of", {.inputs = {f32.zeros({2, 0, 3})}}), i64({2, 0, 3})));
  EXPECT_TRUE(isEqual(run("shape_of", {.inputs = {f32.zeros({4})}, .ints = {INT32}}), i32({4})));
  EXPECT_TRUE(isEqual(run("shape_of", {.inputs = {f32.scalar(1)}}), i64.zeros({0})));
  EXPECT_TRUE(isEqual(run("shape_of", {.inputs = {utf8({"ab", "c"})}}), i64({2})));
}

SAMPLES(shapes_of) {
  s.add({.inputs = {s.data({3, s.n}), s.data({2})}});
}

TEST(shapes_of, ListsThoseOfEachInput) {
  const Arrays shapes = runAll("shapes_of", {.inputs = {f32.zeros({2, 3}), i8.zeros({5})}});
  EXPECT_TRUE(isEqual(shapes.at(0), i64({2, 3})));
  EXPECT_TRUE(isEqual(shapes.at(1), i64({5})));
}

SAMPLES(broadcast_dynamic_shape) {
  s.add({.inputs = {i32({s.n, 1, 3}), i32({2, 1})}});
}

TEST(broadcast_dynamic_shape, FollowsNumPy) {
  const char* op = "broadcast_dynamic_shape";
  EXPECT_TRUE(isEqual(run(op, {.inputs = {i32({5, 1, 1}), i32({0, 3})}}), i32({5, 0, 3})));
  EXPECT_TRUE(refuses(op, {.inputs = {i32({2}), i32({3})}}, "broadcast"));
  EXPECT_TRUE(refuses(op, {.inputs = {i32({2}), i64({2})}}, "one dtype"));
}

SAMPLES(evaluate_reduction_shape) {
  s.add({.inputs = {i64({2, s.n, 4}), i64({-1, 0})}});
}

TEST(evaluate_reduction_shape, DropsKeepsOrPads) {
  const auto reduced = [](const std::vector<bool>& flags) {
    return run("evaluate_reduction_shape", {.inputs = {i64({2, 3}), i32({0})}, .bools = flags});
  };
  EXPECT_TRUE(isEqual(reduced({}), i64({3})));
  EXPECT_TRUE(isEqual(reduced({true}), i64({1, 3})));
  EXPECT_TRUE(isEqual(reduced({false, true}), i64({1, 3})));
}

SAMPLES(extents) {
  s.add({.inputs = {s.data({2, s.n, 3})}});
  s.add({.inputs = {s.data({2, s.n, 3})}, .ints = {1, -1}});
}

TEST(extents, SlicesTheShapeAsPythonDoes) {
  const NDArray x = f32.zeros({2, 3, 4});
  EXPECT_TRUE(isEqual(run("extents", {.inputs = {x}, .ints = {-2}}), i64({3, 4})));
  EXPECT_TRUE(isEqual(run("extents", {.inputs = {x}, .ints = {-9, 9}}), i64({2, 3, 4})));
  EXPECT_TRUE(isEqual(run("extents", {.inputs = {x}, .ints = {2, 1}}), i64.zeros({0})));
}

}  // namespace
}  // namespace sd::test
