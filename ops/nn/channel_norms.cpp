// Normalising [N, C, ...] by its own statistics, with a gain and a bias for each channel:
// group_norm, instance_norm and batch_norm_training.
#include "formulas/batch_norm.h"
#include "kernels/layers/normalisation.h"
#include "kernels/reducing/moments.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

/// Arrays like x are seen as [N, groups, channels of a group, ...].
class ChannelNorm {
 public:
  /// What one mean is taken over.
  enum class Scope { Group, Instance, Batch };

  ChannelNorm(Context& block, Scope scope)
      : block_(block), x_(block.input(0)), epsilon_(block.floatArg(0, 1e-5)) {
    require(x_.rankOf() >= 2, "x must be [N, C, ...], got shape {}", x_.dims());
    require(epsilon_ >= 0, "epsilon must not be negative, got {}", epsilon_);

    const LongType channels = x_.sizeAt(1);
    groups_ = scope == Scope::Group ? block.intArg(0) : channels;
    require(scope != Scope::Group || (groups_ > 0 && channels % groups_ == 0),
            "the {} channels of x cannot make {} groups", channels, groups_);
    groupSize_ = scope == Scope::Group ? channels / groups_ : 1;

    for (const auto& [k, name] : {std::pair{1, "gain"}, {2, "bias"}}) {
      const NDArray& parameter = block.input(k);
      if (parameter.dims() != DimSpan{groups_}) requireDims(name, parameter, {channels});
    }

    if (scope == Scope::Batch) axes_.insert(0);
    for (int axis = 2; axis <= x_.rankOf(); ++axis) axes_.insert(axis);
  }

  Shape outputShape() const { return {x_.dataType(), x_.dims()}; }
  Shape batchStatisticShape() const { return Shape::vector(computeType(x_.dataType()), groups_); }

  /// Also writes the mean and the variance, if the op has them as outputs.
  Status apply(bool givesStatistics) const {
    if (x_.isEmpty() && !givesStatistics) return Status::OK;

    const NDArray x = grouped(x_);
    const Shape perMean(computeType(x.dataType()), reducedDims(x.dims(), axes_, true));
    const NDArray mean = NDArray::uninitialized(perMean);
    const NDArray variance = NDArray::uninitialized(perMean);
    kernels::moments(x, axes_, {}, variance, &mean);

    const NDArray gain = aligned(block_.input(1));
    const NDArray scale =
        NDArray::uninitialized(Shape(mean.dataType(), broadcastDims(mean.dims(), gain.dims())));
    kernels::map(formula::batchNormScale, {variance, gain}, {scale}, {epsilon_});
    kernels::map(formula::batchNorm, {x, mean, scale, aligned(block_.input(2))},
                 {grouped(block_.output(0))});

    if (givesStatistics) {
      block_.output(1).assign(views::reshape(mean, {groups_}));
      block_.output(2).assign(views::reshape(variance, {groups_}));
    }
    return Status::OK;
  }

  ShapeList* shapesOfGradients() const {
    requireShapeLike("grad", block_.input(3), "x", x_);
    return gradientShapes(block_, 3);
  }

  Status differentiate() const {
    const NDArray x = grouped(x_);
    const NDArray g = grouped(block_.input(3));
    const NDArray gainTerms = NDArray::uninitialized(x.shape().dense(computeType(x.dataType())));
    kernels::layerNormGradient(x, g, views::broadcast(aligned(block_.input(1)), x.dims()), axes_,
                               epsilon_, grouped(block_.output(0)), gainTerms);

    sumForParameter(gainTerms, aligned(block_.output(1)));
    sumForParameter(g, aligned(block_.output(2)));
    return Status::OK;
  }

 private:
  /// A view in which `axis` is split into the groups and `size` channels of each.
  NDArray splitAxis(const NDArray& array, int axis, LongType size) const {
    Dims dims = array.dims();
    Dims strides = array.strides();
    dims[axis] = size;
    dims.insert(axis, groups_);
    strides.insert(axis, size * strides[axis]);
    return array.view(Shape(array.dataType(), dims, strides, 'c'));
  }

  NDArray grouped(const NDArray& array) const { return splitAxis(array, 1, groupSize_); }

  /// A parameter as it broadcasts to such an array.
  NDArray aligned(const NDArray& parameter) const {
    NDArray view = splitAxis(parameter, 0, parameter.lengthOf() == groups_ ? 1 : groupSize_);
    while (view.rankOf() < x_.rankOf()) view = views::insertAxis(view, view.rankOf());
    return view;
  }

  Context& block_;
  const NDArray& x_;
  double epsilon_;
  LongType groups_;
  LongType groupSize_;
  AxisSet axes_;
};

OpDescription& describeChannelNorm(OpDescription& op, ChannelNorm::Scope scope) {
  const bool hasGroups = scope == ChannelNorm::Scope::Group;
  const char* parameterShape = hasGroups ? "[C] or [groups]" : "[C]";
  if (hasGroups) op.intArg("groups").about("how many runs of channels there are");

  op.input("x").shaped("[N, C] or [N, C, ...]").floatArg("epsilon", 1e-5);
  return op.input("gain").shaped(parameterShape).input("bias").shaped(parameterShape);
}

}  // namespace

#define CHANNEL_NORM_GRADIENT_OP_IMPL(NAME, FORWARD, SCOPE, IARGS)            \
  CUSTOM_OP_IMPL(NAME, 4, 3, false, 0, IARGS) {                               \
    return ChannelNorm(block, ChannelNorm::Scope::SCOPE).differentiate();     \
  }                                                                           \
  DECLARE_SHAPE_FN(NAME) {                                                    \
    return ChannelNorm(block, ChannelNorm::Scope::SCOPE).shapesOfGradients(); \
  }                                                                           \
  DECLARE_TYPES(NAME) {                                                       \
    allowFloats(getOpDescriptor());                                           \
  }                                                                           \
  DESCRIBE_OP(NAME) {                                                         \
    op.summary("The gradients of " #FORWARD ".");                             \
    describeChannelNorm(op, ChannelNorm::Scope::SCOPE).input("grad");         \
    op.output("grad_x").output("grad_gain").output("grad_bias");              \
  }                                                                           \
  static_assert(true)

CUSTOM_OP_IMPL(group_norm, 3, 1, false, 0, 1) {
  return ChannelNorm(block, ChannelNorm::Scope::Group).apply(/*givesStatistics=*/false);
}

DECLARE_SHAPE_FN(group_norm) {
  return block.outputShapes(ChannelNorm(block, ChannelNorm::Scope::Group).outputShape());
}

DECLARE_TYPES(group_norm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(group_norm) {
  op.summary("(x - mean) / sqrt(variance + epsilon) * gain + bias, in each group of each example.");
  describeChannelNorm(op, ChannelNorm::Scope::Group).output("y").shaped("like x");
  op.gradient("group_norm_bp").onnx("GroupNormalization");
  op.keepsLayout();
}

CHANNEL_NORM_GRADIENT_OP_IMPL(group_norm_bp, group_norm, Group, 1);

CUSTOM_OP_IMPL(instance_norm, 3, 1, false, 0, 0) {
  return ChannelNorm(block, ChannelNorm::Scope::Instance).apply(/*givesStatistics=*/false);
}

DECLARE_SHAPE_FN(instance_norm) {
  return block.outputShapes(ChannelNorm(block, ChannelNorm::Scope::Instance).outputShape());
}

DECLARE_TYPES(instance_norm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(instance_norm) {
  op.summary("group_norm with a group for each channel.");
  describeChannelNorm(op, ChannelNorm::Scope::Instance).output("y").shaped("like x");
  op.gradient("instance_norm_bp").onnx("InstanceNormalization");
  op.keepsLayout();
}

CHANNEL_NORM_GRADIENT_OP_IMPL(instance_norm_bp, instance_norm, Instance, 0);

CUSTOM_OP_IMPL(batch_norm_training, 3, 3, false, 0, 0) {
  return ChannelNorm(block, ChannelNorm::Scope::Batch).apply(/*givesStatistics=*/true);
}

DECLARE_SHAPE_FN(batch_norm_training) {
  const ChannelNorm norm(block, ChannelNorm::Scope::Batch);
  return block.outputShapes(norm.outputShape(), norm.batchStatisticShape(),
                            norm.batchStatisticShape());
}

DECLARE_TYPES(batch_norm_training) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(batch_norm_training) {
  op.summary("batchnorm by the batch's own mean and variance. Only y has a gradient.");
  describeChannelNorm(op, ChannelNorm::Scope::Batch).output("y").shaped("like x");
  op.output("mean").shaped("[C]").typed("that of x, or float32");
  op.output("variance").shaped("[C]").typed("like mean").about("that of the population");
  op.gradient("batch_norm_training_bp");
}

CHANNEL_NORM_GRADIENT_OP_IMPL(batch_norm_training_bp, batch_norm_training, Batch, 0);

}  // namespace sd::ops
