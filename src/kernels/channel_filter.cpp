#include "kernels/channel_filter.h"

#include "kernels/channel_groups.h"
#include "kernels/dense.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/channel_filter.cpp"
#include "simd/each_target.h"

#include "kernels/window_loops-inl.h"

NDOPS_BEGIN_TARGET_CODE

// The weights are Pixels too, with a pixel for each tap.

template <class T>
void filterBlock(ChannelFilter::Kind kind, const WindowBlock& block, const ChannelGroup& group,
                 Pixels w, Pixels starts) {
  const auto start = [=](ChannelVector<T> channels) HWY_ATTR { return channels.of(starts)[0]; };
  const auto keep = [](Vec<T> total, auto) HWY_ATTR { return total; };

  if (kind == ChannelFilter::Kind::SumOfProducts) {
    const auto absorb = [=](Vec<T> total, Vec<T> x, Tap tap, ChannelVector<T> channels)
                            HWY_ATTR { return fma(x, channels.of(w)[tap.index], total); };
    foldWindows<T>(block, group, start, absorb, keep);
  } else {
    const auto absorb = [=](Vec<T> total, Vec<T> x, Tap tap, ChannelVector<T> channels)
                            HWY_ATTR { return max(x + channels.of(w)[tap.index], total); };
    foldWindows<T>(block, group, start, absorb, keep);
  }
}

/// Takes one tap along a whole row, so that no step waits for the store of the step before.
template <class T>
void spreadProducts(const WindowBlock block, const ChannelGroup group, Pixels w, Pixels dw) {
  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType channel = 0; channel < group.channels; channel += Vec<T>::kLanes) {
      const ChannelVector<T> channels(channel, group.channels);
      const Cells<T> g = channels.of(group.inputs[0]).from(block.outputAt(row, 0));

      for (const Tap tap : block.taps) {
        const LongType first = block.shiftAt(row, 0) + tap.pixel;
        const Cells<T> x = channels.of(group.inputs[1]).from(first);
        const Cells<T> dx = channels.of(group.output).from(first);
        const Vec<T> weight = channels.of(w)[tap.index];

        Vec<T> total = 0;
        for (LongType column = 0; column < block.columns; ++column) {
          const LongType pixel = column * block.columnShift;
          const Vec<T> slope = g[column];
          total = fma(slope, x[pixel], total);
          dx.set(pixel, fma(slope, weight, dx[pixel]));
        }
        channels.of(dw).add(tap.index, total);
      }
    }
  }
}

template <class T>
void filterBlockGradient(ChannelFilter::Kind kind, const WindowBlock& block,
                         const ChannelGroup& group, Pixels w, Pixels dw) {
  if (kind == ChannelFilter::Kind::SumOfProducts) return spreadProducts<T>(block, group, w, dw);

  spreadOverWindows<T>(
      block, group, [=](Vec<T> g, Cells<T> dx, LongType shift, ChannelVector<T> channels) HWY_ATTR {
        const Cells<T> x = channels.of(group.inputs[1]).from(shift);
        const auto sumAt = [=](Tap tap)
                               HWY_ATTR { return x[tap.pixel] + channels.of(w)[tap.index]; };
        giveToFirstMaximum(block.taps, g, sumAt, [=](Tap tap, Vec<T> share) HWY_ATTR {
          dx.add(tap.pixel, share);
          channels.of(dw).add(tap.index, share);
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

/// A group's part of a dense array whose last axis is the channels.
Pixels partOf(const NDArray& dense, const ChannelGroup& group) {
  return {dense.bytes() + group.firstChannel * elementSize(dense.dataType()), dense.sizeAt(-1)};
}

}  // namespace

void filterChannels(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                    const NDArray& start, const NDArray& y) {
  if (y.isEmpty()) return;

  const DataType type = computeType(x.dataType());
  const NDArray weights = contiguous(tapsFirst(w), type);
  const NDArray starts = contiguous(views::broadcast(start, {x.sizeAt(1)}), type);
  const auto apply =
      dispatch<RealTypes>(type, []<class T>() { return NDOPS_FOR_TARGET(filterBlock<T>); });

  const WindowWalk walk(filter.window);
  forEachChannelGroup({type, Grouping::WithinImages}, {x}, y, [&](const ChannelGroup& group) {
    walk.shareBlocks(group.channels, [&](const WindowBlock& block) {
      apply(filter.kind, block, group, partOf(weights, group), partOf(starts, group));
    });
  });
}

void filterChannelsGradient(const ChannelFilter& filter, const NDArray& x, const NDArray& w,
                            const NDArray& g, const NDArray& dx, const NDArray& dw) {
  if (dx.isEmpty()) return dw.nullify();

  const GroupPlan plan = {computeType(x.dataType()), Grouping::ThroughImages, true};
  const NDArray weights = contiguous(tapsFirst(w), plan.type);
  const DenseOutput totals(tapsFirst(dw), plan.type);
  totals.array().nullify();
  const auto spread = dispatch<RealTypes>(
      plan.type, []<class T>() { return NDOPS_FOR_TARGET(filterBlockGradient<T>); });

  const WindowWalk walk(filter.window);
  forEachChannelGroup(plan, {g, x}, dx, [&](const ChannelGroup& group) {
    walk.forEachBlock([&](const WindowBlock& block) {
      spread(filter.kind, block, group, partOf(weights, group), partOf(totals.array(), group));
    });
  });
  totals.commit();
}

}  // namespace sd::kernels

#endif
