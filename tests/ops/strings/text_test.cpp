#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

NDArray repeatedText(DimSpan dims, std::string_view text) {
  return strings::make(dims, std::vector<std::string_view>(productOf(dims), text));
}

SAMPLES(string_concat) {
  s.add({.inputs = {repeatedText({s.n, 1}, "é"), utf16({"a", ""})}});
}

TEST(string_concat, Broadcasts) {
  EXPECT_TRUE(
      isEqual(run("string_concat", {.inputs = {utf8({2, 1}, {"a", ""}), utf8({"é", "xy"})}}),
              utf8({2, 2}, {"aé", "axy", "é", "xy"})));
}

SAMPLES(string_split_padded) {
  s.add({.inputs = {repeatedText({2, s.n}, " one  two")}});
  s.add({.inputs = {repeatedText({s.n}, "a,b,c"), utf8({","})}, .ints = {1}});
}

TEST(string_split_padded, TakesRunsOfWhiteSpaceAsOneCut) {
  const NDArray texts = utf8({" a \t b c ", "  ", "é\u3000ü"});
  const Arrays y = runAll("string_split_padded", {.inputs = {texts}, .ints = {1}});
  EXPECT_TRUE(isEqual(y.at(0), utf8({3, 2}, {"a", "b c ", "", "", "é", "ü"})));
  EXPECT_TRUE(isEqual(y.at(1), i64({2, 0, 2})));
}

TEST(string_split_padded, KeepsEmptyPiecesBetweenDelimiters) {
  const Arrays y = runAll("string_split_padded", {.inputs = {utf8({"a--b", ""}), utf8({"-"})}});
  EXPECT_TRUE(isEqual(y.at(0), utf8({2, 3}, {"a", "", "b", "", "", ""})));
  EXPECT_TRUE(isEqual(y.at(1), i64({3, 1})));
}

SAMPLES(string_normalize) {
  s.add({.inputs = {repeatedText({s.n}, "Été"), utf8({"the"})}, .ints = {2}});
}

TEST(string_normalize, DropsStopWordsAndSetsTheCaseBeyondAscii) {
  Call call = {.inputs = {utf8({1, 3}, {"Über", "Мир", "a"}), utf8({"über", "a"})}, .ints = {2}};
  EXPECT_TRUE(isEqual(run("string_normalize", call), utf8({1, 1}, {"МИР"})));
  call.ints = {1};
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("string_normalize", call), utf8({1, 2}, {"über", "мир"})));
}

TEST(string_normalize, LeavesOneEmptyStringOfNothing) {
  EXPECT_TRUE(
      isEqual(run("string_normalize", {.inputs = {utf8({"a", "A"}), utf8({"a"})}}), utf8({""})));
}

SAMPLES(count_ngrams) {
  s.add(
      {.inputs = {s.indices({s.n, 6}, 3), i64({0, 1, 0, 1, 2, 2}), i64({0, 2}), i64({3, 0, 1, 2})},
       .ints = {1, 2, 1}});
}

TEST(count_ngrams, CountsGapsButEachSingleTokenOnce) {
  Call call = {.inputs = {utf8({"a", "b", "b", "?", "a"}), utf8({"a", "a", "b", "b", "a"}),
                          i64({0, 1}), i64({3, 0, 1})},
               .ints = {1, 2}};
  EXPECT_TRUE(isEqual(run("count_ngrams", call), f32({1, 0, 0, 2})));
  call.ints = {1, 2, 1};
  EXPECT_TRUE(isEqual(run("count_ngrams", call), f32({2, 1, 0, 2})));
  call.ints = {2, 9, std::numeric_limits<LongType>::max()};
  call.bools = {true};
  EXPECT_TRUE(isEqual(run("count_ngrams", call), f32({1, 1, 0, 0})));
}

TEST(count_ngrams, RefusesAPoolThatDoesNotAddUp) {
  const auto withStarts = [](const NDArray& starts) {
    return Call{.inputs = {i32({1}), i32({1, 2, 3}), starts, i32({0, 1})}, .ints = {1, 2}};
  };
  EXPECT_TRUE(refuses("count_ngrams", withStarts(i32({0, 4})), "ascend"));
  EXPECT_TRUE(refuses("count_ngrams", withStarts(i32({0, 0})), "whole 2-grams"));
  EXPECT_TRUE(refuses("count_ngrams", withStarts(i32({0})), "2 columns"));
}

SAMPLES(regex_full_match) {
  s.add({.inputs = {repeatedText({2, s.n}, "ab12"), utf8.scalar(R"([a-z]+\d{1,3})")}});
}

Call regexCall(std::string_view pattern, std::initializer_list<std::string_view> texts = {""}) {
  return {.inputs = {utf8(texts), utf8.scalar(pattern)}};
}

TEST(regex_full_match, KnowsTheSyntax) {
  struct Case {
    std::string_view pattern;
    std::string_view match;
    std::string_view other;
  };
  const Case cases[] = {
      {"", "", "a"},
      {"a|bc|", "bc", "ac"},
      {"(?:ab)+?c*", "ababcc", "c"},
      {"a{2}b{1,}c{0,2}", "aabbbc", "aabccc"},
      {"a{,2}", "a{,2}", "a"},
      {".", "é", "\n"},
      {"(?s).", "\n", "ab"},
      {"[^]a-c-]", "d", "-"},
      {R"([\D][[:upper:]][[:^alpha:]]\s)", "xY1\t", "1Y1\t"},
      {"a(?i:é[^b])c", "aÉCc", "aÉBc"},
      {"(?P<name>a(?i)b)c", "aBc", "aBC"},
      {R"(\x41\x{e9}\101\.\n)", "AéA.\n", "AéAx\n"},
      {R"(\Qa.\E+)", "a..", "a.a."},
      {R"(.\b.\B.)", "a  ", "a b"},
      {R"((?m)a$\s^b)", "a\nb", "a b"},
      {R"(a$\s?|\Ab\z)", "b", "a\n"},
  };
  for (const Case& each : cases) {
    EXPECT_TRUE(isEqual(run("regex_full_match", regexCall(each.pattern, {each.match, each.other})),
                        boolean({1, 0})))
        << each.pattern;
  }
}

TEST(regex_full_match, NeitherBacktracksNorRecurses) {
  const std::string text(100000, 'a');
  EXPECT_TRUE(isEqual(run("regex_full_match", regexCall("((a*)*|a+)*b?", {text, text + "c"})),
                      boolean({1, 0})));
}

TEST(regex_full_match, RefusesWhatIsNotValidOrTooLarge) {
  const char* op = "regex_full_match";
  for (const char* pattern : {"(", ")", "[a", "[b-a]", "*", "a**", "a(?i)*", "a{2,1}", "\\",
                              R"((a)\1)", R"(\pL)", "(?=a)", "(?<!a)", R"(\x4)", "[[:what:]]"}) {
    EXPECT_TRUE(refuses(op, regexCall(pattern), "not valid")) << pattern;
  }
  EXPECT_TRUE(refuses(op, regexCall("a{1001}"), "1000 times"));
  EXPECT_TRUE(refuses(op, regexCall("(a{1000}){1000}"), "too large"));
  EXPECT_TRUE(refuses(op, regexCall(std::string(5000, '(')), "deeper than 64"));
  EXPECT_TRUE(refuses(op, regexCall(std::string(10001, 'a')), "limit is 10000"));
}

}  // namespace
}  // namespace sd::test
