// Shapes and sizes as values, and arithmetic on them.
#include <algorithm>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

void allowShapeQueryTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
  op->setAllowedOutputTypes({ALL_NUMBERS});
}

void writeDims(DimSpan dims, const NDArray& output) {
  const NDArray values(const_cast<LongType*>(dims.data()), Shape::vector(INT64, dims.size()));
  kernels::copy(values, output);
}

DimSpan chosenExtents(const Context& block) {
  const DimSpan dims = block.input(0).dims();
  const auto resolve = [&](LongType bound) {
    return static_cast<int>(
        std::clamp<LongType>(bound < 0 ? bound + dims.size() : bound, 0, dims.size()));
  };
  return dims.first(resolve(block.intArg(1, dims.size()))).from(resolve(block.intArg(0, 0)));
}

Dims readShapeValue(const NDArray& input) {
  const Dims dims = kernels::readDims(input);
  for (const LongType dim : dims) require(dim >= 0, "the shape {} has a negative dimension", dims);
  return dims;
}

Dims broadcastOfShapes(const Context& block) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  requireRank("a", a, 1);
  requireRank("b", b, 1);
  requireOneType(a, b);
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

CUSTOM_OP_IMPL(rank, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0).rankOf());
  return Status::OK;
}

DECLARE_SHAPE_FN(rank) {
  return block.outputShapes(Shape::scalar(INT32));
}

DECLARE_TYPES(rank) {
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(rank) {
  op.summary("The number of axes.").tensorflow("Rank");
  op.input("x").shapeOnly().output("rank").shaped("[]").typed("int32");
}

CUSTOM_OP_IMPL(size, 1, 1, false, 0, 0) {
  block.output(0).assign(block.input(0).lengthOf());
  return Status::OK;
}

DECLARE_SHAPE_FN(size) {
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(size) {
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(size) {
  op.summary("The number of elements.").onnx("Size").tensorflow("Size");
  op.input("x").shapeOnly().output("size").shaped("[]").typed("int64");
}

CUSTOM_OP_IMPL(size_at, 1, 1, false, 0, 1) {
  const NDArray& x = block.input(0);
  block.output(0).assign(x.dims()[normalizeAxis(block.intArg(0), x.rankOf())]);
  return Status::OK;
}

DECLARE_SHAPE_FN(size_at) {
  normalizeAxis(block.intArg(0), inputShape->shape(0).rank());
  return block.outputShapes(Shape::scalar(INT64));
}

DECLARE_TYPES(size_at) {
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(size_at) {
  op.summary("The size of one axis.");
  op.input("x").shapeOnly().output("size").shaped("[]").typed("int64").intArg("axis");
}

CUSTOM_OP_IMPL(shape_of, 1, 1, false, 0, 0) {
  writeDims(block.input(0).dims(), block.output(0));
  return Status::OK;
}

DECLARE_SYN(shape, shape_of);

DECLARE_SHAPE_FN(shape_of) {
  const DataType type = dataTypeFromCode(block.intArg(0, INT64));
  require(isInteger(type), "dtype must be that of integers, got {}", type);
  return block.outputShapes(Shape::vector(type, inputShape->shape(0).rank()));
}

DECLARE_TYPES(shape_of) {
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(shape_of) {
  op.summary("The dimensions of x as a vector.").onnx("Shape").tensorflow("Shape");
  op.input("x").shapeOnly().output("shape").shaped("[rank]").typed("given by dtype_code");
  op.intArg("dtype_code", INT64).dtypeCode();
}

CUSTOM_OP_IMPL(extents, 1, 1, false, 0, 0) {
  writeDims(chosenExtents(block), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(extents) {
  return block.outputShapes(Shape::vector(INT64, chosenExtents(block).size()));
}

DECLARE_TYPES(extents) {
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(extents) {
  op.summary("Some dimensions of x as a vector: x.shape[start:end].").onnx("Shape");
  op.input("x").shapeOnly().output("extents").shaped("[axes]").typed("int64");
  op.intArg("start", 0).optionalIntArg("end");
}

CUSTOM_OP_IMPL(shapes_of, -1, -1, false, 0, 0) {
  for (int k = 0; k < block.width(); ++k) writeDims(block.input(k).dims(), block.output(k));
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
  allowShapeQueryTypes(getOpDescriptor());
}

DESCRIBE_OP(shapes_of) {
  op.summary("The dimensions of each input, as a vector.").tensorflow("ShapeN");
  op.inputs("x").outputs("shapes").shaped("[rank]").typed("int64");
}

CUSTOM_OP_IMPL(broadcast_dynamic_shape, 2, 1, false, 0, 0) {
  writeDims(broadcastOfShapes(block), block.output(0));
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
  op.input("a").input("b").output("shape").shaped("[rank]").tensorflow("BroadcastArgs");
}

CUSTOM_OP_IMPL(evaluate_reduction_shape, 2, 1, false, 0, 0) {
  writeDims(shapeAfterReduction(block), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(evaluate_reduction_shape) {
  return block.outputShapes(Shape::vector(INT64, shapeAfterReduction(block).size()));
}

DECLARE_TYPES(evaluate_reduction_shape) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_INTS});
}

DESCRIBE_OP(evaluate_reduction_shape) {
  op.summary("What a reduction over axes leaves of a shape.");
  op.input("shape").indices().input("axes").indices();
  op.output("reduced_shape").shaped("[rank]").typed("int64").boolArg("keep_dims", false);
  op.boolArg("old_format", false).about("pads the result to two dimensions with ones");
}

}  // namespace sd::ops
