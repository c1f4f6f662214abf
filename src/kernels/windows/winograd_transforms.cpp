#include "kernels/windows/winograd_transforms.h"

#include "kernels/windows/channel_groups.h"
#include "kernels/windows/window.h"

#define NDOPS_KERNEL_FILE "kernels/windows/winograd_transforms.cpp"
#include "simd/each_target.h"

#include "kernels/windows/window_loops-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <int kKernel>
constexpr int kPoints = winogradPointsAlong(kKernel);

/// Maps a square of kFrom by kFrom cells, `fromWidth` pixels to a row, to one of kTo by kTo: `line`
/// is applied along the rows and then down the columns.
template <int kFrom, int kTo, class T, class Line, class Store>
HWY_INLINE void transformSquare(Cells<T> from, LongType fromWidth, Line line, Store store) {
  Vec<T> columns[kTo][kFrom];
  HWY_UNROLL(8)
  for (int i = 0; i < kFrom; ++i) {
    Vec<T> row[kFrom];
    HWY_UNROLL(8)
    for (int j = 0; j < kFrom; ++j) row[j] = from[i * fromWidth + j];

    Vec<T> mapped[kTo];
    line(row, mapped);
    HWY_UNROLL(8)
    for (int j = 0; j < kTo; ++j) columns[j][i] = mapped[j];
  }

  HWY_UNROLL(8)
  for (int j = 0; j < kTo; ++j) {
    Vec<T> mapped[kTo];
    line(columns[j], mapped);
    HWY_UNROLL(8)
    for (int i = 0; i < kTo; ++i) store(i, j, mapped[i]);
  }
}

/// Calls `visit(channels)` for each vector. A last one that would be short overlaps the one before.
template <class T, class Visit>
HWY_INLINE void forEachWholeVector(LongType count, Visit visit) {
  constexpr LongType kLanes = Vec<T>::kLanes;
  for (LongType first = 0; first < count; first += kLanes) {
    ChannelVector<T> channels(HWY_MIN(first, count - kLanes), count);
    channels.lanes = kLanes;
    visit(channels);
  }
}

template <class T, int kKernel>
void transformWeights(std::byte* taps, LongType count, std::byte* points, LongType pointStride) {
  const auto line = [](const Vec<T>* w, Vec<T>* u) HWY_ATTR {
    const Vec<T> half = 0.5;
    u[0] = w[0];
    u[1] = (w[0] + w[2] + w[1]) * half;
    u[2] = (w[0] + w[2] - w[1]) * half;
    u[3] = w[2];
    if constexpr (kKernel == 5) {
      u[4] = w[3];
      u[5] = w[3] + w[4];
      u[6] = w[4];
    }
  };

  forEachWholeVector<T>(count, [=](ChannelVector<T> channels) HWY_ATTR {
    const Cells<T> to = channels.of({points, pointStride});
    transformSquare<kKernel, kPoints<kKernel>>(
        channels.of({taps, count}), kKernel, line,
        [=](int i, int j, Vec<T> u) HWY_ATTR { to.set(kPoints<kKernel> * i + j, u); });
  });
}

template <class T, int kKernel>
bool transformWeightGradients(std::byte* taps, LongType count, std::byte* points,
                              LongType pointStride) {
  const auto line = [](const Vec<T>* u, Vec<T>* w) HWY_ATTR {
    const Vec<T> half = 0.5;
    w[0] = fma(u[1] + u[2], half, u[0]);
    w[1] = (u[1] - u[2]) * half;
    w[2] = fma(u[1] + u[2], half, u[3]);
    if constexpr (kKernel == 5) {
      w[3] = u[4] + u[5];
      w[4] = u[5] + u[6];
    }
  };

  Vec<T> nanUnlessFinite = 0;
  forEachWholeVector<T>(count, [&](ChannelVector<T> channels) HWY_ATTR {
    const Cells<T> to = channels.of({taps, count});
    transformSquare<kPoints<kKernel>, kKernel>(channels.of({points, pointStride}), kPoints<kKernel>,
                                               line, [&](int i, int j, Vec<T> w) HWY_ATTR {
                                                 nanUnlessFinite = fma(w, 0, nanUnlessFinite);
                                                 to.set(kKernel * i + j, w);
                                               });
  });
  return !isNan(nanUnlessFinite).any();
}

/// Calls `visit(pixels, points, channels)` for each vector of each tile of an image `width` wide.
template <class T, class Visit>
HWY_INLINE void forEachTile(const WinogradTiles tiles, LongType width, Visit visit) {
  Pixels points = {tiles.points, tiles.pointStride};
  for (LongType row = 0; row < tiles.rows; ++row) {
    for (LongType column = 0; column < tiles.columns; ++column) {
      forEachWholeVector<T>(tiles.channels, [&](ChannelVector<T> channels) HWY_ATTR {
        const Cells<T> image = channels.of({tiles.image, tiles.channels});
        visit(image.from(2 * (row * width + column)), channels.of(points), channels);
      });
      points.data += tiles.channels * sizeof(T);
    }
  }
}

/// For tiles of kSide by kSide pixels.
template <class T, int kSide, int kTo, class Line>
HWY_INLINE void transformToPoints(const WinogradTiles& tiles, Line line) {
  const LongType width = 2 * tiles.columns + kSide - 2;
  forEachTile<T>(tiles, width, [=](Cells<T> pixels, Cells<T> points, auto) HWY_ATTR {
    transformSquare<kSide, kTo>(
        pixels, width, line, [=](int i, int j, Vec<T> v) HWY_ATTR { points.set(kTo * i + j, v); });
  });
}

template <class T, int kKernel>
void transformInputs(const WinogradTiles& tiles) {
  transformToPoints<T, kKernel + 1, kPoints<kKernel>>(tiles,
                                                      [](const Vec<T>* x, Vec<T>* v) HWY_ATTR {
                                                        v[0] = x[0] - x[2];
                                                        v[1] = x[1] + x[2];
                                                        v[2] = x[2] - x[1];
                                                        v[3] = x[1] - x[3];
                                                        if constexpr (kKernel == 5) {
                                                          v[4] = x[3] - x[4];
                                                          v[5] = x[4];
                                                          v[6] = x[5] - x[4];
                                                        }
                                                      });
}

template <class T, int kKernel>
void transformOutputGradients(const WinogradTiles& tiles) {
  transformToPoints<T, 2, kPoints<kKernel>>(tiles, [](const Vec<T>* y, Vec<T>* m) HWY_ATTR {
    m[0] = y[0];
    m[1] = y[0] + y[1];
    m[2] = y[0] - y[1];
    m[3] = -y[1];
    if constexpr (kKernel == 5) {
      m[4] = y[0];
      m[5] = y[0] + y[1];
      m[6] = y[1];
    }
  });
}

template <class T, int kKernel>
bool transformOutputs(const WinogradTiles& tiles, std::byte* bias) {
  const auto line = [](const Vec<T>* m, Vec<T>* y) HWY_ATTR {
    y[0] = m[0] + m[1] + m[2];
    y[1] = m[1] - m[2] - m[3];
    if constexpr (kKernel == 5) {
      y[0] = y[0] + (m[4] + m[5]);
      y[1] = y[1] + (m[5] + m[6]);
    }
  };

  const LongType width = 2 * tiles.columns;
  Vec<T> nanUnlessFinite = 0;
  forEachTile<T>(tiles, width, [&](Cells<T> pixels, Cells<T> points, auto channels) HWY_ATTR {
    const Vec<T> offset = channels.of({bias, 0})[0];
    Vec<T> sum = 0;
    transformSquare<kPoints<kKernel>, 2>(points, kPoints<kKernel>, line,
                                         [&](int i, int j, Vec<T> y) HWY_ATTR {
                                           sum = sum + y;
                                           pixels.set(i * width + j, y + offset);
                                         });
    nanUnlessFinite = fma(sum, 0, nanUnlessFinite);
  });
  return !isNan(nanUnlessFinite).any();
}

template <class T, int kKernel>
constexpr WinogradTransforms kTransforms = {
    &transformWeights<T, kKernel>, &transformInputs<T, kKernel>, &transformOutputs<T, kKernel>,
    &transformOutputGradients<T, kKernel>, &transformWeightGradients<T, kKernel>};

NDOPS_END_TARGET_CODE

#if HWY_ONCE

const sd::kernels::WinogradTransforms& sd::kernels::winogradTransforms(DataType type,
                                                                       LongType kernel) {
  return *dispatch<RealTypes>(type, [&]<class T>() {
    return kernel == 3 ? NDOPS_FOR_TARGET(kTransforms<T, 3>) : NDOPS_FOR_TARGET(kTransforms<T, 5>);
  });
}

#endif
