// What the reductions over axes, and their gradients, share.
#pragma once

#include "kernels/reducing/statistics.h"
#include "ops/common/dtype_rules.h"

/// y = STATISTIC of x over the axes, where TYPES sets the dtype rules. The body of the description
/// follows.
#define STATISTIC_OP_IMPL(NAME, TYPES, STATISTIC) \
  CUSTOM_OP_IMPL(NAME, -1, 1, false, 0, 0) {      \
    return runReduction(block, STATISTIC);        \
  }                                               \
  DECLARE_SHAPE_FN(NAME) {                        \
    return reductionShape(block);                 \
  }                                               \
  DECLARE_TYPES(NAME) {                           \
    TYPES(getOpDescriptor());                     \
  }                                               \
  DESCRIBE_OP(NAME)

/// The gradient of the op FORWARD. Its body follows.
#define STATISTIC_GRADIENT_OP_IMPL(NAME, FORWARD)                     \
  NDOPS_DEFINE_OP(NAME, Custom, NDOPS_HAS_SHAPES, -1, 1, false, 0, 0) \
  DECLARE_SHAPE_FN(NAME) {                                            \
    return reductionGradientShape(block);                             \
  }                                                                   \
  DECLARE_TYPES(NAME) {                                               \
    allowGradientTypes(getOpDescriptor());                            \
  }                                                                   \
  DESCRIBE_OP(NAME) {                                                 \
    describeReductionGradient(op, "The gradient of " #FORWARD ".");   \
  }                                                                   \
  Status NAME##_op::validateAndExecute(Context& block)

namespace sd::ops {

/// The values of input `axesInput` if there is one, else `arguments`.
Dims givenAxes(const Context& block, int axesInput, DimSpan arguments);

/// Whether this is libnd4j's mark for every axis, which only some ops take.
bool meansAllAxes(DimSpan given);

/// No axes means all. Throws if there are more than `dims` has, or one is out of range.
AxisSet checkedAxes(DimSpan given, DimSpan dims);

inline bool keepsDims(const Context& block) {
  return block.boolArg(0, block.floatArg(0, 0) != 0);
}

struct Reduction {
  Reduction(DimSpan given, DimSpan dims, bool keepDims);

  /// Of an array of `dims`, with the axes in input `axesInput` or else the integer arguments.
  Reduction(const Context& block, int axesInput, DimSpan dims, bool keepDims)
      : Reduction(givenAxes(block, axesInput, block.intArgs()), dims, keepDims) {}

  Reduction(const Context& block, int axesInput, DimSpan dims)
      : Reduction(block, axesInput, dims, keepsDims(block)) {}

  explicit Reduction(const Context& block) : Reduction(block, 1, block.input(0).dims()) {}

  AxisSet axes;
  Dims resultDims;
};

/// Throws unless `grad` has one element for each slice of an array of `dims`.
void requireOnePerSlice(const NDArray& grad, DimSpan dims, AxisSet axes);

/// The same, and gives it dimensions that broadcast back to `dims`.
NDArray spreadOver(const NDArray& grad, DimSpan dims, AxisSet axes);

/// A call with the inputs x, grad and perhaps the axes.
struct ReductionGradient {
  explicit ReductionGradient(const Context& block);
  ReductionGradient(const Context& block, AxisSet reducedAxes);

  /// A statistic of each slice of x, which broadcasts back.
  NDArray measured(const kernels::Statistic& statistic) const {
    return kernels::measured(statistic, {x}, axes, type);
  }

  /// A formula of values that have one element for each slice.
  NDArray perSlice(const kernels::MapKernel& formula, Operands inputs,
                   kernels::Constants constants = {}) const {
    return kernels::mapped(formula, inputs, constants, type);
  }

  /// Fills grad_x.
  Status write(const kernels::MapKernel& formula, Operands inputs,
               kernels::Constants constants = {}) const;

  /// Fills grad_x with each element's sign times `factor`.
  Status writeSignTimes(const NDArray& factor) const;

  double sliceLength() const { return static_cast<double>(lengthAlong(x.dims(), axes)); }

  const NDArray& x;
  const NDArray& gradX;
  AxisSet axes;
  DataType type;

  /// Broadcasts back to x.
  NDArray g;
};

Status runReduction(const Context& block, const kernels::Statistic& statistic);

// What reduce_by shares with the op of each statistic, in whose file it is defined.
void logSumExp(const NDArray& x, AxisSet axes, const NDArray& y);
Status differentiateSum(const ReductionGradient& r);
Status differentiateMean(const ReductionGradient& r);
Status differentiateProduct(const ReductionGradient& r);
Status differentiateMax(const ReductionGradient& r);
Status differentiateMin(const ReductionGradient& r);
Status differentiateNorm1(const ReductionGradient& r);
Status differentiateNorm2(const ReductionGradient& r);
Status differentiateSquaredNorm(const ReductionGradient& r);
Status differentiateLogSumExp(const ReductionGradient& r);

/// The result has x's dtype unless another is given.
ShapeList* reductionShape(Context& block, DataType type = INHERIT);
ShapeList* reductionGradientShape(Context& block);

/// For results with fractions. The inferred output has x's dtype, which may be that of integers.
void requireFloatOutput(const Context& block);

/// Inputs of numbers or bools, and outputs of `types`.
void allowOutputOf(OpDescriptor* op, TypeSet types);

/// Outputs of any dtype, for results that integers hold exactly; or of floats.
void allowExactTypes(OpDescriptor* op);
void allowFloatOutput(OpDescriptor* op);

/// Input 0 and the outputs are floats.
void allowGradientTypes(OpDescriptor* op);

/// The optional input that follows those described so far, and the integer arguments.
OpDescription& describeAxes(OpDescription& op);

/// The result has x's dtype unless another is given.
OpDescription& describeReduction(OpDescription& op, const char* summary,
                                 const char* dtype = nullptr);
OpDescription& describeReductionGradient(OpDescription& op, const char* summary);

}  // namespace sd::ops
