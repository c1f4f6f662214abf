#include <algorithm>
#include <cmath>

#include "kernels/reducing/extremes.h"
#include "kernels/sorting/sort.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

struct PercentileArguments {
  explicit PercentileArguments(const Context& block) {
    const NDArray& x = block.input(0);
    require(x.rankOf() > 0 && !x.isEmpty(), "x must have an axis and an element, got shape {}",
            x.dims());
    axes = checkedAxes(block.intArgs(), x.dims());

    const double q = block.floatArg(0);
    require(q >= 0 && q <= 100, "q must be in [0, 100], got {}", q);
    const double interpolation = std::trunc(block.floatArg(1, 2));
    require(interpolation >= 0 && interpolation <= 2,
            "interpolation must be 0 (lower), 1 (higher) or 2 (nearest), got {}", interpolation);

    const LongType last = lengthAlong(x.dims(), axes) - 1;
    const double above = elementsAbove(last, q);
    const double rounded = interpolation == 0   ? std::ceil(above)
                           : interpolation == 1 ? std::floor(above)
                                                : std::round(above);
    rank = last - static_cast<LongType>(rounded);
  }

  /// In float32, as libnd4j computes it, unless the slice is too long for float32 to count.
  static double elementsAbove(LongType last, double q) {
    if (last > (1 << 24)) return static_cast<double>(last) * (1 - q / 100);
    return static_cast<float>(last) * static_cast<float>(1 - static_cast<float>(q) / 100.0);
  }

  AxisSet axes;

  /// The place of the result in the ascending slice.
  LongType rank;
};

void describePercentileArguments(OpDescription& op) {
  op.floatArg("q").about("from 0 to 100");
  op.floatArg("interpolation", 2).about("the next lower (0), higher (1) or nearest (2) element");
  op.floatArg("keep_dims", 0).intArgs("axes").about("none means all");
}

}  // namespace

CUSTOM_OP_IMPL(percentile, 1, 1, false, 1, -2) {
  const auto [axes, rank] = PercentileArguments(block);
  kernels::selectNth(block.input(0), axes, rank, kernels::SortOrder::Ascending, &block.output(0),
                     nullptr);
  return Status::OK;
}

DECLARE_SHAPE_FN(percentile) {
  const NDArray& x = block.input(0);
  [[maybe_unused]] const PercentileArguments checked(block);
  const Reduction reduction(block.intArgs(), x.dims(), block.floatArg(2, 0) != 0);
  return block.outputShapes(Shape(x.dataType(), reduction.resultDims, x.ordering()));
}

DECLARE_TYPES(percentile) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(percentile) {
  op.summary("The element at percentile q over the axes.").gradient("percentile_bp");
  describePercentileArguments(op.input("x").output("y").shaped("x without the axes"));
}

CUSTOM_OP_IMPL(percentile_bp, 2, 1, false, 1, -2) {
  const auto [axes, rank] = PercentileArguments(block);
  const ReductionGradient r(block, axes);
  const NDArray positions = NDArray::uninitialized(Shape(INT64, r.g.dims()));
  kernels::selectNth(r.x, axes, rank, kernels::SortOrder::Ascending, nullptr, &positions);
  kernels::placeInSlices(r.g, positions, axes, r.gradX);
  return Status::OK;
}

DECLARE_SHAPE_FN(percentile_bp) {
  const NDArray& x = block.input(0);
  requireOnePerSlice(block.input(1), x.dims(), PercentileArguments(block).axes);
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(percentile_bp) {
  allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(percentile_bp) {
  op.summary("The gradient of percentile.");
  describePercentileArguments(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
