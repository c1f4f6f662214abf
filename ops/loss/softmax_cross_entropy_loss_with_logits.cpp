#include "kernels/layers/softmax.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

struct DenseLabels {
  explicit DenseLabels(const Context& block)
      : logits(block.input(0)),
        labels(block.input(1)),
        axis(normalizeAxis(block.intArg(0, -1), logits.rankOf())),
        classes(AxisSet::of({axis}, logits.rankOf())) {
    requireArrayLike("labels", labels, "logits", logits);
  }

  Shape lossShape() const {
    return {logits.dataType(), reducedDims(logits.dims(), classes, false), logits.ordering()};
  }

  /// `g` broadcasts to the losses, with the class axis kept.
  Status differentiate(const NDArray& g, Context& block) const {
    const NDArray losses = NDArray::uninitialized(
        Shape(computeType(logits.dataType()), reducedDims(logits.dims(), classes, true)));
    kernels::softmaxCrossEntropyGradient(logits, labels, views::broadcast(g, losses.dims()), 0,
                                         classes, block.output(0), block.output(1), losses);
    return Status::OK;
  }

  const NDArray& logits;
  const NDArray& labels;
  int axis;
  AxisSet classes;
};

}  // namespace

CUSTOM_OP_IMPL(softmax_cross_entropy_loss_with_logits, 2, 1, false, 0, 0) {
  const DenseLabels call(block);
  kernels::softmaxCrossEntropy(call.logits, call.labels, 0, call.classes,
                               views::insertAxis(block.output(0), call.axis));
  return Status::OK;
}

DECLARE_SHAPE_FN(softmax_cross_entropy_loss_with_logits) {
  return block.outputShapes(DenseLabels(block).lossShape());
}

DECLARE_TYPES(softmax_cross_entropy_loss_with_logits) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax_cross_entropy_loss_with_logits) {
  op.summary("-sum(labels * log_softmax(logits)) along the axis of the classes.");
  op.input("logits").input("labels").output("loss").shaped("logits without the axis");
  op.intArg("axis", -1).gradient("softmax_cross_entropy_loss_with_logits_bp");
  op.tensorflow("SoftmaxCrossEntropyWithLogits");
}

CUSTOM_OP_IMPL(softmax_cross_entropy_loss_with_logits_grad, 2, 2, false, 0, 0) {
  return DenseLabels(block).differentiate(NDArray::scalar(1, block.input(0).dataType()), block);
}

DECLARE_SHAPE_FN(softmax_cross_entropy_loss_with_logits_grad) {
  const DenseLabels call(block);
  return block.outputShapes(call.logits.shape(), call.labels.shape());
}

DECLARE_TYPES(softmax_cross_entropy_loss_with_logits_grad) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax_cross_entropy_loss_with_logits_grad) {
  op.summary("The gradients of the sum of softmax_cross_entropy_loss_with_logits.");
  op.input("logits").input("labels").output("grad_logits").output("grad_labels").intArg("axis", -1);
}

CUSTOM_OP_IMPL(softmax_cross_entropy_loss_with_logits_bp, 3, 2, false, 0, 0) {
  const DenseLabels call(block);
  return call.differentiate(views::insertAxis(block.input(2), call.axis), block);
}

DECLARE_SHAPE_FN(softmax_cross_entropy_loss_with_logits_bp) {
  const DenseLabels call(block);
  requireDims("grad", block.input(2), call.lossShape().dims());
  return block.outputShapes(call.logits.shape(), call.labels.shape());
}

DECLARE_TYPES(softmax_cross_entropy_loss_with_logits_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(softmax_cross_entropy_loss_with_logits_bp) {
  op.summary("The gradients of softmax_cross_entropy_loss_with_logits.");
  op.input("logits").input("labels").input("grad").intArg("axis", -1);
  op.output("grad_logits").output("grad_labels");
}

}  // namespace sd::ops
