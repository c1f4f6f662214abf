#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

SAMPLES(gru) {
  s.add({.inputs = {s.data({4, s.n, 3}), s.data({s.n, 2}), sampleWeights(s, {3, 6}),
                    sampleWeights(s, {2, 6}), sampleWeights(s, {6})}});
  s.add({.inputs = {s.data({2, 2, 3}), s.data({2, 19}), sampleWeights(s, {3, 57}),
                    sampleWeights(s, {19, 57}), sampleWeights(s, {57})}});
}

TEST(gru, ResetsAfterTheProduct) {
  const NDArray h =
      run("gru", {.inputs = {f64({1, 1, 1}, {2}), f64({1, 1}, {0.5}), f64({1, 3}, {0.1, 0.2, 0.3}),
                             f64({1, 3}, {1, 2, 3}), f64({0, -1, -2})}});
  const double u = logistic(0.4);
  const double c = std::tanh(-1.4 + logistic(0.7) * 1.5);
  EXPECT_TRUE(isClose(h, f64({1, 1, 1}, {u * 0.5 + (1 - u) * c})));
}

Arrays gruCellInputs(Sampler& s, LongType batch) {
  return {s.data({batch, 3}),       s.data({batch, 2}),    sampleWeights(s, {5, 4}),
          sampleWeights(s, {5, 2}), sampleWeights(s, {4}), sampleWeights(s, {2})};
}

SAMPLES(gruCell) {
  s.add({.inputs = gruCellInputs(s, s.n)});
}

TEST(gruCell, GivesItsGatesAndCandidate) {
  const Arrays results = runAll(
      "gruCell", {.inputs = {f64({1, 1}, {2}), f64({1, 1}, {0.5}), f64({2, 2}, {0.1, 0.2, 1, 2}),
                             f64({2, 1}, {0.3, 3}), f64({0, -1}), f64({-2})}});
  const double r = logistic(0.7);
  const double u = logistic(0.4);
  const double c = std::tanh(-1.4 + r * 1.5);
  const double expected[] = {r, u, c, u * 0.5 + (1 - u) * c};
  for (int k = 0; k < 4; ++k) EXPECT_TRUE(isClose(results[k], f64({1, 1}, {expected[k]})));
}

SAMPLES(gruCell_bp) {
  Arrays inputs = gruCellInputs(s, s.n);
  for (int k = 0; k < 4; ++k) inputs.push_back(s.data({s.n, 2}));
  s.add({.inputs = inputs});
}

TEST(gruCell_bp, ResetsAfterMultiplyingBackAndChainsNothing) {
  // With x and h at 0, c is 0, and r is 1/2 for one unit and 1 for the other.
  const NDArray zero = f64.zeros({1, 2});
  const Arrays grads = runAll(
      "gruCell_bp", {.inputs = {f64.zeros({1, 1}), zero, f64.zeros({3, 4}),
                                f64({3, 2}, {1, 1, 1, 2, 3, 4}), f64({0, 99, 0, 0}), f64.zeros({2}),
                                zero, zero, f64({1, 2}, {1, 10}), f64({1, 2}, {2, 2})}});
  EXPECT_TRUE(isClose(grads[1], f64({1, 2}, {1 + 10.5, 1 + 43})));
  EXPECT_TRUE(isClose(grads[5], f64({1, 10})));
}

}  // namespace
}  // namespace sd::test
