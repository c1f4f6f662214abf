// Plain and transposed convolutions with groups, in the layouts of ONNX and PyTorch.
#include "blas/convolution.h"

#include "kernels/reducing/reduce.h"
#include "ops/common/dtype_rules.h"
#include "ops/convolution/filters.h"

namespace sd::ops {
namespace {

class GroupedConvolution {
 public:
  enum class Kind { Plain, Transposed };

  /// For the inputs (x, w, bias?), and then grad if `hasGradient`.
  GroupedConvolution(const Context& block, Kind kind, bool hasGradient = false)
      : block_(block),
        isTransposed_(kind == Kind::Transposed),
        x_(block.input(0)),
        w_(block.input(1)),
        bias_(block.width() > (hasGradient ? 3 : 2) ? &block.input(2) : nullptr) {
    checkFilters(x_, w_, bias_, block.intArg(0, 1), isTransposed_);
    const kernels::ListedConvolution listed(x_.dims(), w_.dims(), block.intArgs(), isTransposed_);
    convolution_ = {listed.window, listed.groups, block.helpersAllowed()};
    outputDims_ = listed.outputDims;
    if (hasGradient) {
      requireDims("grad", gradient(), outputDims_);
      requireTypeLike("grad", gradient(), "x", x_);
    }
  }

  Shape outputShape() const { return {x_.dataType(), outputDims_}; }

  ShapeList* gradientShapes(Context& block) const {
    ShapeList* shapes = block.outputShapes();
    for (int k = 0; k < (bias_ != nullptr ? 3 : 2); ++k) {
      const Shape& shape = block.input(k).shape();
      shapes->push_back(skips(k) ? Shape::vector(shape.dataType(), 0) : shape);
    }
    return shapes;
  }

  Status run() const {
    apply(isTransposed_, x_, bias_, block_.output(0));
    return Status::OK;
  }

  Status runGradient() const {
    const NDArray& g = gradient();
    if (!skips(0)) apply(!isTransposed_, g, nullptr, block_.output(0));
    if (!skips(1)) {
      blas::correlateImages(convolution_, withThreeSpatialAxes(isTransposed_ ? g : x_),
                            withThreeSpatialAxes(isTransposed_ ? x_ : g),
                            withThreeSpatialAxes(block_.output(1)));
    }
    if (bias_ != nullptr && !bias_->isEmpty() && !skips(2)) {
      const AxisSet allButChannels = AxisSet::of({1}, g.rankOf()).complement(g.rankOf());
      kernels::reduce(kernels::Fold::Sum, g, allButChannels, block_.output(2));
    }
    return Status::OK;
  }

 private:
  bool skips(int input) const { return block_.boolArg(input, false); }
  const NDArray& gradient() const { return block_.input(bias_ != nullptr ? 3 : 2); }

  void apply(bool transposes, const NDArray& from, const NDArray* bias, const NDArray& to) const {
    (transposes ? blas::convolveTransposed : blas::convolve)(
        convolution_, withThreeSpatialAxes(from), withThreeSpatialAxes(w_), bias,
        withThreeSpatialAxes(to));
  }

  const Context& block_;
  bool isTransposed_;
  const NDArray& x_;
  const NDArray& w_;
  const NDArray* bias_;
  blas::Convolution convolution_;
  Dims outputDims_;
};

constexpr auto kPlainConvolution = GroupedConvolution::Kind::Plain;
constexpr auto kTransposedConvolution = GroupedConvolution::Kind::Transposed;

constexpr const char* kTransposedWindowLists =
    "the strides, pads before, pads after, dilations, output padding and perhaps the lengths of y, "
    "each for every spatial axis; or nothing";

void describeGroupedArguments(OpDescription& op, const char* lists) {
  op.intArg("groups", 1).about("the channels are cut into this many parts, which do not meet");
  describeAutoPad(op);
  op.intArgs("window").about(lists);
}

void describeGrouped(OpDescription& op, const char* weights, const char* lists) {
  op.input("x").shaped(kAnyImages).input("w").shaped(weights).optionalInput("bias").shaped("[M]");
  op.output("y").shaped("[N, M] and the spatial axes");
  describeGroupedArguments(op, lists);
}

void describeGroupedGradient(OpDescription& op, const char* lists) {
  op.input("x").input("w").optionalInput("bias").input("grad");
  op.output("grad_x").output("grad_w").optionalOutput("grad_bias");
  describeGroupedArguments(op.keepsLayout(), lists);
  for (const char* flag : {"skip_x", "skip_w", "skip_bias"}) {
    op.boolArg(flag, false).about("makes that gradient an empty vector, and saves its work");
  }
}

}  // namespace

CUSTOM_OP_IMPL(convolution, 2, 1, false, 0, -2) {
  return GroupedConvolution(block, kPlainConvolution).run();
}

DECLARE_SHAPE_FN(convolution) {
  return block.outputShapes(GroupedConvolution(block, kPlainConvolution).outputShape());
}

DECLARE_TYPES(convolution) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(convolution) {
  op.summary("Correlates signals, images or volumes of C channels with M filters, in groups.");
  describeGrouped(op, "[M, C / groups] and the kernel's axes", kWindowLists);
  op.gradient("convolution_bp").onnx("Conv");
}

CUSTOM_OP_IMPL(convolution_bp, 3, 2, false, 0, -2) {
  return GroupedConvolution(block, kPlainConvolution, true).runGradient();
}

DECLARE_SHAPE_FN(convolution_bp) {
  return GroupedConvolution(block, kPlainConvolution, true).gradientShapes(block);
}

DECLARE_TYPES(convolution_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(convolution_bp) {
  op.summary("The gradients of convolution.");
  describeGroupedGradient(op, kWindowLists);
}

CUSTOM_OP_IMPL(transposed_convolution, 2, 1, false, 0, -2) {
  return GroupedConvolution(block, kTransposedConvolution).run();
}

DECLARE_SHAPE_FN(transposed_convolution) {
  return block.outputShapes(GroupedConvolution(block, kTransposedConvolution).outputShape());
}

DECLARE_TYPES(transposed_convolution) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(transposed_convolution) {
  op.summary(
      "The adjoint of convolution, from C channels to M. The pads are cut off the result, and "
      "auto_pad makes it stride times as long as x.");
  describeGrouped(op, "[C, M / groups] and the kernel's axes", kTransposedWindowLists);
  op.gradient("transposed_convolution_bp").onnx("ConvTranspose");
}

CUSTOM_OP_IMPL(transposed_convolution_bp, 3, 2, false, 0, -2) {
  return GroupedConvolution(block, kTransposedConvolution, true).runGradient();
}

DECLARE_SHAPE_FN(transposed_convolution_bp) {
  return GroupedConvolution(block, kTransposedConvolution, true).gradientShapes(block);
}

DECLARE_TYPES(transposed_convolution_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(transposed_convolution_bp) {
  op.summary("The gradients of transposed_convolution.");
  describeGroupedGradient(op, kTransposedWindowLists);
}

}  // namespace sd::ops
