#include "formulas/comparisons.h"
#include "formulas/rounding.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/elementwise/unary.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

constexpr LongType kDefaultBits = 8;

/// The arrays have one shape, which broadcasts to that of x.
struct Grid {
  NDArray low;
  NDArray high;
  NDArray spacing;
};

/// Each pair is in order, or else both are 0.
void requireUsableBounds(const NDArray& min, const NDArray& max) {
  const NDArray isOrdered = kernels::mapped(formula::less, {min, max});
  const NDArray isUsed = kernels::mapped(formula::logicalOr, {min, max}, {0.0});
  require(!kernels::anyOf(formula::less, {isOrdered, isUsed}), "min must be less than max");
}

Grid gridBetween(Context& block, const NDArray& min, const NDArray& max) {
  const LongType bits = block.intArg(0, kDefaultBits);
  require(bits >= 2 && bits <= 16, "num_bits must be in [2, 16], got {}", bits);
  requireOneType(block.input(0), min);
  requireOneType(block.input(0), max);
  requireUsableBounds(min, max);

  const Shape shape = min.shape().dense(computeType(min.dataType()));
  Grid grid = {NDArray::uninitialized(shape), NDArray::uninitialized(shape),
               NDArray::uninitialized(shape)};
  kernels::map(formula::quantisationGrid, {min, max}, {grid.low, grid.high, grid.spacing},
               {block.boolArg(0, false) ? 1.0 : 0.0, (1 << bits) - 1.0});
  return grid;
}

/// The bounds are the last two inputs, from `firstBound` on, or else the float arguments.
Grid gridForAll(Context& block, int firstBound) {
  const auto bound = [&](int index) {
    if (block.width() != firstBound + 2) {
      require(block.numT() == 2, "min and max must be given as two inputs or two float arguments");
      return NDArray::scalar(block.floatArg(index), block.input(0).dataType());
    }

    const NDArray& given = block.input(firstBound + index);
    require(!given.isEmpty(), "min and max cannot be empty");
    return given.view(Shape::scalar(given.dataType()));
  };
  return gridBetween(block, bound(0), bound(1));
}

Grid gridPerChannel(Context& block, int firstBound) {
  const NDArray& x = block.input(0);
  require(x.rankOf() >= 1, "x must have an axis of channels");
  requireDims("min", block.input(firstBound), {x.sizeAt(-1)});
  requireDims("max", block.input(firstBound + 1), {x.sizeAt(-1)});
  return gridBetween(block, block.input(firstBound), block.input(firstBound + 1));
}

Status quantiseTo(Context& block, const Grid& grid) {
  kernels::map(formula::quantise, {block.input(0), grid.low, grid.high, grid.spacing},
               {block.output(0)});
  return Status::OK;
}

Status passGradientInside(Context& block, const Grid& grid) {
  const NDArray& x = block.input(0);
  kernels::map(formula::quantiseGradient,
               {x, kernels::gradientFor(x, block.input(1)), grid.low, grid.high},
               {block.output(0)});
  return Status::OK;
}

void describeLevels(OpDescription& op) {
  op.intArg("num_bits", kDefaultBits).boolArg("narrow_range", false).about("one level fewer");
}

void describeBoundsForAll(OpDescription& op) {
  op.optionalInput("min").optionalInput("max");
  op.optionalFloatArg("min_value").about("with max_value, in place of the inputs min and max");
  op.optionalFloatArg("max_value");
  describeLevels(op);
}

}  // namespace

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars, 1, 1, true, 0, 0) {
  return quantiseTo(block, gridForAll(block, 1));
}

DECLARE_SYN(fake_quant_with_min_max_args, fake_quant_with_min_max_vars);

DECLARE_TYPES(fake_quant_with_min_max_vars) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars) {
  op.summary(
      "x rounded to 2^num_bits evenly spaced levels, of which 0 is one, from about min to about "
      "max.");
  describeBoundsForAll(op.input("x").output("y"));
  op.gradient("fake_quant_with_min_max_vars_bp");
  op.tensorflow("FakeQuantWithMinMaxArgs").tensorflow("FakeQuantWithMinMaxVars");
}

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars_bp, 2, 1, true, 0, 0) {
  return passGradientInside(block, gridForAll(block, 2));
}

DECLARE_TYPES(fake_quant_with_min_max_vars_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars_bp) {
  op.summary("The straight-through gradient in x: grad where x lies among the levels, else 0.");
  describeBoundsForAll(op.input("x").input("grad").output("grad_x"));
}

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars_per_channel, 3, 1, true, 0, 0) {
  return quantiseTo(block, gridPerChannel(block, 1));
}

DECLARE_SYN(fake_quant_with_min_max_args_per_channel, fake_quant_with_min_max_vars_per_channel);

DECLARE_TYPES(fake_quant_with_min_max_vars_per_channel) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars_per_channel) {
  op.summary("As fake_quant_with_min_max_vars, with bounds for each index of the last axis.");
  op.input("x").shaped("[..., C]").input("min").shaped("[C]").input("max").shaped("[C]");
  describeLevels(op.output("y"));
  op.gradient("fake_quant_with_min_max_vars_per_channel_bp");
  op.tensorflow("FakeQuantWithMinMaxVarsPerChannel");
}

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars_per_channel_bp, 4, 1, true, 0, 0) {
  return passGradientInside(block, gridPerChannel(block, 2));
}

DECLARE_TYPES(fake_quant_with_min_max_vars_per_channel_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars_per_channel_bp) {
  op.summary("As fake_quant_with_min_max_vars_bp, with bounds for each index of the last axis.");
  describeLevels(op.input("x").input("grad").input("min").input("max").output("grad_x"));
}

}  // namespace sd::ops
