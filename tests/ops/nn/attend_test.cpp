#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

SAMPLES(attend) {
  s.add({.inputs = {s.data({2, 2, s.n, 3}), s.data({2, 2, 4, 3}), s.data({2, 2, 4, 2}),
                    s.data({2, 1, 1, 4})}});
  s.add({.inputs = {s.data({3, 2}), s.data({s.n, 2}), s.data({s.n, 5})}, .floats = {0.5, 2}});
  s.add({.inputs = {s.data({4, 2, 3}), s.data({2, 1, 2, 5, 3}), s.data({1, 5, s.n}),
                    s.data({2, 1, 2, 5})}});
}

/// As attend describes itself, for keys that are [..., D, Tk].
NDArray attendInSteps(const NDArray& query, const NDArray& turnedKey, const NDArray& value,
                      const NDArray& bias) {
  const NDArray products = run("matmul", {.inputs = {query, turnedKey}, .floats = {0.25}});
  const NDArray weights = run("softmax", {.inputs = {run("add", {.inputs = {products, bias}})}});
  return run("matmul", {.inputs = {weights, value}});
}

TEST(attend, IsAProductASoftmaxAndAProductInEveryBlock) {
  Sampler s(0, FLOAT32);
  for (const LongType queries : {1, 9, 70}) {
    constexpr LongType kKeys = 203;
    const NDArray query = s.data({2, 3, queries, 7});
    const NDArray turnedKey = s.data({3, 7, kKeys});
    const NDArray value = s.data({2, 1, kKeys, 14});

    // A band of keys for each query, and none for the first.
    const NDArray band = f32.filled({queries, kKeys}, std::numeric_limits<float>::lowest());
    for (LongType k = 1; k < queries; ++k) {
      views::slice(views::pick(band, 0, k), 0, 2 * k, 60).nullify();
    }

    for (const NDArray& bias : {band, s.data({2, 1, 1, kKeys}), s.data({3, queries, kKeys})}) {
      const std::vector<double> expected = valuesOf(attendInSteps(query, turnedKey, value, bias));
      const Call call = {.inputs = {query, views::permute(turnedKey, {0, 2, 1}), value, bias},
                         .floats = {0.25}};
      forEachVectorTarget([&] {
        const std::vector<double> actual = valuesOf(run("attend", call));
        ASSERT_EQ(actual.size(), expected.size());
        for (std::size_t k = 0; k < actual.size(); ++k) ASSERT_NEAR(actual[k], expected[k], 1e-5);
      });
    }
  }
}

TEST(attend, SharesEachHeadOfKeysAmongNeighbouringHeads) {
  const Call call = {
      .inputs = {f32.zeros({4, 1, 1}), f32.zeros({2, 2, 1}), f32({2, 2, 1}, {1, 3, 10, 30})}};
  EXPECT_TRUE(isClose(run("attend", call), f32({4, 1, 1}, {2, 2, 20, 20})));
}

TEST(attend, GivesZerosWhereNothingIsSeen) {
  const NDArray ones = f32.filled({2, 1}, 1);
  const NDArray bias = f32({2, 2}, {-kInf, -kInf, 0, -kInf});
  EXPECT_TRUE(isEqual(run("attend", {.inputs = {ones, ones, ones, bias}}), f32({2, 1}, {0, 1})));
}

TEST(attend, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({3, 4, 2});
  EXPECT_TRUE(refuses("attend", {.inputs = {x, f32.zeros({3, 4, 5}), x}}, "[..., Tk, D]"));
  EXPECT_TRUE(refuses("attend", {.inputs = {x, f32.zeros({2, 4, 2}), x}}, "batch axes"));
  EXPECT_TRUE(refuses("attend", {.inputs = {x, x, x, f32.zeros({3})}}, "bias of shape [3]"));
}

SAMPLES(rotate_halves) {
  s.add({.inputs = {s.data({2, s.n, 6}), s.data({s.n, 6}), s.data({2, 1, 6})}});
  s.add({.inputs = {s.data({2 * s.n}), s.data({3, 1}), s.data({})}});
}

TEST(rotate_halves, TurnsEachPairByItsOwnTables) {
  const Call call = {.inputs = {f32({1, 2, 3, 4}), f32({1, 0, 2, 0}), f32({0, 1, 1, 3})}};
  EXPECT_TRUE(isEqual(run("rotate_halves", call), f32({1, -4, 7, 6})));
}

TEST(rotate_halves, RefusesAnOddAxis) {
  const NDArray x = f32.zeros({3});
  EXPECT_TRUE(refuses("rotate_halves", {.inputs = {x, x, x}}, "even size"));
}

}  // namespace
}  // namespace sd::test
