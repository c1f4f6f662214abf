#include "harness/strings.h"
#include "harness/op_test.h"

namespace sd::test {
namespace {

void sentences(Sampler& s) {
  const std::vector<std::string_view> texts(2 * s.n, "one, two, , é");
  s.add({.inputs = {strings::make({2, s.n}, texts), utf8.scalar(", ")}});
}

SAMPLES_FROM(compat_string_split, sentences);
SAMPLES_FROM(split_string, sentences);

TEST(compat_string_split, NumbersThePiecesOfEachString) {
  const Arrays y = runAll("compat_string_split",
                          {.inputs = {utf8({2, 2}, {"a b", "c", "d", "e f"}), utf8.scalar(" ")}});
  EXPECT_TRUE(isEqual(y.at(0), i64({0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1})));
  EXPECT_TRUE(isEqual(y.at(1), utf8({"a", "b", "c", "d", "e", "f"})));
}

TEST(compat_string_split, KeepsEmptyPiecesAndRemovesWholeDelimiters) {
  const Call call = {.inputs = {utf8({"--a---b--", "", "-"}), utf8.scalar("--")}};
  EXPECT_TRUE(
      isEqual(runAll("compat_string_split", call).at(1), utf8({"", "a", "-b", "", "", "-"})));
}

TEST(compat_string_split, GivesUtf8ForAScalarInAnyEncoding) {
  const Arrays y = runAll("compat_string_split", {.inputs = {utf16.scalar("é😀ü"), utf32({"😀"})}});
  EXPECT_TRUE(isEqual(y.at(0), i64({0, 1})));
  EXPECT_TRUE(isEqual(y.at(1), utf8({"é", "ü"})));
}

TEST(compat_string_split, RefusesAnEmptyDelimiter) {
  EXPECT_TRUE(refuses("compat_string_split", {.inputs = {utf8({"a"}), utf8({""})}}, "delimiter"));
}

TEST(split_string, GivesThePiecesAlone) {
  EXPECT_TRUE(isEqual(run("split_string", {.inputs = {utf8({"a b", "c"}), utf8.scalar(" ")}}),
                      utf8({"a", "b", "c"})));
}

SAMPLES(compat_sparse_to_dense) {
  s.add({.inputs = {s.indices({s.n, 2}, 3), i32({3, 4}), s.data({s.n}), s.data({})}});
  s.add({.inputs = {s.indices({4}, s.n + 1, INT32), i64({s.n + 1}), s.data({2, 2})}});
}

TEST(compat_sparse_to_dense, FillsTheRestAndLetsTheLastValueWin) {
  Call call = {.inputs = {i64({1, 0, 0, 1, 1, 0}), i32({2, 2}), f32({1, 2, 3}), f32.scalar(-1)}};
  EXPECT_TRUE(isEqual(run("compat_sparse_to_dense", call), f32({2, 2}, {-1, 2, 3, -1})));
  call.inputs.pop_back();
  EXPECT_TRUE(isEqual(run("compat_sparse_to_dense", call), f32({2, 2}, {0, 2, 3, 0})));
}

TEST(compat_sparse_to_dense, TakesTheOutputsOfASplit) {
  const Arrays split =
      runAll("compat_string_split", {.inputs = {utf8({"a bc", "d"}), utf8.scalar(" ")}});
  Call call = {.inputs = {split.at(0), i32({2, 2}), split.at(1)}};
  EXPECT_TRUE(isEqual(run("compat_sparse_to_dense", call), utf8({2, 2}, {"a", "bc", "d", ""})));
  call.inputs.push_back(utf8.scalar("?"));
  EXPECT_TRUE(isEqual(run("compat_sparse_to_dense", call), utf8({2, 2}, {"a", "bc", "d", "?"})));
}

TEST(compat_sparse_to_dense, RefusesCoordinatesAndDefaultsThatDoNotFit) {
  const char* op = "compat_sparse_to_dense";
  EXPECT_TRUE(refuses(op, {.inputs = {i32({0, 2}), i32({3, 2}), f32({1})}}, "index 2"));
  EXPECT_TRUE(refuses(op, {.inputs = {i32({0}), i32({3, 2}), f32({1})}}, "2 coordinates"));
  EXPECT_TRUE(refuses(op, {.inputs = {i32({0}), i32({1}), f32({1}), f64({0})}}, "default_value"));
}

}  // namespace
}  // namespace sd::test
