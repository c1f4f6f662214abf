#include <algorithm>

#include "ops/common/string_numbers.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

linalg::Band triangleBand(const Context& block) {
  const NDArray* given = block.optionalInput(1);
  require(given == nullptr || given->lengthOf() == 1, "k must be a single value");
  const LongType k =
      given != nullptr ? std::max(given->e<LongType>(0), -linalg::kEveryDiagonal) : 0;
  return block.boolArg(0, true) ? linalg::Band{-k, linalg::kEveryDiagonal}
                                : linalg::Band{linalg::kEveryDiagonal, k};
}

Status keepTriangle(Context& block) {
  return moveElements(block, [](Context& call) {
    linalg::copyBand(call.input(0), triangleBand(call), call.output(0));
  });
}

ShapeList* triangleShape(Context& block) {
  linalg::requireMatrices("x", block.input(0));
  return block.outputShapes(block.input(0).shape());
}

OpDescription& describeTriangle(OpDescription& op) {
  op.optionalInput("k").indices().about("counts upwards from the main diagonal, the default");
  return op.boolArg("upper", true);
}

}  // namespace

CUSTOM_OP_IMPL(triangle, 1, 1, false, 0, 0) {
  return keepTriangle(block);
}

DECLARE_SHAPE_FN(triangle) {
  return triangleShape(block);
}

DECLARE_TYPES(triangle) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setSameMode(true);
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(triangle) {
  op.summary("Each matrix with zeros below diagonal k, or above it, as numpy.triu and numpy.tril.");
  describeTriangle(op.input("x").shaped("[..., M, N]")).output("y").shaped("like x");
  op.gradient("triangle_bp").onnx("Trilu");
}

CUSTOM_OP_IMPL(triangle_bp, 1, 1, false, 0, 0) {
  return keepTriangle(block);
}

DECLARE_SHAPE_FN(triangle_bp) {
  return triangleShape(block);
}

DECLARE_TYPES(triangle_bp) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setSameMode(true);
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS});
}

DESCRIBE_OP(triangle_bp) {
  op.summary("The gradient of triangle: the same triangle of grad.");
  describeTriangle(op.input("grad")).output("grad_x").shaped("like grad").typed("like grad");
}

}  // namespace sd::ops
