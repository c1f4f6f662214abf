#include "kernels/moving/dense.h"
#include "ops/convolution/listed_window.h"

namespace sd::ops {
namespace {

/// `shape` may be null.
Dims unpooledDims(const Context& block, const NDArray* shape) {
  const NDArray& x = block.input(0);
  const int rank = x.rankOf() - 2;
  require(rank >= 1, "x must have [N, C] and spatial axes, got shape {}", x.dims());
  requireShapeLike("indices", block.input(1), "x", x);

  if (shape != nullptr) {
    const Dims dims = kernels::readDims(*shape);
    require(dims.size() == x.rankOf() && DimSpan(dims).first(2) == x.dims().first(2),
            "shape must have the rank, batch and channels of x, which is {}, got {}", x.dims(),
            dims);
    return dims;
  }

  const DimSpan lists = block.intArgs();
  require(lists.size() == 5 * rank, "window must have {} numbers for x of shape {}, got {}",
          5 * rank, x.dims(), lists);

  // Axis by axis, so that there may be any number of them.
  Dims dims = x.dims();
  for (int k = 0; k < rank; ++k) {
    const auto listed = [&](int list) { return lists[list * rank + k]; };
    const ListedWindow window({listed(0)}, {listed(1), listed(2), listed(3), listed(4)});
    dims[2 + k] = window.under({dims[2 + k]}).axes.back().input;
  }
  return dims;
}

PoolVector<LongType> placesIn(const NDArray& images, const NDArray& indices) {
  PoolVector<LongType> places = kernels::readIntegers(indices);
  const LongType length = images.lengthOf();
  for (const LongType place : places) {
    require(place >= 0 && place < length, "indices must be in [0, {}) for shape {}, got {}", length,
            images.dims(), place);
  }
  return places;
}

void allowUnpooling(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_INDICES})
      ->setSameMode(true);
}

void describeUnpooling(OpDescription& op) {
  op.input("x").shaped("[N, C] and spatial axes").input("indices").shaped("like x").indices();
  op.optionalInput("shape").indices().about("of y, in place of the window");
  op.intArgs("window").about("the kernel's sizes and the lists that max_pool was given");
}

}  // namespace

CUSTOM_OP_IMPL(max_unpool, 2, 1, false, 0, -2) {
  const NDArray x = kernels::contiguous(block.input(0));
  const kernels::DenseOutput y(block.output(0), x.dataType());
  const PoolVector<LongType> places = placesIn(y.array(), block.input(1));

  y.array().nullify();
  dispatchWidth(x.dataType(), [&]<class T>() {
    const auto* values = reinterpret_cast<const T*>(x.bytes());
    auto* cells = reinterpret_cast<T*>(y.array().bytes());
    for (const LongType place : places) cells[place] = *values++;
  });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(max_unpool) {
  return block.outputShapes(
      Shape(block.input(0).dataType(), unpooledDims(block, block.optionalInput(2))));
}

DECLARE_TYPES(max_unpool) {
  allowUnpooling(getOpDescriptor());
}

DESCRIBE_OP(max_unpool) {
  op.summary("Puts the results of max_pool_with_indices back in their places, among zeros.");
  describeUnpooling(op);
  op.output("y").shaped("[N, C] and the spatial axes").gradient("max_unpool_bp").onnx("MaxUnpool");
}

CUSTOM_OP_IMPL(max_unpool_bp, 3, 1, false, 0, -2) {
  const DataType type = block.input(0).dataType();
  const NDArray g = kernels::contiguous(block.input(block.width() - 1), type);
  const kernels::DenseOutput dx(block.output(0), type);
  const PoolVector<LongType> places = placesIn(g, block.input(1));

  dispatchWidth(type, [&]<class T>() {
    const auto* cells = reinterpret_cast<const T*>(g.bytes());
    auto* values = reinterpret_cast<T*>(dx.array().bytes());
    for (const LongType place : places) *values++ = cells[place];
  });
  dx.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(max_unpool_bp) {
  requireDims("grad", block.input(block.width() - 1),
              unpooledDims(block, block.width() > 3 ? &block.input(2) : nullptr));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(max_unpool_bp) {
  allowUnpooling(getOpDescriptor());
}

DESCRIBE_OP(max_unpool_bp) {
  op.summary("The gradient of max_unpool.");
  describeUnpooling(op);
  op.input("grad").output("grad_x");
}

}  // namespace sd::ops
