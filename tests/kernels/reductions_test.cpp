#include <algorithm>
#include <numeric>

#include "harness/settings.h"
#include "kernels/reducing/extremes.h"
#include "kernels/reducing/moments.h"
#include "kernels/reducing/reduce.h"
#include "kernels/reducing/scan.h"
#include "kernels/slice_cases.h"

namespace sd::test {
namespace {

using kernels::Extreme;
using kernels::Fold;

void expectEachSlice(const NDArray& results, const NDArray& x, AxisSet axes,
                     const std::function<double(const Values&)>& formula, double tolerance = 0) {
  const Values actual = valuesOf(results);
  const std::vector<Values> slices = slicesOf(x, axes);
  ASSERT_EQ(actual.size(), slices.size());
  for (std::size_t k = 0; k < slices.size(); ++k) {
    ASSERT_NEAR(actual[k], formula(slices[k]), tolerance) << "slice " << k;
  }
}

double totalOf(const Values& values) {
  return std::reduce(values.begin(), values.end());
}

TEST(ReduceKernel, FoldsEverySlice) {
  forEachSliceCase([](const NDArray& x, AxisSet axes) {
    const NDArray sums = onePerSlice(x, axes, FLOAT32);
    kernels::reduce(Fold::Sum, x, axes, sums);
    expectEachSlice(sums, x, axes, totalOf);
    expectEachSlice(kernels::reduced(Fold::Min, x, axes), x, axes,
                    [](const Values& v) { return *std::min_element(v.begin(), v.end()); });
  });
}

TEST(ReduceKernel, KeepsLongSumsAccurate) {
  for (const Dims& dims : {Dims{3000000, 1}, Dims{100000, 20}}) {
    const NDArray sums = kernels::reduced(Fold::Sum, f32.filled(dims, 0.1), AxisSet::of({0}, 2));
    EXPECT_TRUE(isClose(sums, f32.filled({1, dims[1]}, 0.1 * static_cast<double>(dims[0]))));
  }
}

TEST(ReduceKernel, PassesOnOrSkipsNan) {
  const NDArray x = f32.counting({100});
  x.p(70, kNan);
  forEachVectorTarget([&] {
    EXPECT_TRUE(isEqual(kernels::reduced(Fold::Max, x, AxisSet::all(1)), f32({kNan})));
    EXPECT_TRUE(isEqual(kernels::reduced(Fold::MaxNumber, x, AxisSet::all(1)), f32({99})));
  });
}

TEST(ExtremesKernel, FindsTheFirstExtreme) {
  forEachSliceCase([](const NDArray& x, AxisSet axes) {
    const NDArray positions = onePerSlice(x, axes, INT64);
    kernels::locateExtremes(Extreme::Largest, x, axes, positions);
    expectEachSlice(positions, x, axes, [](const Values& v) {
      return static_cast<double>(std::max_element(v.begin(), v.end()) - v.begin());
    });

    kernels::locateExtremes(Extreme::SmallestMagnitude, x, axes, positions);
    expectEachSlice(positions, x, axes, [](const Values& v) {
      const auto isNearer = [](double a, double b) { return std::abs(a) < std::abs(b); };
      return static_cast<double>(std::min_element(v.begin(), v.end(), isNearer) - v.begin());
    });
  });
}

TEST(MomentsKernel, MatchesTwoPasses) {
  forEachSliceCase([](const NDArray& x, AxisSet axes) {
    const auto meanOf = [](const Values& v) { return totalOf(v) / static_cast<double>(v.size()); };
    const auto varianceOf = [&](Values v) {
      const double mean = meanOf(v);
      for (double& value : v) value = (value - mean) * (value - mean);
      return meanOf(v);
    };

    const NDArray means = onePerSlice(x, axes, DOUBLE);
    const NDArray variances = means.like();
    kernels::moments(x, axes, {}, variances, &means);
    expectEachSlice(means, x, axes, meanOf, 1e-10);
    expectEachSlice(variances, x, axes, varianceOf, 1e-6);
  });
}

TEST(ScanKernel, RunsThroughEverySlice) {
  forEachSliceCase([](const NDArray& x, AxisSet axes) {
    std::vector<Values> forward = slicesOf(x, axes);
    std::vector<Values> backward = forward;
    for (Values& v : forward) std::partial_sum(v.begin(), v.end(), v.begin());
    for (Values& v : backward) {
      const Values terms = v;
      std::exclusive_scan(terms.rbegin(), terms.rend(), v.rbegin(), 0.0);
    }

    const NDArray y('c', x.dims(), FLOAT32);
    kernels::scan(kernels::Running::Sum, {}, x, axes, y);
    EXPECT_TRUE(slicesOf(y, axes) == forward);
    kernels::scan(kernels::Running::Sum, {.isExclusive = true, .isReversed = true}, x, axes, y);
    EXPECT_TRUE(slicesOf(y, axes) == backward);
  });
}

}  // namespace
}  // namespace sd::test
