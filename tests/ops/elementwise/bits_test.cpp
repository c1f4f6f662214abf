#include "harness/settings.h"
#include "ops/elementwise/sampling.h"

namespace sd::test {
namespace {

void rotations(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n}, 0, 7)}})
      .without(Expectation::SameValuesInEveryType, "the width decides what comes round");
}

SAMPLES_FROM(bitwise_and, broadcastPairs);
SAMPLES_FROM(bitwise_or, broadcastPairs);
SAMPLES_FROM(bitwise_xor, broadcastPairs);
SAMPLES_FROM(shift_bits, positivePairs);
SAMPLES_FROM(rshift_bits, positivePairs);
SAMPLES_FROM(cyclic_shift_bits, rotations);
SAMPLES_FROM(cyclic_rshift_bits, rotations);

SAMPLES(toggle_bits) {
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}});
}

SAMPLES(bits_hamming_distance) {
  s.add({.inputs = {s.data({3, s.n}, 0, 100), s.data({s.n, 3}, 0, 100)}});
}

SAMPLES(compare_and_bitpack) {
  s.add({.inputs = {s.data({s.n, 16}), s.data({})}});
}

TEST(bitwise_and, CombinesBits) {
  EXPECT_TRUE(gives("bitwise_and", {i8({12, -1}), i8({10})}, i8({8, 10})));
}

TEST(bitwise_or, CombinesBits) {
  EXPECT_TRUE(gives("bitwise_or", {i8({12, -1}), i8({10})}, i8({14, -1})));
}

TEST(bitwise_xor, CombinesBits) {
  EXPECT_TRUE(gives("bitwise_xor", {i8({12, -1}), i8({10})}, i8({6, -11})));
}

TEST(bitwise_and, RefusesMixedTypes) {
  EXPECT_TRUE(refuses("bitwise_and", {.inputs = {i8({1}), i32({1})}}, "int8 and int32"));
}

TEST(shift_bits, DropsWhatOverflows) {
  EXPECT_TRUE(gives("shift_bits", {i8({3, 3, 3, 3}), i8({1, 7, 8, -1})}, i8({6, -128, 0, 0})));
}

TEST(rshift_bits, KeepsTheSign) {
  EXPECT_TRUE(gives("rshift_bits", {i8({-8, -8, 8}), i8({1, 20, 20})}, i8({-4, -1, 0})));
  EXPECT_TRUE(gives("rshift_bits", {u8({128, 128}), u8({7, 8})}, u8({1, 0})));
}

TEST(cyclic_shift_bits, RotatesThePattern) {
  EXPECT_TRUE(gives("cyclic_shift_bits", {i8({-127}), i8({0, 1, 9})}, i8({-127, 3, 3})));
}

TEST(cyclic_rshift_bits, RotatesThePattern) {
  EXPECT_TRUE(gives("cyclic_rshift_bits", {i8({-127}), i8({2})}, i8({96})));
}

TEST(toggle_bits, InvertsEveryBit) {
  EXPECT_TRUE(gives("toggle_bits", {u64({1})}, u64({18446744073709551614U})));
}

TEST(bits_hamming_distance, CountsTheWidthOfTheType) {
  EXPECT_TRUE(gives("bits_hamming_distance", {i32({-1, 5}), i32({0, 6})}, i64.scalar(34)));
  EXPECT_TRUE(
      gives("bits_hamming_distance", {i8.filled({100}, -1), i8.zeros({100})}, i64.scalar(800)));
}

TEST(compare_and_bitpack, PutsTheFirstInTheHighestBit) {
  EXPECT_TRUE(
      gives("compare_and_bitpack", {f32({2, 1, 0, 0, 0, 0, 3, 3}), i32.scalar(1)}, u8({131})));
  EXPECT_TRUE(gives("compare_and_bitpack", {boolean({0, 1, 0, 0, 0, 0, 0, 1}), boolean.scalar(1)},
                    u8({65})));
  EXPECT_TRUE(refuses("compare_and_bitpack", {.inputs = {f32({1, 2}), f32({1})}}, "multiple of 8"));
}

TEST(compare_and_bitpack, GivesEveryByte) {
  constexpr LongType kBytes = 259;
  const NDArray x = f32.zeros({8 * kBytes});
  const NDArray expected = u8.zeros({kBytes});
  for (LongType k = 0; k < kBytes; ++k) {
    expected.p(k, k % 256);
    for (int bit = 0; bit < 8; ++bit) x.p(8 * k + bit, (k >> (7 - bit)) & 1);
  }
  forEachVectorTarget([&] {
    EXPECT_TRUE(gives("compare_and_bitpack", {x, f32.scalar(0)}, expected));
  });
}

}  // namespace
}  // namespace sd::test
