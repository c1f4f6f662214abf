// What a model takes on trust from a description is true of the op's body.
#include <algorithm>

#include "every_op/generic_test.h"
#include "kernels/elementwise/formula_call.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

using Parameter = ops::OpParameter;

bool declaresAView(const std::string& op) {
  return hasSamples(op) && opNamed(op).describe().facts().viewForm != nullptr;
}

/// Returns how many of the outputs have a view.
int checkViews(const std::string& op, const Call& call) {
  SCOPED_TRACE(textOf(call));
  const Arrays expected = runAll(op, call);
  Context block;
  load(block, call);

  int count = 0;
  for (int k = 0; k < std::ssize(expected); ++k) {
    const std::optional<NDArray> view = opNamed(op).describe().facts().viewForm(block, k);
    if (!view) continue;

    ++count;
    EXPECT_EQ(view->dataBuffer(), call.inputs[0].dataBuffer()) << "output " << k << " is a copy";
    EXPECT_TRUE(isEqual(*view, expected[k])) << "output " << k;
  }
  return count;
}

GENERIC_TEST(HasTheDeclaredViews, declaresAView) {
  int count = 0;
  for (const LongType size : {LongType{1}, kUsualSize}) {
    for (const Sample& sample : usualSamples(op, size)) {
      Call call = sample.call;
      if (call.inputs[0].isEmpty() || call.inputs[0].isS()) continue;

      for (const char order : {'c', 'f'}) {
        call.inputs[0] = call.inputs[0].dup(order);
        count += checkViews(op, call);
      }
    }
  }
  EXPECT_GT(count, 0) << "no sample has a view";
}

bool declaresAFormula(const std::string& op) {
  return hasSamples(op) && opNamed(op).describe().facts().formulaForm != nullptr;
}

/// By the baseline's loop for float64, on one value of each input.
double evaluate(const kernels::FormulaCall& formula, std::vector<double> parameters) {
  parameters.insert(parameters.end(), formula.numbers.begin(), formula.numbers.end());
  const int count = formula.kernel->signature.inputs;
  EXPECT_GE(std::ssize(parameters), count + formula.kernel->signature.constants);

  const auto* bytes = reinterpret_cast<const std::byte*>(parameters.data());
  std::vector<const std::byte*> inputs(count);
  for (int k = 0; k < count; ++k) inputs[k] = bytes + k * sizeof(double);

  double results[simd::kVectorBytes / sizeof(double)];
  auto* output = reinterpret_cast<std::byte*>(results);
  const std::vector<LongType> strides(count);
  formula.kernel->loops.versions[0]->byType[DOUBLE](inputs.data(), ~0U, &output,
                                                    bytes + count * sizeof(double), 1,
                                                    {1, strides.data(), strides.data()});
  return results[0];
}

GENERIC_TEST(IsTheDeclaredFormula, declaresAFormula) {
  for (const Sample& sample : usualSamples(op)) {
    Call call = sample.call;
    if (std::ranges::any_of(call.inputs, &NDArray::isEmpty)) continue;

    std::vector<double> values;
    for (NDArray& input : call.inputs) {
      values.push_back(input.e<double>(input.lengthOf() - 1));
      input = NDArray::scalar(values.back());
    }

    Context block;
    load(block, call);
    const kernels::FormulaCall formula = opNamed(op).describe().facts().formulaForm(block);
    if (formula.kernel == nullptr) continue;

    EXPECT_TRUE(isClose(NDArray::scalar(evaluate(formula, values)), run(op, call))) << textOf(call);
  }
}

bool readsOnlyAShape(const std::string& op) {
  return hasSamples(op) &&
         std::ranges::any_of(opNamed(op).describe().parameters(), &Parameter::givesOnlyShape);
}

/// In the place of such an input, a model passes a single value that is broadcast.
GENERIC_TEST(IgnoresTheValuesOfShapeOnlyInputs, readsOnlyAShape) {
  const std::vector<Parameter> inputs = opNamed(op).describe().parameters(Parameter::Kind::Input);
  for (const Sample& sample : usualSamples(op)) {
    Call call = sample.call;
    for (std::size_t k = 0; k < std::min(inputs.size(), call.inputs.size()); ++k) {
      NDArray& input = call.inputs[k];
      if (!inputs[k].givesOnlyShape || input.isEmpty() || input.isS()) continue;

      input = views::broadcast(NDArray(Shape::scalar(input.dataType())), input.dims());
    }
    expectAlike(runAll(op, call), runAll(op, sample.call), sample);
  }
}

}  // namespace
}  // namespace sd::test
