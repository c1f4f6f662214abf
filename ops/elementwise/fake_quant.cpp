#include "formulas/comparisons.h"
#include "formulas/rounding.h"
#include "kernels/predicates.h"
#include "ops/elementwise/dtype_rules.h"

namespace sd::ops {
namespace {

/// Each pair is in order, or else both are 0.
void requireUsableBounds(const NDArray& low, const NDArray& high) {
  const NDArray isOrdered = kernels::mapped(formula::less, {low, high});
  const NDArray isUsed = kernels::mapped(formula::logicalOr, {low, high}, {0.0});
  require(!kernels::anyOf(formula::less, {isOrdered, isUsed}), "min must be less than max");
}

/// The bounds have one shape, which broadcasts to that of x.
Status quantiseBetween(Context& block, const NDArray& low, const NDArray& high) {
  const NDArray& x = block.input(0);
  const LongType bits = block.intArg(0, 8);
  require(bits >= 2 && bits <= 16, "num_bits must be in [2, 16], got {}", bits);
  requireOneType(x, low);
  requireOneType(x, high);
  requireUsableBounds(low, high);

  const Shape shape = low.shape().dense(computeType(x.dataType()));
  const NDArray first = NDArray::uninitialized(shape);
  const NDArray last = NDArray::uninitialized(shape);
  const NDArray spacing = NDArray::uninitialized(shape);
  kernels::map(formula::quantisationGrid, {low, high}, {first, last, spacing},
               {block.boolArg(0, false) ? 1.0 : 0.0, (1 << bits) - 1.0});
  kernels::map(formula::quantise, {x, first, last, spacing}, {block.output(0)});
  return Status::OK;
}

NDArray quantisationBound(Context& block, int index) {
  if (block.width() != 3) {
    require(block.numT() == 2, "min and max must be given as two inputs or two float arguments");
    return NDArray::scalar(block.floatArg(index), block.input(0).dataType());
  }

  const NDArray& bound = block.input(1 + index);
  require(!bound.isEmpty(), "min and max cannot be empty");
  return bound.view(Shape::scalar(bound.dataType()));
}

}  // namespace

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars, 1, 1, true, 0, 0) {
  return quantiseBetween(block, quantisationBound(block, 0), quantisationBound(block, 1));
}

DECLARE_SYN(fake_quant_with_min_max_args, fake_quant_with_min_max_vars);

DECLARE_TYPES(fake_quant_with_min_max_vars) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars) {
  op.summary(
      "x rounded to 2^num_bits evenly spaced levels, of which 0 is one, from about "
      "min to about max.");
  op.input("x").optionalInput("min").optionalInput("max").output("y");
  op.optionalFloatArg("min_value").optionalFloatArg("max_value");
  op.intArg("num_bits", 8).boolArg("narrow_range", false);
  op.tensorflow("FakeQuantWithMinMaxArgs").tensorflow("FakeQuantWithMinMaxVars");
}

CONFIGURABLE_OP_IMPL(fake_quant_with_min_max_vars_per_channel, 3, 1, true, 0, 0) {
  const NDArray& x = block.input(0);
  require(x.rankOf() >= 1, "x must have an axis of channels");
  for (const int index : {1, 2}) {
    require(block.input(index).dims() == x.dims().from(x.rankOf() - 1),
            "min and max must have the shape [{}], got {}", x.sizeAt(-1),
            block.input(index).dims());
  }
  return quantiseBetween(block, block.input(1), block.input(2));
}

DECLARE_SYN(fake_quant_with_min_max_args_per_channel, fake_quant_with_min_max_vars_per_channel);

DECLARE_TYPES(fake_quant_with_min_max_vars_per_channel) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(fake_quant_with_min_max_vars_per_channel) {
  op.summary(
      "As fake_quant_with_min_max_vars, with bounds for each index of the last "
      "axis.");
  op.input("x").input("min").input("max").output("y");
  op.intArg("num_bits", 8).boolArg("narrow_range", false);
  op.tensorflow("FakeQuantWithMinMaxVarsPerChannel");
}

}  // namespace sd::ops
