#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

/// Pooling::Kind::Max for dense channels-last images of bytes, which it need not widen. Returns
/// false, with nothing done, for any others.
bool tryPoolByteMaxima(const Window& window, const NDArray& x, const NDArray& y);

}  // namespace sd::kernels
