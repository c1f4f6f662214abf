// The direct method against the definition, on seeded random geometries.
#include <random>

#include "blas/convolution/direct.h"
#include "blas/exact_arrays.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

using blas::direct::Direction;
using blas::direct::Filter;
using kernels::WindowAxis;

struct Layer {
  Dims dimsOf(LongType first, LongType second, LongType WindowAxis::*member) const {
    Dims dims = {first, second};
    dims.append(convolution.window.along(member));
    return dims;
  }

  Dims xDims() const { return dimsOf(images, convolution.groups * inputs, &WindowAxis::input); }
  Dims yDims() const { return dimsOf(images, convolution.groups * outputs, &WindowAxis::output); }
  Dims wDims() const { return dimsOf(convolution.groups * outputs, inputs, &WindowAxis::kernel); }

  /// Calls `visit(x, w, y)` with the row-major positions of every product in the convolution.
  void forEachProduct(FunctionRef<void(LongType, LongType, LongType)> visit) const {
    const kernels::Window& window = convolution.window;
    for (LongType pixel = 0; pixel < window.outputPixels(); ++pixel) {
      for (LongType tap = 0; tap < window.taps(); ++tap) {
        const LongType source = sourceOf(pixel, tap);
        for (LongType plane = 0; source >= 0 && plane < images * convolution.groups * outputs;
             ++plane) {
          const LongType filter = plane % (convolution.groups * outputs);
          for (LongType c = 0; c < inputs; ++c) {
            visit((plane / outputs * inputs + c) * inputPixels + source,
                  (filter * inputs + c) * taps + tap, plane * outputPixels + pixel);
          }
        }
      }
    }
  }

  /// -1 for padding.
  LongType sourceOf(LongType pixel, LongType tap) const {
    LongType source = 0;
    LongType stride = 1;
    for (int k = 2; k >= 0; --k) {
      const WindowAxis& axis = convolution.window.axes[k];
      const LongType at = axis.inputAt(pixel % axis.output, tap % axis.kernel);
      if (at < 0 || at >= axis.input) return -1;

      source += at * stride;
      stride *= axis.input;
      pixel /= axis.output;
      tap /= axis.kernel;
    }
    return source;
  }

  blas::Convolution convolution;
  LongType images;
  LongType inputs;
  LongType outputs;
  LongType inputPixels = convolution.window.inputPixels();
  LongType outputPixels = convolution.window.outputPixels();
  LongType taps = convolution.window.taps();
};

Layer randomLayer(std::mt19937& random) {
  const auto upTo = [&](LongType most) { return 1 + static_cast<LongType>(random() % most); };

  blas::Convolution convolution = {.window = {}, .groups = upTo(3)};
  const LongType rank = upTo(3);
  for (LongType k = 3 - rank; k < 3; ++k) {
    WindowAxis& axis = convolution.window.axes[k];
    axis = {.kernel = upTo(rank == 3 ? 2 : 4),
            .stride = upTo(4),
            .pad = upTo(3) - 1,
            .dilation = upTo(4)};
    axis.input = axis.span() + upTo(rank == 1 ? 60 : 8) - 1;
    axis.output = (axis.input + 2 * axis.pad - axis.span()) / axis.stride + 1;
  }
  return {convolution, upTo(2), upTo(5), upTo(random() % 4 == 0 ? 70 : 6)};
}

NDArray inLayout(const NDArray& array, bool hasChannelsLast) {
  if (!hasChannelsLast) return array.dup('c');
  return views::permute(blas::direct::channelsLast(array).dup('c'), {0, 4, 1, 2, 3});
}

/// Each plane filled with its channel's bias.
NDArray biasedImages(DimSpan dims, const NDArray& bias) {
  return views::broadcast(views::reshape(bias, {dims[1], 1, 1, 1}), dims).dup('c');
}

void expectTheDefinition(const Layer& layer, bool hasChannelsLast) {
  Sampler sampler(0, FLOAT32);
  const NDArray x = smallIntegers(sampler, layer.xDims());
  const NDArray w = smallIntegers(sampler, layer.wDims());
  const NDArray y = smallIntegers(sampler, layer.yDims());
  const NDArray xBias = smallIntegers(sampler, {x.sizeAt(1)});
  const NDArray yBias = smallIntegers(sampler, {y.sizeAt(1)});

  const Arrays expected = {biasedImages(x.dims(), xBias), w.like(), biasedImages(y.dims(), yBias)};
  const std::array given = {x.data<float>(), w.data<float>(), y.data<float>()};
  const std::array sums = {expected[0].data<float>(), expected[1].data<float>(),
                           expected[2].data<float>()};
  layer.forEachProduct([&](LongType i, LongType j, LongType k) {
    sums[0][i] += given[1][j] * given[2][k];
    sums[1][j] += given[0][i] * given[2][k];
    sums[2][k] += given[0][i] * given[1][j];
  });

  const blas::Convolution& convolution = layer.convolution;
  const auto arranged = [&](const NDArray& array) { return inLayout(array, hasChannelsLast); };
  forEachVectorTarget([&] {
    const NDArray dx = arranged(f32.filled(x.dims(), kNan));
    const NDArray dw = arranged(f32.filled(w.dims(), kNan));
    const NDArray output = arranged(f32.filled(y.dims(), kNan));
    Filter<float>(convolution, Direction::Plain, w)
        .apply(convolution.window, arranged(x), &yBias, output);
    Filter<float>(convolution, Direction::Transposed, w)
        .apply(convolution.window, arranged(y), &xBias, dx);
    blas::direct::correlateImages(convolution, arranged(x), arranged(y), dw);

    EXPECT_TRUE(isEqual(output, expected[2]));
    EXPECT_TRUE(isEqual(dx, expected[0]));
    EXPECT_TRUE(isEqual(dw, expected[1]));
  });
}

TEST(DirectConvolution, FollowsTheDefinitionForAnyStrideDilationAndGroups) {
  const ScopedThreadCount threads(3);
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same layers on every run
  for (int k = 0; k < 120; ++k) {
    SCOPED_TRACE(k);
    expectTheDefinition(randomLayer(random), k % 2 == 0);
  }
}

TEST(DirectConvolution, SharesManyBoxesAndChannelsAmongThreads) {
  const ScopedThreadCount threads(5);
  const WindowAxis halving = {.input = 70, .output = 35, .kernel = 3, .stride = 2, .pad = 1};
  const WindowAxis small = {.input = 4, .output = 2, .kernel = 3};
  expectTheDefinition({{.window = {{WindowAxis(), halving, halving}}}, 2, 6, 18}, false);
  expectTheDefinition({{.window = {{WindowAxis(), small, small}}}, 1, 192, 300}, true);
}

}  // namespace
}  // namespace sd::test
