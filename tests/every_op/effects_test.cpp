// A model folds and merges the calls of any op that does not say that it draws or prints.
#include "every_op/generic_test.h"

namespace sd::test {
namespace {

struct Observed {
  Arrays outputs;
  bool movedGenerator;
  std::string printed;
};

Observed observe(const std::string& op, const Call& call, const RandomGenerator& generator) {
  Context block;
  load(block, call);
  block.setRng(generator);

  testing::internal::CaptureStdout();
  EXPECT_NO_THROW(execute(op, block));
  const std::string printed = testing::internal::GetCapturedStdout();

  Arrays outputs;
  for (int k = 0; k < block.outputCount(); ++k) outputs.push_back(block.output(k).dup());

  const RandomGenerator& after = block.getRng();
  const bool hasMoved =
      after.rootState() != generator.rootState() || after.nodeState() != generator.nodeState();
  return {std::move(outputs), hasMoved, printed};
}

bool claimsNotToPrint(const std::string& op) {
  return hasSamples(op) && !opNamed(op).describe().facts().prints;
}

GENERIC_TEST(DeclaresItsEffects, claimsNotToPrint) {
  for (const Sample& sample : usualSamples(op)) {
    SCOPED_TRACE(textOf(sample.call));
    const Observed first = observe(op, sample.call, RandomGenerator(119, 5));
    EXPECT_EQ(first.printed, "") << "it prints";
    if (opNamed(op).describe().facts().draws) continue;

    EXPECT_FALSE(first.movedGenerator) << "it draws";
    const Observed second = observe(op, sample.call, RandomGenerator(2027, 31));
    for (std::size_t k = 0; k < first.outputs.size(); ++k) {
      EXPECT_TRUE(isEqual(second.outputs.at(k), first.outputs[k])) << "it reads the generator";
    }
  }
}

}  // namespace
}  // namespace sd::test
