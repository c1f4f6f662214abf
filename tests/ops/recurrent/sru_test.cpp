#include "harness/op_test.h"
#include "ops/recurrent/reference.h"

namespace sd::test {
namespace {

struct ScalarSru {
  /// The sums include their biases.
  double step(double x, double candidate, double forget, double reset, double mask = 1) {
    c = logistic(forget) * c + (1 - logistic(forget)) * candidate;
    return logistic(reset) * std::tanh(c) * mask + (1 - logistic(reset)) * x;
  }

  double c;
};

SAMPLES(sruCell) {
  s.add({.inputs = {s.data({s.n, 3}), s.data({s.n, 3}), sampleWeights(s, {3, 9}),
                    sampleWeights(s, {6})}});
}

TEST(sruCell, BlendsTheCellAndTheInput) {
  ScalarSru cell = {0.5};
  const Arrays states = runAll("sruCell", {.inputs = {f64({1, 1}, {2}), f64({1, 1}, {0.5}),
                                                      f64({1, 3}, {1, 2, 3}), f64({-3, -7})}});
  EXPECT_TRUE(isClose(states[0], f64({1, 1}, {cell.step(2, 2, 1, -1)})));
  EXPECT_TRUE(isClose(states[1], f64({1, 1}, {cell.c})));
}

/// x, w, b and c0, for three steps of four features.
Arrays sruInputs(Sampler& s, bool isTwoWay, LongType batch) {
  return {s.data(isTwoWay ? Dims{3, batch, 4} : Dims{batch, 4, 3}),
          sampleWeights(s, isTwoWay ? Dims{4, 12} : Dims{12, 4}), sampleWeights(s, {8}),
          s.data({batch, 4})};
}

template <bool kIsTwoWay>
void sruSamples(Sampler& s) {
  s.add({.inputs = sruInputs(s, kIsTwoWay, 2)});
  s.add({.inputs = sruInputs(s, kIsTwoWay, s.n)}).call.inputs.push_back(s.data({s.n, 4}));
}

SAMPLES_FROM(sru, sruSamples<false>);

TEST(sru, MasksItsInputAtEveryStep) {
  ScalarSru cell = {0.5};
  const NDArray h = run("sru", {.inputs = {f64({1, 1, 2}, {4, 2}), f64({3, 1}, {1, 2, 3}),
                                           f64({-3, -7}), f64({1, 1}, {0.5}), f64({1, 1}, {0.5})}});
  EXPECT_TRUE(isClose(h, f64({1, 1, 2}, {cell.step(2, 2, 1, -1), cell.step(1, 1, -1, -4)})));
}

SAMPLES_FROM(sru_bi, sruSamples<true>);

TEST(sru_bi, InterleavesItsGatesAndRunsHalfBackward) {
  const NDArray w = f64({2, 6}, {1, 2, 3, 0, 0, 0, 0, 0, 0, -1, 1, 2});
  const NDArray h = run("sru_bi", {.inputs = {f64({2, 1, 2}, {1, 4, 2, 6}), w, f64({-3, 0, -7, -5}),
                                              f64({1, 2}, {0.5, 1}), f64({1, 2}, {1, 0.5})}});
  ScalarSru forward = {0.5};
  ScalarSru backward = {1};
  const double atEnd = backward.step(3, -3, 3, 1, 0.5);
  EXPECT_TRUE(
      isClose(h, f64({2, 1, 2}, {forward.step(1, 1, -1, -4), backward.step(2, -2, 2, -1, 0.5),
                                 forward.step(2, 2, 1, -1), atEnd})));
}

template <bool kIsTwoWay>
void sruTermSamples(Sampler& s) {
  Arrays inputs = sruInputs(s, kIsTwoWay, s.n);
  const Dims x = inputs[0].dims();
  inputs.insert(inputs.end(), {s.data(x), s.data({s.n, 4}), s.data(x), s.data({s.n, 4})});
  s.add({.inputs = inputs});
}

/// Finite differences vouch for the full gradient.
void expectTermsOfFullGradient(const std::string& op, bool isTwoWay) {
  Sampler s(0, DOUBLE);
  const Arrays first = sruInputs(s, isTwoWay, 2);
  const auto callWith = [&](const Arrays& rest) {
    Call call = {.inputs = first};
    call.inputs.insert(call.inputs.end(), rest.begin(), rest.end());
    return call;
  };
  const NDArray mask = s.data({2, 4});
  const NDArray dh = s.data(first[0].dims());
  const NDArray dLast = s.data({2, 4});

  const NDArray dc = dh.like();
  views::pick(dc, isTwoWay ? 0 : 2, 2).assign(dLast);
  if (isTwoWay) {
    views::slice(views::pick(dc, 0, 2), 1, 2, 2).nullify();
    views::slice(views::pick(dc, 0, 0), 1, 2, 2).assign(views::slice(dLast, 1, 2, 2));
  }

  const Arrays full = runAll(op + "_full_bp", callWith({dh, dc, mask}));
  const Arrays terms =
      runAll(op + "_bp", callWith({runAll(op, callWith({mask}))[1], dLast, dh, mask}));
  for (const int k : {0, 2, 3}) {
    EXPECT_TRUE(isClose(views::reshape(terms[k], full[k].dims()), full[k], 1e-12)) << k;
  }

  const NDArray dw = full[1].like();
  for (LongType k = 0; k < terms[1].lengthOf(); ++k) {
    dw.p(k % dw.lengthOf(), dw.e<double>(k % dw.lengthOf()) + terms[1].e<double>(k));
  }
  EXPECT_TRUE(isClose(dw, full[1], 1e-12));
}

SAMPLES_FROM(sru_bp, sruTermSamples<false>);

TEST(sru_bp, GivesTheTermsOfTheFullGradient) {
  expectTermsOfFullGradient("sru", false);
}

SAMPLES_FROM(sru_bi_bp, sruTermSamples<true>);

TEST(sru_bi_bp, GivesTheTermsOfTheFullGradient) {
  expectTermsOfFullGradient("sru_bi", true);
}

}  // namespace
}  // namespace sd::test
