#pragma once

#include "blas/convolution/boxes.h"
#include "ndops/ndarray.h"

namespace sd::blas::direct {

/// The offsets of all elements of a strided array, in row-major order.
PoolVector<LongType> offsetsOf(DimSpan dims, DimSpan strides);

/// The matrix that im2col would make for a box, as offsets into channels-last pixels: the images'
/// own, or a copy of the box with its padding.
class PatchView {
 public:
  /// `sources` is [N, D, H, W, C].
  PatchView(const NDArray& sources, const Plan& plan, const Box& box, DataType type);

  template <class T>
  const T* data() const {
    return pixels_.data<T>();
  }

  /// Of the rows: the first `counts` images and periods of the box.
  PoolVector<LongType> periodOffsets(DimSpan counts) const;

  /// Of the columns: each channel of each tap.
  PoolVector<LongType> tapOffsets(const Phases& phases) const;

 private:
  /// Where along one axis of the pixels a period and a tap are found.
  struct Placement {
    /// If the taps lie so far apart that a run for each is shorter than all that they span.
    bool hasRunPerTap;
    LongType periods;
    LongType periodStep;

    /// Of source 0, counted from the first period of the box.
    LongType shift;
  };

  void copyBox(const NDArray& sources, const Plan& plan, const Box& box, DataType type);
  void copyRuns(const NDArray& sources, const NDArray& pixels, const Plan& plan, const Box& box,
                int axis) const;

  NDArray pixels_;
  std::array<Placement, kernels::kSpatialAxes> placements_;
};

}  // namespace sd::blas::direct
