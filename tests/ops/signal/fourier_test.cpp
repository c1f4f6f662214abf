#include <complex>
#include <numbers>

#include "harness/op_test.h"

namespace sd::test {
namespace {

void addTransform(Sampler& s, Call call) {
  s.add(std::move(call))
      .without(Expectation::NoAllocationWhenRunAgain, "KISS FFT makes its tables");
}

SAMPLES(fft) {
  addTransform(s, {.inputs = {s.data({2, s.n, 2})}});
  addTransform(s, {.inputs = {s.data({23, s.n, 1}), i64({0})}, .bools = {false, true}});
  addTransform(s, {.inputs = {s.data({s.n, 5, 2}), i64({1}), i64({3})}, .bools = {true}});
  addTransform(s, {.inputs = {s.data({s.n, 4, 2})}, .bools = {true, true}});
  addTransform(s, {.inputs = {s.data({6, 2}), i32({0}), i32({7})}, .bools = {true, true}});
}

TEST(fft, EqualsTheSumsOfItsDefinitionAtAnyLength) {
  for (const LongType n : {1, 2, 7, 12, 23, 58, 77, 127}) {
    const NDArray x = Sampler(0, DOUBLE).data({n, 2});
    const NDArray expected = x.like();
    const auto* values = reinterpret_cast<const std::complex<double>*>(x.data<double>());
    auto* sums = reinterpret_cast<std::complex<double>*>(expected.data<double>());
    for (LongType k = 0; k < n; ++k) {
      for (LongType j = 0; j < n; ++j) {
        sums[k] += values[j] * std::polar(1.0, -2 * std::numbers::pi * (j * k % n) / n);
      }
    }
    EXPECT_TRUE(isClose(run("fft", {.inputs = {x}}), expected, 1e-12)) << n;
    EXPECT_TRUE(isClose(run("fft", {.inputs = {expected}, .bools = {true}}), x, 1e-12)) << n;
  }
}

TEST(fft, RestoresARealSignalFromOneSideEvenOfALargePrimeLength) {
  for (const LongType n : {6, 9, 65537}) {
    const NDArray x = Sampler(0, DOUBLE).data({n, 1});
    const NDArray bins = run("fft", {.inputs = {x}, .bools = {false, true}});
    EXPECT_EQ(bins.sizeAt(0), n / 2 + 1);

    const Call back = {.inputs = {bins, i64({0}), i64({n})}, .bools = {true, true}};
    EXPECT_TRUE(isClose(run("fft", back), x, 1e-12)) << n;
  }
}

TEST(fft, CutsOrPadsTheAxis) {
  const NDArray x = f32({3, 1, 1}, {1, 2, 3});
  EXPECT_TRUE(
      isClose(run("fft", {.inputs = {x, i64({0}), i64({2})}}), f32({2, 1, 2}, {3, 0, -1, 0})));
  EXPECT_TRUE(isClose(run("fft", {.inputs = {x, i64({-3}), i64({4})}}),
                      f32({4, 1, 2}, {6, 0, -2, -2, 2, 0, -2, 2})));
}

TEST(fft, RefusesAxesAndLengthsThatDoNotFit) {
  EXPECT_TRUE(refuses("fft", {.inputs = {f32.zeros({4, 3})}}, "last axis of 1 or 2"));
  EXPECT_TRUE(refuses("fft", {.inputs = {f32.zeros({4, 2}), i64({-1})}}, "complex"));
  EXPECT_TRUE(refuses("fft", {.inputs = {f32.zeros({4, 2}), i64({0}), i64({0})}}, "positive"));
}

SAMPLES(stft) {
  addTransform(s, {.inputs = {s.data({2, s.n + 5}), i64({2}), s.data({5})}});
  addTransform(
      s, {.inputs = {s.data({s.n, 9, 2}), i64({4}), s.data({3}), i64({3})}, .bools = {false}});
  addTransform(s, {.inputs = {s.data({s.n, 4, 1}), i64({1})}});
}

TEST(stft, TransformsEachWholeFrameTimesTheWindow) {
  const NDArray x = f32.counting({1, 7}, 1);
  EXPECT_TRUE(isClose(run("stft", {.inputs = {x, i64({3}), f32({1, 10})}}),
                      f32({1, 2, 2, 2}, {21, 0, -19, 0, 54, 0, -46, 0})));
  EXPECT_TRUE(isClose(run("stft", {.inputs = {x, i64({9}), f32.zeros({0}), i64({4})}}),
                      f32({1, 1, 3, 2}, {10, 0, -2, 2, -2, 0})));
  EXPECT_TRUE(refuses("stft", {.inputs = {x, i64({1}), f32.zeros({8})}}, "frame of 8"));
}

TEST(fft, GivesARealSignalRealFirstAndMiddleBins) {
  Sampler s(0, FLOAT32);
  for (const LongType n : {14, 46}) {
    const NDArray y = run("fft", {.inputs = {s.data({1, n, 1})}});
    EXPECT_EQ(y.e<double>(0, 0, 1), 0);
    EXPECT_EQ(y.e<double>(0, n / 2, 1), 0);
  }
}

TEST(stft, KeepsTheDigitsOfWeakBins) {
  // The window's spectrum is 0 at bin 1 but for its last digit.
  const NDArray window = f32({1, 1, 1 + 0x1p-23, 1});
  const NDArray y = run("stft", {.inputs = {f32.filled({1, 4}, 0.7), i64({4}), window}});
  EXPECT_NEAR(y.e<double>(0, 0, 1, 0) / 0x1p-23, -0.7, 1e-6);
}

}  // namespace
}  // namespace sd::test
