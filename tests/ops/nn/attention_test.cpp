#include "harness/op_test.h"

namespace sd::test {
namespace {

NDArray maskOfThreeKeys(DataType type) {
  return f64({2, 3}, {1, 0, 1, 1, 1, 1}).cast(type);
}

SAMPLES(dot_product_attention) {
  s.add({.inputs = {s.data({2, 4, s.n}), s.data({2, 4, 3}), s.data({2, 2, 3}),
                    maskOfThreeKeys(s.type)},
         .ints = {1, 1}});
  s.add({.inputs = {s.data({2, 2, 3, 1}), s.data({2, 2, 3, s.n}), s.data({2, 2, 4, s.n})},
         .ints = {0, 0}});

  // More queries than a tile holds.
  s.add(
      {.inputs = {s.data({1, 2, 70 + s.n}), s.data({1, 2, 4}), s.data({1, 3, 4})}, .ints = {1, 0}});
}

TEST(dot_product_attention, AveragesTheValuesByScaledScores) {
  const NDArray queries = f64.filled({1, 4, 1}, 1);
  const NDArray keys = f64({1, 4, 2}, {0, std::log(9.0), 0, 0, 0, 0, 0, 0});
  const Call call = {.inputs = {queries, keys, f64({1, 1, 2}, {4, 8})}, .ints = {1, 1}};
  const Arrays outputs = runAll("dot_product_attention", call);
  EXPECT_TRUE(isClose(outputs[0], f64({1, 1, 1}, {7})));
  EXPECT_TRUE(isClose(outputs[1], f64({1, 2, 1}, {0.25, 0.75})));
}

TEST(dot_product_attention, MasksEachExampleInAllItsHeadsEvenInFloat16) {
  const NDArray ones = f16.filled({2, 2, 1, 2}, 1);
  const Call call = {.inputs = {ones, ones, f16.counting({2, 2, 1, 2}), f16({2, 2}, {0, 1, 0, 0})},
                     .ints = {0, 0}};
  EXPECT_TRUE(isEqual(run("dot_product_attention", call),
                      f16({2, 2, 1, 2}, {1, 1, 3, 3, 4.5, 4.5, 6.5, 6.5})));
}

TEST(dot_product_attention, GivesAQueryTheSameAnswerInAnyTile) {
  Sampler s(0, DOUBLE);
  Call call = {.inputs = {s.data({2, 3, 150}), s.data({2, 3, 40}), s.data({2, 5, 40})},
               .ints = {1, 1}};
  const Arrays all = runAll("dot_product_attention", call);

  call.inputs[0] = views::slice(call.inputs[0], 2, 0, 3, 70).dup();
  const Arrays few = runAll("dot_product_attention", call);
  for (const int k : {0, 1}) EXPECT_TRUE(isClose(views::slice(all[k], 2, 0, 3, 70), few[k]));
}

TEST(dot_product_attention, RefusesWhatDoesNotFit) {
  const NDArray x = f32.zeros({2, 3, 4});
  const auto with = [&](const NDArray& keys, const NDArray& values) {
    return Call{.inputs = {x, keys, values}, .ints = {0, 0}};
  };
  EXPECT_TRUE(refuses("dot_product_attention", with(f32.zeros({2, 2, 4}), x), "features"));
  EXPECT_TRUE(refuses("dot_product_attention", with(x, f32.zeros({2, 3, 5})), "4 keys"));
  EXPECT_TRUE(refuses("dot_product_attention", with(x, f32.zeros({1, 3, 4})), "start with [2]"));
}

SAMPLES(multi_head_dot_product_attention) {
  Call call = {.inputs = {s.data({2, 3, s.n}), s.data({2, 4, 3}), s.data({2, 2, 3})},
               .ints = {1, 0}};
  for (const Dims& dims : {Dims{2, 2, 3}, Dims{2, 2, 4}, Dims{2, 3, 2}, Dims{6, 4}}) {
    call.inputs.push_back(s.data(dims, -1, 1));
  }
  s.add(call);

  call.inputs.push_back(maskOfThreeKeys(s.type));
  call.ints = {0, 1};
  s.add(call);
}

TEST(multi_head_dot_product_attention, MixesWhatEachHeadAttendsTo) {
  // The first head weighs the values 4 and 8 as 1 to 3. The second weighs them alike, and doubles.
  const Call call = {
      .inputs = {f64({1, 1, 1}, {1}), f64({1, 1, 2}, {0, std::log(3.0)}), f64({1, 1, 2}, {4, 8}),
                 f64({2, 1, 1}, {1, 0}), f64({2, 1, 1}, {1, 1}), f64({2, 1, 1}, {1, 2}),
                 f64({2, 1}, {100, 1})},
      .ints = {1, 1}};
  const Arrays outputs = runAll("multi_head_dot_product_attention", call);
  EXPECT_TRUE(isClose(outputs[0], f64({1, 1, 1}, {712})));
  EXPECT_TRUE(isClose(outputs[1], f64({1, 2, 2, 1}, {0.25, 0.75, 0.5, 0.5})));
}

}  // namespace
}  // namespace sd::test
