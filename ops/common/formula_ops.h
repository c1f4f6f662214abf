// The macros for an op that is nothing but one formula. Each writes the body, the shape function
// and the dtype rules. That of a forward op is followed by the body of its description:
//
//   MAP_OP_IMPL(mish, allowFloats, formula::mish) {
//     describeMap(op, "x * tanh(softplus(x)).").gradient("mish_bp");
//   }
//
//   MAP_GRADIENT_OP_IMPL(mish_bp, mish, formula::mishGradient);
//
// TYPES is a function that sets the dtype rules, such as those of dtype_rules.h.
#pragma once

#include <array>
#include <span>

#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/formula_call.h"
#include "kernels/elementwise/unary.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

#define NDOPS_TYPES_THEN_DESCRIBE(NAME, TYPES) \
  DECLARE_TYPES(NAME) {                        \
    TYPES(getOpDescriptor());                  \
  }                                            \
  DESCRIBE_OP(NAME)

// Ops of one array. FORMULA is one of src/formulas/, or else a MapFunction or MapGradientFunction.

/// y = FORMULA(x).
#define MAP_OP_IMPL(NAME, TYPES, FORMULA) MAP_WITH_ARGS_OP_IMPL(NAME, TYPES, FORMULA, 0, {})

/// grad_x = FORMULA(x, grad), the gradient of the op FORWARD.
#define MAP_GRADIENT_OP_IMPL(NAME, FORWARD, FORMULA) \
  MAP_WITH_ARGS_GRADIENT_OP_IMPL(NAME, FORWARD, FORMULA, 0, {})

/// The same two with ARGS, an array of MapArg, as the constants. TARGS is as in CUSTOM_OP_IMPL.
#define MAP_WITH_ARGS_OP_IMPL(NAME, TYPES, FORMULA, TARGS, ARGS)                               \
  CONFIGURABLE_OP_IMPL(NAME, 1, 1, true, TARGS, 0) {                                           \
    return mapInput(block, FORMULA, MapArgValues(block, ARGS));                                \
  }                                                                                            \
  static void NAME##_describe_further(OpDescription& op);                                      \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, TYPES) {                                                     \
    op.formula(                                                                                \
        [](const Context& block) { return formulaCall(FORMULA, MapArgValues(block, ARGS)); }); \
    NAME##_describe_further(op);                                                               \
  }                                                                                            \
  static void NAME##_describe_further(OpDescription& op)

#define MAP_WITH_ARGS_GRADIENT_OP_IMPL(NAME, FORWARD, FORMULA, TARGS, ARGS)                    \
  CONFIGURABLE_OP_IMPL(NAME, 2, 1, true, TARGS, 0) {                                           \
    return mapGradient(block, FORMULA, MapArgValues(block, ARGS));                             \
  }                                                                                            \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, allowFloats) {                                               \
    describeMapGradient(op, "The gradient of " #FORWARD ".", ARGS);                            \
    op.formula(                                                                                \
        [](const Context& block) { return formulaCall(FORMULA, MapArgValues(block, ARGS)); }); \
  }                                                                                            \
  static_assert(true)

/// y = FORMULA(x) in DTYPE, for an x of any numbers or bools.
#define MAP_TO_DTYPE_OP_IMPL(NAME, DTYPE, FORMULA, INPLACE)         \
  CUSTOM_OP_IMPL(NAME, 1, 1, INPLACE, 0, 0) {                       \
    return mapInput(block, FORMULA);                                \
  }                                                                 \
  DECLARE_SHAPE_FN(NAME) {                                          \
    return block.outputShapes(block.input(0).shape().dense(DTYPE)); \
  }                                                                 \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, allowConversionTo<DTYPE>)

// Ops of two broadcast arrays. FUNCTION is a kernels::BinaryFunction, such as mapPair<FORMULA>.

/// z = FUNCTION(x, y), with y converted to the dtype of x.
#define BINARY_OP_IMPL(NAME, TYPES, FUNCTION) \
  BROADCASTABLE_OP_IMPL(NAME, 0, 0) {         \
    return applyBinary(block, FUNCTION);      \
  }                                           \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, TYPES)

/// The same for an op that refuses two dtypes.
#define BINARY_ONE_TYPE_OP_IMPL(NAME, TYPES, FUNCTION)   \
  BROADCASTABLE_OP_IMPL(NAME, 0, 0) {                    \
    return applyUnconverted(block, ofOneType<FUNCTION>); \
  }                                                      \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, TYPES)

/// z = FUNCTION(x, y) in bools. Neither input is converted.
#define BINARY_BOOL_OP_IMPL(NAME, FUNCTION)   \
  BROADCASTABLE_BOOL_OP_IMPL(NAME, 0, 0) {    \
    return applyUnconverted(block, FUNCTION); \
  }                                           \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, allowTestTypes)

/// The gradients of the op FORWARD, from a BinaryGradientFunction such as gradientsFrom<FORMULA>.
#define BINARY_GRADIENT_OP_IMPL(NAME, FORWARD, FUNCTION)          \
  CUSTOM_OP_IMPL(NAME, 3, 2, false, 0, 0) {                       \
    return applyBinaryGradient(block, FUNCTION);                  \
  }                                                               \
  DECLARE_SHAPE_FN(NAME) {                                        \
    return binaryGradientShapes(block);                           \
  }                                                               \
  NDOPS_TYPES_THEN_DESCRIBE(NAME, allowBinaryGradientTypes) {     \
    describeBinaryGradient(op, "The gradients of " #FORWARD "."); \
  }                                                               \
  static_assert(true)

namespace sd::ops {

/// A float argument of an op of one array.
struct MapArg {
  const char* name;
  double defaultValue;

  /// To the dtype of x, before the formula sees it.
  bool isRounded = false;
};

using MapArgs = std::span<const MapArg>;

/// What the arguments are in one call.
class MapArgValues {
 public:
  MapArgValues(const Context& block, MapArgs args) : count_(args.size()) {
    for (int k = 0; k < std::ssize(args); ++k) {
      const double value = block.floatArg(k, args[k].defaultValue);
      values_.at(k) = args[k].isRounded ? roundedTo(block.input(0).dataType(), value) : value;
    }
  }

  operator kernels::Constants() const { return std::span(values_).first(count_); }

 private:
  std::array<double, 4> values_ = {};
  std::size_t count_;
};

using MapFunction = void (*)(const NDArray& x, const NDArray& y, kernels::Constants args);
using MapGradientFunction = void (*)(const NDArray& x, const NDArray& grad, const NDArray& gradX,
                                     kernels::Constants args);

inline kernels::FormulaCall formulaCall(const kernels::MapKernel& formula,
                                        kernels::Constants numbers = {}) {
  return {&formula, {numbers.begin(), numbers.end()}};
}

/// Nothing is known of what a function does.
inline kernels::FormulaCall formulaCall(MapFunction /*function*/, kernels::Constants /*args*/) {
  return {};
}

inline kernels::FormulaCall formulaCall(MapGradientFunction /*function*/,
                                        kernels::Constants /*args*/) {
  return {};
}

/// For OpDescription::formula, where the op has no arguments.
template <const kernels::MapKernel& Formula>
kernels::FormulaCall just(const Context& /*block*/) {
  return formulaCall(Formula);
}

/// Output 0 = formula(input 0; constants).
Status mapInput(Context& block, const kernels::MapKernel& formula,
                kernels::Constants constants = {});
Status mapInput(Context& block, MapFunction function, kernels::Constants constants = {});

/// Output 0 = formula(input 0, input 1; constants), where input 1 is the incoming gradient.
Status mapGradient(Context& block, const kernels::MapKernel& formula,
                   kernels::Constants constants = {});
Status mapGradient(Context& block, MapGradientFunction function, kernels::Constants constants);

template <DataType Type>
void allowConversionTo(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes(Type);
}

OpDescription& describeMap(OpDescription& op, const char* summary, MapArgs args = {});
OpDescription& describeMapGradient(OpDescription& op, const char* summary, MapArgs args = {});

using kernels::mapPair;
using kernels::swapped;

Status applyBinary(Context& block, kernels::BinaryFunction function);
Status applyUnconverted(Context& block, kernels::BinaryFunction function);

template <kernels::BinaryFunction Function>
void ofOneType(const NDArray& x, const NDArray& y, const NDArray& z) {
  requireOneType(x, y);
  Function(x, y, z);
}

/// One input of the forward op, and where its gradient goes.
struct BinaryInput {
  const NDArray& value;
  const NDArray& gradient;
};

/// `grad` is not empty.
using BinaryGradientFunction = void (*)(BinaryInput x, BinaryInput y, const NDArray& grad);

/// Sums `terms`, which has the forward output's shape, over the axes that stretched an input.
void sumToGradient(const NDArray& terms, const NDArray& gradient);

/// From a formula of x, y and grad that gives the terms of both gradients.
void sumGradientTerms(const kernels::MapKernel& kernel, BinaryInput x, BinaryInput y,
                      const NDArray& grad);

template <const kernels::MapKernel& Kernel>
void gradientsFrom(BinaryInput x, BinaryInput y, const NDArray& grad) {
  sumGradientTerms(Kernel, x, y, grad);
}

template <BinaryGradientFunction Function>
void swappedGradients(BinaryInput x, BinaryInput y, const NDArray& grad) {
  Function(y, x, grad);
}

Status applyBinaryGradient(Context& block, BinaryGradientFunction function);

/// The shapes of x and y, after checking that of grad.
ShapeList* binaryGradientShapes(Context& block);

void allowBinaryGradientTypes(OpDescriptor* op);

OpDescription& describeBinary(OpDescription& op, const char* summary);
void describeBinaryGradient(OpDescription& op, const char* summary);

}  // namespace sd::ops
