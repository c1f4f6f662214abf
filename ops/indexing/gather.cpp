#include <cstring>

#include "kernels/dense.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

struct GatherArguments {
  explicit GatherArguments(const Context& block) {
    const LongType given = block.width() > 2 ? block.input(2).e<LongType>(0) : block.intArg(0, 0);
    axis = normalizeAxis(given, block.input(0).rankOf());

    const DimSpan listed = block.intArgs().from(1);
    require(block.width() > 1 || !listed.empty(), "indices are needed, as input 1 or as arguments");
    if (block.width() > 1) {
      indices = block.input(1).view();
    } else {
      const Shape shape =
          listed.size() == 1 ? Shape::scalar(INT64) : Shape::vector(INT64, listed.size());
      indices = NDArray(const_cast<LongType*>(listed.data()), shape);
    }
  }

  int axis;
  NDArray indices;
};

}  // namespace

CUSTOM_OP_IMPL(gather, 1, 1, false, 0, -2) {
  const auto [axis, given] = GatherArguments(block);
  const PoolVector<LongType> indices = kernels::readIntegers(given);
  const LongType extent = block.input(0).sizeAt(axis);
  for (const LongType index : indices) {
    require(index >= 0 && index < extent, "index {} is out of range for axis {} of shape {}", index,
            axis, block.input(0).dims());
  }
  if (block.output(0).isEmpty()) return Status::OK;

  const NDArray x = kernels::contiguous(block.input(0));
  const kernels::DenseOutput y(block.output(0), x.dataType());
  const LongType count = std::ssize(indices);
  const LongType length = productOf(x.dims().from(axis + 1));
  const LongType bytes = length * elementSize(x.dataType());

  parallel_for(y.array().lengthOf() / length, grainFor(length), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) {
      const LongType source = row / count * extent + indices[row % count];
      std::memcpy(y.array().bytes() + row * bytes, x.bytes() + source * bytes, bytes);
    }
  });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(gather) {
  const NDArray& x = block.input(0);
  const auto [axis, indices] = GatherArguments(block);
  if (indices.shape().isShapeless()) return block.outputShapes(Shape::shapeless(x.dataType()));

  Dims dims = x.dims().first(axis);
  dims.append(indices.dims());
  dims.append(x.dims().from(axis + 1));
  return block.outputShapes(Shape(x.dataType(), dims, x.ordering()));
}

DECLARE_TYPES(gather) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
}

DESCRIBE_OP(gather) {
  op.summary("The slices of x at some indices of one axis, as numpy.take.");
  op.input("x").optionalInput("indices").optionalInput("axis_input").output("y");
  op.intArg("axis", 0)
      .intArgs("listed_indices")
      .onnx("Gather")
      .tensorflow("Gather")
      .tensorflow("GatherV2");
}

}  // namespace sd::ops
