// Chooses the method for each convolution.
#include "blas/convolution.h"

#include "blas/convolution/depthwise.h"
#include "blas/convolution/direct.h"
#include "blas/convolution/im2col.h"
#include "blas/convolution/winograd.h"
#include "kernels/moving/copy.h"
#include "logging/log.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

using direct::Direction;

// Fewer do not fill the vectors of the direct method.
constexpr LongType kFewestChannels = 12;

/// The result of sums without a term.
void fillWithBias(const NDArray* bias, const NDArray& images) {
  if (images.isEmpty()) return;
  if (bias == nullptr) return images.nullify();
  kernels::copy(views::reshape(*bias, {bias->lengthOf(), 1, 1, 1}), images);
}

bool mayUseWinograd(const Convolution& convolution) {
  return convolution.allowsHelpers && convolution.groups == 1;
}

void logWinograd() {
  logging::debug("convolving by Winograd's method");
}

/// For groups that each read one channel, and write too few for the direct method.
bool choosesDepthwise(const Convolution& convolution, const NDArray& sources,
                      const NDArray& targets) {
  const LongType groups = convolution.groups;
  const bool suits =
      groups > 1 && sources.sizeAt(1) == groups && targets.sizeAt(1) / groups < kFewestChannels;
  if (suits) logging::debug("convolving channel by channel");
  return suits;
}

/// The weights of such groups as [m, C, kD, kH, kW]. It is always a view.
NDArray depthwiseWeights(const NDArray& w, LongType groups) {
  Dims dims = w.dims();
  dims[1] = dims[0] * dims[1] / groups;
  dims[0] = groups;
  return views::permute(views::reshape(w, dims), {1, 0, 2, 3, 4});
}

/// im2col has its vectors along the pixels or the taps. It takes what has too few `channels`, and
/// pointwise convolutions, which are plain products with nothing to unfold.
bool choosesIm2col(const Convolution& convolution, LongType channels) {
  const bool suits =
      convolution.groups == 1 && (channels < kFewestChannels || convolution.window.isPointwise());
  if (suits) logging::debug("convolving by im2col");
  return suits;
}

void convolveDirectly(const Convolution& convolution, Direction direction, const NDArray& sources,
                      const NDArray& w, const NDArray* bias, const NDArray& targets) {
  logging::debug("convolving directly");
  dispatch<RealTypes>(computeType(sources.dataType()), [&]<class T>() {
    direct::Filter<T>(convolution, direction, w).apply(convolution.window, sources, bias, targets);
  });
}

}  // namespace

void convolve(const Convolution& convolution, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(bias, y);
  if (choosesDepthwise(convolution, x, y)) {
    return depthwise::convolve(convolution, x, depthwiseWeights(w, convolution.groups), bias, y);
  }

  const kernels::Window& window = convolution.window;
  if (mayUseWinograd(convolution) && winograd::convolve(window, x, w, bias, y))
    return logWinograd();
  if (choosesIm2col(convolution, y.sizeAt(1))) return im2col::convolve(window, x, w, bias, y);
  convolveDirectly(convolution, Direction::Plain, x, w, bias, y);
}

void convolveTransposed(const Convolution& convolution, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(bias, x);
  if (choosesDepthwise(convolution, y, x)) {
    return depthwise::convolveTransposed(convolution, y, depthwiseWeights(w, convolution.groups),
                                         bias, x);
  }

  const kernels::Window& window = convolution.window;
  if (mayUseWinograd(convolution) && winograd::convolveTransposed(window, y, w, bias, x))
    return logWinograd();
  if (choosesIm2col(convolution, x.sizeAt(1))) {
    return im2col::convolveTransposed(window, y, w, bias, x);
  }
  convolveDirectly(convolution, Direction::Transposed, y, w, bias, x);
}

void correlateImages(const Convolution& convolution, const NDArray& x, const NDArray& y,
                     const NDArray& w) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(nullptr, w);

  const kernels::Window& window = convolution.window;
  if (choosesDepthwise(convolution, x, y)) {
    // The kernel gives both gradients in one pass, and that of the weights does not read them.
    const NDArray dw = depthwiseWeights(w, convolution.groups);
    const NDArray dx = NDArray::uninitialized(Shape(x.dataType(), x.dims()));
    return depthwise::differentiate(window, x, NDArray(Shape(x.dataType(), dw.dims())), y, dx, dw);
  }
  if (mayUseWinograd(convolution) && winograd::correlateImages(window, x, y, w))
    return logWinograd();
  if (choosesIm2col(convolution, y.sizeAt(1))) return im2col::correlateImages(window, x, y, w);
  logging::debug("convolving directly");
  direct::correlateImages(convolution, x, y, w);
}

}  // namespace sd::blas
