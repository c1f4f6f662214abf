#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

Call projectedLstmCall(Sampler& s, DimSpan x, LongType batch, LongType width) {
  return {.inputs = {s.data(x), s.data({batch, width}), s.data({batch, 3}),
                     sampleWeights(s, {2, 12}), sampleWeights(s, {width, 12}),
                     sampleWeights(s, {9}), sampleWeights(s, {3, width}), sampleWeights(s, {12})},
          .floats = {0.75, 0.125, 1},
          .ints = {width != 3, width != 3}};
}

Arrays projectedInputs(const ScalarLstm& cell, const NDArray& x) {
  return {x,
          f64({1, 1}, {cell.h}),
          f64({1, 1}, {cell.c}),
          cell.array({1, 4}, cell.wx),
          cell.array({1, 4}, cell.wh),
          cell.array({3}, cell.peepholes),
          f64({1, 1}, {-2}),
          cell.array({4}, cell.b)};
}

SAMPLES(lstm) {
  s.add(projectedLstmCall(s, {4, s.n, 2}, s.n, 2));
  s.add(projectedLstmCall(s, {2, 2, 2}, 2, 3));
}

TEST(lstm, CarriesTheProjectedState) {
  ScalarLstm cell = {.forgetBias = 1};
  const Arrays states = runAll("lstm", {.inputs = projectedInputs(cell, f64({2, 1, 1}, {1, -2})),
                                        .floats = {0, -1, 1},
                                        .ints = {1, 1}});
  for (const LongType t : {0, 1}) {
    cell.step(t == 0 ? 1 : -2);
    cell.h *= -2;
    EXPECT_NEAR(states[0].e<double>(t), cell.h, 1e-14);
    EXPECT_NEAR(states[1].e<double>(t), cell.c, 1e-14);
  }
}

SAMPLES(lstmCell) {
  s.add(projectedLstmCall(s, {s.n, 2}, s.n, 2));
}

TEST(lstmCell, ClipsBothStates) {
  ScalarLstm cell = {.clip = 0.25};
  const Arrays states = runAll("lstmCell", {.inputs = projectedInputs(cell, f64({1, 1}, {5})),
                                            .floats = {0.25, 0.125, 0},
                                            .ints = {1, 1}});
  EXPECT_TRUE(isEqual(states[0], f64({1, 1}, {-0.125})));
  EXPECT_TRUE(isEqual(states[1], f64({1, 1}, {0.25})));
}

/// Appends all but `first` for two features and three units.
Arrays blockLstmInputs(Sampler& s, Arrays first, LongType batch) {
  first.insert(first.end(), {s.data({batch, 3}), s.data({batch, 3}), sampleWeights(s, {5, 12}),
                             sampleWeights(s, {3}), sampleWeights(s, {3}), sampleWeights(s, {3}),
                             sampleWeights(s, {12})});
  return first;
}

Arrays blockInputs(const ScalarLstm& cell, Arrays first) {
  const auto &x = cell.wx, &h = cell.wh, &b = cell.b, &p = cell.peepholes;
  first.insert(first.end(), {f64({1, 1}, {cell.c}), f64({1, 1}, {cell.h}),
                             f64({2, 4}, {x[0], x[2], x[1], x[3], h[0], h[2], h[1], h[3]}),
                             f64({p[0]}), f64({p[1]}), f64({p[2]}), f64({b[0], b[2], b[1], b[3]})});
  return first;
}

SAMPLES(lstmBlockCell) {
  s.add({.inputs = blockLstmInputs(s, {s.data({s.n, 2})}, s.n), .floats = {1, 0.75}, .ints = {1}});
}

TEST(lstmBlockCell, HasTheCandidateBeforeTheForgetGate) {
  ScalarLstm cell = {.forgetBias = 1};
  const Arrays results =
      runAll("lstmBlockCell",
             {.inputs = blockInputs(cell, {f64({1, 1}, {2})}), .floats = {1, 0}, .ints = {1}});

  cell.step(2);
  const double expected[] = {cell.i, cell.c, cell.f, cell.o, cell.g, std::tanh(cell.c), cell.h};
  for (int k = 0; k < 7; ++k) EXPECT_TRUE(isClose(results[k], f64({1, 1}, {expected[k]})));
}

SAMPLES(lstmBlock) {
  s.add({.inputs = blockLstmInputs(s, {i64.scalar(3), s.data({s.n, 2, 4})}, s.n),
         .floats = {1, 0},
         .ints = {1, 1}});
  s.add({.inputs = blockLstmInputs(s, {i64.scalar(9), s.data({2, 3, 2})}, 2),
         .floats = {0, 0},
         .ints = {0, 2}});
}

TEST(lstmBlock, LeavesZerosAfterMaxLength) {
  ScalarLstm cell;
  const Arrays results =
      runAll("lstmBlock", {.inputs = blockInputs(cell, {i64.scalar(1), f64({2, 1, 1}, {2, 3})}),
                           .floats = {0, 0},
                           .ints = {1, 0}});
  cell.step(2);
  EXPECT_TRUE(isClose(results[0], f64({2, 1, 1}, {cell.i, 0})));
  EXPECT_TRUE(isClose(results[6], f64({2, 1, 1}, {cell.h, 0})));
}

}  // namespace
}  // namespace sd::test
