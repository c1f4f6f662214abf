// im2col and col2im: between images and the cells of all their windows.
#pragma once

#include <cstddef>

#include "kernels/window.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// For each image, a row for each channel and tap, which holds that tap's cell for each output
/// pixel. The dtype is that of the images, and strides are in elements.
struct PatchRows {
  std::byte* data;
  LongType imageStride;
  LongType rowStride;
};

/// `images` is a row-major [N, C, D, H, W] of float32 or float64.
void unfoldPatches(const Window& window, const NDArray& images, PatchRows rows, double padding = 0);

/// The adjoint: adds each cell to the pixel that it stands for.
void addPatches(const Window& window, PatchRows rows, const NDArray& images);

/// The same for any strides and float dtypes. `patches` is [N, C, kernel..., outputs...].
void imagesToPatches(const Window& window, const NDArray& images, const NDArray& patches,
                     double padding = 0);

/// Overwrites `images`.
void patchesToImages(const Window& window, const NDArray& patches, const NDArray& images);

}  // namespace sd::kernels
