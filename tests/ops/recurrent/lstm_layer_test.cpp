#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

/// With every optional input and output, for four steps of three features.
Call fullLstmLayerCall(Sampler& s, LongType format, LongType mode, LongType batch, LongType units) {
  const auto weights = [&](Dims dims) {
    if (mode >= 2) dims.insert(0, 2);
    return sampleWeights(s, dims);
  };
  const Dims x = format == 1   ? Dims{batch, 4, 3}
                 : format == 2 ? Dims{batch, 3, 4}
                               : Dims{4, batch, 3};
  return {.inputs = {s.data(x), weights({3, 4 * units}), weights({units, 4 * units}),
                     weights({4 * units}), s.indices({batch}, 5), weights({batch, units}),
                     weights({batch, units}), weights({3 * units})},
          .floats = {0.5},
          .ints = {format, mode, 2, 0, 0},
          .bools = std::vector<bool>(8, true)};
}

SAMPLES(lstmLayer) {
  s.add(fullLstmLayerCall(s, 0, 0, s.n, 18));
  for (const LongType mode : {1, 2, 3, 4}) s.add(fullLstmLayerCall(s, mode % 3, mode, 6, 2));
  s.add({.inputs = {s.data({2, 2, 3}), sampleWeights(s, {3, 8}), sampleWeights(s, {2, 8})},
         .floats = {0},
         .ints = {0, 0, 2, 0, 0},
         .bools = {false, false, false, false, false, false, true, false}});
}

/// The reference cell for one item of `length` among the steps 1, 2 and 3.
Arrays runScalarLayer(LongType mode, LongType length) {
  const ScalarLstm cell;
  const auto weights = [&](Dims dims, const std::vector<double>& values) {
    const NDArray one = cell.array(dims, values);
    if (mode >= 2) dims.insert(0, 2);
    return views::broadcast(one, dims).dup();
  };
  return runAll("lstmLayer", {.inputs = {f64({1, 3, 1}, {1, 2, 3}), weights({1, 4}, cell.wx),
                                         weights({1, 4}, cell.wh), weights({4}, cell.b),
                                         i64({length}), weights({1, 1}, {cell.h}),
                                         weights({1, 1}, {cell.c}), weights({3}, cell.peepholes)},
                              .floats = {0},
                              .ints = {1, mode, 2, 0, 0},
                              .bools = std::vector<bool>(8, true)});
}

std::pair<double, double> twoSteps(double first, double second) {
  ScalarLstm cell;
  cell.step(first);
  const double h = cell.h;
  cell.step(second);
  return {h, cell.h};
}

TEST(lstmLayer, ReadsTheValidStepsOfEachMode) {
  const auto [f1, f2] = twoSteps(1, 2);
  const auto [b2, b1] = twoSteps(2, 1);
  const auto [e3, e2] = twoSteps(3, 2);
  EXPECT_TRUE(isClose(runScalarLayer(0, 2)[0], f64({1, 3, 1}, {f1, f2, 0})));
  EXPECT_TRUE(isClose(runScalarLayer(1, 2)[0], f64({1, 3, 1}, {0, e2, e3})));
  EXPECT_TRUE(isClose(runScalarLayer(2, 2)[0], f64({1, 3, 1}, {f1 + b1, f2 + b2, 0})));
  EXPECT_TRUE(isClose(runScalarLayer(3, 2)[0], f64({1, 3, 2}, {f1, b1, f2, b2, 0, 0})));
  EXPECT_TRUE(isClose(runScalarLayer(4, 2)[0], f64({3, 2, 1, 1}, {f1, b1, f2, b2, 0, 0})));
  EXPECT_TRUE(isClose(runScalarLayer(2, 2)[1], f64({2, 1, 1}, {f2, b1})));
}

TEST(lstmLayer, EndsInZerosForLengthZeroAndChecksTheLengths) {
  EXPECT_TRUE(isEqual(runScalarLayer(0, 0)[2], f64.zeros({1, 1})));
  EXPECT_THROW(runScalarLayer(0, 4), Error);
  EXPECT_THROW(runScalarLayer(0, -1), Error);
}

struct ActivationCase {
  std::vector<double> parameters;
  double atMinusOne;
  double atTwo;
};

/// By code.
const std::vector<ActivationCase> kActivationCases = {
    {{}, std::tanh(-1), std::tanh(2)},
    {{}, 0, 2},
    {{}, logistic(-1), logistic(2)},
    {{0.5, 0.25}, -0.25, 1.25},
    {{0.25}, -0.25, 2},
    {{0.125}, 0, 2},
    {{1.5, 0.5}, 1.5 * std::tanh(-0.5), 1.5 * std::tanh(1)},
    {{}, 0.3, 0.9},
    {{0.5}, 0.5 * std::expm1(-1), 2},
    {{}, -0.5, 2.0 / 3},
    {{}, std::log1p(std::exp(-1)), std::log1p(std::exp(2))}};

SAMPLES(lstmLayerCell) {
  for (LongType code = 0; code < std::ssize(kActivationCases); ++code) {
    const LongType batch = code == 0 ? s.n : 3;
    std::vector<double> floats = kActivationCases[code].parameters;
    floats.insert(floats.begin(), 0);
    s.add({.inputs = {s.data({batch, 3}), sampleWeights(s, {3, 8}), sampleWeights(s, {2, 8}),
                      sampleWeights(s, {8}), s.data({batch, 2}), s.data({batch, 2})},
           .floats = floats,
           .ints = {2, code, 0},
           .bools = {true, false}});
  }
  s.add({.inputs = {s.data({3}), sampleWeights(s, {3, 8}), sampleWeights(s, {2, 8}), s.data({2}),
                    s.data({2}), sampleWeights(s, {6})},
         .floats = {0},
         .ints = {2, 0, 0},
         .bools = {false, true}});
}

TEST(lstmLayerCell, HasEachActivation) {
  for (LongType code = 0; code < std::ssize(kActivationCases); ++code) {
    // Gates of 0 x + 1 are wide open, so c is the candidate.
    const ActivationCase& known = kActivationCases[code];
    std::vector<double> floats = {0, 0, 1};
    floats.insert(floats.end(), known.parameters.begin(), known.parameters.end());

    const Arrays states = runAll(
        "lstmLayerCell", {.inputs = {f64({2, 1}, {-1, 2}), f64.filled({1, 4}, 1), f64.zeros({1, 4}),
                                     f64.zeros({2, 1}), f64.zeros({2, 1})},
                          .floats = floats,
                          .ints = {3, code, 0},
                          .bools = {false, false}});
    EXPECT_TRUE(isClose(states[1], f64({2, 1}, {known.atMinusOne, known.atTwo}), 1e-7)) << code;
  }
}

}  // namespace
}  // namespace sd::test
