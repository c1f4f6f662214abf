// At a stride s, neighbouring windows read pixels that lie s apart. A polyphase decomposition makes
// them adjacent: phase k of a plane holds the pixels k, k + s, k + 2 s and so on.
#include "kernels/windows/column_lanes.h"

#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/windows/column_lanes.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// Calls `move(pixel, place)` for each pixel and its place among the phases.
template <class Move>
HWY_INLINE void pairWithPhases(LongType pixels, LongType stride, Move move) {
  const LongType length = divideRoundingUp(pixels, stride);

  // The usual stride is a loop that the compiler can vectorise.
  const LongType done = stride == 2 ? pixels / 2 : 0;
  for (LongType k = 0; k < done; ++k) {
    move(2 * k, k);
    move(2 * k + 1, length + k);
  }

  for (LongType phase = 0; phase < stride; ++phase) {
    for (LongType k = done; k * stride + phase < pixels; ++k) {
      move(k * stride + phase, phase * length + k);
    }
  }
}

template <class T>
void splitIntoPhases(const T* __restrict plane, T* __restrict phases, LongType pixels,
                     LongType stride) {
  pairWithPhases(pixels, stride,
                 [=](LongType pixel, LongType place) HWY_ATTR { phases[place] = plane[pixel]; });
}

template <class T>
void joinPhases(const T* __restrict phases, T* __restrict plane, LongType pixels, LongType stride) {
  pairWithPhases(pixels, stride,
                 [=](LongType pixel, LongType place) HWY_ATTR { plane[pixel] = phases[place]; });
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

/// A block of windows in the phases of a plane. A kernel sees it transposed.
struct ColumnBlock {
  LongType rows;
  LongType columns;
  LongType rowShift;
  LongType firstOutput;
  PoolVector<Tap> taps;
  bool hasOverlaps;
};

template <class T>
class PlaneSweep {
 public:
  PlaneSweep(const Window& window, bool isGradient, BlockVisitor visit)
      : isGradient_(isGradient),
        visit_(visit),
        width_(window.axes[2]),
        pixels_(window.inputPixels()),
        windows_(window.outputPixels()),
        phaseLength_(divideRoundingUp(pixels_, width_.stride)) {
    WindowWalk(window).forEachBlock([&](const WindowBlock& block) {
      PoolVector<Tap> taps(block.taps.begin(), block.taps.end());
      for (Tap& tap : taps) {
        tap.pixel = tap.pixel % width_.stride * phaseLength_ + tap.pixel / width_.stride;
      }
      blocks_.push_back({block.rows.size(), block.columns, block.rowShift / width_.stride,
                         block.firstOutput, std::move(taps), block.hasOverlaps});
    });

    // The widest blocks read memory in order, and so bring it into the cache for the edges.
    std::ranges::sort(blocks_, [](const ColumnBlock& a, const ColumnBlock& b) {
      return std::pair(-a.columns, a.firstOutput) < std::pair(-b.columns, b.firstOutput);
    });
  }

  /// `x` is null for a gradient that does not read it, and `dx` for a forward pass.
  void run(DimSpan dims, T* x, T* y, T* dx) const {
    parallel_for(dims[0] * dims[1], grainFor(pixels_), [&](LongType begin, LongType end) {
      const LongType length = width_.stride == 1 ? 0 : phaseLength_ * width_.stride;
      const NDArray phases = NDArray::uninitialized(Shape(dataTypeOf<T>(), {2, length + 1}));

      for (LongType plane = begin; plane < end; ++plane) {
        const ChannelGroup group = {plane / dims[1], plane % dims[1], 0, true};
        T* cells = x != nullptr ? inPhases(x + plane * pixels_, phases.data<T>()) : nullptr;
        if (isGradient_) {
          spread(group, cells, y + plane * windows_, dx + plane * pixels_,
                 phases.data<T>() + length);
        } else {
          fold(group, cells, y + plane * windows_);
        }
      }
    });
  }

 private:
  static Pixels pixelsAt(T* data, LongType stride) {
    return {reinterpret_cast<std::byte*>(data), stride};
  }

  static WindowBlock transposed(const ColumnBlock& block, LongType rows) {
    return {.rows = {0, 1},
            .columns = rows,
            .rowShift = 0,
            .columnShift = block.rowShift,
            .firstOutput = 0,
            .outputWidth = 0,
            .taps = {block.taps.data(), block.taps.size()},
            .hasOverlaps = block.hasOverlaps};
  }

  T* inPhases(T* plane, T* phases) const {
    if (width_.stride == 1) return plane;

    NDOPS_FOR_TARGET(splitIntoPhases<T>)(plane, phases, pixels_, width_.stride);
    return phases;
  }

  void fold(const ChannelGroup& plane, T* x, T* y) const {
    for (const ColumnBlock& block : blocks_) {
      parallel_for(block.rows, grainFor(block.columns), [&](LongType begin, LongType end) {
        ChannelGroup group = plane;
        group.channels = block.columns;
        group.inputs[0] = pixelsAt(x + begin * block.rowShift, 1);
        group.output = pixelsAt(y + block.firstOutput + begin * width_.output, width_.output);
        visit_(transposed(block, end - begin), group);
      });
    }
  }

  void spread(ChannelGroup group, T* x, T* g, T* dx, T* phases) const {
    T* totals = width_.stride == 1 ? dx : phases;
    std::memset(totals, 0, phaseLength_ * width_.stride * sizeof(T));

    group.inputs[1] = pixelsAt(x, 1);
    group.output = pixelsAt(totals, 1);
    for (const ColumnBlock& block : blocks_) {
      group.channels = block.columns;
      group.inputs[0] = pixelsAt(g + block.firstOutput, width_.output);
      visit_(transposed(block, block.rows), group);
    }
    if (totals != dx) NDOPS_FOR_TARGET(joinPhases<T>)(totals, dx, pixels_, width_.stride);
  }

  bool isGradient_;
  BlockVisitor visit_;
  WindowAxis width_;
  LongType pixels_;
  LongType windows_;
  LongType phaseLength_;
  PoolVector<ColumnBlock> blocks_;
};

}  // namespace

bool suitsColumnLanes(const Window& window, const GroupPlan& plan, Operands inputs,
                      const NDArray& output) {
  constexpr LongType kLongestStride = 8;
  constexpr LongType kMostTaps = 1024;

  const auto isDense = [&](const NDArray& array) {
    return array.dataType() == plan.type && array.shape().isContiguous();
  };
  const auto& [depth, height, width] = window.axes;
  if (!isFloat(plan.type) || !isDense(output) || !isDense(inputs[0]) ||
      !isDense(inputs[inputs.size() - 1]) || depth != WindowAxis() || window.taps() > kMostTaps ||
      width.stride > kLongestStride || height.stride * width.input % width.stride != 0) {
    return false;
  }

  const LongType lanes = simd::kVectorBytes / elementSize(plan.type);
  LongType vectors = 0;
  for (const WindowSegment& segment : width.segments()) {
    vectors += divideRoundingUp(segment.outputs.size(), lanes);
  }

  // Converting to channels last costs about as much as leaving half the lanes idle. But it avoids
  // the stalls of a gradient's overlapping stores, which cost more while a group fits the cache.
  constexpr LongType kMostCachedPixels = 4096;
  const bool stalls =
      plan.isGradient && width.hasOverlaps() && window.inputPixels() <= kMostCachedPixels;
  const LongType images = plan.grouping == Grouping::AcrossImages ? output.sizeAt(0) : 1;
  return vectors * std::min(images * output.sizeAt(1), lanes) <
         (stalls ? width.output / 2 : 2 * width.output);
}

void forEachBlockOfColumns(const Window& window, const GroupPlan& plan, Operands inputs,
                           const NDArray& output, BlockVisitor visit) {
  dispatch<RealTypes>(plan.type, [&]<class T>() {
    const PlaneSweep<T> sweep(window, plan.isGradient, visit);
    if (plan.isGradient) {
      T* x = inputs.size() > 1 ? inputs[1].data<T>() : nullptr;
      sweep.run(output.dims(), x, inputs[0].data<T>(), output.data<T>());
    } else {
      sweep.run(output.dims(), inputs[0].data<T>(), output.data<T>(), nullptr);
    }
  });
}

}  // namespace sd::kernels

#endif
