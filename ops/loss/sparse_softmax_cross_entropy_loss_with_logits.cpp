#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/layers/softmax.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

class SparseLabels {
 public:
  explicit SparseLabels(const Context& block)
      : labels_(block.input(0)),
        logits_(block.input(1)),
        last_(normalizeAxis(-1, logits_.rankOf())),
        classes_(AxisSet::of({last_}, logits_.rankOf())),
        type_(computeType(logits_.dataType())) {
    requireDims("labels", labels_, logits_.dims().first(last_));
  }

  Shape lossShape() const { return labels_.shape().dense(logits_.dataType()); }
  const Shape& gradientShape() const { return logits_.shape(); }

  void evaluate(const NDArray& losses) const {
    const PoolVector<LongType> chosen = chosenPositions();
    const NDArray logits = kernels::contiguous(logits_, type_);
    const Shape perExample(type_, reducedDims(logits.dims(), classes_, true));
    const NDArray top = NDArray::uninitialized(perExample);
    const NDArray loss = NDArray::uninitialized(perExample);
    kernels::softmaxNormalisers(logits, classes_, top, loss);

    dispatch<RealTypes>(type_, [&]<class T>() {
      const T* x = logits.data<T>();
      const T* tops = top.data<T>();
      T* totals = loss.data<T>();
      for (std::size_t i = 0; i < chosen.size(); ++i) totals[i] += tops[i] - x[chosen[i]];
    });
    losses.assign(loss);
  }

  /// Without `grad`, of the sum of the losses.
  void differentiate(const NDArray* grad, const NDArray& dLogits) const {
    const PoolVector<LongType> chosen = chosenPositions();
    const kernels::DenseOutput result(dLogits, type_);
    kernels::softmax(logits_, classes_, result.array());

    dispatch<RealTypes>(type_, [&]<class T>() {
      T* probabilities = result.data<T>();
      for (const LongType position : chosen) probabilities[position] -= 1;
    });
    if (grad == nullptr) {
      result.commit();
    } else {
      kernels::map(formula::multiply, {result.array(), views::insertAxis(*grad, last_)}, {dLogits});
    }
  }

 private:
  /// For each example, the row-major position of its label's logit.
  PoolVector<LongType> chosenPositions() const {
    const LongType classes = logits_.sizeAt(last_);
    PoolVector<LongType> positions = kernels::readIntegers(labels_);
    for (LongType i = 0; i < std::ssize(positions); ++i) {
      require(positions[i] >= 0 && positions[i] < classes,
              "label {} is out of range for {} classes", positions[i], classes);
      positions[i] += i * classes;
    }
    return positions;
  }

  const NDArray& labels_;
  const NDArray& logits_;
  int last_;
  AxisSet classes_;
  DataType type_;
};

void allowSparseLabels(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(0, {ALL_INTS});
  op->setAllowedOutputTypes({ALL_FLOATS});
}

OpDescription& describeSparseLabels(OpDescription& op) {
  return op.input("labels").indices().shaped("logits without the last axis").input("logits");
}

}  // namespace

CUSTOM_OP_IMPL(sparse_softmax_cross_entropy_loss_with_logits, 2, 1, false, 0, 0) {
  SparseLabels(block).evaluate(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(sparse_softmax_cross_entropy_loss_with_logits) {
  return block.outputShapes(SparseLabels(block).lossShape());
}

DECLARE_TYPES(sparse_softmax_cross_entropy_loss_with_logits) {
  allowSparseLabels(getOpDescriptor());
}

DESCRIBE_OP(sparse_softmax_cross_entropy_loss_with_logits) {
  op.summary("-log_softmax(logits)[label] for each example, with the classes on the last axis.");
  describeSparseLabels(op).output("loss").shaped("like labels").typed("like logits");
  op.gradient("sparse_softmax_cross_entropy_loss_with_logits_bp");
  op.tensorflow("SparseSoftmaxCrossEntropyWithLogits");
}

CUSTOM_OP_IMPL(sparse_softmax_cross_entropy_loss_with_logits_grad, 2, 1, false, 0, 0) {
  SparseLabels(block).differentiate(nullptr, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(sparse_softmax_cross_entropy_loss_with_logits_grad) {
  return block.outputShapes(SparseLabels(block).gradientShape());
}

DECLARE_TYPES(sparse_softmax_cross_entropy_loss_with_logits_grad) {
  allowSparseLabels(getOpDescriptor());
}

DESCRIBE_OP(sparse_softmax_cross_entropy_loss_with_logits_grad) {
  op.summary("The gradient of the sum of sparse_softmax_cross_entropy_loss_with_logits.");
  describeSparseLabels(op).output("grad_logits");
}

CUSTOM_OP_IMPL(sparse_softmax_cross_entropy_loss_with_logits_bp, 3, 1, false, 0, 0) {
  SparseLabels(block).differentiate(&block.input(2), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(sparse_softmax_cross_entropy_loss_with_logits_bp) {
  requireShapeLike("grad", block.input(2), "labels", block.input(0));
  return block.outputShapes(SparseLabels(block).gradientShape());
}

DECLARE_TYPES(sparse_softmax_cross_entropy_loss_with_logits_bp) {
  allowSparseLabels(getOpDescriptor());
}

DESCRIBE_OP(sparse_softmax_cross_entropy_loss_with_logits_bp) {
  op.summary("The gradient of sparse_softmax_cross_entropy_loss_with_logits.");
  describeSparseLabels(op).input("grad").output("grad_logits");
}

}  // namespace sd::ops
