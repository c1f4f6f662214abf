#include "kernels/windows/channel_filter.h"

#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "kernels/windows/channel_groups.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/windows/channel_filter.cpp"
#include "simd/each_target.h"

#include "kernels/windows/window_loops-inl.h"

NDOPS_BEGIN_TARGET_CODE

/// The weights of a group, or their gradients: Pixels with a pixel for each tap.
template <class T>
struct Weights {
  HWY_INLINE Vec<T> at(ChannelVector<T> channels, LongType tap) const {
    return isShared ? Vec<T>(shared(tap)) : channels.of(taps).read(tap);
  }

  HWY_INLINE void add(ChannelVector<T> channels, LongType tap, Vec<T> value) const {
    if (isShared) {
      shared(tap) += sumOfLanes(value);
    } else {
      channels.of(taps).add(tap, value);
    }
  }

  HWY_INLINE T& shared(LongType tap) const {
    return reinterpret_cast<T*>(taps.data)[tap * taps.stride];
  }

  Pixels taps;

  /// Whether all lanes belong to one channel.
  bool isShared;
};

template <class T>
void filterBlock(ChannelFilter::Kind kind, const WindowBlock& block, const ChannelGroup& group,
                 Pixels weights, Pixels firstValues) {
  const Weights<T> w = {weights, group.isOnePlane};
  const Weights<T> starts = {firstValues, group.isOnePlane};
  const auto start = [=](ChannelVector<T> channels) HWY_ATTR { return starts.at(channels, 0); };

  if (kind == ChannelFilter::Kind::SumOfProducts) {
    const auto absorb = [=](Vec<T> total, Vec<T> x, Tap tap, ChannelVector<T> channels)
                            HWY_ATTR { return fma(x, w.at(channels, tap.index), total); };
    foldWindows<T>(block, group, start, absorb, [](Vec<T> total, auto) HWY_ATTR { return total; });
  } else {
    const auto absorb = [=](Vec<T> total, Vec<T> x, Tap tap, ChannelVector<T> channels)
                            HWY_ATTR { return max(x + w.at(channels, tap.index), total); };
    const auto finish = [&](Vec<T> total, Cells<T> x) HWY_ATTR {
      if (block.taps.empty()) return total;
      return nanIfAllNan(block.taps, x, isNan(x.read(block.taps.front().pixel)), total);
    };
    foldWindows<T>(block, group, start, absorb, finish);
  }
}

/// Takes one tap along a whole row, so that no step waits for the store of the step before.
template <class T>
void spreadProducts(const WindowBlock block, const ChannelGroup group, Weights<T> w,
                    Weights<T> dw) {
  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType channel = 0; channel < group.channels; channel += Vec<T>::kLanes) {
      const ChannelVector<T> channels(channel, group.channels);
      const Cells<T> g = channels.of(group.inputs[0]).from(block.outputAt(row, 0));

      for (const Tap tap : block.taps) {
        const LongType first = block.shiftAt(row, 0) + tap.pixel;
        const Cells<T> x = channels.of(group.inputs[1]).from(first);
        const Cells<T> dx = channels.of(group.output).from(first);
        const Vec<T> weight = w.at(channels, tap.index);

        Vec<T> total = 0;
        for (LongType column = 0; column < block.columns; ++column) {
          const LongType pixel = column * block.columnShift;
          const Vec<T> gradient = g.read(column);
          total = fma(gradient, x.read(pixel), total);
          dx.set(pixel, fma(gradient, weight, dx[pixel]));
        }
        dw.add(channels, tap.index, total);
      }
    }
  }
}

template <class T>
void filterBlockGradient(ChannelFilter::Kind kind, const WindowBlock& block,
                         const ChannelGroup& group, Pixels weights, Pixels totals) {
  const Weights<T> w = {weights, group.isOnePlane};
  const Weights<T> dw = {totals, group.isOnePlane};
  if (kind == ChannelFilter::Kind::SumOfProducts) return spreadProducts<T>(block, group, w, dw);

  spreadOverWindows<T>(
      block, group, [=](Vec<T> g, Cells<T> x, auto give, ChannelVector<T> channels) HWY_ATTR {
        const auto sumAt = [=](Tap tap)
                               HWY_ATTR { return x.read(tap.pixel) + w.at(channels, tap.index); };
        giveToFirstMaximum(block.taps, g, sumAt, [=](Tap tap, Vec<T> share) HWY_ATTR {
          give(tap, share);
          dw.add(channels, tap.index, share);
        });
      });
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

NDArray tapsFirst(const NDArray& w) {
  return views::permute(w, {1, 2, 3, 0});
}

/// A dense array whose last axis is the channels.
class PerChannel {
 public:
  explicit PerChannel(NDArray dense)
      : dense_(std::move(dense)),
        data_(dense_.bytes()),
        width_(elementSize(dense_.dataType())),
        channels_(dense_.sizeAt(-1)) {}

  Pixels partOf(const ChannelGroup& group, LongType offset = 0) const {
    return {data_ + (offset + group.firstChannel) * width_, channels_};
  }

 private:
  NDArray dense_;
  std::byte* data_;
  LongType width_;
  LongType channels_;
};

}  // namespace

void filterChannels(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                    const NDArray& start, const NDArray& y) {
  if (y.isEmpty()) return;

  const GroupPlan plan = {computeType(x.dataType()), Grouping::WithinImages};
  const PerChannel weights(contiguous(tapsFirst(w), plan.type));
  const PerChannel starts(contiguous(views::broadcast(start, {x.sizeAt(1)}), plan.type));
  const auto apply =
      dispatch<RealTypes>(plan.type, []<class T>() { return NDOPS_FOR_TARGET(filterBlock<T>); });

  forEachWindowBlock(filter.window, plan, {x}, y, [&](const auto& block, const auto& group) {
    apply(filter.kind, block, group, weights.partOf(group), starts.partOf(group));
  });
}

void filterChannelsGradient(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                            const NDArray& g, const NDArray& dx, const NDArray& dw) {
  if (dx.isEmpty()) return dw.nullify();

  const GroupPlan plan = {computeType(x.dataType()), Grouping::WithinImages, true};
  const PerChannel weights(contiguous(tapsFirst(w), plan.type));
  const auto spread = dispatch<RealTypes>(
      plan.type, []<class T>() { return NDOPS_FOR_TARGET(filterBlockGradient<T>); });

  // Each image has totals of its own, so that threads may take any of them.
  const LongType length = w.lengthOf();
  const NDArray totals(Shape(plan.type, {x.sizeAt(0), filter.window.taps(), x.sizeAt(1)}));
  const PerChannel weightGradients(totals.view());
  forEachWindowBlock(filter.window, plan, {g, x}, dx, [&](const auto& block, const auto& group) {
    spread(filter.kind, block, group, weights.partOf(group),
           weightGradients.partOf(group, group.image * length));
  });

  const DenseOutput result(tapsFirst(dw), plan.type);
  reduce(Fold::Sum, totals, AxisSet::of({0}, 3), result.array());
  result.commit();
}

}  // namespace sd::kernels

#endif
