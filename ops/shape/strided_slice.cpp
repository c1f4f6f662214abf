// Python's x[begin:end:stride, ..., None, index], in TensorFlow's encoding.
#include <algorithm>

#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

class StridedSlice {
 public:
  /// The lists are the inputs from `firstList` on, or follow the masks among the arguments.
  StridedSlice(const Context& block, int firstList) : masks_(block.intArgs().first(kMasks)) {
    require(masks_.size() == kMasks, "the five masks are needed, got {}", masks_);
    const DimSpan listed = block.intArgs().from(kMasks);

    if (block.width() > firstList) {
      require(listed.empty(), "begin, end and strides must be inputs or arguments, not both");
      begin_ = kernels::readDims(block.input(firstList));
      end_ = kernels::readDims(block.input(firstList + 1));
      strides_ = shapes::listOr(block.optionalInput(firstList + 2), Dims::filled(entries(), 1));
    } else {
      require(!listed.empty(), "begin, end and strides are needed, as inputs or as arguments");
      const int count = listed.size() / 3;
      begin_ = listed.first(count);
      end_ = listed.from(count).first(count);
      strides_ = listed.from(2 * count);
    }
    require(end_.size() == entries() && strides_.size() == entries(),
            "begin, end and strides must be equally long, got {}, {} and {}", begin_, end_,
            strides_);
  }

  /// A view of what is selected. Where no axis keeps an index, that is the rank-0 empty array.
  NDArray of(const NDArray& array) const {
    NDArray nothing = array.view(Shape::shapeless(array.dataType()));
    if (array.rankOf() == 0) return nothing;

    const int skipped = axesUnderEllipsis(array);
    NDArray part = array.view();
    bool overshoots = false;
    int axis = 0;
    for (int k = 0; k < entries(); ++k) {
      if (has(Ellipsis, k)) {
        axis += skipped;
      } else if (has(NewAxis, k)) {
        part = views::insertAxis(part, axis++);
      } else if (has(Shrink, k)) {
        part = views::pick(part, axis, indexOf(k, part.dims()[axis]));
      } else {
        overshoots = overshoots || exceeds(k, part.dims()[axis]);
        part = rangeOf(k, part, axis++);
      }
    }

    require(!overshoots || part.isEmpty() || masks_[Shrink] != 0,
            "begin {} or end {} lies beyond shape {}", begin_, end_, array.dims());
    if (std::ranges::count(part.dims(), 0) == array.rankOf()) return nothing;
    return part;
  }

 private:
  enum Mask { OpenBegin, Ellipsis, OpenEnd, NewAxis, Shrink, kMasks };

  int entries() const { return begin_.size(); }
  bool has(Mask mask, int entry) const { return ((masks_[mask] >> entry) & 1) != 0; }

  int axesUnderEllipsis(const NDArray& array) const {
    int ellipses = 0;
    int indexed = 0;
    for (int k = 0; k < entries(); ++k) {
      ellipses += has(Ellipsis, k) ? 1 : 0;
      if (has(Ellipsis, k) || has(NewAxis, k)) continue;

      require(strides_[k] != 0, "a stride cannot be 0, got {}", strides_);
      ++indexed;
    }
    require(ellipses <= 1, "ellipsis_mask may mark only one entry, got {}", masks_[Ellipsis]);
    require(indexed <= array.rankOf(), "{} axes are indexed, but the shape is {}", indexed,
            array.dims());
    return array.rankOf() - indexed;
  }

  LongType indexOf(int entry, LongType extent) const {
    const LongType index = begin_[entry];
    require(strides_[entry] > 0, "the stride of a single index must be positive, got {}",
            strides_[entry]);
    require(index >= -extent && index < extent, "index {} is out of range for an axis of size {}",
            index, extent);
    return index < 0 ? index + extent : index;
  }

  /// libnd4j refuses such bounds, where Python would clamp them.
  bool exceeds(int entry, LongType extent) const {
    const auto isBeyond = [&](LongType bound) {
      return strides_[entry] > 0 ? bound > extent : bound > extent + 1 || bound < -extent - 1;
    };
    return (!has(OpenBegin, entry) && isBeyond(begin_[entry])) ||
           (!has(OpenEnd, entry) && isBeyond(end_[entry]));
  }

  NDArray rangeOf(int entry, const NDArray& array, int axis) const {
    const LongType extent = array.dims()[axis];
    const LongType stride = strides_[entry];
    const bool rises = stride > 0;
    const LongType low = rises ? 0 : -1;
    const LongType high = low + extent;
    const auto resolve = [&](LongType bound) {
      return std::clamp(bound < 0 ? bound + extent : bound, low, high);
    };

    const LongType first = has(OpenBegin, entry) ? (rises ? low : high) : resolve(begin_[entry]);
    const LongType stop = has(OpenEnd, entry) ? (rises ? high : low) : resolve(end_[entry]);
    const LongType last = rises ? stop - 1 : stop + 1;
    const bool isEmpty = rises ? last < first : last > first;
    return views::slice(array, axis, first, isEmpty ? 0 : (last - first) / stride + 1, stride);
  }

  DimSpan masks_;
  Dims begin_;
  Dims end_;
  Dims strides_;
};

std::optional<NDArray> stridedSliceView(const Context& block, int /*output*/) {
  NDArray part = StridedSlice(block, 1).of(block.input(0));
  if (block.dtypeArg(0, part.dataType()) != part.dataType()) return std::nullopt;
  return part;
}

void describeSliceLists(OpDescription& op) {
  op.optionalInput("begin").indices().optionalInput("end").indices();
  op.optionalInput("strides").indices();
  op.intArg("begin_mask").about("bit k leaves out begin[k]");
  op.intArg("ellipsis_mask").about("bit k makes entry k an ellipsis");
  op.intArg("end_mask").about("bit k leaves out end[k]");
  op.intArg("new_axis_mask").about("bit k makes entry k a new axis");
  op.intArg("shrink_axis_mask").about("bit k takes index begin[k] and drops the axis");
  op.intArgs("begin_end_strides").about("the three lists, if they are not inputs");
  op.optionalDtypeArg("dtype");
}

}  // namespace

CUSTOM_OP_IMPL(strided_slice, 1, 1, false, 0, 5) {
  kernels::copy(StridedSlice(block, 1).of(block.input(0)), block.output(0));
  return Status::OK;
}

DECLARE_SYN(stridedslice, strided_slice);

DECLARE_SHAPE_FN(strided_slice) {
  const NDArray part = StridedSlice(block, 1).of(block.input(0));
  const DataType type = shapes::fixedWidthType(block.dtypeArg(0, part.dataType()));
  return block.outputShapes(part.shape().isShapeless() ? part.shape() : Shape(type, part.dims()));
}

DECLARE_TYPES(strided_slice) {
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(strided_slice) {
  op.summary("x[begin:end:stride, ...], as tf.strided_slice.");
  op.input("x").output("y").shaped("that of the slice").typed("given by dtype, or like x");
  op.viewOf(stridedSliceView);
  describeSliceLists(op.gradient("strided_slice_bp").tensorflow("StridedSlice"));
}

CUSTOM_OP_IMPL(strided_slice_bp, 2, 1, false, 0, 5) {
  const NDArray& gradX = block.output(0);
  const NDArray part = StridedSlice(block, 2).of(gradX);
  if (part.isEmpty()) {
    gradX.nullify();
  } else {
    shapes::placeAmongZeros(block.input(1), part, gradX);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(strided_slice_bp) {
  const NDArray part = StridedSlice(block, 2).of(block.input(0));
  return shapes::gradientShapes(block, part.isEmpty() ? Dims{0} : Dims(part.dims()),
                                block.input(1));
}

DECLARE_TYPES(strided_slice_bp) {
  shapes::allowGradientTypes(getOpDescriptor())->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(strided_slice_bp) {
  op.summary("The gradient of strided_slice: grad where it was taken from, and zeros elsewhere.");
  describeSliceLists(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
