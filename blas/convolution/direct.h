// Convolution as implicit GEMM: the micro-kernels read each window's pixels through tables of
// offsets, so no unfolded copy is made. It serves any stride, dilation and number of groups.
// Vectors run along the channels that are written. The arrays are those of blas/convolution.h, and
// none may be empty.
#pragma once

#include "blas/convolution.h"
#include "blas/convolution/axis_plan.h"
#include "blas/packed_matrix.h"

namespace sd::blas::direct {

/// Weights that are packed for one direction. They serve images of any size and any padding.
template <class T>
class Filter {
 public:
  Filter(const Convolution& convolution, Direction direction, const NDArray& w);

  /// From x to y, or if transposed from y to x. The window must have the kernel, the strides and
  /// the dilations that the filter was packed for.
  void apply(const kernels::Window& window, const NDArray& sources, const NDArray* bias,
             const NDArray& targets) const;

 private:
  Direction direction_;
  LongType groups_;

  /// For each group, a [taps * source channels, target channels] for each phase.
  PoolVector<PackedMatrix<T>> matrices_;
};

void correlateImages(const Convolution& convolution, const NDArray& x, const NDArray& y,
                     const NDArray& w);

/// [N, C, D, H, W] as [N, D, H, W, C].
NDArray channelsLast(const NDArray& images);

}  // namespace sd::blas::direct
