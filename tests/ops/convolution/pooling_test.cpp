#include <algorithm>
#include <numeric>

#include "harness/scaling.h"
#include "ops/convolution/windows.h"

namespace sd::test {
namespace {

/// The result of one window, given its cells, and its slope in each of them.
struct PooledWindow {
  double value;
  std::vector<double> slopes;
};

using PoolRule = std::function<PooledWindow(const std::vector<double>& cells)>;

PooledWindow firstMaximumOf(const std::vector<double>& cells) {
  const auto greatest = std::ranges::max_element(cells);
  std::vector<double> slopes(cells.size());
  slopes[greatest - cells.begin()] = 1;
  return {*greatest, slopes};
}

/// With a divisor of 0, the cells are counted.
PoolRule sumOver(double divisor) {
  return [divisor](const std::vector<double>& cells) {
    const double share = 1 / (divisor != 0 ? divisor : static_cast<double>(cells.size()));
    return PooledWindow{std::reduce(cells.begin(), cells.end()) * share,
                        std::vector(cells.size(), share)};
  };
}

PoolRule normOf(double p) {
  return [p](const std::vector<double>& cells) {
    double total = 0;
    for (const double cell : cells) total += std::pow(std::abs(cell), p);

    PooledWindow result = {std::pow(total, 1 / p), {}};
    for (const double cell : cells) {
      result.slopes.push_back(
          cell == 0 ? 0 : std::pow(std::abs(cell) / result.value, p) * result.value / cell);
    }
    return result;
  };
}

/// `op` and its _bp op follow `rule` in both formats. `own` is the argument after the window.
void expectPooling(const std::string& op, const WindowCase& window, LongType own,
                   const PoolRule& rule) {
  const NDArray x = wholeNumbers(window.inputDims(2, 19));
  const NDArray g = wholeNumbers(window.outputDims(2, 19));
  const NDArray y = f64.zeros(g.dims());
  const NDArray dx = f64.zeros(x.dims());

  std::vector<Ints> pixelsOfWindows(g.strideAt(1));
  for (const WindowLink link : window.links()) pixelsOfWindows[link.output].push_back(link.input);

  for (LongType k = 0; k < y.lengthOf(); ++k) {
    const LongType plane = k / g.strideAt(1) * x.strideAt(1);
    const Ints& pixels = pixelsOfWindows[k % g.strideAt(1)];
    std::vector<double> cells;
    for (const LongType pixel : pixels) cells.push_back(x.data<double>()[plane + pixel]);

    const PooledWindow pooled = rule(cells);
    y.data<double>()[k] = pooled.value;
    for (std::size_t j = 0; j < pixels.size(); ++j) {
      dx.data<double>()[plane + pixels[j]] += pooled.slopes[j] * g.data<double>()[k];
    }
  }

  for (const LongType format : {0, 1}) {
    Call call = {.inputs = {inDataFormat(x, format, FLOAT32)},
                 .ints = window.arguments({own, format})};
    SCOPED_TRACE(textOf(call));
    EXPECT_TRUE(isClose(run(op, call), inDataFormat(y, format, FLOAT32)));
    call.inputs.push_back(inDataFormat(g, format, FLOAT32));
    EXPECT_TRUE(isClose(run(op + "_bp", call), inDataFormat(dx, format, FLOAT32), 1e-5));
  }
}

std::vector<WindowCase> flatPoolWindows() {
  return {{{{24, 2, 2}, {24, 2, 2}}},         {{{8, 2, 2}, {9, 2, 2}}},
          {{{9, 3, 2, 1, 2}, {11, 2, 3, 1}}}, {{{7, 3, 2}, {37, 3, 2}}, kSameMode},
          {{{5, 2}, {35, 3}}, kSameMode},     {{{10, 3, 3, 1}, {100, 3, 3, 1}}},
          {{{65, 3, 2, 1}, {67, 3, 2, 1}}},   {{{8, 1, 4}, {6, 6}}, kSameMode}};
}

WindowCase deepPoolWindow() {
  return {{{5, 2, 2, 1}, {6, 3, 1, 0, 2}, {7, 3, 2, 1}}};
}

/// Two pixels high, so that a 2x2 window of stride 2 takes the cells four at a time.
Call poolingOfFours(const NDArray& cells, LongType own = 0) {
  return {.inputs = {views::reshape(cells, {cells.lengthOf() / 4, 1, 2, 2})},
          .ints = {2, 2, 2, 2, 0, 0, 1, 1, 0, own}};
}

void addPoolSamples(Sampler& s, LongType own) {
  s.add({.inputs = {s.data({2, s.n, 5, 4})}, .ints = {3, 2, 2, 1, 1, 0, 1, 2, kValidMode, own}});
  s.add({.inputs = {s.data({2, 3, 4, s.n})}, .ints = {2, 2, 2, 2, 0, 0, 1, 1, kSameMode, own}});
  s.add({.inputs = {s.data({2, 4, 5, s.n})}, .ints = {2, 3, 1, 2, 0, 0, 1, 1, kSameMode, own, 1}});
}

void addMaxPoolSamples(Sampler& s) {
  addPoolSamples(s, 0);
}

void addDeepPoolSamples(Sampler& s) {
  s.add({.inputs = {s.data({1, s.n, 5, 6, 7})}, .ints = deepPoolWindow().arguments({0})});
  s.add({.inputs = {s.data({1, 5, 6, 7, s.n})}, .ints = deepPoolWindow().arguments({1, 1})});
}

SAMPLES_FROM(maxpool2d, addMaxPoolSamples);

TEST(maxpool2d, TakesTheFirstMaximumOfEachWindow) {
  for (const WindowCase& window : flatPoolWindows()) {
    expectPooling("maxpool2d", window, 0, firstMaximumOf);
  }
}

TEST(maxpool2d, SkipsNanAndKeepsTheLowestValues) {
  const NDArray cells =
      f32({kNan, -3, kNan, -2, -kInf, -kInf, kNan, -kInf, kNan, kNan, kNan, kNan});
  EXPECT_TRUE(
      isEqual(run("maxpool2d", poolingOfFours(cells)), f32({3, 1, 1, 1}, {-2, -kInf, kNan})));
  EXPECT_TRUE(isEqual(run("maxpool2d", poolingOfFours(u8.zeros({4}))), u8.zeros({1, 1, 1, 1})));
  EXPECT_TRUE(isEqual(run("maxpool2d", poolingOfFours(i8.filled({4}, -128))),
                      i8.filled({1, 1, 1, 1}, -128)));
}

TEST(maxpool2d, KeepsLargeIntegersExact) {
  constexpr LongType kLarge = LongType{1} << 60;
  EXPECT_TRUE(isEqual(run("maxpool2d", poolingOfFours(i64({kLarge, kLarge + 1, 0, -1}))),
                      i64.filled({1, 1, 1, 1}, kLarge + 1)));
}

TEST(maxpool2d_bp, IgnoresWindowsInThePadding) {
  const Call call = {.inputs = {f32.zeros({1, 1, 1, 1}), f32.counting({1, 1, 3, 3})},
                     .ints = {1, 1, 1, 1, 1, 1, 1, 1, 0, 0}};
  EXPECT_TRUE(isEqual(run("maxpool2d_bp", call), f32({1, 1, 1, 1}, {4})));
}

TEST(maxpool2d_bp, RefusesAGradientOfAnotherDtype) {
  Call call = poolingOfFours(f32.zeros({4}));
  call.inputs.push_back(f64.zeros({1, 1, 1, 1}));
  EXPECT_TRUE(refuses("maxpool2d_bp", call, "grad must be float32"));
}

SAMPLES_FROM(maxpool3dnew, addDeepPoolSamples);

TEST(maxpool3dnew, TakesTheFirstMaximumOfEachWindow) {
  expectPooling("maxpool3dnew", deepPoolWindow(), 0, firstMaximumOf);
}

SAMPLES(avgpool2d) {
  for (const LongType divisorMode : {0, 1, 2}) addPoolSamples(s, divisorMode);
}

TEST(avgpool2d, DividesAsItsModeSays) {
  for (const WindowCase& window : flatPoolWindows()) {
    const auto kernelSize = static_cast<double>(productOf(window.kernelDims(1, 1)));
    expectPooling("avgpool2d", window, 0, sumOver(0));
    expectPooling("avgpool2d", window, 1, sumOver(kernelSize));
    expectPooling("avgpool2d", window, 2, sumOver(1));
  }
}

TEST(avgpool2d, StaysAccurateOverAWholeImage) {
  const Call call = {.inputs = {f32.filled({1, 1, 1000, 1000}, 0.1)},
                     .ints = {1000, 1000, 1, 1, 0, 0, 1, 1, 0, 0}};
  EXPECT_TRUE(isClose(run("avgpool2d", call), f32.filled({1, 1, 1, 1}, 0.1)));
}

SAMPLES_FROM(avgpool3dnew, addDeepPoolSamples);

TEST(avgpool3dnew, DividesAsItsModeSays) {
  expectPooling("avgpool3dnew", deepPoolWindow(), 0, sumOver(0));
  expectPooling("avgpool3dnew", deepPoolWindow(), 1, sumOver(18));
}

SAMPLES(pnormpool2d) {
  for (const LongType p : {1, 2, 3}) addPoolSamples(s, p);
}

TEST(pnormpool2d, TakesTheNormOfEachWindow) {
  for (const WindowCase& window : flatPoolWindows()) {
    for (const int p : {1, 2, 5}) expectPooling("pnormpool2d", window, p, normOf(p));
  }
}

TEST(pnormpool2d, WorksAtAnyScale) {
  for (const LongType p : {2, 30}) {
    Call call = poolingOfFours(f64({3, -7, 7, 1, 0, 0, 0, 0, 1, 0, 2, 0}), p);
    expectAtAnyScale("pnormpool2d", call, {.degrees = {1}});

    call.inputs.push_back(f64.filled({3, 1, 1, 1}, 0.25));
    expectAtAnyScale("pnormpool2d_bp", call, {.degrees = {0}});
  }
}

TEST(pnormpool2d_bp, IsZeroInAWindowOfZeros) {
  Call call = poolingOfFours(f32.zeros({4}), 3);
  call.inputs.push_back(f32.filled({1, 1, 1, 1}, 1));
  EXPECT_TRUE(isEqual(run("pnormpool2d_bp", call), f32.zeros({1, 1, 2, 2})));
}

SAMPLES_FROM(max_pool_with_argmax, addMaxPoolSamples);

TEST(max_pool_with_argmax, GivesPositionsWithinEachImage) {
  const NDArray x = f32({2, 2, 1, 2}, {1, 5, 7, 7, 3, 2, 0, 4});
  const Arrays first =
      runAll("max_pool_with_argmax", {.inputs = {x}, .ints = {1, 2, 1, 1, 0, 0, 1, 1, 0}});
  EXPECT_TRUE(isEqual(first.at(0), f32({2, 2, 1, 1}, {5, 7, 3, 4})));
  EXPECT_TRUE(isEqual(first.at(1), i64({2, 2, 1, 1}, {1, 2, 0, 3})));

  const Arrays last =
      runAll("max_pool_with_argmax",
             {.inputs = {x}, .ints = {2, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1}, .dtypes = {INT32}});
  EXPECT_TRUE(isEqual(last.at(0), f32({2, 1, 1, 2}, {7, 7, 3, 4})));
  EXPECT_TRUE(isEqual(last.at(1), i32({2, 1, 1, 2}, {2, 3, 0, 3})));
}

}  // namespace
}  // namespace sd::test
