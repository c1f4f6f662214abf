#include "kernels/resampling/regions.h"

#include "kernels/moving/dense.h"
#include "ndops/dispatch.h"
#include "ndops/parallel.h"

namespace sd::kernels {
namespace {

// Of a usual bin, with two samples along each axis.
constexpr LongType kBinCost = 16;

struct Bin {
  /// Calls `visit(pixel, weight)`.
  template <class T, class Visit>
  void forEachTap(const Visit& visit) const {
    for (const AxisTap& row : rows) {
      for (const AxisTap& column : columns) {
        visit(row.source * width + column.source, static_cast<T>(row.weight) * column.weight);
      }
    }
  }

  /// Calls `visit` for the taps that make the bin's value: all of them, or the greatest.
  template <class T, class Visit>
  void forEachTerm(bool takesMaximum, const T* plane, const Visit& visit) const {
    if (!takesMaximum) return forEachTap<T>(visit);

    LongType best = -1;
    T bestWeight = 0;
    forEachTap<T>([&](LongType pixel, T weight) {
      if (best < 0 || plane[pixel] * weight > plane[best] * bestWeight) {
        best = pixel;
        bestWeight = weight;
      }
    });
    if (best >= 0) visit(best, bestWeight);
  }

  std::span<const AxisTap> rows;
  std::span<const AxisTap> columns;
  LongType width;
};

/// Calls `visit(bin, its position in y, its channel's position in x)` for the channels in
/// [begin, end) of the region `index`.
template <class Visit>
void forEachBin(const RegionPooling& pooling, DimSpan xDims, LongType index, LongType begin,
                LongType end, const Visit& visit) {
  const Region region = pooling.regionAt(index);
  const LongType height = region.rows.outputs();
  const LongType width = region.columns.outputs();

  LongType output = (index * xDims[1] + begin) * height * width;
  for (LongType channel = begin; channel < end; ++channel) {
    const LongType plane = (region.image * xDims[1] + channel) * xDims[2] * xDims[3];
    for (LongType row = 0; row < height; ++row) {
      for (LongType column = 0; column < width; ++column) {
        visit(Bin{region.rows[row], region.columns[column], xDims[3]}, output++, plane);
      }
    }
  }
}

}  // namespace

void poolRegions(const RegionPooling& pooling, const NDArray& x, const NDArray& y) {
  if (x.isEmpty() || y.isEmpty()) return y.nullify();

  const DataType type = computeType(x.dataType());
  const NDArray images = contiguous(x, type);
  const DenseOutput result(y, type);
  const LongType grain = grainFor(kBinCost * productOf(y.dims().from(1)));

  dispatch<RealTypes>(type, [&]<class T>() {
    const T* cells = images.data<T>();
    T* pooled = result.data<T>();
    const auto poolBin = [&](const Bin& bin, LongType output, LongType plane) {
      T total = 0;
      bin.forEachTerm(pooling.takesMaximum, cells + plane,
                      [&](LongType pixel, T weight) { total += cells[plane + pixel] * weight; });
      pooled[output] = total;
    };

    parallel_for(y.sizeAt(0), grain, [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) {
        forEachBin(pooling, x.dims(), k, 0, x.sizeAt(1), poolBin);
      }
    });
  });
  result.commit();
}

void poolRegionsGradient(const RegionPooling& pooling, const NDArray& x, const NDArray& g,
                         const NDArray& dx) {
  if (x.isEmpty() || g.isEmpty()) return dx.nullify();

  const DataType type = computeType(x.dataType());
  const NDArray images = contiguous(x, type);
  const NDArray gradient = contiguous(g, type);
  const DenseOutput result(dx, type);
  const LongType grain = grainFor(kBinCost * (g.lengthOf() / g.sizeAt(1)));
  result.array().nullify();

  dispatch<RealTypes>(type, [&]<class T>() {
    const T* cells = images.data<T>();
    const T* shares = gradient.data<T>();
    T* totals = result.data<T>();
    const auto spreadBin = [&](const Bin& bin, LongType output, LongType plane) {
      bin.forEachTerm(pooling.takesMaximum, cells + plane, [&](LongType pixel, T weight) {
        totals[plane + pixel] += shares[output] * weight;
      });
    };

    // Regions overlap, so threads share out the channels.
    parallel_for(x.sizeAt(1), grain, [&](LongType begin, LongType end) {
      for (LongType k = 0; k < g.sizeAt(0); ++k) {
        forEachBin(pooling, x.dims(), k, begin, end, spreadBin);
      }
    });
  });
  result.commit();
}

}  // namespace sd::kernels
