#include <numbers>

#include "harness/op_test.h"

namespace sd::test {
namespace {

SAMPLES(logcumsumexp) {
  s.add({.inputs = {s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, 4, s.n})}, .ints = {1}});
}

TEST(logcumsumexp, NeitherOverflowsNorUnderflows) {
  EXPECT_TRUE(isClose(run("logcumsumexp", {.inputs = {f32({-1000, 1000, 1000, 1000})}}),
                      f32({-1000, 1000, 1000 + std::numbers::ln2, 1000 + std::log(3)})));
}

TEST(logcumsumexp, CarriesSpecialValuesOn) {
  EXPECT_TRUE(
      isEqual(run("logcumsumexp", {.inputs = {f32({-kInf, -kInf, 2, kInf, kInf, kNan, 1})}}),
              f32({-kInf, -kInf, 2, kInf, kInf, kNan, kNan})));
}

TEST(logcumsumexp_bp, GivesNothingToMinusInfinity) {
  EXPECT_TRUE(isClose(run("logcumsumexp_bp", {.inputs = {f32({-kInf, 0, 0}), f32({1, 1, 1})}}),
                      f32({0, 1.5, 0.5})));
}

}  // namespace
}  // namespace sd::test
