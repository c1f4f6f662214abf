#include <cmath>
#include <limits>

#include "kernels/reducing/extremes.h"
#include "kernels/reducing/rescaling.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

struct NormArguments {
  NormArguments(Context& block, int axesInput) {
    Dims given = givenAxes(block, axesInput, block.intArgs());
    if (given.empty() && block.width() <= axesInput) {
      for (const int axis : *block.getAxis()) given.push_back(axis);
    }
    axes = checkedAxes(meansAllAxes(given) ? Dims() : given, block.input(0).dims());

    const double mode = std::trunc(block.floatArg(0));
    require(mode != 0 || axes.size() == 2, "the Frobenius norm needs two axes, got {}",
            axes.size());
    if (mode == 0 || mode == 1 || mode == 3) {
      p = 2;
    } else if (mode == 2) {
      p = 1;
    } else if (mode == 4) {
      p = std::numeric_limits<double>::infinity();
    } else {
      require(block.numT() > 1, "mode {} needs p as float argument 1", mode);
      p = block.floatArg(1);
    }
  }

  AxisSet axes;
  double p;
};

void describeNormArguments(OpDescription& op) {
  op.floatArg("mode").about(
      "0 Frobenius (two axes), 1 or 3 Euclidean, 2 the sum of magnitudes, 4 the largest magnitude, "
      "else the p-norm");
  describeAxes(op.optionalFloatArg("p"));
}

}  // namespace

REDUCTION_OP_IMPL(norm, 1, 1, false, 1, -2) {
  const NormArguments arguments(block, 1);
  requireFloatOutput(block);
  kernels::measure(statistic::pNorm(arguments.p), {block.input(0)}, arguments.axes,
                   block.output(0));
  return Status::OK;
}

DECLARE_TYPES(norm) {
  allowFloatOutput(getOpDescriptor());
}

DESCRIBE_OP(norm) {
  op.summary("A norm over the axes.").gradient("norm_bp");
  op.input("x").output("y").shaped("x without the axes").typed("like x, or float32 without axes");
  describeNormArguments(op);
}

CUSTOM_OP_IMPL(norm_bp, 2, 1, false, 1, -2) {
  const auto [axes, p] = NormArguments(block, 2);
  const ReductionGradient r(block, axes);

  if (p == 0) {
    r.gradX.nullify();
  } else if (p == 1) {
    r.writeSignTimes(r.g);
  } else if (p == 2) {
    const kernels::ScaledSlices x(r.x, axes, r.type);
    r.write(formula::multiply, {x.values, r.perSlice(formula::overNormOrZero, {r.g, x.totals})});
  } else if (std::isinf(p)) {
    using enum kernels::Extreme;
    kernels::extremeGradient(p > 0 ? LargestMagnitude : SmallestMagnitude, r.x, r.g, axes, r.gradX);
  } else {
    const kernels::ScaledSlices x(r.x, axes, r.type, p);
    const NDArray norms = kernels::mapped(formula::rootOfTotal, {x.totals}, {r.sliceLength(), p});
    if (!r.gradX.isEmpty()) {
      kernels::map(formula::pNormGradient, {x.values, r.g, norms}, {r.gradX}, {p}, x.type());
    }
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(norm_bp) {
  const NDArray& x = block.input(0);
  requireOnePerSlice(block.input(1), x.dims(), NormArguments(block, 2).axes);
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(norm_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(norm_bp) {
  op.summary("The gradient of norm.");
  describeNormArguments(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
