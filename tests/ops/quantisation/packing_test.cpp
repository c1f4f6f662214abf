#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

SAMPLES(pack_codes) {
  s.add({.inputs = {s.indices({s.n, 7}, 8, UINT8)}, .ints = {8}});
  s.add({.inputs = {s.indices({s.n, 2}, 3, UINT8)}, .ints = {3, 5, 0}, .dtypes = {UINT32}});
}

SAMPLES(unpack_codes) {
  s.add({.inputs = {s.indices({s.n, 3}, 256, UINT8), i64({7})}, .ints = {8}});
  s.add({.inputs = {s.indices({2, s.n}, 1 << 30, UINT32), i32({19})}, .ints = {4, 3, 0}});
}

TEST(pack_codes, StartsEachRowInANewWord) {
  const NDArray codes = u8({2, 3}, {1, 2, 3, 31, 0, 16});
  EXPECT_TRUE(
      isEqual(run("pack_codes", {.inputs = {codes}, .ints = {32}}), u8({2, 2}, {65, 12, 31, 64})));
  EXPECT_TRUE(
      isEqual(run("pack_codes", {.inputs = {codes}, .ints = {32, 1, 0}, .dtypes = {UINT32}}),
              u32({1, 3}, {1 + 31 * 32, 2, 3 + 16 * 32})));
}

TEST(pack_codes, MakesAGroupTheDigitsOfANumber) {
  EXPECT_TRUE(isEqual(run("pack_codes", {.inputs = {u8({0, 1, 2, 0, 1, 1, 2})}, .ints = {3, 5}}),
                      u8({102, 7})));
  EXPECT_TRUE(refuses("pack_codes", {.inputs = {u8({3})}, .ints = {3}}, "less than 3"));
  EXPECT_TRUE(refuses("pack_codes", {.inputs = {u8({1})}, .ints = {3, 40}}, "63 bits"));
}

TEST(unpack_codes, UndoesPackingUpToTheWidestGroups) {
  const NDArray codes = Sampler(0, UINT8).indices({2, 200}, 3, UINT8);
  for (const LongType group : {1, 5, 39}) {
    const NDArray words = run("pack_codes", {.inputs = {codes}, .ints = {3, group}});
    EXPECT_TRUE(
        isEqual(run("unpack_codes", {.inputs = {words, i32({200})}, .ints = {3, group}}), codes));
  }
}

TEST(unpack_codes, RefusesAWrongCountAndAGroupOutOfRange) {
  EXPECT_TRUE(
      refuses("unpack_codes", {.inputs = {u8({1}), i32({3})}, .ints = {8}}, "take 2 words"));
  EXPECT_TRUE(refuses("unpack_codes", {.inputs = {u8({243}), i32({5})}, .ints = {3, 5}}, "243"));
}

SAMPLES(dequantize_gguf) {
  s.add({.inputs = {s.indices({s.n * 36}, 64, UINT8), utf8.scalar("q4_0")}, .ints = {s.n, 64}});
}

TEST(dequantize_gguf, PutsTheLowHalvesOfABlocksBytesFirst) {
  const NDArray bytes = u8.filled({18}, 0xF1);
  bytes.p(0, 0x00);
  bytes.p(1, 0x40);
  const NDArray y = run("dequantize_gguf", {.inputs = {bytes, utf8({"q4_0"})}, .ints = {32}});
  EXPECT_TRUE(isEqual(views::slice(y, 0, 0, 16), f32.filled({16}, -14)));
  EXPECT_TRUE(isEqual(views::slice(y, 0, 16, 16), f32.filled({16}, 14)));
}

TEST(dequantize_gguf, RefusesOtherFormatsAndSizes) {
  const char* op = "dequantize_gguf";
  const NDArray bytes = u8.zeros({18});
  EXPECT_TRUE(refuses(op, {.inputs = {bytes, utf8({"iq1_s"})}, .ints = {32}}, "'iq1_s'"));
  EXPECT_TRUE(refuses(op, {.inputs = {bytes, utf8({"q4_0"})}, .ints = {2, 16}}, "multiple of 32"));
  EXPECT_TRUE(refuses(op, {.inputs = {bytes, utf8({"q4_0"})}, .ints = {64}}, "36 bytes"));
}

}  // namespace
}  // namespace sd::test
