#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

/// x with three features, and the weights of two units, then of three for the second direction.
Arrays rnnInputs(Sampler& s, DimSpan sequence, int directions, Arrays optional = {}) {
  Arrays inputs = {s.data(sequence)};
  for (LongType units = 2; units < 2 + directions; ++units) {
    inputs.insert(inputs.end(), {sampleWeights(s, {3, units}), sampleWeights(s, {units, units}),
                                 sampleWeights(s, {2 * units})});
  }
  inputs.insert(inputs.end(), optional.begin(), optional.end());
  return inputs;
}

/// One unit that sums x and its state before tanh.
Arrays summingInputs(const NDArray& x, int directions, const Arrays& optional) {
  Arrays inputs = {x};
  for (int d = 0; d < directions; ++d) {
    inputs.insert(inputs.end(), {f64({1, 1}, {1}), f64({1, 1}, {1}), f64({0.5, -0.5})});
  }
  inputs.insert(inputs.end(), optional.begin(), optional.end());
  return inputs;
}

SAMPLES(static_rnn) {
  s.add({.inputs = rnnInputs(s, {2, s.n, 3}, 1)});
  s.add({.inputs = rnnInputs(s, {5, s.n, 3}, 1, {s.data({s.n, 2}), s.indices({s.n}, 7)})});
}

TEST(static_rnn, StopsAtEachLengthAndKeepsH0ForLengthZero) {
  const NDArray x = f64({2, 3, 1}, {1, 1, kNan, 2, kNan, kNan});
  const Arrays h = runAll(
      "static_rnn", {.inputs = summingInputs(x, 1, {f64({3, 1}, {0, 0, 7}), i32({9, 1, 0})})});

  const double first = std::tanh(1);
  const double second = std::tanh(2 + first);
  EXPECT_TRUE(isClose(h[0], f64({2, 3, 1}, {first, first, 0, second, 0, 0})));
  EXPECT_TRUE(isClose(h[1], f64({3, 1}, {second, first, 7})));
}

TEST(static_rnn_bp, IgnoresWhatThePaddingHolds) {
  const NDArray x = f64({2, 1, 1}, {0, kNan});
  const Arrays grads = runAll(
      "static_rnn_bp", {.inputs = summingInputs(x, 1, {i32({1}), x.like(), f64({1, 1}, {3})})});
  EXPECT_TRUE(isClose(grads[0], f64({2, 1, 1}, {3, 0})));
  EXPECT_TRUE(isClose(grads[1], f64({1, 1}, {0})));
}

SAMPLES(dynamic_rnn) {
  s.add({.inputs = rnnInputs(s, {s.n, 4, 3}, 1, {s.indices({s.n}, 5)})});
  s.add({.inputs = rnnInputs(s, {3, 2, 3}, 1, {s.data({2, 2})}), .ints = {1}});
}

TEST(dynamic_rnn, HasTheBatchFirst) {
  const NDArray h = run("dynamic_rnn", {.inputs = summingInputs(f64({1, 2, 1}, {1, 2}), 1, {})});
  EXPECT_TRUE(isClose(h, f64({1, 2, 1}, {std::tanh(1), std::tanh(2 + std::tanh(1))})));
}

SAMPLES(static_bidirectional_rnn) {
  s.add({.inputs = rnnInputs(s, {4, s.n, 3}, 2, {s.indices({s.n}, 5)})});
  s.add({.inputs = rnnInputs(s, {2, 2, 3}, 2, {s.data({2, 2}), s.data({2, 3})})});
}

TEST(static_bidirectional_rnn, GoesBackFromTheLastValidStep) {
  const NDArray x = f64({3, 1, 1}, {1, 2, 3});
  const NDArray h = run("static_bidirectional_rnn", {.inputs = summingInputs(x, 2, {i32({2})})});
  EXPECT_TRUE(isClose(h, f64({3, 1, 2}, {std::tanh(1), std::tanh(1 + std::tanh(2)),
                                         std::tanh(2 + std::tanh(1)), std::tanh(2), 0, 0})));
  EXPECT_TRUE(refuses("static_bidirectional_rnn", {.inputs = summingInputs(x, 2, {i32({4})})},
                      "length must be in [0, 3]"));
}

SAMPLES(dynamic_bidirectional_rnn) {
  s.add({.inputs = rnnInputs(s, {s.n, 4, 3}, 2,
                             {s.data({s.n, 2}), s.data({s.n, 3}), s.indices({s.n}, 5)})});
}

TEST(dynamic_bidirectional_rnn, EndsItsBackwardHalfAtTheFirstStep) {
  const Arrays h =
      runAll("dynamic_bidirectional_rnn", {.inputs = summingInputs(f64({1, 2, 1}, {1, 2}), 2, {})});
  const double last = std::tanh(1 + std::tanh(2));
  EXPECT_TRUE(isClose(h[1], f64({1, 2, 1}, {last, std::tanh(2)})));
  EXPECT_TRUE(isClose(h[3], f64({1, 1}, {last})));
}

}  // namespace
}  // namespace sd::test
