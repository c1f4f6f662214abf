#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "every_op/generic_test.h"
#include "ndops/op_registrator.h"

namespace sd::test {
namespace {

class GenericTestOfOp : public testing::Test {
 public:
  GenericTestOfOp(GenericTest test, std::string op) : test_(test), op_(std::move(op)) {}

  void TestBody() override { test_.body(op_); }

 private:
  GenericTest test_;
  std::string op_;
};

void addGenericTests(const std::string& op) {
  for (const GenericTest& test : genericTests()) {
    if (!test.appliesTo(op)) continue;

    // Returning the base class lets these share a suite with the op's plain TESTs.
    testing::RegisterTest(op.c_str(), test.name, nullptr, nullptr, __FILE__, __LINE__,
                          [=]() -> testing::Test* { return new GenericTestOfOp(test, op); });
  }
}

}  // namespace
}  // namespace sd::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (const char* name : sd::ops::OpRegistrator::getInstance().getAllNames()) {
    if (*sd::test::opNamed(name).getOpName() == name) sd::test::addGenericTests(name);
  }
  return RUN_ALL_TESTS();
}
