#include "kernels/windows/channel_groups.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "kernels/moving/copy.h"
#include "kernels/windows/column_lanes.h"
#include "ndops/memory_pool.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// A vector of floats on the widest target.
constexpr LongType kNarrowestGroup = 16;

// Small images come in wider groups, of about this many elements.
constexpr LongType kGroupElements = 8192;

/// Gives an array's groups of channels in channels-last form: in place, or as copies.
class GroupedArray {
 public:
  GroupedArray(NDArray images, DataType type)
      : images_(std::move(images)), type_(type), pixels_(productOf(images_.dims().from(2))) {
    const LongType channels = images_.sizeAt(1);
    if (images_.dataType() != type || (channels > 1 && images_.strideAt(1) != 1)) return;

    if (const auto flat = views::tryReshape(images_, {images_.sizeAt(0), channels, pixels_})) {
      pixelStride_ = flat->strideAt(2);
    }
  }

  DimSpan dims() const { return images_.dims(); }
  LongType pixels() const { return pixels_; }
  bool isInPlace() const { return pixelStride_.has_value(); }

  /// The group where it lies, or else uninitialised memory for it.
  NDArray workspace(const NDArray& group) const {
    if (isInPlace()) return group.view();

    const DimSpan dims = group.dims();
    const LongType row = dims[3] * dims[0];
    return NDArray::uninitialized(Shape::vector(type_, group.lengthOf()))
        .view(Shape(type_, dims, {1, dims[2] * row, row, dims[0]}, 'c'));
  }

  /// [channels, D, H, W].
  NDArray group(LongType image, LongType first, LongType channels) const {
    const DimSpan strides = images_.strides();
    Dims dims = images_.dims().from(1);
    dims[0] = channels;
    return images_.view(Shape(images_.dataType(), dims, strides.from(1), 'c'),
                        image * strides[0] + first * strides[1]);
  }

  Pixels pixelsOf(const NDArray& workspace) const {
    return {workspace.bytes(), pixelStride_.value_or(workspace.sizeAt(0))};
  }

 private:
  NDArray images_;
  DataType type_;
  LongType pixels_;
  std::optional<LongType> pixelStride_;
};

std::optional<NDArray> asOneImage(const NDArray& images) {
  Dims dims = images.dims();
  dims[1] *= std::exchange(dims[0], 1);
  return views::tryReshape(images, dims);
}

/// The output, then the inputs.
PoolVector<GroupedArray> groupedArrays(const GroupPlan& plan, Operands inputs,
                                       const NDArray& output) {
  bool merges = plan.grouping == Grouping::AcrossImages && asOneImage(output);
  for (int k = 0; k < inputs.size(); ++k) merges = merges && asOneImage(inputs[k]);

  PoolVector<GroupedArray> arrays;
  arrays.reserve(inputs.size() + 1);
  for (int k = 0; k <= inputs.size(); ++k) {
    const NDArray& array = k == 0 ? output : inputs[k - 1];
    arrays.emplace_back(merges ? asOneImage(array).value() : array.view(), plan.type);
  }
  return arrays;
}

void visitGroup(const GroupPlan& plan, const PoolVector<GroupedArray>& arrays, ChannelGroup group,
                FunctionRef<void(const ChannelGroup&)> body) {
  NDArray inputs[ChannelGroup::kMostInputs];
  for (int k = 0; k + 1 < std::ssize(arrays); ++k) {
    const GroupedArray& array = arrays[k + 1];
    const NDArray source = array.group(group.image, group.firstChannel, group.channels);
    inputs[k] = array.workspace(source);
    if (!array.isInPlace()) copy(source, inputs[k]);
    group.inputs[k] = array.pixelsOf(inputs[k]);
  }

  const NDArray target = arrays[0].group(group.image, group.firstChannel, group.channels);
  const NDArray output = arrays[0].workspace(target);
  group.output = arrays[0].pixelsOf(output);
  if (plan.isGradient && group.output.stride == group.channels) {
    std::memset(output.bytes(), 0, output.lengthOf() * elementSize(plan.type));
  } else if (plan.isGradient) {
    output.nullify();
  }

  body(group);
  if (!arrays[0].isInPlace()) copy(output, target);
}

LongType groupWidth(const GroupPlan& plan, const PoolVector<GroupedArray>& arrays,
                    LongType pixels) {
  const LongType cached =
      std::max<LongType>(kGroupElements / pixels / kNarrowestGroup, 1) * kNarrowestGroup;
  if (!std::ranges::all_of(arrays, &GroupedArray::isInPlace)) return cached;

  // Arrays that are used in place are best read without gaps, unless that leaves threads idle.
  const LongType images = arrays[0].dims()[0];
  const LongType channels = arrays[0].dims()[1];
  const bool sharesRows = !plan.isGradient && arrays[0].pixels() > 1;
  const LongType parts = sharesRows ? 1 : divideRoundingUp(threadCount(), images);
  return std::max(cached, divideRoundingUp(channels, parts * kNarrowestGroup) * kNarrowestGroup);
}

void forEachChannelGroup(const GroupPlan& plan, Operands inputs, const NDArray& output,
                         FunctionRef<void(const ChannelGroup&)> body) {
  const PoolVector<GroupedArray> arrays = groupedArrays(plan, inputs, output);
  const LongType channels = arrays[0].dims()[1];
  const LongType pixels = std::max(arrays[0].pixels(), arrays[1].pixels());
  const LongType width = groupWidth(plan, arrays, pixels);
  const LongType groups = divideRoundingUp(channels, width);

  const LongType grain = grainFor(pixels * std::clamp(channels, kNarrowestGroup, width));
  parallel_for(arrays[0].dims()[0] * groups, grain, [&](LongType begin, LongType end) {
    for (LongType task = begin; task < end; ++task) {
      const LongType first = task % groups * width;
      visitGroup(plan, arrays, {task / groups, first, std::min(width, channels - first)}, body);
    }
  });
}

}  // namespace

void forEachWindowBlock(const Window& window, const GroupPlan& plan, Operands inputs,
                        const NDArray& output, BlockVisitor visit) {
  if (output.isEmpty()) return;
  if (suitsColumnLanes(window, plan, inputs, output)) {
    return forEachBlockOfColumns(window, plan, inputs, output, visit);
  }

  const WindowWalk walk(window);
  forEachChannelGroup(plan, inputs, output, [&](const ChannelGroup& group) {
    const auto visitBlock = [&](const WindowBlock& block) { visit(block, group); };
    if (plan.isGradient) {
      walk.forEachBlock(visitBlock);
    } else {
      walk.shareBlocks(group.channels, visitBlock);
    }
  });
}

}  // namespace sd::kernels
