#include "every_op/generic_test.h"

#include <algorithm>
#include <cmath>

namespace sd::test {
namespace {

/// Sums cancel, so an error is measured against the largest element.
double largestFinite(const NDArray& array) {
  double largest = 1;
  if (!isFloat(array.dataType())) return largest;

  for (const double value : valuesOf(array)) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

double roundingOf(DataType type) {
  return (isHalfPrecision(type) ? 4 : 64) * epsilonOf(type);
}

}  // namespace

std::vector<GenericTest>& genericTests() {
  static std::vector<GenericTest> tests;
  return tests;
}

bool hasSamples(const std::string& op) {
  return hasOwnSamples(op) || std::ranges::any_of(opsDifferentiatedBy(op), hasOwnSamples);
}

bool admits(const std::string& op, const Call& call) {
  const ops::OpDescriptor* rules = opNamed(op).getOpDescriptor();
  for (int k = 0; k < std::ssize(call.inputs); ++k) {
    if (!rules->inputTypes(k).admits(call.inputs[k].dataType())) return false;
  }
  return true;
}

std::vector<Sample> usualSamples(const std::string& op, LongType size) {
  for (const DataType type : {FLOAT32, INT32, BOOL}) {
    const std::vector<Sample> probes = samplesOf(op, kUsualSize, type);
    const auto isAdmitted = [&](const Sample& sample) { return admits(op, sample.call); };
    if (!probes.empty() && std::ranges::all_of(probes, isAdmitted)) {
      return samplesOf(op, size, type);
    }
  }
  ADD_FAILURE() << op << " has no samples that it admits in float32, int32 or bool";
  return {};
}

void expectAlike(const Arrays& actual, const Arrays& expected, const Sample& sample,
                 DataType precision) {
  ASSERT_EQ(actual.size(), expected.size()) << textOf(sample.call);

  for (std::size_t k = 0; k < actual.size(); ++k) {
    const double rounding = std::max(roundingOf(precision), roundingOf(expected[k].dataType()));
    const double tolerance = rounding * sample.looseness * largestFinite(expected[k]);
    EXPECT_TRUE(isClose(actual[k], expected[k], tolerance))
        << "output " << k << " of " << textOf(sample.call);
  }
}

}  // namespace sd::test
