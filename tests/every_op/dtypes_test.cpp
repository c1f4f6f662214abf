// Every dtype that an op admits works, and agrees with the widest of its kind.
#include "every_op/generic_test.h"

namespace sd::test {
namespace {

DataType widestLike(DataType type) {
  if (isFloat(type)) return DOUBLE;
  if (isUnsigned(type)) return UINT64;
  return isInteger(type) ? INT64 : type;
}

/// `call` with its own values, in the dtypes of `model`.
Call retyped(const Call& call, const Call& model) {
  Call result = model;
  for (std::size_t k = 0; k < call.inputs.size(); ++k) {
    if (call.inputs[k].dataType() == model.inputs[k].dataType()) continue;
    result.inputs[k] = call.inputs[k].cast(model.inputs[k].dataType());
  }
  return result;
}

GENERIC_TEST(RunsInEveryDeclaredType, hasSamples) {
  int admitted = 0;
  for (const DataType type : {ALL_NUMBERS_AND_BOOL}) {
    SCOPED_TRACE(nameOf(type));
    const std::vector<Sample> samples = samplesOf(op, kUsualSize, type);
    const std::vector<Sample> wide = samplesOf(op, kUsualSize, widestLike(type));

    for (std::size_t k = 0; k < samples.size(); ++k) {
      const Sample& sample = samples[k];
      if (!admits(op, sample.call)) continue;

      ++admitted;
      Arrays actual;
      ASSERT_NO_THROW(actual = runAll(op, sample.call)) << textOf(sample.call);

      const bool isComparable = sample.expects(Expectation::SameValuesInEveryType) &&
                                wide.size() == samples.size() && admits(op, wide[k].call);
      if (!isComparable) continue;

      Arrays expected = runAll(op, retyped(sample.call, wide[k].call));
      for (std::size_t j = 0; j < expected.size() && j < actual.size(); ++j) {
        if (expected[j].dataType() == actual[j].dataType()) continue;
        expected[j] = expected[j].cast(actual[j].dataType());
      }
      expectAlike(actual, expected, sample, type);
    }
  }
  EXPECT_GT(admitted, 0);
}

}  // namespace
}  // namespace sd::test
