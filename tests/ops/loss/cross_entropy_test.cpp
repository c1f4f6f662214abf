#include "harness/op_test.h"

namespace sd::test {
namespace {

void addDenseLabelSamples(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n}, 0, 1)}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({2, 3, s.n}, 0, 1)}, .ints = {1}});
}

SAMPLES_FROM(softmax_cross_entropy_loss_with_logits, addDenseLabelSamples);
SAMPLES_FROM(softmax_cross_entropy_loss_with_logits_grad, addDenseLabelSamples);

TEST(softmax_cross_entropy_loss_with_logits, TakesLogitsFarBelowTheLargest) {
  const Call call = {
      .inputs = {f32({3, 2}, {0, -500, 0, -kInf, 7, 7}), f32({3, 2}, {0, 1, 1, 0, 1, 1})}};
  EXPECT_TRUE(
      isClose(run("softmax_cross_entropy_loss_with_logits", call), f32({500, 0, std::log(4.0)})));
}

TEST(softmax_cross_entropy_loss_with_logits_grad, AddsNothingToTheLabels) {
  const Call call = {.inputs = {f64({0, -1000}), f64({0, 1})}};
  const Arrays gradients = runAll("softmax_cross_entropy_loss_with_logits_grad", call);
  EXPECT_TRUE(isEqual(gradients[0], f64({1, -1})));
  EXPECT_TRUE(isEqual(gradients[1], f64({0, 1000})));
}

void addSparseLabelSamples(Sampler& s) {
  s.add({.inputs = {s.indices({2, s.n}, 3), s.data({2, s.n, 3})}});
  s.add({.inputs = {s.indices({}, s.n, INT32), s.data({s.n})}});
}

SAMPLES_FROM(sparse_softmax_cross_entropy_loss_with_logits, addSparseLabelSamples);
SAMPLES_FROM(sparse_softmax_cross_entropy_loss_with_logits_grad, addSparseLabelSamples);

TEST(sparse_softmax_cross_entropy_loss_with_logits, PicksTheLabelsLogProbability) {
  const Call call = {.inputs = {u8({1, 0}), f32({2, 2}, {0, -500, 7, 7})}};
  EXPECT_TRUE(isClose(run("sparse_softmax_cross_entropy_loss_with_logits", call),
                      f32({500, std::log(2.0)})));
}

TEST(sparse_softmax_cross_entropy_loss_with_logits, RefusesALabelOutOfRange) {
  for (const LongType label : {-1, 2}) {
    EXPECT_TRUE(refuses("sparse_softmax_cross_entropy_loss_with_logits",
                        {.inputs = {i32.scalar(label), f32({1, 2})}},
                        "out of range for 2 classes"));
  }
}

TEST(sparse_softmax_cross_entropy_loss_with_logits_grad, SubtractsOneAtTheLabel) {
  const Call call = {.inputs = {i32({1, 0}), f32.zeros({2, 2})}};
  EXPECT_TRUE(isEqual(run("sparse_softmax_cross_entropy_loss_with_logits_grad", call),
                      f32({2, 2}, {0.5, -0.5, -0.5, 0.5})));
}

SAMPLES(weighted_cross_entropy_with_logits) {
  s.add({.inputs = {s.data({3, s.n}, 0, 1), s.data({3, s.n}), s.data({s.n})}});
  s.add({.inputs = {s.data({s.n}, 0, 1), s.data({s.n}), s.data({})}});
}

TEST(weighted_cross_entropy_with_logits, WeighsOnlyThePositiveClass) {
  const Call call = {.inputs = {f32({1, 0, 1}), f32({-200, 200, 0}), f32.scalar(3)}};
  EXPECT_TRUE(
      isClose(run("weighted_cross_entropy_with_logits", call), f32({600, 200, std::log(8.0)})));
}

}  // namespace
}  // namespace sd::test
