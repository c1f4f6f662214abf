// Shapes as values, and arithmetic on them.
#include <algorithm>

#include "ops/shape/family.h"

namespace sd::ops {
namespace {

Dims readShapeValue(const NDArray& input) {
  const Dims dims = kernels::readDims(input);
  for (const LongType dim : dims) require(dim >= 0, "the shape {} has a negative dimension", dims);
  return dims;
}

Dims broadcastOfShapes(const Context& block) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  require(a.rankOf() == 1 && b.rankOf() == 1, "a and b must be vectors, got shapes {} and {}",
          a.dims(), b.dims());
  require(a.dataType() == b.dataType(), "a and b must have one dtype, got {} and {}", a.dataType(),
          b.dataType());
  return broadcastDims(readShapeValue(a), readShapeValue(b));
}

Dims shapeAfterReduction(const Context& block) {
  const Dims dims = kernels::readDims(block.input(0));
  const Dims listed = kernels::readDims(block.input(1));
  const bool keepsDims = block.boolArg(0, false);
  const int leastRank = block.boolArg(1, false) ? 2 : 0;

  const AxisSet axes = AxisSet::ofOrAll(listed, dims.size());
  Dims reduced = reducedDims(dims, axes, keepsDims);
  while (!keepsDims && reduced.size() < leastRank) {
    reduced.insert(axes.contains(0) ? 0 : reduced.size(), 1);
  }

  // The length of the result must follow from the lengths of the inputs.
  const int rank = std::max(leastRank, dims.size() - (keepsDims ? 0 : listed.size()));
  require(reduced.size() == rank, "the axes {} must leave {} dimensions of {}, but leave {}",
          listed, rank, dims, reduced);
  return reduced;
}

}  // namespace

CUSTOM_OP_IMPL(shape_of, 1, 1, false, 0, 0) {
  kernels::copy(shapes::vectorOver(block.input(0).dims()), block.output(0));
  return Status::OK;
}

DECLARE_SYN(shape, shape_of);

DECLARE_SHAPE_FN(shape_of) {
  const DataType type = dataTypeFromCode(block.intArg(0, INT64));
  require(isInteger(type), "dtype must be that of integers, got {}", type);
  return block.outputShapes(Shape::vector(type, inputShape->shape(0).rank()));
}

DECLARE_TYPES(shape_of) {
  shapes::measuresAnyType(getOpDescriptor());
}

DESCRIBE_OP(shape_of) {
  op.summary("The dimensions of x as a vector, of int64 unless dtype_code names another integer.");
  op.input("x").output("shape").intArg("dtype_code", INT64);
  op.onnx("Shape").tensorflow("Shape");
}

CUSTOM_OP_IMPL(shapes_of, -1, -1, false, 0, 0) {
  for (int k = 0; k < block.width(); ++k) {
    kernels::copy(shapes::vectorOver(block.input(k).dims()), block.output(k));
  }
  return Status::OK;
}

DECLARE_SYN(shape_n, shapes_of);

DECLARE_SHAPE_FN(shapes_of) {
  ShapeList* results = block.outputShapes();
  for (int k = 0; k < inputShape->size(); ++k) {
    results->push_back(Shape::vector(INT64, inputShape->shape(k).rank()));
  }
  return results;
}

DECLARE_TYPES(shapes_of) {
  shapes::measuresAnyType(getOpDescriptor());
}

DESCRIBE_OP(shapes_of) {
  op.summary("The dimensions of each input, as a vector of int64.");
  op.inputs("x").outputs("shapes").tensorflow("ShapeN");
}

CUSTOM_OP_IMPL(broadcast_dynamic_shape, 2, 1, false, 0, 0) {
  kernels::copy(shapes::vectorOver(broadcastOfShapes(block)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(broadcast_dynamic_shape) {
  const int rank = broadcastOfShapes(block).size();
  return block.outputShapes(Shape::vector(block.input(0).dataType(), rank));
}

DECLARE_TYPES(broadcast_dynamic_shape) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_INTS});
}

DESCRIBE_OP(broadcast_dynamic_shape) {
  op.summary("The shape that the shapes a and b broadcast to, as numpy.broadcast_shapes.");
  op.input("a").input("b").output("shape").tensorflow("BroadcastArgs");
}

CUSTOM_OP_IMPL(evaluate_reduction_shape, 2, 1, false, 0, 0) {
  kernels::copy(shapes::vectorOver(shapeAfterReduction(block)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(evaluate_reduction_shape) {
  return block.outputShapes(Shape::vector(INT64, shapeAfterReduction(block).size()));
}

DECLARE_TYPES(evaluate_reduction_shape) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_INTS});
}

DESCRIBE_OP(evaluate_reduction_shape) {
  op.summary("What a reduction over axes leaves of a shape. old_format pads it to two dimensions.");
  op.input("shape").input("axes").output("reduced_shape");
  op.boolArg("keep_dims", false).boolArg("old_format", false);
}

}  // namespace sd::ops
