#include "harness/routes.h"
#include "ops/convolution/windows.h"

namespace sd::test {
namespace {

/// The arguments for windows whose pads are the same on both sides.
Ints groupedArguments(const WindowCase& window, LongType groups) {
  Ints ints = {groups, 0};
  for (const auto member : {&Slide::stride, &Slide::pad, &Slide::pad, &Slide::dilation}) {
    for (const Slide& axis : window.axes) ints.push_back(axis.*member);
  }
  return ints;
}

/// Checks both ops against plain sums. Each group has `channels` under the window, and `filters`.
void expectGroupedSums(const WindowCase& window, LongType groups, LongType channels,
                       LongType filters) {
  const NDArray x = wholeNumbers(window.inputDims(2, groups * channels));
  const NDArray w = wholeNumbers(window.kernelDims(groups * filters, channels));
  const NDArray g = wholeNumbers(window.outputDims(2, groups * filters));
  const NDArray y = f64.zeros(g.dims());
  const NDArray dx = f64.zeros(x.dims());
  const NDArray dw = f64.zeros(w.dims());

  const auto planeOf = [](const NDArray& array, LongType first, LongType second) {
    return array.data<double>() +
           (first * array.sizeAt(1) + second) * productOf(array.dims().from(2));
  };
  const std::vector<WindowLink> links = window.links();
  for (LongType k = 0; k < 2 * groups * filters * channels; ++k) {
    const LongType own = k % channels;
    const LongType filter = k / channels % (groups * filters);
    const LongType image = k / channels / (groups * filters);
    const LongType channel = filter / filters * channels + own;
    for (const WindowLink& link : links) {
      const double cell = planeOf(x, image, channel)[link.input];
      const double weight = planeOf(w, filter, own)[link.tap];
      const double share = planeOf(g, image, filter)[link.output];
      planeOf(y, image, filter)[link.output] += cell * weight;
      planeOf(dx, image, channel)[link.input] += share * weight;
      planeOf(dw, filter, own)[link.tap] += share * cell;
    }
  }

  Ints ints = groupedArguments(window, groups);
  EXPECT_TRUE(isEqual(run("convolution", {.inputs = {x, w}, .ints = ints}), y));
  const Arrays gradients = runAll("convolution_bp", {.inputs = {x, w, g}, .ints = ints});
  EXPECT_TRUE(isEqual(gradients[0], dx));
  EXPECT_TRUE(isEqual(gradients[1], dw));

  for (const bool skipsX : {false, true}) {
    const Arrays some =
        runAll("convolution_bp", {.inputs = {x, w, g}, .ints = ints, .bools = {skipsX, !skipsX}});
    EXPECT_TRUE(some[skipsX ? 0 : 1].isEmpty());
    EXPECT_TRUE(skipsX ? isEqual(some[1], dw) : isEqual(some[0], dx));
  }

  for (const Slide& axis : window.axes) {
    ints.push_back((axis.input + 2 * axis.pad - (axis.kernel - 1) * axis.dilation - 1) %
                   axis.stride);
  }
  EXPECT_TRUE(isEqual(run("transposed_convolution", {.inputs = {g, w}, .ints = ints}), dx));
}

SAMPLES(convolution) {
  s.add({.inputs = {s.data({s.n, 2, 7}), s.data({3, 2, 3})}});
  s.add({.inputs = {s.data({2, 4, 5, 4}), s.data({6, 2, 3, 2}), s.data({6})},
         .ints = {2, 0, 2, 1, 1, 0, 0, 2, 1, 2}});
  s.add({.inputs = {s.data({s.n, 3, 9}), s.data({6, 1, 2}), s.data({6})}, .ints = {3, 2}});
}

TEST(convolution, PadsEachSideAsAsked) {
  const auto convolved = [](const Ints& ints) {
    return valuesOf(run("convolution",
                        {.inputs = {f32({1, 1, 3}, {1, 2, 3}), f32({1, 1, 2}, {1, 10}), f32({100})},
                         .ints = ints}));
  };
  EXPECT_EQ(convolved({}), (std::vector<double>{121, 132}));
  EXPECT_EQ(convolved({1, 1}), (std::vector<double>{121, 132, 103}));
  EXPECT_EQ(convolved({1, 2}), (std::vector<double>{110, 121, 132}));
  EXPECT_EQ(convolved({1, 0, 2, 3, 0, 1}), (std::vector<double>{100, 110, 132}));
}

TEST(convolution, GivesPlainSumsInGroups) {
  expectGroupedSums({{{40, 5, 1, 6, 3}}}, 1, 13, 14);
  expectGroupedSums({{{9, 3, 2, 1}, {8, 2, 1, 0, 2}}}, 3, 2, 4);
  expectGroupedSums({{{4, 2}, {5, 3, 2, 1}, {6, 2, 3}}}, 2, 3, 2);
}

TEST(convolution, GivesPlainSumsChannelByChannel) {
  expectGroupedSums({{{70, 3, 2, 1}}}, 5, 1, 1);
  expectGroupedSums({{{31, 5, 4, 3, 2}}}, 3, 2, 1);
  expectGroupedSums({{{9, 3, 2, 1}, {8, 2, 3, 0, 2}}}, 18, 1, 2);
  expectGroupedSums({{{4, 2}, {5, 3, 2, 1}, {6, 2, 3}}}, 2, 1, 1);
}

TEST(convolution, TakesTheDepthwiseKernel) {
  const Call call = {.inputs = {f32.zeros({1, 4, 9}), f32.zeros({4, 1, 3})}, .ints = {4}};
  for (const char* op : {"convolution", "transposed_convolution"}) {
    EXPECT_TRUE(takesRoute("channel by channel", [&] { run(op, call); }));
  }
}

TEST(convolution, NamesWhatDoesNotFit) {
  const Arrays inputs = {f32.zeros({1, 4, 5}), f32.zeros({6, 2, 3})};
  EXPECT_TRUE(refuses("convolution", {.inputs = inputs}, "x must have 2 channels"));
  EXPECT_TRUE(refuses("convolution", {.inputs = inputs, .ints = {4}}, "groups must"));
  EXPECT_TRUE(refuses("convolution", {.inputs = inputs, .ints = {2, 0, 1}}, "are 4 numbers"));
  EXPECT_TRUE(refuses("convolution", {.inputs = inputs, .ints = {2, 0, 1, -1, 0, 1}}, "negative"));
  EXPECT_TRUE(refuses("convolution", {.inputs = inputs, .ints = {2, 0, 2, 0, 1, 3}}, "positive"));
}

SAMPLES(transposed_convolution) {
  s.add({.inputs = {s.data({s.n, 2, 4}), s.data({2, 3, 3})}});
  s.add({.inputs = {s.data({2, 4, 3, 2}), s.data({4, 3, 3, 2}), s.data({6})},
         .ints = {2, 0, 2, 3, 1, 0, 0, 1, 1, 2, 1, 0}});
  s.add({.inputs = {s.data({s.n, 3, 5}), s.data({3, 1, 2}), s.data({3})},
         .ints = {3, 0, 3, 1, 0, 1, 2}});
}

TEST(transposed_convolution, CutsTheResultToTheWantedLength) {
  const auto spread = [](const Ints& ints) {
    return valuesOf(
        run("transposed_convolution",
            {.inputs = {f32({1, 1, 2}, {1, 10}), f32({1, 1, 3}, {1, 2, 3})}, .ints = ints}));
  };
  EXPECT_EQ(spread({1, 0, 2, 0, 0, 1, 1}), (std::vector<double>{1, 2, 13, 20, 30, 0}));
  EXPECT_EQ(spread({1, 1, 2, 0, 0, 1, 0}), (std::vector<double>{1, 2, 13, 20}));
  EXPECT_EQ(spread({1, 2, 2, 0, 0, 1, 0}), (std::vector<double>{2, 13, 20, 30}));
  EXPECT_EQ(spread({1, 0, 2, 0, 0, 1, 0, 3}), (std::vector<double>{2, 13, 20}));
}

SAMPLES(causal_convolution) {
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({3, 1, 3})}});
  s.add({.inputs = {s.data({2, s.n, 3}), s.data({s.n, 1, 3}), s.data({s.n}), s.data({2, s.n, 4})},
         .ints = {2}});
}

TEST(causal_convolution, GoesOnFromItsState) {
  const NDArray w = f32({1, 1, 3}, {100, 10, 1});
  const Arrays first = runAll("causal_convolution", {.inputs = {f32({1, 1, 1}, {1}), w}});
  EXPECT_TRUE(isEqual(first[0], f32({1, 1, 1}, {1})));

  const Arrays second = runAll(
      "causal_convolution", {.inputs = {f32({1, 1, 3}, {2, 3, 4}), w, f32.zeros({0}), first[1]}});
  EXPECT_TRUE(isEqual(second[0], f32({1, 1, 3}, {12, 123, 234})));
  EXPECT_TRUE(isEqual(second[1], f32({1, 1, 2}, {3, 4})));
}

SAMPLES(deformable_convolution) {
  s.add({.inputs = {s.data({s.n, 2, 5}), s.data({3, 2, 2}), s.data({s.n, 2, 4})}});
  s.add({.inputs = {s.data({2, 4, 3, 4}), s.data({2, 2, 2, 2}), s.data({2, 16, 2, 3}), s.data({2}),
                    s.data({2, 8, 2, 3})},
         .ints = {2, 2}});
}

TEST(deformable_convolution, IsAConvolutionWithoutOffsets) {
  const NDArray x = wholeNumbers({2, 4, 4, 5, 3});
  const NDArray w = wholeNumbers({6, 2, 2, 3, 1});
  const Ints lists = {1, 2, 1, 0, 1, 0, 1, 1, 0, 2, 1, 1};
  Call plain = {.inputs = {x, w}, .ints = {2, 0}};
  Call deformed = {.inputs = {x, w, f64.zeros({2, 72, 3, 3, 3})}, .ints = {2, 4}};
  for (Call* call : {&plain, &deformed})
    call->ints.insert(call->ints.end(), lists.begin(), lists.end());
  EXPECT_TRUE(isEqual(run("deformable_convolution", deformed), run("convolution", plain)));
}

TEST(deformable_convolution, ReadsBetweenPixels) {
  const Call call = {.inputs = {f32({1, 1, 2, 2}, {0, 4, 8, 16}), f32({1, 1, 1, 1}, {1}),
                                f32({1, 2, 2, 2}, {0.5, 0, 0, 0.5, 0, -0.25, -5, 0}), f32({1}),
                                f32({1, 1, 2, 2}, {1, 1, 1, 2})}};
  EXPECT_TRUE(isEqual(run("deformable_convolution", call), f32({1, 1, 2, 2}, {5, 4, 1, 17})));
}

SAMPLES(fold_patches) {
  s.add({.inputs = {s.data({s.n, 6, 3}), i64({5}), i64({3})}});
  s.add({.inputs = {s.data({2, 4 * s.n, 6}), i32({4, 4}), i32({2, 2})},
         .ints = {2, 1, 1, 0, 1, 0, 1, 2}});
}

TEST(fold_patches, AddsOverlappingWindows) {
  Call call = {.inputs = {f32({1, 2, 3}, {1, 2, 3, 10, 20, 30}), i64({4}), i64({2})}};
  EXPECT_TRUE(isEqual(run("fold_patches", call), f32({1, 1, 4}, {1, 12, 23, 30})));

  call.inputs[1] = i64({5});
  EXPECT_TRUE(refuses("fold_patches", call, "[N, C * 2, 4]"));
}

}  // namespace
}  // namespace sd::test
