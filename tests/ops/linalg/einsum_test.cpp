#include "harness/op_test.h"
#include "harness/strings.h"

namespace sd::test {
namespace {

Call einsumCall(std::string_view equation, Arrays operands) {
  operands.insert(operands.begin(), utf8.scalar(equation));
  return {.inputs = std::move(operands)};
}

SAMPLES(einsum) {
  s.add(einsumCall("bij,bkj->kbi", {s.data({2, s.n, 3}), s.data({2, 4, 3})}));
  s.add(einsumCall("...ii->...", {s.data({s.n, 3, 3})}));
  s.add(einsumCall("...i, ...i", {s.data({2, 1, s.n}), s.data({3, s.n})}));
  s.add(einsumCall("i,jl,ij,k->k", {s.data({2}), s.data({3, 2}), s.data({2, 3}), s.data({s.n})}));
}

TEST(einsum, SumsTheIndicesThatTheResultLacks) {
  const NDArray a = f32({2, 2}, {1, 2, 3, 4});
  const NDArray v = f32({1, 10});
  const auto einsum = [](std::string_view equation, Arrays operands) {
    return run("einsum", einsumCall(equation, std::move(operands)));
  };
  EXPECT_TRUE(isEqual(einsum("ij,jk->ik", {a, a}), f32({2, 2}, {7, 10, 15, 22})));
  EXPECT_TRUE(isEqual(einsum("aB", {a}), f32({2, 2}, {1, 3, 2, 4})));
  EXPECT_TRUE(isEqual(einsum("ii", {a}), f32.scalar(5)));
  EXPECT_TRUE(isEqual(einsum("ii->i", {a}), f32({1, 4})));
  EXPECT_TRUE(isEqual(einsum("i,j", {v, v}), f32({2, 2}, {1, 10, 10, 100})));
  EXPECT_TRUE(isEqual(einsum("i,ij,j", {v, a, v}), f32.scalar(451)));
  EXPECT_TRUE(isEqual(einsum("...j,j", {a, f32({2})}), f32({6, 14})));
}

TEST(einsum, RefusesEquationsThatDoNotFit) {
  const NDArray a = f32.zeros({2, 3});
  EXPECT_TRUE(refuses("einsum", einsumCall("ij,jk", {a}), "each of 1 operands"));
  EXPECT_TRUE(refuses("einsum", einsumCall("ij,jk", {a, a}), "an earlier one has 3"));
  EXPECT_TRUE(refuses("einsum", einsumCall("ijk", {a}), "does not fit shape [2, 3]"));
  EXPECT_TRUE(refuses("einsum", einsumCall("ii", {a}), "repeats a letter"));
  EXPECT_TRUE(refuses("einsum", einsumCall("i{}", {a}), "only letters"));
  EXPECT_TRUE(refuses("einsum", einsumCall("ij->k", {a}), "the result 'k'"));
}

}  // namespace
}  // namespace sd::test
