#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(create) {
  s.add({.inputs = {i32({3, s.n})}, .ints = {'f', s.type}});
}

TEST(create, GivesZeros) {
  const NDArray y = run("create", {.inputs = {i32({2, 3})}, .ints = {'f', INT16}});
  EXPECT_TRUE(isEqual(y, i16.zeros({2, 3})));
  EXPECT_EQ(y.ordering(), 'f');
  EXPECT_TRUE(refuses("create", {.inputs = {i32({2})}, .ints = {0, INT16}}, "order"));
}

SAMPLES(fill) {
  s.add({.inputs = {i32({3, s.n}), s.data({})}});
  s.add({.inputs = {i64({s.n})}, .floats = {1.5}});
}

TEST(fill, TakesTheDtypeOfTheValue) {
  EXPECT_TRUE(isEqual(run("fill", {.inputs = {i32({2})}, .floats = {0.5}}), f32({0.5, 0.5})));
  EXPECT_TRUE(isEqual(run("fill", {.inputs = {i32({2})}, .ints = {7}}), i32({7, 7})));
  EXPECT_TRUE(isEqual(run("fill", {.inputs = {i32({2})}, .bools = {true}}), boolean({1, 1})));
  EXPECT_TRUE(isEqual(run("fill", {.inputs = {i32({1}), i64.scalar(INT64_MAX - 1)}}),
                      i64({INT64_MAX - 1})));
  EXPECT_TRUE(refuses("fill", {.inputs = {i32({2})}}, "a value is needed"));
}

SAMPLES(fill_as) {
  s.add({.inputs = {s.data({3, s.n}), s.data({})}});
  s.add({.inputs = {s.data({s.n})}, .floats = {2}});
}

TEST(fill_as, ConvertsTheValue) {
  EXPECT_TRUE(isEqual(run("fill_as", {.inputs = {i8({1, 2}), f32.scalar(5)}}), i8({5, 5})));
  EXPECT_TRUE(refuses("fill_as", {.inputs = {i8({1, 2})}}, "a value is needed"));
}

void modelsForConstants(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({s.n})}, .dtypes = {INT8}});
}

SAMPLES_FROM(zeros_as, modelsForConstants);
SAMPLES_FROM(ones_as, modelsForConstants);

TEST(zeros_as, IgnoresTheValues) {
  EXPECT_TRUE(isEqual(run("zeros_as", {.inputs = {f32({kNan, kInf})}}), f32({0, 0})));
}

TEST(ones_as, TakesAnotherDtype) {
  EXPECT_TRUE(isEqual(run("ones_as", {.inputs = {f32({4, 5})}, .dtypes = {UINT8}}), u8({1, 1})));
}

SAMPLES(eye) {
  s.add({.ints = {3, s.n, 2}});
  s.add({.inputs = {i32({s.n}), i32({3})}, .floats = {DOUBLE}});
}

TEST(eye, MarksTheDiagonalOfEachMatrix) {
  EXPECT_TRUE(isEqual(run("eye", {.ints = {2}}), f32({2, 2}, {1, 0, 0, 1})));
  EXPECT_TRUE(isEqual(run("eye", {.floats = {DOUBLE}, .ints = {-102, 1, 2, 2}}),
                      f64({2, 1, 2}, {1, 0, 1, 0})));
  EXPECT_TRUE(refuses("eye", {}, "number of rows"));
}

SAMPLES(lin_space) {
  s.add({.floats = {-1, 2}, .ints = {s.n}});
  s.add({.inputs = {f64.scalar(1), f64.scalar(3), i32.scalar(s.n)}});
}

TEST(lin_space, IncludesBothEnds) {
  EXPECT_TRUE(
      isEqual(run("lin_space", {.floats = {1, 2}, .ints = {5}}), f32({1, 1.25, 1.5, 1.75, 2})));
  EXPECT_TRUE(isEqual(run("lin_space", {.floats = {1, 2}, .ints = {1}}), f32({1})));
}

TEST(lin_space, TruncatesExactFractionsForIntegers) {
  EXPECT_TRUE(isEqual(run("lin_space", {{i32.scalar(0), i32.scalar(15), i32.scalar(12)}}),
                      i32({0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 15})));
  EXPECT_TRUE(isEqual(run("lin_space", {{i8.scalar(5), i8.scalar(-5), i32.scalar(5)}}),
                      i8({5, 2, 0, -2, -5})));
  EXPECT_TRUE(isEqual(run("lin_space", {{u64.scalar(1), u64.scalar(UINT64_MAX), i32.scalar(3)}}),
                      u64({1, std::uint64_t{1} << 63, UINT64_MAX})));
  EXPECT_TRUE(refuses("lin_space", {.floats = {0, 300}, .ints = {4}, .dtypes = {UINT8}}, "300"));
}

TEST(lin_space, SpansTheWholeRangeAndEndsExactly) {
  const auto between = [](double start, double stop) {
    return run("lin_space", {.floats = {start, stop}, .ints = {3}, .dtypes = {DOUBLE}});
  };
  EXPECT_TRUE(isEqual(between(-1e308, 1e308), f64({-1e308, 0, 1e308})));
  EXPECT_TRUE(isEqual(between(1e20, 1), f64({1e20, 5e19, 1})));
}

SAMPLES(range) {
  s.add({.ints = {s.n}});
  s.add({.floats = {1, 1 + static_cast<double>(s.n), 0.5}});
  s.add({.inputs = {i64.scalar(s.n), i64.scalar(-1), i64.scalar(-2)}});
}

TEST(range, KeepsTheLastPartialStep) {
  EXPECT_TRUE(isEqual(run("range", {.ints = {10, 0, -3}}), i32({10, 7, 4, 1})));
  EXPECT_TRUE(isEqual(run("range", {.ints = {3}}), i32({0, 1, 2})));
  EXPECT_TRUE(isEqual(run("range", {.floats = {0, 1.1, 0.5}}), f32({0, 0.5, 1})));
}

TEST(range, StaysShortOfTheLimit) {
  EXPECT_TRUE(isClose(run("range", {.floats = {1, 1.3, 0.1}}), f32({1, 1.1, 1.2})));
  EXPECT_EQ(run("range", {.floats = {0, -2.1, -0.3}}).lengthOf(), 7);
  EXPECT_EQ(run("range", {.floats = {0, 0.9, 0.3}}).lengthOf(), 3);
}

TEST(range, KeepsLargeIntegersExact) {
  EXPECT_TRUE(isEqual(run("range", {.ints = {INT64_MAX - 2, INT64_MAX}, .dtypes = {INT64}}),
                      i64({INT64_MAX - 2, INT64_MAX - 1})));
}

TEST(range, ReachesTheEndsOfEachDtype) {
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 63;
  EXPECT_TRUE(isEqual(run("range", {{u64.scalar(kHalf - 1), u64.scalar(kHalf + 1)}}),
                      u64({kHalf - 1, kHalf})));
  EXPECT_TRUE(
      isEqual(run("range", {{u64.scalar(UINT64_MAX), u64.scalar(0), i64.scalar(INT64_MIN)}}),
              u64({UINT64_MAX, kHalf - 1})));
  EXPECT_TRUE(isEqual(run("range", {.ints = {254, 256}, .dtypes = {UINT8}}), u8({254, 255})));
  EXPECT_TRUE(isEqual(run("range", {.floats = {-0x3p1022, 0x3p1022, 0x1p1023}, .dtypes = {DOUBLE}}),
                      f64({-0x3p1022, -0x1p1022, 0x1p1022})));
}

TEST(range, RefusesValuesThatItsDtypeCannotHold) {
  EXPECT_TRUE(refuses("range", {.ints = {4294967296, 4294967298}}, "4294967296 is out of range"));
  EXPECT_TRUE(refuses("range", {.ints = {1, -2, -1}, .dtypes = {UINT8}}, "-1 is out of range"));
  EXPECT_TRUE(refuses("range", {.floats = {0, 1e5, 4e4}, .dtypes = {HALF}}, "float16"));
}

TEST(range, ReadsTheFirstElementOfALongerInput) {
  EXPECT_TRUE(isEqual(run("range", {.inputs = {f32({3, 3})}}), f32({0, 1, 2})));
}

TEST(range, RefusesStepsThatNeverArrive) {
  EXPECT_TRUE(refuses("range", {.ints = {0, 5, 0}}, "do not lead"));
  EXPECT_TRUE(refuses("range", {.ints = {0, 5, -1}}, "do not lead"));
  EXPECT_TRUE(refuses("range", {.floats = {0, kInf}}, "not finite"));
}

SAMPLES(onehot) {
  s.add({.inputs = {s.indices({2, s.n}, 5)}, .ints = {1, 4}});
  s.add({.inputs = {s.data({s.n}, 0, 3), i32.scalar(3), f32.scalar(5), f32.scalar(-1)}})
      .without(Expectation::SameValuesInEveryType, "the indices are truncated");
}

TEST(onehot, MarksNothingForAnIndexOutOfRange) {
  EXPECT_TRUE(isEqual(run("onehot", {.inputs = {i32({1, -1, 2})}, .ints = {-1, 2}}),
                      f32({3, 2}, {0, 1, 0, 0, 0, 0})));
}

TEST(onehot, PutsTheNewAxisAnywhere) {
  const Call call = {.inputs = {i32({2, 0})}, .floats = {7, -1}, .ints = {0, 3}, .dtypes = {INT8}};
  EXPECT_TRUE(isEqual(run("onehot", call), i8({3, 2}, {-1, 7, -1, -1, 7, -1})));
  EXPECT_TRUE(refuses("onehot", {.inputs = {i32({0})}, .ints = {2, 3}}, "axis 2"));
}

SAMPLES(sequence_mask) {
  s.add({.inputs = {s.indices({2, s.n}, 5)}});
  s.add({.inputs = {s.indices({s.n}, 5), i32.scalar(7)}, .dtypes = {FLOAT32}});
}

TEST(sequence_mask, IsAsWideAsMaxlenOrTheLongest) {
  EXPECT_TRUE(isEqual(run("sequence_mask", {.inputs = {i32({1, 3}), i32.scalar(2)}}),
                      boolean({2, 3}, {1, 0, 0, 1, 1, 1})));
  EXPECT_TRUE(isEqual(run("sequence_mask", {.inputs = {i32({1, -1})}, .ints = {2, FLOAT32}}),
                      f32({2, 2}, {1, 0, 0, 0})));
}

TEST(range, LeadsAwayFromTheLimitIfAllowed) {
  EXPECT_TRUE(isEqual(run("range", {.ints = {3, 1, 1}, .bools = {true}}), i32.zeros({0})));
  EXPECT_TRUE(refuses("range", {.ints = {3, 1, 0}, .bools = {true}}, "steps of 0"));
}

TEST(onehot, CountsFromTheEndIfItWraps) {
  EXPECT_TRUE(isEqual(run("onehot", {.inputs = {i32({-1, -3})}, .ints = {-1, 2}, .bools = {true}}),
                      f32({2, 2}, {0, 1, 0, 0})));
}

}  // namespace
}  // namespace sd::test
