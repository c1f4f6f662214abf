#include "blas/product.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/biased_product.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

struct LinearCall {
  /// `arrays` counts the inputs other than an incoming gradient.
  LinearCall(const Context& block, int arrays)
      : x(block.input(0)),
        b(arrays > 2 ? &block.input(2) : nullptr),
        areOutputsFirst(block.boolArg(0, true)),
        dims(x.dims()) {
    requireRank("w", block.input(1), 2);
    const bool isNarrower = x.dataType() == FLOAT32 && isHalfPrecision(block.input(1).dataType());
    if (!isNarrower) requireTypeLike("w", block.input(1), "x", x);
    w = oriented(block.input(1));
    require(x.rankOf() > 0 && x.sizeAt(-1) == w.sizeAt(0),
            "w of shape {} does not fit x of shape {} as {}", block.input(1).dims(), x.dims(),
            areOutputsFirst ? "[outputs, inputs]" : "[inputs, outputs]");

    dims.back() = w.sizeAt(1);
    if (b != nullptr) requireParameterFor("b", *b, dims);
  }

  /// As [inputs, outputs].
  NDArray oriented(const NDArray& weights) const {
    return areOutputsFirst ? views::transpose(weights) : weights.view();
  }

  /// All axes but the last make the rows.
  static Dims matrixDims(const NDArray& array) {
    return {productOf(array.dims().first(array.rankOf() - 1)), array.sizeAt(-1)};
  }

  static NDArray asMatrix(const NDArray& array) { return views::reshape(array, matrixDims(array)); }

  /// It broadcasts to y as a matrix.
  NDArray biasMatrix() const {
    return b->rankOf() <= 1 ? b->view() : asMatrix(views::broadcast(*b, dims));
  }

  const NDArray& x;
  const NDArray* b;
  bool areOutputsFirst;
  NDArray w;
  Dims dims;
};

OpDescription& describeLinearCall(OpDescription& op) {
  op.input("x").operand().shaped("[..., K]");
  op.input("w").operand().shaped("[M, K], or [K, M] unless outputs_first");
  op.about("of the dtype of x, or float16 or bfloat16 if that is float32");
  op.optionalInput("b").operand().shaped("[M], or any that broadcasts to y");
  return op.boolArg("outputs_first", true);
}

}  // namespace

CUSTOM_OP_IMPL(linear_layer, 2, 1, false, 0, 0) {
  const LinearCall call(block, block.width());
  if (block.output(0).isEmpty()) return Status::OK;

  const NDArray x = LinearCall::asMatrix(call.x);
  const kernels::ReshapedOutput y(block.output(0), {x.sizeAt(0), call.w.sizeAt(1)});
  if (call.b == nullptr) {
    blas::multiply(x, call.w, y.array());
  } else if (x.isR()) {
    multiplyAndAddBias(x, call.w, call.biasMatrix(), y.array());
  } else {
    y.array().assign(views::broadcast(call.biasMatrix(), y.array().dims()));
    blas::multiply(x, call.w, y.array(), 1, 1);
  }
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(linear_layer) {
  const LinearCall call(block, block.width());
  return block.outputShapes(Shape(call.x.dataType(), call.dims));
}

DECLARE_TYPES(linear_layer) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(linear_layer) {
  op.summary("x times the transpose of w, plus b: a dense layer on the last axis of x.");
  describeLinearCall(op).output("y").shaped("[..., M]").gradient("linear_layer_bp").onnx("Gemm");
}

CUSTOM_OP_IMPL(linear_layer_bp, 3, -1, false, 0, 0) {
  const LinearCall call(block, block.width() - 1);
  const NDArray& grad = block.input(block.width() - 1);
  const NDArray g = LinearCall::asMatrix(grad);

  const kernels::ReshapedOutput dx(block.output(0), LinearCall::matrixDims(call.x));
  blas::multiply(g, views::transpose(call.w), dx.array());
  dx.commit();

  blas::multiply(views::transpose(LinearCall::asMatrix(call.x)), g, call.oriented(block.output(1)));
  if (call.b != nullptr) sumForParameter(grad, block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(linear_layer_bp) {
  requireDims("grad", block.input(block.width() - 1), LinearCall(block, block.width() - 1).dims);
  return gradientShapes(block, 3);
}

DECLARE_TYPES(linear_layer_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(linear_layer_bp) {
  op.summary("The gradients of linear_layer.");
  describeLinearCall(op).input("grad").output("grad_x").output("grad_w").optionalOutput("grad_b");
}

}  // namespace sd::ops
