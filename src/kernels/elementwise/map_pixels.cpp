#include "kernels/elementwise/map_pixels.h"

#include "formulas/colour.h"
#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/convert.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/elementwise/map_pixels.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
void splitChannels(const T* __restrict pixels, LongType count, T* __restrict first,
                   T* __restrict second, T* __restrict third) {
  for (LongType k = 0; k < count; ++k) {
    first[k] = pixels[3 * k];
    second[k] = pixels[3 * k + 1];
    third[k] = pixels[3 * k + 2];
  }
}

template <class T>
void joinChannels(const T* __restrict first, const T* __restrict second, const T* __restrict third,
                  LongType count, T* __restrict pixels) {
  for (LongType k = 0; k < count; ++k) {
    pixels[3 * k] = first[k];
    pixels[3 * k + 1] = second[k];
    pixels[3 * k + 2] = third[k];
  }
}

template <class T, int Outputs>
void mixRun(const double* matrix, const T* __restrict pixels, LongType count, T* __restrict out) {
  T weights[3 * Outputs];
  std::copy_n(matrix, 3 * Outputs, weights);

  for (LongType k = 0; k < count; ++k) {
    const T* pixel = pixels + 3 * k;
    HWY_UNROLL(3)
    for (int row = 0; row < Outputs; ++row) {
      const T* w = weights + 3 * row;
      out[Outputs * k + row] = w[0] * pixel[0] + w[1] * pixel[1] + w[2] * pixel[2];
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

constexpr LongType kPixelTile = 256;

bool areInterleaved(const NDArray& pixels, int axis, const NDArray& out) {
  return axis == out.rankOf() - 1 && pixels.shape().isContiguous() && out.shape().isContiguous();
}

/// Up to a tile of pixels from `first` on, between interleaved arrays.
template <class T>
void mapPixelTile(const BoundFormula& formula, const NDArray& pixels, const NDArray& out,
                  LongType first, LongType count) {
  constexpr DataType kType = dataTypeOf<T>();
  alignas(simd::kVectorBytes) T converted[3 * kPixelTile];
  alignas(simd::kVectorBytes) T planes[3][kPixelTile];

  const T* source = reinterpret_cast<const T*>(pixels.bytes() + 3 * first * pixels.sizeOfT());
  if (pixels.dataType() != kType) {
    convert(pixels.dataType(), source, kType, converted, 3 * count);
    source = converted;
  }
  NDOPS_FOR_TARGET(splitChannels<T>)(source, count, planes[0], planes[1], planes[2]);

  const auto plane = [&](int channel) { return reinterpret_cast<std::byte*>(planes[channel]); };
  std::byte* const operands[] = {plane(0), plane(1), plane(2)};
  formula.run(operands, 0, operands, count);

  std::byte* target = out.bytes() + formula.outputs() * first * out.sizeOfT();
  if (formula.outputs() == 1) return convert(kType, planes[0], out.dataType(), target, count);

  T* joined = out.dataType() == kType ? reinterpret_cast<T*>(target) : converted;
  NDOPS_FOR_TARGET(joinChannels<T>)(planes[0], planes[1], planes[2], count, joined);
  if (joined == converted) convert(kType, joined, out.dataType(), target, 3 * count);
}

}  // namespace

void mapPixels(const MapKernel& kernel, const NDArray& pixels, int axis, const NDArray& out,
               Constants constants) {
  const DataType type = out.dataType() == DOUBLE ? DOUBLE : FLOAT32;
  if (!areInterleaved(pixels, axis, out)) {
    const auto in = [&](int channel) { return views::pick(pixels, axis, channel); };
    const auto to = [&](int channel) { return views::pick(out, axis, channel); };
    if (out.sizeAt(axis) == 1) return map(kernel, {in(0), in(1), in(2)}, {to(0)}, constants, type);
    return map(kernel, {in(0), in(1), in(2)}, {to(0), to(1), to(2)}, constants, type);
  }

  const BoundFormula formula(kernel, type, constants);
  const auto mapTile = type == DOUBLE ? mapPixelTile<double> : mapPixelTile<float>;
  const auto mapRange = [&](LongType begin, LongType end) {
    for (LongType first = begin; first < end; first += kPixelTile) {
      mapTile(formula, pixels, out, first, std::min(kPixelTile, end - first));
    }
  };
  parallel_for(pixels.lengthOf() / 3, grainFor(kernel.signature.cost), mapRange);
}

void mixPixels(Constants matrix, const NDArray& pixels, int axis, const NDArray& out) {
  const DataType type = out.dataType();
  const LongType outputs = out.sizeAt(axis);
  const bool isPlain = (type == FLOAT32 || type == DOUBLE) && pixels.dataType() == type &&
                       pixels.bytes() != out.bytes() && areInterleaved(pixels, axis, out);
  if (!isPlain) {
    return mapPixels(outputs == 1 ? formula::weighChannels : formula::mixChannels, pixels, axis,
                     out, matrix);
  }

  // So little arithmetic is bound by memory, which only a single pass keeps busy.
  dispatch<RealTypes>(type, [&]<class T>() {
    const auto mix = outputs == 1 ? NDOPS_FOR_TARGET(mixRun<T, 1>) : NDOPS_FOR_TARGET(mixRun<T, 3>);
    parallel_for(pixels.lengthOf() / 3, grainFor(3), [&](LongType begin, LongType end) {
      mix(matrix.data(), pixels.data<T>() + 3 * begin, end - begin,
          out.data<T>() + outputs * begin);
    });
  });
}

}  // namespace sd::kernels

#endif
