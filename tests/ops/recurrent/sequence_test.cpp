#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

/// Both directions with every input, and then the plainest call, with more units than a vector has.
void addSequenceSamples(Sampler& s, LongType gates, LongType activations) {
  const bool isLstm = gates == 4;
  for (const bool variant : {false, true}) {
    const Dims state = variant ? Dims{s.n, 2, 2} : Dims{2, s.n, 2};
    Call call = {
        .inputs = {variant ? s.data({s.n, 4, 3}) : s.data({4, s.n, 3}),
                   sampleWeights(s, {2, 2 * gates, 3}), sampleWeights(s, {2, 2 * gates, 2}),
                   sampleWeights(s, {2, 4 * gates}), s.indices({s.n}, 5), s.data(state)},
        .floats = {0.9},
        .ints = {2},
        .bools = {variant, true, true, true}};
    if (isLstm) {
      call.inputs.insert(call.inputs.end(), {s.data(state), sampleWeights(s, {2, 6})});
      call.bools.insert(call.bools.end(), {true, true});
    }
    if (gates > 1) call.bools.push_back(variant);
    for (LongType k = 0; variant && k < 2 * activations; ++k) {
      call.ints.push_back(k % 2 == 0 ? 11 : 6);
      call.floats.insert(call.floats.end(), {0.75, 0.5});
    }
    s.add(std::move(call));
  }

  s.add({.inputs = {s.data({2, 2, 3}), sampleWeights(s, {1, 19 * gates, 3}),
                    sampleWeights(s, {1, 19 * gates, 19})}});
}

SAMPLES(rnn_sequence) {
  addSequenceSamples(s, 1, 1);
}

SAMPLES(gru_sequence) {
  addSequenceSamples(s, 3, 2);
}

SAMPLES(lstm_sequence) {
  addSequenceSamples(s, 4, 3);
}

TEST(rnn_sequence, RunsBackwardFromTheEndOfEachItem) {
  const Arrays y = runAll(
      "rnn_sequence", {.inputs = {f64({3, 3, 1}, {1, 2, 3, 4, 5, 6, 7, 8, 9}), f64({1, 1, 1}, {1}),
                                  f64({1, 1, 1}, {2}), i32({3, 2, 0}), f64.filled({3, 1, 1}, 10)},
                       .floats = {0, 1, 0},
                       .ints = {1, 3},
                       .bools = {true, false, true, true}});
  EXPECT_TRUE(isEqual(y.at(0), f64({3, 3, 1, 1}, {97, 48, 23, 54, 25, 0, 0, 0, 0})));
  EXPECT_TRUE(isEqual(y.at(1), f64({3, 1, 1}, {97, 54, 0})));
}

TEST(rnn_sequence, RefusesInputsAndActivationsThatDoNotFit) {
  const NDArray one = f32({1, 1, 1}, {1});
  const char* op = "rnn_sequence";
  EXPECT_TRUE(refuses(op, {.inputs = {one, one, one, f32({1, 2}, {0, 0})}}, "announce 3"));
  EXPECT_TRUE(refuses(op, {.inputs = {one, one, one}, .ints = {2}}, "wx must have shape"));
  EXPECT_TRUE(refuses(op, {.inputs = {one, one, one}, .ints = {0, 1, 1}}, "1 activations"));
  EXPECT_TRUE(refuses(op, {.inputs = {one, one, one}, .ints = {0, 12}}, "code"));
}

TEST(gru_sequence, ResetsBeforeOrAfterTheProduct) {
  Call call = {
      .inputs = {f64({1, 1, 1}, {2}), f64({1, 3, 1}, {0.2, 0.1, 0.3}), f64({1, 3, 1}, {2, 1, 3}),
                 f64({1, 6}, {-1, 0, -2, 0, 0, 0.25}), f64({1, 1, 1}, {0.5})},
      .bools = {false, true, false, true}};
  const double u = logistic(0.4);
  const double r = logistic(0.7);
  const auto blend = [&](double sum) {
    return f64({1, 1, 1, 1}, {u * 0.5 + (1 - u) * std::tanh(sum)});
  };
  EXPECT_TRUE(isClose(run("gru_sequence", call), blend(-1.4 + r * 1.5 + 0.25)));
  call.bools.push_back(true);
  EXPECT_TRUE(isClose(run("gru_sequence", call), blend(-1.4 + r * (1.5 + 0.25))));
}

TEST(lstm_sequence, OrdersItsBlocksInputOutputForgetCandidate) {
  ScalarLstm cell;
  const auto reordered = [](DimSpan dims, const std::vector<double>& v) {
    return ScalarLstm::array(dims, {v[0], v[3], v[1], v[2]});
  };
  const Arrays y =
      runAll("lstm_sequence",
             {.inputs = {f64({2, 1, 1}, {1, -2}), reordered({1, 4, 1}, cell.wx),
                         reordered({1, 4, 1}, cell.wh),
                         f64({1, 8}, {0.2, 0.3, 0, 0, 0, 0, 0.1, -0.1}), f64({1, 1, 1}, {cell.h}),
                         f64({1, 1, 1}, {cell.c}), f64({1, 3}, {0.3, 0.6, -0.2})},
              .bools = {false, true, false, true, true, true}});

  cell.step(1);
  cell.step(-2);
  EXPECT_TRUE(isClose(y.at(1), f64({1, 1, 1}, {cell.h})));
  EXPECT_TRUE(isClose(y.at(2), f64({1, 1, 1}, {cell.c})));
}

TEST(lstm_sequence, CouplesItsGatesAndClipsTheirSumsAlone) {
  const Arrays y =
      runAll("lstm_sequence", {.inputs = {f64({1, 1, 1}, {1}), f64({1, 4, 1}, {-0.5, 7, 9, 4}),
                                          f64.zeros({1, 4, 1}), f64({1, 1, 1}, {3})},
                               .floats = {1},
                               .bools = {false, false, false, false, true, false, true}});
  const double c = (1 - logistic(-0.5)) * 3 + logistic(-0.5) * std::tanh(1);
  EXPECT_TRUE(isClose(y.at(1), f64({1, 1, 1}, {logistic(1) * std::tanh(c)})));
  EXPECT_TRUE(isClose(y.at(2), f64({1, 1, 1}, {c})));
}

}  // namespace
}  // namespace sd::test
