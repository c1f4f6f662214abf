#include "harness/op_test.h"

namespace sd::test {
namespace {

constexpr LongType kBitsOfOne = 0x3F800000;

void updatesToEncode(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}, .floats = {1}, .sparesInputs = true});
}

void addRoundTrip(Sampler& s, const char* encoder) {
  const NDArray updates = Sampler(0, FLOAT32).data({3, s.n});
  s.add(
      {.inputs = {s.data({3, s.n}), runAll(encoder, {.inputs = {updates}, .floats = {1}}).at(1)}});
}

/// What was sent and what remains add up to the updates, and something was sent.
void expectNothingLost(const char* encoder, const char* decoder) {
  const NDArray updates = Sampler(0, DOUBLE).data({100003});
  const Arrays y = runAll(encoder, {.inputs = {updates}, .floats = {1.5}});
  EXPECT_FALSE(isClose(y.at(0), updates));
  EXPECT_TRUE(isClose(run(decoder, {.inputs = {y.at(0), y.at(1)}}), updates));
}

SAMPLES_FROM(encode_threshold, updatesToEncode);

TEST(encode_threshold, ListsTheFirstElementsAndLeavesTheResidualInBothArrays) {
  const Call call = {.inputs = {f32({0.5, -3, kNan, 1, 2})}, .floats = {1}, .ints = {2}};
  const Arrays y = runAll("encode_threshold", call);
  EXPECT_TRUE(isEqual(y.at(0), f32({0.5, -2, kNan, 0, 2})));
  EXPECT_TRUE(isEqual(y.at(1), i32({2, 5, kBitsOfOne, 0, -2, 4})));
  EXPECT_TRUE(isEqual(call.inputs[0], y.at(0)));
}

TEST(encode_threshold, SendsNothingForOneElement) {
  const Arrays y = runAll("encode_threshold", {.inputs = {f32({0, 3})}, .floats = {1}});
  EXPECT_TRUE(isEqual(y.at(0), f32({0, 3})));
  EXPECT_TRUE(isEqual(y.at(1), i32({0, 2, kBitsOfOne, 0})));
  EXPECT_TRUE(
      refuses("encode_threshold", {.inputs = {f32({1})}, .floats = {1}, .ints = {-1}}, "negative"));
}

SAMPLES(decode_threshold) {
  addRoundTrip(s, "encode_threshold");
}

TEST(decode_threshold, AddsToTheTarget) {
  const Call call = {.inputs = {f32({10, 20, 30}), i32({3, 3, kBitsOfOne, 0, -1, 3, 3, 99})}};
  EXPECT_TRUE(isEqual(run("decode_threshold", call), f32({9, 20, 32})));
  expectNothingLost("encode_threshold", "decode_threshold");
}

TEST(decode_threshold, RefusesADamagedMessage) {
  const auto refusesWords = [](const NDArray& words, std::string_view cause) {
    return refuses("decode_threshold", {.inputs = {f32.zeros({3}), words}}, cause);
  };
  EXPECT_TRUE(refusesWords(i32({0, 3, 0}), "header"));
  EXPECT_TRUE(refusesWords(i32({0, 4, 0, 0}), "for 4 elements"));
  EXPECT_TRUE(refusesWords(i32({0, 3, 0, 1}), "word 3"));
  EXPECT_TRUE(refusesWords(i32({2, 3, 0, 0, 1}), "claims 2 words"));
  EXPECT_TRUE(refusesWords(i32({1, 3, 0, 0, 0}), "the word 0"));
  EXPECT_TRUE(refusesWords(i32({1, 3, 0, 0, -4}), "the word -4"));
  EXPECT_TRUE(refusesWords(i32({3, 3, 0, 0, 1, 2, 4}), "the word 4"));
  EXPECT_TRUE(refusesWords(i32({3, 3, 0, 0, 1, 9, 2}), "the word 9"));
}

SAMPLES_FROM(encode_bitmap, updatesToEncode);

TEST(encode_bitmap, SetsValueAndSignBits) {
  const Call call = {.inputs = {f32({1.5, -1, -0.75, 0.75, -0.25})}, .floats = {1}};
  const Arrays y = runAll("encode_bitmap", call);
  EXPECT_TRUE(isEqual(y.at(0), f32({0.5, 0, -0.25, 0.75, -0.25})));
  EXPECT_TRUE(isEqual(y.at(1), i32({5, 5, kBitsOfOne, 1, 0x00060003})));
  EXPECT_TRUE(isEqual(y.at(2), i32.scalar(3)));
  EXPECT_TRUE(isEqual(call.inputs[0], y.at(0)));
}

TEST(encode_bitmap, ClearsTheSpareWord) {
  EXPECT_TRUE(
      isEqual(runAll("encode_bitmap", {.inputs = {f32.filled({16}, -1)}, .floats = {1}}).at(1),
              i32({16, 16, kBitsOfOne, 1, -1, 0})));
}

SAMPLES(decode_bitmap) {
  addRoundTrip(s, "encode_bitmap");
}

TEST(decode_bitmap, AddsToTheTarget) {
  const Call call = {.inputs = {f32.filled({4}, 10), i32({4, 4, kBitsOfOne, 1, 0x00060003})}};
  EXPECT_TRUE(isEqual(run("decode_bitmap", call), f32({11, 9, 9.5, 10})));
  expectNothingLost("encode_bitmap", "decode_bitmap");
}

TEST(decode_bitmap, RefusesADamagedMessage) {
  EXPECT_TRUE(refuses("decode_bitmap", {.inputs = {f32.zeros({17}), i32({17, 17, 0, 1, 0})}},
                      "take 2 words"));
  EXPECT_TRUE(refuses("decode_bitmap", {.inputs = {f32.zeros({3}), i32({3, 3, 0, 1, 0x80000})}},
                      "past the last"));
}

}  // namespace
}  // namespace sd::test
