// im2col and col2im: between images [N, C, D, H, W] and the cells of all their windows,
// [N, C, kD, kH, kW, oD, oH, oW]. Both may have any strides.
#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// On the calling thread, for patches that are not empty. Both arrays are float32 or both float64.
void unfoldPatches(const Window& window, const NDArray& images, const NDArray& patches,
                   double padding = 0);

/// The adjoint: adds each cell to the pixel that it stands for.
void addPatches(const Window& window, const NDArray& patches, const NDArray& images);

/// The same on all threads, for any float dtypes and sizes.
void imagesToPatches(const Window& window, const NDArray& images, const NDArray& patches,
                     double padding = 0);

/// Overwrites `images`.
void patchesToImages(const Window& window, const NDArray& patches, const NDArray& images);

}  // namespace sd::kernels
