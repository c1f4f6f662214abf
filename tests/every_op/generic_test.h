// A generic test is written once, and main() adds it to the suite of each op that it applies to.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "harness/arrays.h"
#include "harness/calls.h"
#include "harness/samples.h"

namespace sd::test {

struct GenericTest {
  const char* name;
  void (*body)(const std::string& op);
  bool (*appliesTo)(const std::string& op);
};

std::vector<GenericTest>& genericTests();

/// A size for samples that is neither degenerate nor slow.
inline constexpr LongType kUsualSize = 5;

/// Its own, or those of an op that it differentiates.
bool hasSamples(const std::string& op);

/// The op's rules admit the dtype of every input.
bool admits(const std::string& op, const Call& call);

/// The samples in the first of float32, int32 and bool that the op admits.
std::vector<Sample> usualSamples(const std::string& op, LongType size = kUsualSize);

/// Expects two lists of outputs to be equal but for rounding in `precision`, or in their own
/// dtypes.
void expectAlike(const Arrays& actual, const Arrays& expected, const Sample& sample,
                 DataType precision = DOUBLE);

}  // namespace sd::test

#define GENERIC_TEST(NAME, APPLIES_TO)                                 \
  void NAME(const std::string& op);                                    \
  [[maybe_unused]] const bool NAME##_is_listed =                       \
      (genericTests().push_back({#NAME, &NAME, &(APPLIES_TO)}), true); \
  void NAME(const std::string& op)
