// Every registered op is described and tested.
#include <algorithm>
#include <regex>
#include <set>

#include "every_op/generic_test.h"

namespace sd::test {
namespace {

using Kind = ops::OpParameter::Kind;
using Arity = ops::OpParameter::Arity;

bool always(const std::string&) {
  return true;
}

int countOwnTests() {
  const testing::TestSuite& suite = *testing::UnitTest::GetInstance()->current_test_suite();

  int count = 0;
  for (int k = 0; k < suite.total_test_count(); ++k) {
    const std::string_view name = suite.GetTestInfo(k)->name();
    count += std::ranges::count(genericTests(), name, &GenericTest::name) == 0 ? 1 : 0;
  }
  return count;
}

void expectDescribed(const ops::OpDescription& description, Kind kind, std::size_t count) {
  const std::vector<ops::OpParameter> described = description.parameters(kind);
  const auto countOf = [&](Arity arity) {
    return std::ranges::count(described, arity, &ops::OpParameter::arity);
  };

  SCOPED_TRACE("parameters of kind " + std::to_string(static_cast<int>(kind)));
  EXPECT_GE(count, countOf(Arity::Required));
  EXPECT_TRUE(count <= described.size() || countOf(Arity::Variadic) > 0);
}

GENERIC_TEST(HasTestsOfItsOwn, always) {
  // Finite differences are a gradient's independent answers.
  EXPECT_TRUE(countOwnTests() > 0 || !opsDifferentiatedBy(op).empty());

  // These work on a graph's variables, which a sample cannot hold.
  const ops::OpKind kind = opNamed(op).signature().kind();
  EXPECT_TRUE(hasSamples(op) || kind == ops::OpKind::List || kind == ops::OpKind::Logic);
}

GENERIC_TEST(IsDescribed, always) {
  const ops::OpDescription description = opNamed(op).describe();
  EXPECT_TRUE(std::string_view(description.summary()).ends_with('.'));
  if (description.gradient() != nullptr) {
    EXPECT_NO_THROW(opNamed(description.gradient()));
  }

  // The names become keywords in Python and flags on the command line.
  static const std::regex keyword("(?!(in|is|from|lambda|out|global|as)$)[a-z][a-z0-9_]*");
  std::set<std::string> names;
  for (const ops::OpParameter& parameter : description.parameters()) {
    EXPECT_TRUE(std::regex_match(parameter.name, keyword)) << parameter.name;
    EXPECT_TRUE(names.insert(parameter.name).second) << parameter.name << " is used twice";
  }
}

GENERIC_TEST(SamplesFitTheDescription, hasSamples) {
  const ops::OpDescription description = opNamed(op).describe();
  for (const Sample& sample : usualSamples(op)) {
    const Call& call = sample.call;
    SCOPED_TRACE(textOf(call));
    expectDescribed(description, Kind::Input, call.inputs.size());
    expectDescribed(description, Kind::Output, runAll(op, call).size());
    expectDescribed(description, Kind::Float, call.floats.size());
    expectDescribed(description, Kind::Int, call.ints.size());
    expectDescribed(description, Kind::Bool, call.bools.size());
    expectDescribed(description, Kind::Dtype, call.dtypes.size());
  }
}

template <class T>
void appendDefaults(const std::vector<ops::OpParameter>& described, std::vector<T>& arguments) {
  while (arguments.size() < described.size()) {
    const std::optional<double> value = described[arguments.size()].defaultValue;
    if (!value) return;

    using Number = std::conditional_t<std::is_enum_v<T>, int, T>;
    arguments.push_back(static_cast<T>(static_cast<Number>(*value)));
  }
}

GENERIC_TEST(HasTheDescribedDefaults, hasSamples) {
  const ops::OpDescription description = opNamed(op).describe();
  for (const Sample& sample : usualSamples(op)) {
    Call spelledOut = sample.call;
    appendDefaults(description.parameters(Kind::Float), spelledOut.floats);
    appendDefaults(description.parameters(Kind::Int), spelledOut.ints);
    appendDefaults(description.parameters(Kind::Bool), spelledOut.bools);
    appendDefaults(description.parameters(Kind::Dtype), spelledOut.dtypes);
    expectAlike(runAll(op, spelledOut), runAll(op, sample.call), sample);
  }
}

}  // namespace
}  // namespace sd::test
