#include <optional>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

class LabelledLikelihoods {
 public:
  /// The weights are input 2 if there are more than `otherInputs`.
  LabelledLikelihoods(const Context& block, int otherInputs)
      : x_(block.input(0)),
        labels_(block.input(1)),
        weights_(block.width() > otherInputs ? &block.input(2) : nullptr),
        type_(computeType(x_.dataType())) {
    require(x_.rankOf() >= 2, "log_probabilities needs a batch axis and a class axis, got shape {}",
            x_.dims());
    Dims dims = x_.dims();
    dims.erase(1);
    requireDims("labels", labels_, dims);
    if (weights_ != nullptr) requireDims("weights", *weights_, {x_.sizeAt(1)});

    const LongType reduction = block.intArg(0, 2);
    require(reduction >= 0 && reduction <= 2,
            "reduction must be 0 (none), 1 (sum) or 2 (mean), got {}", reduction);
    reduction_ = static_cast<Total>(reduction);
    if (block.numI() > 1) ignoredLabel_ = block.intArg(1);
  }

  DimSpan lossDims() const { return reduction_ == Total::None ? labels_.dims() : DimSpan(); }

  void evaluate(const NDArray& loss) const {
    const PoolVector<Example> examples = countedExamples();
    const NDArray x = kernels::contiguous(x_, type_);
    const NDArray losses(Shape(DOUBLE, labels_.dims()));

    double sum = 0;
    dispatch<RealTypes>(type_, [&]<class T>() {
      for (const Example& each : examples) {
        sum += losses.data<double>()[each.label] = -each.weight * x.data<T>()[each.likelihood];
      }
    });

    if (reduction_ == Total::None) return loss.assign(losses);
    loss.assign(sum / divisorOf(examples));
  }

  void differentiate(const NDArray& grad, const NDArray& gradX) const {
    const PoolVector<Example> examples = countedExamples();
    const double divisor = divisorOf(examples);
    const NDArray g = kernels::contiguous(views::broadcast(grad, labels_.dims()), DOUBLE);
    const kernels::DenseOutput result(gradX, type_);

    result.array().nullify();
    dispatch<RealTypes>(type_, [&]<class T>() {
      for (const Example& each : examples) {
        const double slope = -each.weight * g.data<double>()[each.label] / divisor;
        result.data<T>()[each.likelihood] = static_cast<T>(slope);
      }
    });
    result.commit();
  }

 private:
  enum class Total { None, Sum, Mean };

  /// The row-major positions of a label and of its log-probability.
  struct Example {
    LongType label;
    LongType likelihood;
    double weight;
  };

  /// Those whose label is not ignored.
  PoolVector<Example> countedExamples() const {
    const LongType classes = x_.sizeAt(1);
    const LongType inner = productOf(x_.dims().from(2));
    const PoolVector<LongType> labels = kernels::readIntegers(labels_);
    const NDArray weights =
        weights_ != nullptr ? kernels::contiguous(*weights_, DOUBLE) : NDArray();

    PoolVector<Example> examples;
    examples.reserve(labels.size());
    for (LongType k = 0; k < std::ssize(labels); ++k) {
      const LongType label = labels[k];
      if (label == ignoredLabel_) continue;

      require(label >= 0 && label < classes, "label {} is out of range for {} classes", label,
              classes);
      examples.push_back({k, (k / inner * classes + label) * inner + k % inner,
                          weights_ != nullptr ? weights.data<double>()[label] : 1});
    }
    return examples;
  }

  double divisorOf(const PoolVector<Example>& examples) const {
    if (reduction_ != Total::Mean) return 1;

    double sum = 0;
    for (const Example& each : examples) sum += each.weight;
    return sum;
  }

  const NDArray& x_;
  const NDArray& labels_;
  const NDArray* weights_;
  DataType type_;
  Total reduction_;
  std::optional<LongType> ignoredLabel_;
};

void allowLabelledLikelihoods(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(1, {ALL_INTS});
  op->setAllowedOutputTypes({ALL_FLOATS})->setAliasSafe(false);
}

OpDescription& describeLabelledLikelihoods(OpDescription& op, const char* summary) {
  op.summary(summary).input("log_probabilities").shaped("[N, C, ...]");
  op.input("labels").indices().shaped("log_probabilities without axis 1");
  op.optionalInput("weights").shaped("[C]");
  op.intArg("reduction", 2).about("0: none, 1: sum, 2: the sum over that of the labels' weights");
  return op.optionalIntArg("ignore_index").about("a label whose examples count for nothing");
}

}  // namespace

CUSTOM_OP_IMPL(nll_loss, 2, 1, false, 0, -2) {
  LabelledLikelihoods(block, 2).evaluate(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(nll_loss) {
  const DimSpan dims = LabelledLikelihoods(block, 2).lossDims();
  return block.outputShapes(Shape(block.input(0).dataType(), dims));
}

DECLARE_TYPES(nll_loss) {
  allowLabelledLikelihoods(getOpDescriptor());
}

DESCRIBE_OP(nll_loss) {
  describeLabelledLikelihoods(op, "Minus each label's log-probability, times its class's weight.");
  op.output("loss").shaped("a scalar, or like labels if it is not reduced");
  op.gradient("nll_loss_bp").onnx("NegativeLogLikelihoodLoss");
}

CUSTOM_OP_IMPL(nll_loss_bp, 3, 1, false, 0, -2) {
  LabelledLikelihoods(block, 3).differentiate(block.input(block.width() - 1), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(nll_loss_bp) {
  requireDims("grad", block.input(block.width() - 1), LabelledLikelihoods(block, 3).lossDims());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(nll_loss_bp) {
  allowLabelledLikelihoods(getOpDescriptor());
}

DESCRIBE_OP(nll_loss_bp) {
  describeLabelledLikelihoods(op, "The gradient of nll_loss.");
  op.input("grad").output("grad_log_probabilities");
}

}  // namespace sd::ops
