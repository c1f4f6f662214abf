#include <algorithm>
#include <numeric>

#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"
#include "ops/shape/repetition.h"

namespace sd::ops {
namespace {

DimSpan countsIn(const Context& block) {
  require(block.numI() > 0, "the counts and the axis are missing");
  return block.intArgs().first(block.numI() - 1);
}

struct RepeatArguments {
  explicit RepeatArguments(const Context& block)
      : own(block.input(0).dims()),
        counts(countsIn(block)),
        axis(normalizeAxis(block.intArg(block.numI() - 1), own.size())),
        dims(own) {
    require(isUniform() || counts.size() == own[axis],
            "there must be one count, or one for each of the {} indices of axis {}, got {}",
            own[axis], axis, counts.size());

    LongType total = 0;
    for (const LongType count : counts) {
      require(count >= 0, "a count cannot be negative, got {}", count);
      total = checkedSum(total, count);
    }
    dims[axis] = isUniform() ? checkedProduct(total, own[axis]) : total;
  }

  bool isUniform() const { return counts.size() == 1; }

  shapes::Repetition uniformRepetition() const {
    shapes::Repetition repetition;
    for (int k = 0; k < own.size(); ++k) {
      repetition.addOriginalAxis(own[k]);
      if (k == axis) repetition.addCopiesAxis(counts[0]);
    }
    return repetition;
  }

  /// Where the copies of each index begin.
  PoolVector<LongType> starts() const {
    PoolVector<LongType> result(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), result.begin(), LongType{0});
    return result;
  }

  DimSpan own;
  DimSpan counts;
  int axis;
  Dims dims;
};

/// For row-major arrays of one dtype.
template <class T>
void repeatByCounts(const RepeatArguments& arguments, const NDArray& x, const NDArray& y) {
  const DimSpan counts = arguments.counts;
  const PoolVector<LongType> starts = arguments.starts();
  const LongType length = productOf(x.dims().from(arguments.axis + 1));
  const LongType slices = x.lengthOf() / length;

  parallel_for(slices, grainFor(y.lengthOf() / slices), [&](LongType begin, LongType end) {
    auto index = static_cast<int>(begin % counts.size());
    const LongType first = begin / counts.size() * y.sizeAt(arguments.axis) + starts[index];
    const T* from = reinterpret_cast<const T*>(x.bytes()) + begin * length;
    T* to = reinterpret_cast<T*>(y.bytes()) + first * length;

    for (LongType slice = begin; slice < end; ++slice, from += length) {
      if (length == 1) {
        to = std::fill_n(to, counts[index], *from);
      } else {
        for (LongType k = 0; k < counts[index]; ++k) to = std::copy_n(from, length, to);
      }
      if (++index == counts.size()) index = 0;
    }
  });
}

}  // namespace

CUSTOM_OP_IMPL(repeat, 1, 1, true, 0, -1) {
  const RepeatArguments arguments(block);
  if (arguments.isUniform()) {
    arguments.uniformRepetition().spread(block.input(0), block.output(0));
  } else if (!block.output(0).isEmpty()) {
    const NDArray x = kernels::contiguous(block.input(0));
    const kernels::DenseOutput y(block.output(0), x.dataType());
    dispatchWidth(x.dataType(), [&]<class T>() { repeatByCounts<T>(arguments, x, y.array()); });
    y.commit();
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(repeat) {
  return block.outputShapes(shapes::shapeLike(block.input(0), RepeatArguments(block).dims));
}

DECLARE_TYPES(repeat) {
  shapes::allowCopyTypes(getOpDescriptor());
}

DESCRIBE_OP(repeat) {
  op.summary("Each index of one axis repeated, as numpy.repeat.").gradient("repeat_bp");
  op.input("x").output("y").shaped("x with the total of the counts along the axis");
  op.intArgs("counts_then_axis").about("one count, or one for each index, and then the axis");
}

CUSTOM_OP_IMPL(repeat_bp, 2, 1, false, 0, -1) {
  const RepeatArguments arguments(block);
  const NDArray grad = shapes::gradientOf(arguments.dims, block.input(1));
  const NDArray& gradX = block.output(0);
  if (arguments.isUniform()) {
    arguments.uniformRepetition().collect(grad, gradX);
    return Status::OK;
  }

  const int axis = arguments.axis;
  const PoolVector<LongType> starts = arguments.starts();
  for (int index = 0; index < arguments.counts.size(); ++index) {
    const NDArray copies = views::slice(grad, axis, starts[index], arguments.counts[index]);
    kernels::reduce(kernels::Fold::Sum, copies, AxisSet::of({axis}, grad.rankOf()),
                    views::pick(gradX, axis, index));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(repeat_bp) {
  return shapes::gradientShapes(block, RepeatArguments(block).dims, block.input(1));
}

DECLARE_TYPES(repeat_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(repeat_bp) {
  op.summary("The gradient of repeat: the sum of grad over the copies of each element.");
  op.input("x").input("grad").output("grad_x").intArgs("counts_then_axis");
}

}  // namespace sd::ops
