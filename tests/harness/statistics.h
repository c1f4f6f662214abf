// Judging samples. Every test has a fixed seed, so none of them fails by chance.
#pragma once

#include <algorithm>
#include <functional>

#include "harness/op_test.h"

namespace sd::test {

inline constexpr LongType kSampleCount = 20000;

/// Kolmogorov and Smirnov's test, at a level of 0.001.
inline testing::AssertionResult followsDistribution(const NDArray& samples,
                                                    const std::function<double(double)>& cdf) {
  std::vector<double> values = valuesOf(samples);
  std::ranges::sort(values);

  const auto count = static_cast<double>(values.size());
  double distance = 0;
  for (auto run = values.begin(); run != values.end();) {
    const double value = *run;
    if (!std::isfinite(value)) return testing::AssertionFailure() << "a sample is " << value;

    run = std::upper_bound(run, values.end(), value);
    const double share = static_cast<double>(run - values.begin()) / count;
    distance = std::max(distance, std::abs(share - cdf(value)));
  }
  return testing::AssertionResult(distance * std::sqrt(count) < 1.95)
         << "the distribution functions differ by " << distance;
}

inline double standardNormalCdf(double x) {
  return std::erfc(-x / std::sqrt(2.0)) / 2;
}

inline double poissonCdf(double mean, double x) {
  double total = 0;
  for (int k = 0; k <= x; ++k) total += std::exp(k * std::log(mean) - mean - std::lgamma(k + 1));
  return total;
}

/// Whether a second run of one context gives other values than the first.
inline bool differsWhenRunAgain(std::string_view op, const Call& call) {
  Context block;
  load(block, call);
  execute(op, block);
  const NDArray first = block.output(0).dup();
  execute(op, block);
  return !isEqual(block.output(0), first);
}

}  // namespace sd::test
