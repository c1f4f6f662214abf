// Points are taken in runs. The pixels that a run reads, and their weights, are worked out once for
// all the channels.
#include "kernels/resampling/point_sampling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/moving/dense.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/resampling/point_sampling.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// `pixels` and `weights` are [taps, length], and `length` is a multiple of any vector's.
template <class T>
void gatherTaps(const T* plane, const hwy::MakeSigned<T>* pixels, const T* weights, LongType taps,
                LongType length, T* sums) {
  const typename Vec<T>::Tag tag;
  const hn::RebindToSigned<decltype(tag)> indexTag;

  for (LongType point = 0; point < length; point += Vec<T>::kLanes) {
    Vec<T> total = 0;
    for (LongType k = point; k < taps * length; k += length) {
      const Vec<T> weight = Vec<T>::load(weights + k);
      const Vec<T> cell = hn::GatherIndex(tag, plane, hn::LoadU(indexTag, pixels + k));

      // A tap outside the image has no weight, and must not bring in a NaN.
      total = where(weight == 0, total, fma(cell, weight, total));
    }
    total.store(sums + point);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

using Interpolation = PointSampling::Interpolation;

constexpr LongType kRunPoints = 64;
constexpr int kWidestStencil = 4;

int stencilWidth(Interpolation interpolation) {
  if (interpolation == Interpolation::Nearest) return 1;
  return interpolation == Interpolation::Linear ? 2 : kWidestStencil;
}

/// Keys's kernel with PyTorch's coefficient, or its slope, at a signed distance.
template <class T>
T cubicWeight(T distance, bool isSlope) {
  constexpr T kA = -0.75;
  const T t = std::abs(distance);
  if (!isSlope) {
    return t < 1 ? ((kA + 2) * t - (kA + 3)) * t * t + 1 : (((t - 5) * t + 8) * t - 4) * kA;
  }
  const T slope = t < 1 ? (3 * (kA + 2) * t - 2 * (kA + 3)) * t : ((3 * t - 10) * t + 8) * kA;
  return distance < 0 ? -slope : slope;
}

/// The pixel that stands for `index`, or -1 for a zero.
LongType pixelFor(const PointSampling& sampling, LongType index, LongType length) {
  if (index >= 0 && index < length) return index;
  if (sampling.border == PointSampling::Border::Zeros) return -1;
  if (sampling.border == PointSampling::Border::Repeat || length == 1) {
    return std::clamp<LongType>(index, 0, length - 1);
  }

  // A mirror on the edge shows the end pixel twice.
  const LongType repeats = sampling.units == PointSampling::Units::Edges ? 1 : 0;
  const LongType period = 2 * (length - 1 + repeats);
  const LongType phase = (index % period + period) % period;
  return phase < length ? phase : period - repeats - phase;
}

/// What one coordinate reads along its axis.
template <class T>
struct Stencil {
  /// With `isSlope`, the weights are differentiated by the coordinate.
  Stencil(const PointSampling& sampling, T coordinate, LongType length, bool isSlope) {
    constexpr T kFar = 0x1p40;
    T gain = 1;
    T position = coordinate;
    if (sampling.units != PointSampling::Units::Pixels) {
      const bool hasEdges = sampling.units == PointSampling::Units::Edges;
      gain = static_cast<T>(hasEdges ? length : length - 1) / 2;
      position = (coordinate + 1) * gain - static_cast<T>(hasEdges ? 0.5 : 0);
    }
    position = position > -kFar ? std::min(position, kFar) : -kFar;

    const int width = stencilWidth(sampling.interpolation);
    const T whole = width == 1 ? std::rint(position) : std::floor(position);
    const T fraction = position - whole;
    for (int k = 0; k < width; ++k) {
      const int shift = k - (width - 1) / 2;
      T weight = isSlope ? 0 : 1;
      if (width == kWidestStencil) {
        weight = cubicWeight(fraction - static_cast<T>(shift), isSlope);
      } else if (width == 2 && isSlope) {
        weight = k == 0 ? -1 : 1;
      } else if (width == 2) {
        weight = k == 0 ? 1 - fraction : fraction;
      }

      const LongType pixel = pixelFor(sampling, static_cast<LongType>(whole) + shift, length);
      pixels[k] = std::max<LongType>(pixel, 0);
      weights[k] = pixel < 0 ? 0 : weight * (isSlope ? gain : 1);
    }
  }

  LongType pixels[kWidestStencil] = {};
  T weights[kWidestStencil] = {};
};

/// The taps of one run of points, for one thread. It takes dense arrays of T.
template <class T>
class PointRun {
 public:
  static constexpr int kNoSlope = -1;

  PointRun(const PointSampling& sampling, const NDArray& x, const NDArray& points)
      : sampling_(sampling),
        lengths_(x.dims().from(2)),
        points_(points),
        width_(stencilWidth(sampling.interpolation)),
        taps_(productOf(Dims::filled(lengths_.size(), width_))),
        pixels_(taps_ * kRunPoints),
        weights_(taps_ * kRunPoints) {}

  LongType size() const { return size_; }

  /// From the point `first` on. The weights are differentiated by the coordinate `slope`, if any.
  void load(LongType image, LongType first, int slope = kNoSlope) {
    const int rank = lengths_.size();
    const T* point = points_.data<T>() + (image * points_.sizeAt(1) + first) * rank;
    size_ = std::min(kRunPoints, points_.sizeAt(1) - first);

    for (LongType k = 0; k < size_; ++k, point += rank) {
      pixels_[k] = 0;
      weights_[k] = 1;
      LongType taps = 1;
      for (int axis = 0; axis < rank; ++axis, taps *= width_) {
        const int coordinate = rank - 1 - axis;
        const LongType length = lengths_[axis];
        multiplyTaps(k, taps, {sampling_, point[coordinate], length, coordinate == slope}, length);
      }
    }
  }

  /// The value of a channel at each point. It lasts until the next call.
  const T* gather(const T* plane) {
    NDOPS_FOR_TARGET(gatherTaps<T>)
    (plane, pixels_.data(), weights_.data(), taps_, kRunPoints, sums_);
    return sums_;
  }

  /// The adjoint.
  void scatter(const T* values, T* plane) const {
    for (LongType tap = 0; tap < taps_ * kRunPoints; tap += kRunPoints) {
      for (LongType k = 0; k < size_; ++k) {
        if (weights_[tap + k] != 0) plane[pixels_[tap + k]] += weights_[tap + k] * values[k];
      }
    }
  }

 private:
  using Index = hwy::MakeSigned<T>;

  /// Replaces each of a point's first `taps` by one for every pixel of the next axis's stencil.
  void multiplyTaps(LongType point, LongType taps, const Stencil<T>& stencil, LongType length) {
    for (LongType tap = taps - 1; tap >= 0; --tap) {
      const LongType row = pixels_[tap * kRunPoints + point] * length;
      const T weight = weights_[tap * kRunPoints + point];
      for (int k = 0; k < width_; ++k) {
        const LongType place = (tap * width_ + k) * kRunPoints + point;
        pixels_[place] = static_cast<Index>(row + stencil.pixels[k]);
        weights_[place] = weight * stencil.weights[k];
      }
    }
  }

  const PointSampling& sampling_;
  DimSpan lengths_;
  const NDArray& points_;
  int width_;
  LongType taps_;
  LongType size_ = 0;
  PoolVector<Index> pixels_;
  PoolVector<T> weights_;
  T sums_[kRunPoints] = {};
};

/// Calls `visit(run, image, first point)` for every run, on all threads.
template <class T, class Visit>
void forEachPointRun(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                     const Visit& visit) {
  constexpr LongType kStencilCost = 32;
  const LongType runs = divideRoundingUp(points.sizeAt(1), kRunPoints);
  const LongType cost = kRunPoints * (kStencilCost + kWidestStencil * x.sizeAt(1));
  parallel_for(x.sizeAt(0) * runs, grainFor(cost), [&](LongType begin, LongType end) {
    PointRun<T> run(sampling, x, points);
    for (LongType k = begin; k < end; ++k) visit(run, k / runs, k % runs * kRunPoints);
  });
}

template <class T>
void gatherAtPoints(const PointSampling& sampling, const NDArray& x, const NDArray& points, T* y) {
  const LongType channels = x.sizeAt(1);
  const LongType pixels = productOf(x.dims().from(2));
  const LongType count = points.sizeAt(1);
  const T* planes = x.data<T>();

  forEachPointRun<T>(sampling, x, points, [&](PointRun<T>& run, LongType image, LongType first) {
    run.load(image, first);
    for (LongType plane = image * channels; plane < (image + 1) * channels; ++plane) {
      std::copy_n(run.gather(planes + plane * pixels), run.size(), y + plane * count + first);
    }
  });
}

/// Each channel belongs to one thread, which adds to it in the order of the points.
template <class T>
void addImageGradient(const PointSampling& sampling, const NDArray& points, const T* g,
                      const NDArray& dx) {
  const LongType channels = dx.sizeAt(1);
  const LongType pixels = productOf(dx.dims().from(2));
  const LongType count = points.sizeAt(1);
  T* planes = dx.data<T>();

  parallel_for(dx.sizeAt(0) * channels, grainFor(count), [&](LongType begin, LongType end) {
    PointRun<T> run(sampling, dx, points);
    for (LongType image = begin / channels; image * channels < end; ++image) {
      const LongType last = std::min(end, (image + 1) * channels);
      for (LongType first = 0; first < count; first += kRunPoints) {
        run.load(image, first);
        for (LongType plane = std::max(begin, image * channels); plane < last; ++plane) {
          run.scatter(g + plane * count + first, planes + plane * pixels);
        }
      }
    }
  });
}

template <class T>
void addPointGradient(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                      const T* g, T* dPoints) {
  const int rank = x.rankOf() - 2;
  const LongType channels = x.sizeAt(1);
  const LongType pixels = productOf(x.dims().from(2));
  const LongType count = points.sizeAt(1);
  const T* planes = x.data<T>();

  forEachPointRun<T>(sampling, x, points, [&](PointRun<T>& run, LongType image, LongType first) {
    for (int coordinate = 0; coordinate < rank; ++coordinate) {
      run.load(image, first, coordinate);
      T* totals = dPoints + (image * count + first) * rank + coordinate;
      for (LongType plane = image * channels; plane < (image + 1) * channels; ++plane) {
        const T* slopes = run.gather(planes + plane * pixels);
        const T* own = g + plane * count + first;
        for (LongType k = 0; k < run.size(); ++k) totals[k * rank] += slopes[k] * own[k];
      }
    }
  });
}

/// Vectors of floats gather by 32-bit indices.
DataType samplingType(const NDArray& x) {
  const bool isHuge = productOf(x.dims().from(2)) > std::numeric_limits<std::int32_t>::max();
  return isHuge ? DOUBLE : computeType(x.dataType());
}

}  // namespace

void samplePoints(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                  const NDArray& y) {
  if (x.isEmpty() || y.isEmpty()) return y.nullify();

  const DataType type = samplingType(x);
  const DenseOutput result(y, type);
  dispatch<RealTypes>(type, [&]<class T>() {
    gatherAtPoints(sampling, contiguous(x, type), contiguous(points, type), result.data<T>());
  });
  result.commit();
}

void samplePointsGradient(const PointSampling& sampling, const NDArray& x, const NDArray& points,
                          const NDArray& g, const NDArray& dx, const NDArray& dPoints) {
  const DataType type = samplingType(x);
  const DenseOutput imageTotals(dx, type);
  const DenseOutput pointTotals(dPoints, type);
  imageTotals.array().nullify();
  pointTotals.array().nullify();

  if (!x.isEmpty() && !g.isEmpty()) {
    const NDArray places = contiguous(points, type);
    const NDArray gradient = contiguous(g, type);
    dispatch<RealTypes>(type, [&]<class T>() {
      addImageGradient<T>(sampling, places, gradient.data<T>(), imageTotals.array());
      addPointGradient<T>(sampling, contiguous(x, type), places, gradient.data<T>(),
                          pointTotals.data<T>());
    });
  }
  imageTotals.commit();
  pointTotals.commit();
}

}  // namespace sd::kernels

#endif
