#include <algorithm>

#include "formulas/exp_log.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"
#include "ops/loss/ctc_lattice.h"

namespace sd::ops {
namespace {

struct CtcCall {
  explicit CtcCall(const Context& block) : labels(block.input(0)), logProbs(block.input(1)) {
    requireRank("labels", labels, 2);
    requireRank("log_probs", logProbs, 3);
    examples = logProbs.sizeAt(0);
    requireDims("labels", labels, {examples, labels.sizeAt(1)});
    requireDims("label_lengths", block.input(2), {examples});
    requireDims("input_lengths", block.input(3), {examples});

    const LongType classes = logProbs.sizeAt(2);
    blank = block.intArg(0) < 0 ? classes - 1 : block.intArg(0);
    require(blank >= 0 && blank < classes, "blank_index {} is out of range for {} classes",
            block.intArg(0), classes);
  }

  const NDArray& labels;
  const NDArray& logProbs;
  LongType examples;
  LongType blank;
};

/// The examples of a call, with their lengths cut to fit and their labels checked.
class CtcBatch {
 public:
  explicit CtcBatch(const Context& block)
      : call_(block),
        labels_(kernels::readIntegers(call_.labels)),
        labelCounts_(kernels::readIntegers(block.input(2))),
        frameCounts_(kernels::readIntegers(block.input(3))) {
    const LongType classes = call_.logProbs.sizeAt(2);
    for (LongType b = 0; b < call_.examples; ++b) {
      frameCounts_[b] = std::clamp<LongType>(frameCounts_[b], 0, call_.logProbs.sizeAt(1));
      labelCounts_[b] = std::clamp<LongType>(labelCounts_[b], 0, call_.labels.sizeAt(1));

      for (const LongType label : labelsOf(b)) {
        require(label >= 0 && label < classes, "label {} is out of range for {} classes", label,
                classes);
        require(label != call_.blank, "the labels of example {} hold the blank, {}", b, label);
      }
    }
  }

  void evaluate(const NDArray& losses) const {
    const kernels::DenseOutput result(losses, DOUBLE);
    forEachExample([&](LongType b, CtcLattice& lattice) {
      result.data<double>()[b] = 0 - lattice.logLikelihood();
    });
    result.commit();
  }

  /// By the log-probabilities for an incoming `grad`; without one, by the logits behind them.
  void differentiate(const NDArray* grad, const NDArray& gradient) const {
    if (gradient.isEmpty()) return;

    const kernels::DenseOutput result(gradient, computeType(call_.logProbs.dataType()));
    const NDArray factors = grad != nullptr ? kernels::contiguous(*grad, DOUBLE) : NDArray();
    forEachExample([&](LongType b, CtcLattice& lattice) {
      const NDArray all = views::pick(result.array(), 0, b);
      const NDArray used = framesOf(result.array(), b);
      const LongType written = grad != nullptr ? 0 : frameCounts_[b];
      if (written > 0) kernels::map(formula::exp, {framesOf(call_.logProbs, b)}, {used});
      views::slice(all, 0, written, all.sizeAt(0) - written).nullify();
      lattice.addPosteriors(grad != nullptr ? -factors.data<double>()[b] : -1, used);
    });
    result.commit();
  }

 private:
  std::span<const LongType> labelsOf(LongType b) const {
    return std::span(labels_).subspan(b * call_.labels.sizeAt(1), labelCounts_[b]);
  }

  NDArray framesOf(const NDArray& batch, LongType b) const {
    return views::slice(views::pick(batch, 0, b), 0, 0, frameCounts_[b]);
  }

  void forEachExample(FunctionRef<void(LongType, CtcLattice&)> body) const {
    constexpr LongType kCostOfState = 32;
    const LongType states = call_.logProbs.sizeAt(1) * (2 * call_.labels.sizeAt(1) + 1);
    parallel_for(call_.examples, grainFor(kCostOfState * states),
                 [&](LongType begin, LongType end) {
                   for (LongType b = begin; b < end; ++b) {
                     const NDArray frames = framesOf(call_.logProbs, b);
                     CtcLattice lattice(frames, labelsOf(b), call_.blank);
                     body(b, lattice);
                   }
                 });
  }

  CtcCall call_;
  PoolVector<LongType> labels_;
  PoolVector<LongType> labelCounts_;
  PoolVector<LongType> frameCounts_;
};

void allowCtcTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
  for (const int index : {0, 2, 3}) op->setAllowedInputTypes(index, {ALL_INDICES});
}

OpDescription& describeCtcCall(OpDescription& op) {
  op.input("labels").indices().shaped("[N, L]").input("log_probs").shaped("[N, T, C]");
  op.input("label_lengths").indices().shaped("[N]").input("input_lengths").indices().shaped("[N]");
  return op.intArg("blank_index").about("a negative one means the last class");
}

}  // namespace

CUSTOM_OP_IMPL(ctc_loss, 4, 1, false, 0, 1) {
  CtcBatch(block).evaluate(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(ctc_loss) {
  const CtcCall call(block);
  return block.outputShapes(Shape::vector(call.logProbs.dataType(), call.examples));
}

DECLARE_TYPES(ctc_loss) {
  allowCtcTypes(getOpDescriptor());
}

DESCRIBE_OP(ctc_loss) {
  op.summary(
      "The connectionist temporal classification loss of each example; infinite if its frames are "
      "too few for its labels.");
  describeCtcCall(op).output("loss").shaped("[N]").typed("like log_probs").gradient("ctc_loss_bp");
}

CUSTOM_OP_IMPL(ctc_loss_grad, 4, 1, false, 0, 1) {
  CtcBatch(block).differentiate(nullptr, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(ctc_loss_grad) {
  return block.outputShapes(CtcCall(block).logProbs.shape());
}

DECLARE_TYPES(ctc_loss_grad) {
  allowCtcTypes(getOpDescriptor());
}

DESCRIBE_OP(ctc_loss_grad) {
  op.summary("The gradient of the summed ctc_loss by the logits whose log_softmax is log_probs.");
  describeCtcCall(op).output("grad_logits").shaped("like log_probs");
}

CUSTOM_OP_IMPL(ctc_loss_bp, 5, 1, false, 0, 1) {
  CtcBatch(block).differentiate(&block.input(4), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(ctc_loss_bp) {
  const CtcCall call(block);
  requireDims("grad", block.input(4), {call.examples});
  return block.outputShapes(call.logProbs.shape());
}

DECLARE_TYPES(ctc_loss_bp) {
  allowCtcTypes(getOpDescriptor());
}

DESCRIBE_OP(ctc_loss_bp) {
  op.summary("The gradient of ctc_loss by log_probs itself.");
  describeCtcCall(op).input("grad").output("grad_log_probs");
}

}  // namespace sd::ops
