#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

NDArray nothing(DataType type) {
  return NDArray(Shape::shapeless(type));
}

/// The inputs of both ops by name. As they start, every answer of a row is 0.25, and alpha is 1.
struct WordCall {
  Call skipGram() const {
    return {.inputs = {target, starter, nodes, codes, syn0, syn1, syn1Neg, expTable, negTable,
                       alpha, seed, inferred},
            .ints = {workers, draws}};
  }

  Call cbow() const {
    return {.inputs = {target, starter, context, nodes, codes, syn0, syn1, syn1Neg, expTable,
                       negTable, alpha, seed, labelCounts, locks, inferred},
            .ints = {workers, draws},
            .bools = {trainsWords}};
  }

  NDArray target = i32.scalar(0);
  NDArray starter = nothing(INT32);
  NDArray context = nothing(INT32);
  NDArray nodes = nothing(INT32);
  NDArray codes = nothing(INT8);
  NDArray syn0 = f32({3, 2}, {1, 0, 0, 1, 2, 2});
  NDArray syn1 = f32({3, 2}, {1, 1, 2, 0, 0, 4});
  NDArray syn1Neg = f32({3, 2}, {1, 1, 2, 0, 0, 4});
  NDArray expTable = f32({0.25});
  NDArray negTable = f32({2});
  NDArray alpha = f64({1, 1});
  NDArray seed = i64({1, 1});
  NDArray labelCounts = nothing(INT32);
  NDArray locks = nothing(INT32);
  NDArray inferred = nothing(FLOAT32);
  LongType workers = 1;
  LongType draws = 0;
  bool trainsWords = true;
};

// Where skipgram has its tables. cbow has them one place later.
constexpr int kSyn0 = 4;
constexpr int kSyn1 = 5;
constexpr int kSyn1Neg = 6;

/// A single example without `batch`, with rows of `width` in a vocabulary of 9.
WordCall sampledWords(Sampler& s, DimSpan batch, LongType width) {
  const auto rowsOf = [&](LongType length) {
    Dims dims = batch;
    dims.push_back(length);
    return dims;
  };
  const DataType type = isFloat(s.type) ? s.type : FLOAT32;
  return {.target = s.indices(batch, 9, INT32),
          .starter = s.indices(batch, 9, INT32),
          .context = s.indices(rowsOf(4), 9, INT32),
          .nodes = s.indices(rowsOf(3), 9, INT32),
          .codes = s.indices(rowsOf(3), 2, INT8),
          .syn0 = s.data({9, width}, -0.2, 0.2),
          .syn1 = s.data({9, width}, -0.2, 0.2),
          .syn1Neg = s.data({9, width}, -0.2, 0.2),
          .expTable = f32({0.1, 0.5, 0.9}).cast(type),
          .negTable = s.indices({20}, 11, type),
          .alpha = f64.filled(batch, 0.025),
          .seed = s.indices(batch, 1000),
          .inferred = nothing(type),
          .draws = 2};
}

void wordSamples(Sampler& s, Call (WordCall::*call)() const) {
  s.add((sampledWords(s, {}, s.n).*call)());
  s.add((sampledWords(s, {s.n + 1}, 19).*call)());

  WordCall inference = sampledWords(s, {}, s.n);
  inference.inferred = s.data({s.n}, -0.2, 0.2);
  s.add((inference.*call)());
}

SAMPLES(skipgram) {
  wordSamples(s, &WordCall::skipGram);
}

TEST(skipgram, WalksTheTreeInPlace) {
  // g is 0.75 for node 1 and -0.25 for node 2.
  const Call call = WordCall{.nodes = i32({1, 2}), .codes = i8({0, 1})}.skipGram();
  Context block(1, nullptr, true);
  load(block, call);
  execute("skipgram", block);

  EXPECT_TRUE(isEqual(call.inputs[kSyn0], f32({3, 2}, {2.5, -1, 0, 1, 2, 2})));
  EXPECT_TRUE(isEqual(call.inputs[kSyn1], f32({3, 2}, {1, 1, 2.75, 0, -0.25, 4})));
}

TEST(skipgram, LooksTheProductUpInTheLogisticTable) {
  // z = 2 falls in slot 8 of 12.
  const WordCall words = {.nodes = i32({1}), .codes = i8({1}), .expTable = f32.counting({12})};
  EXPECT_EQ(runAll("skipgram", words.skipGram()).at(kSyn1).e<float>(1, 0), 2 - 8);
}

TEST(skipgram, SkipsANodeButSaturatesASamplePastTheTable) {
  // The product with row 2 is 8 in both tables; with the starter it is 4.
  const WordCall words = {.target = i32.scalar(2),
                          .starter = i32.scalar(0),
                          .nodes = i32({2}),
                          .codes = i8({0}),
                          .draws = 1};
  const Arrays y = runAll("skipgram", words.skipGram());
  EXPECT_TRUE(isEqual(y.at(kSyn1), words.syn1));
  EXPECT_TRUE(isEqual(y.at(kSyn1Neg), f32({3, 2}, {2.5, 2.5, 2, 0, -2, 2})));
  EXPECT_TRUE(isEqual(y.at(kSyn0), f32({3, 2}, {1, 0, 0, 1, 2.75, -1.25})));
}

TEST(skipgram, EndsAPathAtABadNodeButSkipsItInABatch) {
  WordCall words = {.nodes = i32({7, 1}), .codes = i8({0, 0})};
  EXPECT_TRUE(isEqual(runAll("skipgram", words.skipGram()).at(kSyn1), words.syn1));

  words.target = i32({0, 1});
  words.nodes = i32({2, 2}, {7, 1, -1, -1});
  words.codes = i8({2, 2}, {0, 0, -1, -1});
  EXPECT_TRUE(
      isEqual(runAll("skipgram", words.skipGram()).at(kSyn1), f32({3, 2}, {1, 1, 2.75, 0, 0, 4})));
}

/// The rows of syn1neg but the starter 0 that one draw from `seed` changes.
std::vector<LongType> drawnRows(LongType seed, const NDArray& table, bool isBatch) {
  const WordCall words = {.target = i32.zeros({isBatch ? 2 : 1}),
                          .starter = i32.zeros({isBatch ? 2 : 1}),
                          .syn0 = f32.filled({1000, 1}, 1),
                          .syn1 = nothing(FLOAT32),
                          .syn1Neg = f32.zeros({1000, 1}),
                          .negTable = table,
                          .seed = i64({seed, seed}),
                          .draws = 1};
  const std::vector<double> weights = valuesOf(runAll("skipgram", words.skipGram()).at(kSyn1Neg));

  std::vector<LongType> rows;
  for (LongType row = 1; row < 1000; ++row) {
    if (weights[row] != 0) rows.push_back(row);
  }
  return rows;
}

TEST(skipgram, DrawsWithASignedNumberAloneAndAnUnsignedOneInABatch) {
  // From -1 comes r = -25214903906. Shifted by 16, it is -384749, or 281474976325907 unsigned.
  EXPECT_EQ(drawnRows(-1, f32.counting({1000}), false), std::vector<LongType>{749});
  EXPECT_EQ(drawnRows(-1, f32.counting({1000}), true), std::vector<LongType>{907});
}

TEST(skipgram, FallsBackOnARowInsideTheVocabulary) {
  EXPECT_EQ(drawnRows(-1, f32({kNan}), false), std::vector<LongType>{25214903906 % 999 + 1});
  EXPECT_EQ(drawnRows(1, f32({1000}), true), std::vector<LongType>{25214903928 % 999 + 1});
}

TEST(skipgram, ChangesOnlyTheInferenceVectorWhenInferring) {
  const WordCall words = {
      .target = i32.scalar(-1), .nodes = i32({1}), .codes = i8({0}), .inferred = f32({1, 1})};
  const Arrays y = runAll("skipgram", words.skipGram());
  EXPECT_TRUE(isEqual(y.back(), f32({2.5, 1})));
  EXPECT_TRUE(isEqual(y.at(kSyn0), words.syn0));
  EXPECT_TRUE(isEqual(y.at(kSyn1), words.syn1));
}

TEST(skipgram, SharesABatchAmongWorkers) {
  // No two examples share a row, so the order cannot matter.
  constexpr LongType kWords = 3000;
  WordCall words = {.target = i32.counting({kWords}),
                    .nodes = i32.counting({kWords, 1}),
                    .codes = i8.zeros({kWords, 1}),
                    .syn0 = f32.filled({kWords, 40}, 0.25),
                    .syn1 = f32.filled({kWords, 40}, 0.5),
                    .syn1Neg = nothing(FLOAT32),
                    .alpha = f64.filled({kWords}, 1),
                    .workers = 3};
  const ScopedThreadCount threads(3);
  EXPECT_TRUE(
      isEqual(runAll("skipgram", words.skipGram()).at(kSyn0), f32.filled({kWords, 40}, 0.625)));
}

TEST(skipgram, RefusesRowsThatTheTablesLack) {
  const auto refusesWords = [](const WordCall& words, std::string_view cause) {
    return refuses("skipgram", words.skipGram(), cause);
  };
  EXPECT_TRUE(refusesWords({.target = i32({0, 3})}, "target has the word 3"));
  EXPECT_TRUE(refusesWords({.starter = i32({-1}), .draws = 1}, "ng_starter has the word -1"));
  EXPECT_TRUE(refusesWords({.nodes = i32({2}), .codes = i8({0}), .syn1 = f32.zeros({2, 2})},
                           "syn1 has 2 rows"));
  EXPECT_TRUE(refusesWords({.starter = i32({0}), .syn1Neg = f32.zeros({2, 2}), .draws = 1},
                           "a row of syn1neg"));
  EXPECT_TRUE(
      refusesWords({.starter = i32({0}), .negTable = nothing(FLOAT32), .draws = 1}, "neg_table"));
  EXPECT_TRUE(refusesWords({.syn1 = f32.zeros({3, 1})}, "2 columns"));
  EXPECT_TRUE(refusesWords({.target = i32({0, 1, 2})}, "alpha needs a value for each of 3"));
}

SAMPLES(cbow) {
  wordSamples(s, &WordCall::cbow);
}

/// With node 1 alone, the error is (1.5, 0).
WordCall windowOf(const NDArray& context) {
  return {.context = context, .nodes = i32({1}), .codes = i8({0})};
}

TEST(cbow, AveragesTheContextAndTeachesEachWordTheWholeError) {
  const Arrays y = runAll("cbow", windowOf(i32({0, 1, -1, 1, 1})).cbow());
  EXPECT_TRUE(isEqual(y.at(kSyn0 + 1), f32({3, 2}, {2.5, 0, 4.5, 1, 2, 2})));
  EXPECT_TRUE(isEqual(y.at(kSyn1 + 1), f32({3, 2}, {1, 1, 2.1875, 0.5625, 0, 4})));
}

TEST(cbow, SparesLockedWordsAndOnRequestAllButLabels) {
  WordCall words = windowOf(i32({0, 1, 2}));
  words.locks = i32({0, 1, 0});
  EXPECT_TRUE(
      isEqual(runAll("cbow", words.cbow()).at(kSyn0 + 1), f32({3, 2}, {2.5, 0, 0, 1, 3.5, 2})));

  words.trainsWords = false;
  words.labelCounts = i32({1});
  EXPECT_TRUE(
      isEqual(runAll("cbow", words.cbow()).at(kSyn0 + 1), f32({3, 2}, {1, 0, 0, 1, 3.5, 2})));
}

TEST(cbow, AveragesTheInferenceVectorIn) {
  // The mean (2, 0) gives z = 4, in slot 10 of 12.
  WordCall words = windowOf(i32({0}));
  words.expTable = f32.counting({12});
  words.inferred = f32({3, 0});
  const Arrays y = runAll("cbow", words.cbow());
  EXPECT_TRUE(isEqual(y.back(), f32({3 + (1 - 10) * 2, 0})));
  EXPECT_TRUE(isEqual(y.at(kSyn0 + 1), words.syn0));
}

TEST(cbow, TakesABatchWithNegativeSamplingAlone) {
  // Every draw is the starter, and so is skipped.
  const WordCall words = {.starter = i32({2}), .context = i32({1, 2}, {0, -1}), .draws = 3};
  EXPECT_TRUE(
      isEqual(runAll("cbow", words.cbow()).at(kSyn1Neg + 1), f32({3, 2}, {1, 1, 2, 0, 0.75, 4})));
}

TEST(cbow, RefusesWordsAndNodesOutsideTheVocabulary) {
  WordCall words = windowOf(i32({3}));
  EXPECT_TRUE(refuses("cbow", words.cbow(), "context has the word 3"));

  words.context = i32({0});
  words.nodes = i32({-1});
  EXPECT_TRUE(refuses("cbow", words.cbow(), "indices has the word -1"));

  words.nodes = i32({1, 1}, {0});
  EXPECT_TRUE(refuses("cbow", words.cbow(), "both be vectors or both matrices"));
}

}  // namespace
}  // namespace sd::test
