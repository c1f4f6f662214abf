#include <algorithm>

#include "ops/common/string_numbers.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

linalg::Band triangleBand(const Context& block, const NDArray* given) {
  require(given == nullptr || given->lengthOf() == 1, "k must be a single value");
  const LongType k =
      given != nullptr ? std::max(given->e<LongType>(0), -linalg::kEveryDiagonal) : 0;
  return block.boolArg(0, true) ? linalg::Band{-k, linalg::kEveryDiagonal}
                                : linalg::Band{linalg::kEveryDiagonal, k};
}

OpDescription& describeTriangle(OpDescription& op) {
  op.optionalInput("k").indices().about("counts upwards from the main diagonal, the default");
  return op.boolArg("upper", true);
}

}  // namespace

CUSTOM_OP_IMPL(triangle, 1, 1, false, 0, 0) {
  return moveElements(block, [](Context& call) {
    linalg::copyBand(call.input(0), triangleBand(call, call.optionalInput(1)), call.output(0));
  });
}

DECLARE_SHAPE_FN(triangle) {
  linalg::requireMatrices("x", block.input(0));
  return block.outputShapes(block.input(0).shape());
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

CUSTOM_OP_IMPL(triangle_bp, 2, 1, false, 0, 0) {
  linalg::copyBand(block.input(1), triangleBand(block, block.optionalInput(2)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(triangle_bp) {
  linalg::requireMatrices("x", block.input(0));
  linalg::requireGradient(block.input(1), block.input(0).shape());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(triangle_bp) {
  allowFloats(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(2, {ALL_INTS});
}

DESCRIBE_OP(triangle_bp) {
  op.summary("The gradient of triangle: the same triangle of grad.");
  describeTriangle(op.input("x").shapeOnly().input("grad")).output("grad_x");
}

}  // namespace sd::ops
