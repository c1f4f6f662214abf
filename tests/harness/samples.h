// Sample calls, from which tests/every_op/ makes each op's generic tests:
//
//   SAMPLES(elu) {
//     s.add({.inputs = {s.data({2, s.n})}, .floats = {0.5}});
//   }
//
// The body is run for many sizes `s.n`, from 0 up, and for each dtype `s.type` that the op admits.
// An op that is another's gradient needs no samples: it gets that op's.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "harness/calls.h"

namespace sd::test {

/// What the generic tests expect of a sample, unless it is excused.
enum class Expectation : unsigned {
  /// Narrow dtypes give the values of the widest one of their kind.
  SameValuesInEveryType = 1,
  GradientMatchesDifferences = 2,
  NoAllocationWhenRunAgain = 4,
};

struct Sample {
  /// `reason` is for the reader.
  Sample& without(Expectation expectation, [[maybe_unused]] const char* reason) {
    excused |= static_cast<unsigned>(expectation);
    return *this;
  }

  /// For a call that magnifies rounding errors.
  Sample& loosenedBy(double factor) {
    looseness = factor;
    return *this;
  }

  bool expects(Expectation expectation) const {
    return (excused & static_cast<unsigned>(expectation)) == 0;
  }

  Call call;
  unsigned excused = 0;
  double looseness = 1;
};

class Sampler {
 public:
  Sampler(LongType size, DataType dataType) : n(size), type(dataType) {}

  Sample& add(Call call) { return samples_.emplace_back(Sample{std::move(call)}); }

  /// Seeded values of `type`: floats in (-2, 2), small integers that are not 0, or bools.
  NDArray data(DimSpan dims);

  /// The same in [low, high), or for integers in [ceil(low), floor(high)].
  NDArray data(DimSpan dims, double low, double high);

  /// Integers in [0, limit), whatever `type` is.
  NDArray indices(DimSpan dims, LongType limit, DataType as = INT64);

  NDArray mask(DimSpan dims) { return indices(dims, 2, BOOL); }

  std::vector<Sample> take() { return std::move(samples_); }

  const LongType n;
  const DataType type;

 private:
  NDArray generate(DimSpan dims, DataType as, const std::function<double(double)>& fromUniform);

  std::vector<Sample> samples_;
  std::mt19937_64 engine_{2024};  // NOLINT(cert-msc51-cpp): the same samples on every run
};

using SampleFunction = void (*)(Sampler&);

bool registerSamples(const char* op, SampleFunction function);
bool hasOwnSamples(const std::string& op);

/// The op's own samples, or else those of the ops that it differentiates.
std::vector<Sample> samplesOf(const std::string& op, LongType size, DataType type);

/// The ops that name `op` as their gradient.
std::vector<std::string> opsDifferentiatedBy(const std::string& op);

}  // namespace sd::test

#define SAMPLES(OP)                                     \
  static void OP##_samples(::sd::test::Sampler&);       \
  [[maybe_unused]] static const bool OP##_has_samples = \
      ::sd::test::registerSamples(#OP, &OP##_samples);  \
  static void OP##_samples(::sd::test::Sampler& s)

/// For siblings that take the same calls: SAMPLES_FROM(add, broadcastPairs);
#define SAMPLES_FROM(OP, FUNCTION) \
  [[maybe_unused]] static const bool OP##_has_samples = ::sd::test::registerSamples(#OP, FUNCTION)
