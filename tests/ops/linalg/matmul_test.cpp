#include <array>

#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

SAMPLES(matmul) {
  s.add({.inputs = {s.data({s.n, 7}), s.data({7, s.n})}});
  s.add({.inputs = {s.data({s.n, 3}), s.data({4, s.n})}, .floats = {2}, .ints = {1, 1}});
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({2, 4, 3})}, .ints = {0, 1, 1}});
  s.add({.inputs = {s.data({s.n}), s.data({s.n})}, .floats = {3}});
  s.add({.inputs = {s.data({s.n}), s.data({3, s.n})}, .ints = {1, 1}});
  s.add({.inputs = {s.data({s.n, 3}), s.data({3})}, .ints = {0, 0, 1}});
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({3, 4})}});
  s.add({.inputs = {s.data({2, 1, 3, s.n}), s.data({3, 3, 2})}, .floats = {2}, .ints = {1, 0, 1}});
  s.add({.inputs = {s.data({s.n}), s.data({2, s.n, 3})}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({s.n})}});
}

TEST(matmul, BroadcastsTheBatchAxes) {
  const NDArray rows = f32({2, 1, 1, 2}, {1, 2, 3, 4});
  const NDArray columns = f32({2, 2, 1}, {1, 0, 10, 1});
  EXPECT_TRUE(
      isEqual(run("matmul", {.inputs = {rows, columns}}), f32({2, 2, 1, 1}, {1, 12, 3, 34})));
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {f32({1, 2}), columns}}), f32({2, 1}, {1, 12})));
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {rows, f32({1, 2})}}), f32({2, 1, 1}, {5, 11})));
}

TEST(matmul, MultipliesMatricesAndVectors) {
  const NDArray x = f32({2, 3}, {1, 2, 3, 4, 5, 6});
  const NDArray v = f32({1, 0, -1});
  EXPECT_TRUE(
      isEqual(run("matmul", {.inputs = {x, x}, .ints = {0, 1}}), f32({2, 2}, {14, 32, 32, 77})));
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {x, v}}), f32({-2, -2})));
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {v, x}, .ints = {1, 1}}), f32({-2, -2})));
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {v, v}}), f32.scalar(2)));
}

TEST(matmul, AddsToTheOutput) {
  Arrays z = {f32({1, 2}, {10, 20})};
  runInto("matmul", {.inputs = {f32({1, 1}, {3}), f32({1, 2}, {1, 2})}, .floats = {2, 0.5}}, z);
  EXPECT_TRUE(isEqual(z[0], f32({1, 2}, {11, 22})));

  Arrays wide = {f32.filled({1, 600}, 10)};
  runInto("matmul", {.inputs = {f32({1, 1}, {3}), f32.filled({1, 600}, 2)}, .floats = {2, 0.5}},
          wide);
  EXPECT_TRUE(isEqual(wide[0], f32.filled({1, 600}, 17)));
}

TEST(matmul, TakesANewOutputToHoldZeros) {
  Context block;
  load(block, {.inputs = {f32({1, 2}), f32({3, 4})}, .floats = {1, 1}});
  execute("matmul", block);
  execute("matmul", block);
  EXPECT_TRUE(isEqual(block.output(0), f32.scalar(11)));
}

TEST(matmul, GivesZerosForAnEmptySum) {
  EXPECT_TRUE(isEqual(run("matmul", {.inputs = {f32.zeros({2, 0}), f32.zeros({0, 3})}}),
                      f32.zeros({2, 3})));
}

TEST(matmul, KeepsIntegersExact) {
  const LongType large = (LongType{1} << 53) + 1;
  EXPECT_TRUE(
      isEqual(run("matmul", {.inputs = {i64({large, 1}), i64({1, 2})}}), i64.scalar(large + 2)));
}

TEST(matmul, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({2, 3});
  EXPECT_TRUE(refuses("matmul", {.inputs = {x, x}}, "inner lengths 3 and 2"));
  EXPECT_TRUE(refuses("matmul", {.inputs = {x, f32.scalar(1)}}, "scalars"));
  EXPECT_TRUE(refuses("matmul", {.inputs = {f32.zeros({2, 1, 1}), f32.zeros({3, 1, 1})}},
                      "must broadcast"));
  EXPECT_TRUE(refuses("matmul", {.inputs = {x, f64.zeros({3, 2})}}, "one dtype"));
}

/// Small integers, whose sums are exact in any order.
NDArray exactFactor(DimSpan dims) {
  return Sampler(0, INT32).indices(dims, 7, INT32);
}

TEST(matmul, AgreesWithIntegersInEveryKernel) {
  const auto extents = std::to_array<std::array<LongType, 3>>({{1, 300, 333},
                                                               {1, 203, 1301},
                                                               {3, 5000, 9},
                                                               {7, 20, 1},
                                                               {13, 1, 65},
                                                               {64, 64, 64},
                                                               {61, 270, 290}});

  for (const auto [m, k, n] : extents) {
    const NDArray x = exactFactor({m, k});
    const NDArray y = exactFactor({k, n});
    const NDArray expected = run("matmul", {.inputs = {x, y}});

    for (int layouts = 0; layouts < 8; ++layouts) {
      const DataType type = layouts < 4 ? FLOAT32 : DOUBLE;
      const Call call = {.inputs = {x.cast(type).dup(layouts % 2 == 0 ? 'c' : 'f'),
                                    y.cast(type).dup(layouts % 4 < 2 ? 'c' : 'f')}};
      forEachVectorTarget(
          [&] { EXPECT_TRUE(isEqual(run("matmul", call).cast(INT32), expected)) << textOf(call); });
    }
  }
}

TEST(matmul_bp, SpreadsASingleGradient) {
  const Arrays grads =
      runAll("matmul_bp", {.inputs = {f32({2, 1}, {1, 2}), f32({1, 2}, {3, 4}), f32.scalar(2)}});
  EXPECT_TRUE(isEqual(grads[0], f32({2, 1}, {14, 14})));
  EXPECT_TRUE(isEqual(grads[1], f32({1, 2}, {6, 6})));
}

TEST(matmul_bp, TakesTwoRowsAsADotProduct) {
  const Arrays grads =
      runAll("matmul_bp", {.inputs = {f32({1, 2}, {1, 2}), f32({1, 2}, {3, 4}), f32.scalar(2)}});
  EXPECT_TRUE(isEqual(grads[0], f32({1, 2}, {6, 8})));
  EXPECT_TRUE(isEqual(grads[1], f32({1, 2}, {2, 4})));
}

}  // namespace
}  // namespace sd::test
