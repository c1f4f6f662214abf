// Reads images between their pixels. The arrays may have any strides and float dtypes:
//
//   x [N, C] and R spatial axes, 1 to 3    points [N, P, R]    y [N, C, P]
//
// A point gives its coordinate along the last spatial axis first.
#pragma once

#include "ndops/ndarray.h"

namespace sd::kernels {

struct PointSampling {
  enum class Interpolation { Linear, Nearest, Cubic };

  /// What lies outside the image. A coordinate that is NaN lies far outside.
  enum class Border { Zeros, Repeat, Reflect };

  /// Whether -1 and 1 are the outer edges or the centres of the end pixels, or points count pixels.
  enum class Units { Edges, Centres, Pixels };

  Interpolation interpolation = Interpolation::Linear;
  Border border = Border::Zeros;
  Units units = Units::Edges;
};

void samplePoints(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                  const NDArray& y);

/// `g` is the gradient of y.
void samplePointsGradient(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                          const NDArray& g, const NDArray& dx, const NDArray& dPoints);

}  // namespace sd::kernels
