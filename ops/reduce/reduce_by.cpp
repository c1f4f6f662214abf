// The common reductions under ONNX's rules, which differ from libnd4j's at the edges.
#include "kernels/moving/copy.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

template <const kernels::Statistic& Statistic>
void measureBy(const NDArray& x, AxisSet axes, const NDArray& y) {
  kernels::measure(Statistic, {x}, axes, y);
}

/// Empty slices give the fold's identity.
template <kernels::Fold Fold>
void foldBy(const NDArray& x, AxisSet axes, const NDArray& y) {
  kernels::reduce(Fold, x, axes, y);
}

struct Reducer {
  void (*reduce)(const NDArray& x, AxisSet axes, const NDArray& y);
  Status (*differentiate)(const ReductionGradient& r);
  bool hasFractions = false;
};

constexpr Reducer kReducers[] = {
    {measureBy<statistic::sum>, differentiateSum},
    {measureBy<statistic::mean>, differentiateMean, true},
    {measureBy<statistic::product>, differentiateProduct},
    {foldBy<kernels::Fold::Max>, differentiateMax},
    {foldBy<kernels::Fold::Min>, differentiateMin},
    {measureBy<statistic::norm1>, differentiateNorm1},
    {measureBy<statistic::norm2>, differentiateNorm2, true},
    {measureBy<statistic::squaredNorm>, differentiateSquaredNorm},
    {logSumExp, differentiateLogSumExp, true},
};

struct ChosenReduction {
  ChosenReduction(const Context& block, int axesInput) {
    const LongType code = block.intArg(0);
    require(code >= 0 && code < std::ssize(kReducers), "statistic must be in [0, {}], got {}",
            std::ssize(kReducers) - 1, code);
    reducer = kReducers[code];

    const DimSpan dims = block.input(0).dims();
    require(!block.input(0).shape().isShapeless(), "x must not be the rank-0 empty array");
    const Dims given = givenAxes(block, axesInput, block.intArgs().from(1));
    axes = block.boolArg(1, false) ? AxisSet::of(given, dims.size())
                                   : AxisSet::ofOrAll(given, dims.size());
    resultDims = reducedDims(dims, axes, block.boolArg(0, false));
  }

  Reducer reducer = {};
  AxisSet axes;
  Dims resultDims;
};

void describeChosenReduction(OpDescription& op) {
  op.intArg("statistic");
  op.about("0: sum, 1: mean, 2: prod, 3: max, 4: min, 5: norm1, 6: norm2, 7: sqnorm, 8: logsumexp");
  describeAxes(op).boolArg("keep_dims", false);
  op.boolArg("none_means_none", false).about("no axes then leave each element on its own");
}

}  // namespace

CUSTOM_OP_IMPL(reduce_by, 1, 1, false, 0, 1) {
  const ChosenReduction call(block, 1);
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  if (y.isR() || !call.reducer.hasFractions) {
    call.reducer.reduce(block.input(0), call.axes, y);
  } else {
    const NDArray real = NDArray::uninitialized(y.shape().dense(DOUBLE));
    call.reducer.reduce(block.input(0), call.axes, real);
    kernels::copy(real, y);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(reduce_by) {
  return block.outputShapes(Shape(block.input(0).dataType(), ChosenReduction(block, 1).resultDims));
}

DECLARE_TYPES(reduce_by) {
  allowExactTypes(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(1, {ALL_INTS})->setAliasSafe(false);
}

DESCRIBE_OP(reduce_by) {
  op.summary(
      "As reduce_sum and its kin, but keep_dims always holds, integer results are truncated, and "
      "the extremes of nothing are the dtype's very limits.");
  describeChosenReduction(op.input("x").output("y").shaped("x without the axes"));
  op.gradient("reduce_by_bp");
}

CUSTOM_OP_IMPL(reduce_by_bp, 2, 1, false, 0, 1) {
  const ChosenReduction call(block, 2);
  if (block.output(0).isEmpty()) return Status::OK;

  return call.reducer.differentiate(ReductionGradient(block, call.axes));
}

DECLARE_SHAPE_FN(reduce_by_bp) {
  const NDArray& x = block.input(0);
  requireOnePerSlice(block.input(1), x.dims(), ChosenReduction(block, 2).axes);
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(reduce_by_bp) {
  allowGradientTypes(getOpDescriptor());
  getOpDescriptor()->setAliasSafe(false);
}

DESCRIBE_OP(reduce_by_bp) {
  op.summary("The gradient of reduce_by.");
  describeChosenReduction(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
