#include <algorithm>
#include <limits>

#include "arrays/axis_order.h"
#include "blas/byte_convolution/methods.h"
#include "blas/gemm/blocking.h"
#include "blas/scratch.h"
#include "kernels/moving/dense.h"

namespace sd::blas {
namespace {

// No panel is wider.
constexpr LongType kMostPanelColumns = 32;

// Requantising a row of a panel takes about as long as so many multiply-adds.
constexpr LongType kCostOfPanelRow = 256;

/// What turns a level into a signed one by xor, or its zero point by subtraction.
int signedFlipOf(DataType type) {
  return type == UINT8 ? 128 : 0;
}

NDArray withChannelsLast(const NDArray& x, int channelAxis) {
  Dims order;
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    if (axis != channelAxis) order.push_back(axis);
  }
  order.push_back(channelAxis);
  return kernels::contiguous(views::permute(x, order));
}

struct Split {
  LongType rowParts;
  LongType panelParts;
};

Split quickestSplit(const PanelWork& work, LongType threads) {
  Split best = {};
  double bestTime = std::numeric_limits<double>::infinity();
  for (LongType panelParts = 1; panelParts <= std::min(threads, work.panels); ++panelParts) {
    const LongType rowParts = std::min(
        work.rows, roundUp(divideRoundingUp(work.rows, work.mostRowsInTask), threads / panelParts));
    const double time =
        static_cast<double>(divideRoundingUp(rowParts * panelParts, threads)) *
        (static_cast<double>(divideRoundingUp(work.rows, rowParts)) + work.panelCost) *
        (static_cast<double>(divideRoundingUp(work.panels, panelParts)) + work.rowCost);
    if (time < bestTime) {
      best = {rowParts, panelParts};
      bestTime = time;
    }
  }
  return best;
}

}  // namespace

ByteImages::ByteImages(const NDArray& x, int channelAxis, int zero)
    : array(withChannelsLast(x, channelAxis)),
      count(x.sizeAt(0)),
      channels(x.sizeAt(channelAxis)),
      zeroPoint(zero) {}

ByteFilters::ByteFilters(const ByteFilterSource& source)
    : shape_(source.shape.dense(source.shape.dataType())),
      groups_(source.groups),
      zeroPoints_(source.filters() + kMostPanelColumns) {
  std::ranges::transform(source.zeroPoints, zeroPoints_.begin(),
                         [&](int level) { return level - signedFlipOf(shape_.dataType()); });
  hasZeroPoints_ = std::ranges::any_of(zeroPoints_, [](int level) { return level != 0; });
}

void ByteFilters::unpack(const Rectangle& part, const kernels::Plane& target) const {
  PoolVector<std::int8_t> levels(channels() * taps());
  for (LongType row = 0; row < part.rows; ++row) {
    readFilter(part.top + row, levels.data());
    for (LongType column = 0; column < part.columns; ++column) {
      *target.from(row, column).data =
          static_cast<std::byte>(levels[part.left + column] ^ signedFlipOf(target.type));
    }
  }
}

bool hasUnitSteps(const kernels::Window& window) {
  return std::ranges::all_of(window.axes, [](const kernels::WindowAxis& axis) {
    return axis.stride == 1 && axis.dilation == 1;
  });
}

kernels::Window windowOverRow(LongType pixels) {
  kernels::Window window;
  window.axes.back() = {.input = pixels, .output = pixels};
  return window;
}

std::shared_ptr<const ByteFilters> packFilters(const ByteFilterSource& source) {
  if (auto filters = packForDepthwise(source)) return filters;
  if (auto filters = packMergedGroups(source)) return filters;
  if (auto filters = packForWinograd(source)) return filters;
  if (auto filters = packForBytePatches(source)) return filters;
  return packForPairPatches(source);
}

void forEachFilter(const ByteFilterSource& source,
                   FunctionRef<void(LongType filter, const std::int8_t* levels)> body) {
  const LongType length = source.channels() * source.taps();
  const LongType step = roundUp(grainFor(length), kMostPanelColumns);
  const int flip = signedFlipOf(source.shape.dataType());

  parallel_for(divideRoundingUp(source.filters(), step), 1, [&](LongType begin, LongType end) {
    const Scratch<std::int8_t> flipped(length);
    for (LongType first = begin * step; first < end * step; first += step) {
      const LongType count = std::min(step, source.filters() - first);
      const NDArray slab = kernels::contiguous(source.rows(first, count));
      for (LongType k = 0; k < count; ++k) {
        const auto* levels = reinterpret_cast<const std::int8_t*>(slab.bytes()) + k * length;
        if (flip != 0) {
          std::transform(levels, levels + length, flipped.data(),
                         [](std::int8_t level) { return static_cast<std::int8_t>(level ^ 128); });
        }
        body(first + k, flip != 0 ? flipped.data() : levels);
      }
    }
  });
}

void shareWork(const PanelWork& work, FunctionRef<void(LongType group, const Rectangle&)> task) {
  const double products = static_cast<double>(work.groups * work.rows * work.panels) *
                          static_cast<double>(work.products + kCostOfPanelRow);
  const auto threads =
      static_cast<LongType>(std::clamp<double>(products / kProductGrain<float>, 1, threadCount()));
  const Split split = quickestSplit(work, divideRoundingUp(threads, work.groups));

  const LongType tasks = split.rowParts * split.panelParts * work.groups;
  parallel_for(tasks, threads > 1 ? 1 : tasks, [&](LongType begin, LongType end) {
    for (LongType index = begin; index < end; ++index) {
      const LongType group = index % work.groups;
      const LongType down = index / work.groups % split.rowParts;
      const LongType across = index / work.groups / split.rowParts;
      const LongType top = work.rows * down / split.rowParts;
      const LongType left = work.panels * across / split.panelParts;
      task(group, {top, work.rows * (down + 1) / split.rowParts - top, left,
                   work.panels * (across + 1) / split.panelParts - left});
    }
  });
}

}  // namespace sd::blas
