// Arrays seen as batches of matrices, which lie in the last two axes.
#pragma once

#include <string_view>

#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

/// The gradient of an op whose one input x has a result of shape SHAPE_OF(x). Its inputs are x
/// and grad, and BODY is an expression of `block`. The body of the description follows.
#define MATRIX_GRADIENT_OP_IMPL(NAME, SHAPE_OF, BODY)                  \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, 0) {                            \
    return BODY;                                                       \
  }                                                                    \
  DECLARE_SHAPE_FN(NAME) {                                             \
    linalg::requireGradient(block.input(1), SHAPE_OF(block.input(0))); \
    return block.outputShapes(block.input(0).shape());                 \
  }                                                                    \
  DECLARE_TYPES(NAME) {                                                \
    allowFloats(getOpDescriptor());                                    \
  }                                                                    \
  DESCRIBE_OP(NAME)

namespace sd::ops::linalg {

inline DimSpan batchOf(const NDArray& matrices) {
  return matrices.dims().first(matrices.rankOf() - 2);
}

/// The dtype, order and batch of `matrices`, with `last` in place of the last two axes.
Shape batchShape(const NDArray& matrices, DimSpan last);

/// New row-major memory of that shape, in the type to compute in.
NDArray workspaceFor(const NDArray& matrices, DimSpan last);

// Views.
NDArray transposed(const NDArray& matrices);
NDArray transposedIf(bool condition, const NDArray& matrices);
NDArray diagonalOf(const NDArray& matrices);

/// The matrix products, in a new workspace.
NDArray times(const NDArray& a, const NDArray& b);

/// The factor for what an output held: `beta`, or 0 if it was allocated for this call.
double betaFor(const graph::Context& block, int output, double beta);

/// How many diagonals below and above the main one a band holds. Either may be negative.
struct Band {
  LongType below;
  LongType above;
};

inline constexpr LongType kEveryDiagonal = std::numeric_limits<LongType>::max();
inline constexpr Band kLowerTriangle = {kEveryDiagonal, 0};
inline constexpr Band kUpperTriangle = {0, kEveryDiagonal};

/// target = source, broadcast, inside the band and 0 outside. They may be the same array.
void copyBand(const NDArray& source, Band band, const NDArray& target);

void requireMatrices(std::string_view name, const NDArray& array);
void requireSquare(std::string_view name, const NDArray& array);

/// b holds the right-hand sides of equations whose coefficients are the matrices `a`.
void requireRightSides(const NDArray& a, const NDArray& b);

/// The incoming gradient has the shape of the forward op's result, and its dtype.
void requireGradient(const NDArray& grad, const Shape& result);

}  // namespace sd::ops::linalg
