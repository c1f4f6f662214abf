#include <cstdio>

#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

void smallPrint(Sampler& s) {
  s.add({.inputs = {s.data({std::min<LongType>(s.n, 2)}), utf8.scalar("sample")}})
      .without(Expectation::NoAllocationWhenRunAgain, "it builds a line of text");
}

/// Keeps what these ops print during their tests, generic ones too, out of the log unless one
/// fails.
class PrintCapture : public testing::EmptyTestEventListener {
  static bool prints(const testing::TestInfo& test) {
    const std::string_view op = test.test_suite_name();
    return op.starts_with("print_") && opNamed(op).describe().facts().prints;
  }

  void OnTestStart(const testing::TestInfo& test) override {
    if (prints(test)) testing::internal::CaptureStdout();
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (!prints(test)) return;

    const std::string text = testing::internal::GetCapturedStdout();
    if (test.result()->Failed()) std::fputs(text.c_str(), stdout);
  }
};

[[maybe_unused]] const bool kCapturesPrinting =
    (testing::UnitTest::GetInstance()->listeners().Append(new PrintCapture), true);

std::string printedBy(const char* op, const Call& call) {
  run(op, call);
  std::string text = testing::internal::GetCapturedStdout();
  testing::internal::CaptureStdout();
  return text;
}

SAMPLES_FROM(print_variable, smallPrint);

TEST(print_variable, PrintsTheMessageAsItIsAndTheValues) {
  EXPECT_EQ(printedBy("print_variable",
                      {.inputs = {f32({2, 2}, {0.1, -2, kInf, 4}), utf8.scalar("%s {}")}}),
            "%s {}: [[0.1, -2], [inf, 4]]\n");
  EXPECT_EQ(printedBy("print_variable", {.inputs = {u64.scalar(~0ULL)}}), "18446744073709551615\n");
  EXPECT_EQ(printedBy("print_variable", {.inputs = {utf16({"é", ""})}}), "[\"é\", \"\"]\n");
}

SAMPLES_FROM(print_affinity, smallPrint);

TEST(print_affinity, PrintsTheNodeAndTheSize) {
  EXPECT_TRUE(printedBy("print_affinity", {.inputs = {f32.zeros({2, 3})}})
                  .starts_with("node 1: 24 bytes at 0x"));
}

}  // namespace
}  // namespace sd::test
