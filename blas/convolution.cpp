// Chooses the method for each convolution.
#include "blas/convolution.h"

#include "blas/patch_products.h"
#include "blas/winograd.h"
#include "kernels/moving/copy.h"
#include "ndops/views.h"

#ifdef NDOPS_ONEDNN
#include "blas/onednn/convolution.h"
#endif

namespace sd::blas {
namespace {

/// The result of sums without a term.
void fillWithBias(const NDArray* bias, const NDArray& images) {
  if (images.isEmpty()) return;
  if (bias == nullptr) return images.nullify();
  kernels::copy(views::reshape(*bias, {bias->lengthOf(), 1, 1, 1}), images);
}

}  // namespace

void convolve(const Convolution& convolution, const NDArray& x, const NDArray& w,
              const NDArray* bias, const NDArray& y) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(bias, y);

  const kernels::Window& window = convolution.window;
  if (convolution.allowsHelpers && winograd::convolve(window, x, w, bias, y)) return;
#ifdef NDOPS_ONEDNN
  if (convolution.allowsHelpers && onednn::convolve(window, x, w, bias, y)) return;
#endif
  patch_products::convolve(window, x, w, bias, y);
}

void convolveTransposed(const Convolution& convolution, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(bias, x);

  const kernels::Window& window = convolution.window;
  if (convolution.allowsHelpers && winograd::convolveTransposed(window, y, w, bias, x)) return;
#ifdef NDOPS_ONEDNN
  if (convolution.allowsHelpers && onednn::convolveTransposed(window, y, w, bias, x)) return;
#endif
  patch_products::convolveTransposed(window, y, w, bias, x);
}

void correlateImages(const Convolution& convolution, const NDArray& x, const NDArray& y,
                     const NDArray& w) {
  if (x.isEmpty() || y.isEmpty()) return fillWithBias(nullptr, w);

  const kernels::Window& window = convolution.window;
  if (convolution.allowsHelpers && winograd::correlateImages(window, x, y, w)) return;
#ifdef NDOPS_ONEDNN
  if (convolution.allowsHelpers && onednn::correlateImages(window, x, y, w)) return;
#endif
  patch_products::correlateImages(window, x, y, w);
}

}  // namespace sd::blas
