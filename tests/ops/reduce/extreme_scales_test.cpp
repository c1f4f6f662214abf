// Norms, spreads and distances whose squares leave the range of their dtype.
#include "harness/op_test.h"
#include "harness/scaling.h"

namespace sd::test {
namespace {

NDArray someRows() {
  return f64({2, 3}, {3, -4, 1, -7, 7, 2});
}

NDArray otherRows() {
  return f64({2, 3}, {-5, 2, 1, 6, 1, 3});
}

/// An op of one array, and its gradient, over each axis.
void expectSizeAtAnyScale(const std::string& op, const std::vector<double>& floats = {}) {
  for (const LongType axis : {0, 1}) {
    const NDArray g = f64.counting({axis == 0 ? 3 : 2}, 1);
    expectAtAnyScale(op, {{someRows()}, floats, {axis}}, {.degrees = {1}});
    expectAtAnyScale(op + "_bp", {{someRows(), g}, floats, {axis}}, {.degrees = {0}});
  }
}

TEST(reduce_norm2, WorksAtAnyScale) {
  expectSizeAtAnyScale("reduce_norm2");
}

TEST(reduce_norm2, MeasuresEachSliceInItsOwnUnit) {
  const NDArray x =
      f32({6, 2}, {0x3p80, 0x4p80, 0x3p-80, 0x4p-80, 3, 4, 0, 0, kInf, 1, kNan, 1e30});
  const NDArray norms = f32({0x5p80, 0x5p-80, 5, 0, kInf, kNan});
  EXPECT_TRUE(isEqual(run("reduce_norm2", {.inputs = {x}, .ints = {1}}), norms));
  EXPECT_TRUE(
      isEqual(run("reduce_norm2", {.inputs = {bf16({0x3p80, 0x4p80})}}), bf16.scalar(0x5p80)));
}

TEST(reduce_norm2, FindsAFewExtremeSlicesAmongMany) {
  const NDArray x = f32.filled({40, 16, 50}, 1);
  const NDArray norms = f32.filled({40, 50}, 4);
  for (const auto& [k, value] :
       {std::pair(3, 0.0), std::pair(17, 0x1p-90), std::pair(38, 0x1p90)}) {
    views::pick(views::pick(x, 2, k + 5), 0, k).assign(value);
    norms.p(50 * k + k + 5, 4 * value);
  }
  EXPECT_TRUE(isEqual(run("reduce_norm2", {.inputs = {x}, .ints = {1}}), norms));
}

TEST(norm, WorksAtAnyScale) {
  for (const double p : {2.0, 3.0, 10.0, -3.0}) expectSizeAtAnyScale("norm", {5, p});
}

TEST(norm, NearsTheLargestMagnitudeForAGreatPower) {
  const Call call = {.inputs = {f32({0.25, -0.5})}, .floats = {5, 4000}};
  EXPECT_TRUE(isClose(run("norm", call), f32.scalar(0.5)));
}

TEST(reduce_stdev, WorksAtAnyScale) {
  expectSizeAtAnyScale("reduce_stdev");
}

TEST(reduce_stdev, KeepsTheDigitsOfASmallSpread) {
  const NDArray x = f64({0x1p900, 0x1p900 + 0x1p850});
  EXPECT_TRUE(isEqual(run("reduce_stdev", {.inputs = {x}}), f64.scalar(0x1p849)));
}

TEST(moments, FitAlthoughTheSumOfSquaresDoesNot) {
  const NDArray x = f64({0, 0x1p512, 0, 0x1p512});
  const Arrays outputs = runAll("moments", {.inputs = {x}});
  EXPECT_TRUE(isEqual(outputs[0], f64.scalar(0x1p511)));
  EXPECT_TRUE(isEqual(outputs[1], f64.scalar(0x1p1022)));
}

TEST(euclidean_distance, WorksAtAnyScale) {
  for (const NDArray& y : {otherRows(), f64({1, 2, -6})}) {
    expectAtAnyScale("euclidean_distance", {{someRows(), y}, {}, {1}}, {{1}, {0, 1}});
    expectAtAnyScale("euclidean_distance_bp", {{someRows(), y, f64({1, 2})}, {}, {1}},
                     {{0, 0}, {0, 1}});
  }
}

TEST(euclidean_distance, SeesATinyGapBesideHugeElements) {
  const Call call = {.inputs = {f64({1e300, 1e-300}), f64({1e300, 0})}};
  EXPECT_TRUE(isEqual(run("euclidean_distance", call), f64.scalar(1e-300)));
}

void expectCosineAtAnyScale(const std::string& op) {
  for (const NDArray& y : {otherRows(), f64({1, 2, -6})}) {
    const Call forward = {{someRows(), y}, {}, {1}};
    expectAtAnyScale(op, forward, {{0}, {0, 1}});
    expectAtAnyScale(op, forward, {{0}, {1}});

    const Call backward = {{someRows(), y, f64({1, 2})}, {}, {1}};
    expectAtAnyScale(op + "_bp", backward, {{-1, -1}, {0, 1}});
    expectAtAnyScale(op + "_bp", backward, {{-1, 0}, {0}});
  }
}

TEST(cosine_similarity, WorksAtAnyScale) {
  expectCosineAtAnyScale("cosine_similarity");
}

TEST(cosine_distance, WorksAtAnyScale) {
  expectCosineAtAnyScale("cosine_distance");
}

}  // namespace
}  // namespace sd::test
