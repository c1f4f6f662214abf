#include <algorithm>
#include <map>

#include "harness/op_test.h"

namespace sd::test {
namespace {

using Spelling = std::vector<LongType>;

/// The probability of every label sequence, from all paths through the frames of one example.
std::map<Spelling, double> spellEveryPath(const NDArray& logProbs, LongType blank) {
  const LongType frames = logProbs.sizeAt(1);
  const LongType classes = logProbs.sizeAt(2);

  std::map<Spelling, double> probabilities;
  for (LongType path = 0; path < std::llround(std::pow(classes, frames)); ++path) {
    Spelling spelling;
    double logProbability = 0;
    LongType previous = blank;
    for (LongType t = 0, rest = path; t < frames; ++t, rest /= classes) {
      const LongType symbol = rest % classes;
      logProbability += logProbs.e<double>(0, t, symbol);
      if (symbol != blank && symbol != previous) spelling.push_back(symbol);
      previous = symbol;
    }
    probabilities[spelling] += std::exp(logProbability);
  }
  return probabilities;
}

void addCtcSamples(Sampler& s) {
  s.add({.inputs = {s.indices({s.n, 3}, 3), s.data({s.n, 7, 4}, -3, 0), s.indices({s.n}, 4),
                    i64.filled({s.n}, 6)},
         .ints = {3}});
  s.add({.inputs = {i32({1, 5}, {1, 2, 2, 1, 2}), s.data({1, 9, 3}, -3, 0), i32({5}), i32({9})},
         .ints = {0}});
}

SAMPLES_FROM(ctc_loss, addCtcSamples);
SAMPLES_FROM(ctc_loss_grad, addCtcSamples);

Call spelling(const Spelling& labels, const NDArray& logProbs, LongType frames, LongType blank) {
  const NDArray padded = i64.zeros({1, std::ssize(labels)});
  std::ranges::copy(labels, padded.data<LongType>());
  return {.inputs = {padded, logProbs, i64({std::ssize(labels)}), i64({frames})}, .ints = {blank}};
}

TEST(ctc_loss, SumsOverEveryPath) {
  const NDArray logProbs = Sampler(0, DOUBLE).data({1, 4, 4}, -3, 0);
  for (const auto& [labels, probability] : spellEveryPath(logProbs, 3)) {
    for (const LongType blank : {3, -1}) {
      EXPECT_TRUE(isClose(run("ctc_loss", spelling(labels, logProbs, 4, blank)),
                          f64({-std::log(probability)})));
    }
  }
}

TEST(ctc_loss, IsInfiniteWithoutAPath) {
  const Call call = spelling({0, 0}, f32.zeros({1, 2, 2}), 2, 1);
  EXPECT_TRUE(isEqual(run("ctc_loss", call), f32({kInf})));
  EXPECT_TRUE(isEqual(run("ctc_loss_grad", call), f32.filled({1, 2, 2}, kNan)));
}

TEST(ctc_loss, IsInfiniteWithMoreLabelsThanFrames) {
  for (const LongType frames : {0, 1, 2}) {
    const Call call = spelling({1, 2, 1}, f32.zeros({1, 2, 3}), frames, 0);
    EXPECT_TRUE(isEqual(run("ctc_loss", call), f32({kInf})));
    EXPECT_EQ(std::isnan(run("ctc_loss_grad", call).e<double>(0)), frames > 0);
  }
}

TEST(ctc_loss, RefusesClassesThatCannotBe) {
  const NDArray logProbs = f32.zeros({1, 2, 3});
  EXPECT_TRUE(refuses("ctc_loss", spelling({3}, logProbs, 2, 0), "label 3"));
  EXPECT_TRUE(refuses("ctc_loss", spelling({1}, logProbs, 2, 1), "the blank"));
  EXPECT_TRUE(refuses("ctc_loss", spelling({1}, logProbs, 2, 3), "blank_index"));
}

TEST(ctc_loss_grad, IsByTheLogitsAndZeroInThePadding) {
  // Of the paths 00, 0- and -0, the second is impossible.
  const double half = std::log(0.5);
  const NDArray logProbs = f64({1, 3, 2}, {half, half, 0, -kInf, half, half});
  EXPECT_TRUE(isClose(run("ctc_loss_grad", spelling({0}, logProbs, 2, 1)), f64.zeros({1, 3, 2})));
  EXPECT_TRUE(isClose(run("ctc_loss_grad", spelling({0}, logProbs, 1, 1)),
                      f64({1, 3, 2}, {-0.5, 0.5, 0, 0, 0, 0})));
}

SAMPLES(ctc_beam) {
  s.add({.inputs = {s.data({s.n, 4, 3}, -3, 0), s.indices({s.n}, 6)}, .ints = {0, 3, 2}});
  s.add({.inputs = {s.data({1, 3, s.n}), i32({-1})}, .bools = {true}});
}

TEST(ctc_beam, RanksEverySequenceGivenAWideBeam) {
  constexpr LongType kBest = 8;
  const NDArray logProbs = Sampler(0, DOUBLE).data({1, 5, 3}, -3, 0);
  std::multimap<double, Spelling, std::greater<>> ranked;
  for (const auto& [labels, probability] : spellEveryPath(logProbs, 1)) {
    ranked.emplace(std::log(probability), labels);
  }

  const Arrays found =
      runAll("ctc_beam", {.inputs = {logProbs, i32({5})}, .ints = {1, 100, kBest}});
  auto expected = ranked.begin();
  for (LongType rank = 0; rank < kBest; ++rank, ++expected) {
    Spelling& labels = expected->second;
    EXPECT_NEAR(found[1].e<double>(rank), expected->first, 1e-12);
    EXPECT_EQ(found[2].e<LongType>(rank), std::ssize(labels));
    labels.resize(5);
    EXPECT_EQ(views::pick(found[0], 1, rank).asVectorT<LongType>(), labels);
  }
}

TEST(ctc_beam, NeverHoldsASequenceTwice) {
  constexpr LongType kWidth = 3;
  const Call call = {
      .inputs = {Sampler(0, DOUBLE).data({300, 12, 3}, -4, 0), i32.filled({300}, 12)},
      .ints = {0, kWidth, kWidth}};
  const NDArray sequences = run("ctc_beam", call);
  for (LongType b = 0; b < sequences.sizeAt(0); ++b) {
    const NDArray beam = views::pick(sequences, 0, b);
    for (LongType rank = 0; rank < kWidth; ++rank) {
      EXPECT_NE(valuesOf(views::pick(beam, 0, rank)),
                valuesOf(views::pick(beam, 0, (rank + 1) % kWidth)));
    }
  }
}

TEST(ctc_beam, NormalisesOnRequest) {
  const Call call = {.inputs = {f64({1, 1, 2}, {900 + std::log(3.0), 900}), i32({1})},
                     .bools = {true}};
  EXPECT_TRUE(isClose(runAll("ctc_beam", call)[1], f64({1, 1}, {std::log(0.75)}), 1e-12));
}

TEST(ctc_beam, GivesNothingIfThereAreTooFewSequences) {
  const Arrays found =
      runAll("ctc_beam", {.inputs = {f32.zeros({2, 1, 2}), i32({1, 0})}, .ints = {2, 3, 3}});
  EXPECT_TRUE(isEqual(found[1], f32.filled({2, 3}, -kInf)));
  EXPECT_TRUE(isEqual(found[2], i32.zeros({2, 3})));
}

}  // namespace
}  // namespace sd::test
