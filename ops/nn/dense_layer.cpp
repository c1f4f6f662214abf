// The dense layer, bare and rectified.
#include "blas/product.h"
#include "formulas/activations.h"
#include "kernels/elementwise/map.h"
#include "kernels/reducing/reduce.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/biased_product.h"

namespace sd::ops {
namespace {

class DenseLayer {
 public:
  DenseLayer(Context& block, bool isTransposed)
      : block_(block), x_(block.input(0)), isTransposed_(isTransposed) {
    requireRank("x", x_, 2);
    requireRank("w", block.input(1), 2);
    w_ = oriented(block.input(1));
    require(w_.sizeAt(0) == x_.sizeAt(1), "w of shape {} does not fit x of shape {} as {}",
            block.input(1).dims(), x_.dims(),
            isTransposed ? "[outputs, inputs]" : "[inputs, outputs]");
    requireDims("b", block.input(2), {w_.sizeAt(1)});
    requireTypeLike("w", w_, "x", x_);
  }

  Shape outputShape() const { return {x_.dataType(), {x_.sizeAt(0), w_.sizeAt(1)}, 'f'}; }

  void apply(std::optional<double> cutoff = std::nullopt) const {
    multiplyAndAddBias(x_, w_, block_.input(2), block_.output(0), cutoff);
  }

  ShapeList* gradientShapes(const NDArray& g) const {
    requireDims("grad", g, outputShape().dims());
    requireTypeLike("grad", g, "x", x_);
    return block_.outputShapes(x_.shape(), block_.input(1).shape(), block_.input(2).shape());
  }

  void differentiate(const NDArray& g) const {
    blas::multiply(g, views::transpose(w_), block_.output(0));
    blas::multiply(views::transpose(x_), g, oriented(block_.output(1)));
    kernels::reduce(kernels::Fold::Sum, g, AxisSet::of({0}, 2), block_.output(2));
  }

 private:
  /// As [inputs, outputs].
  NDArray oriented(const NDArray& weights) const {
    return isTransposed_ ? views::transpose(weights) : weights.view();
  }

  Context& block_;
  const NDArray& x_;
  bool isTransposed_;
  NDArray w_;
};

DenseLayer layerInFormat(Context& block) {
  return {block, block.intArg(0, 0) == 1};
}

double cutoffOf(const Context& block) {
  return roundedTo(block.input(0).dataType(), block.floatArg(0, 0));
}

OpDescription& describeDenseInputs(OpDescription& op, const char* weightsShape) {
  return op.input("x").shaped("[N, K]").input("w").shaped(weightsShape).input("b").shaped("[M]");
}

OpDescription& describeLayerInFormat(OpDescription& op) {
  op.intArg("weights_format", 0).about("1 if w is transposed");
  return describeDenseInputs(op, "[K, M] or [M, K]");
}

}  // namespace

CUSTOM_OP_IMPL(xw_plus_b, 3, 1, false, 0, 0) {
  layerInFormat(block).apply();
  return Status::OK;
}

DECLARE_SHAPE_FN(xw_plus_b) {
  return block.outputShapes(layerInFormat(block).outputShape());
}

DECLARE_TYPES(xw_plus_b) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(xw_plus_b) {
  op.summary("The matrix product x w, plus b in each row.").gradient("xw_plus_b_bp");
  describeLayerInFormat(op).output("y").shaped("[N, M]");
}

CUSTOM_OP_IMPL(xw_plus_b_bp, 4, 3, false, 0, 0) {
  layerInFormat(block).differentiate(block.input(3));
  return Status::OK;
}

DECLARE_SHAPE_FN(xw_plus_b_bp) {
  return layerInFormat(block).gradientShapes(block.input(3));
}

DECLARE_TYPES(xw_plus_b_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(xw_plus_b_bp) {
  op.summary("The gradients of xw_plus_b.");
  describeLayerInFormat(op).input("grad").output("grad_x").output("grad_w").output("grad_b");
}

CUSTOM_OP_IMPL(relu_layer, 3, 1, false, 0, 0) {
  DenseLayer(block, false).apply(cutoffOf(block));
  return Status::OK;
}

DECLARE_SHAPE_FN(relu_layer) {
  require(!block.input(0).isEmpty() && !block.input(1).isEmpty(), "x and w must not be empty");
  return block.outputShapes(DenseLayer(block, false).outputShape());
}

DECLARE_TYPES(relu_layer) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(relu_layer) {
  op.summary("max(x w + b, cutoff); NaN passes through.").gradient("relu_layer_bp");
  describeDenseInputs(op, "[K, M]").output("y").shaped("[N, M]").floatArg("cutoff", 0);
}

CUSTOM_OP_IMPL(relu_layer_bp, 5, 3, false, 0, 0) {
  const NDArray passed = kernels::mapped(formula::thresholdGradient,
                                         {block.input(3), block.input(4)}, {cutoffOf(block)});
  DenseLayer(block, false).differentiate(passed);
  return Status::OK;
}

DECLARE_SHAPE_FN(relu_layer_bp) {
  requireArrayLike("y", block.input(3), "grad", block.input(4));
  return DenseLayer(block, false).gradientShapes(block.input(4));
}

DECLARE_TYPES(relu_layer_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(relu_layer_bp) {
  op.summary("The gradients of relu_layer, whose output was y.");
  describeDenseInputs(op, "[K, M]").input("y").input("grad").floatArg("cutoff", 0);
  op.output("grad_x").output("grad_w").output("grad_b");
}

}  // namespace sd::ops
