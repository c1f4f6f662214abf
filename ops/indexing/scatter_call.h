// What the ops with the inputs (x, indices, updates) share, and their gradients.
#pragma once

#include "kernels/indexing/scatter.h"
#include "ops/indexing/indexing.h"

namespace sd::ops::indexing {

using kernels::Combine;

/// An index names a slice of axis 0, or a row of coordinates names one of the leading axes.
enum class Addressing { Index, Coordinates };

Status runScatter(Context& block, Addressing addressing, Combine combine);

/// For the inputs (x, indices, updates, grad) and the outputs (grad_x, grad_updates).
Status runScatterGradient(Context& block, Addressing addressing, Combine combine);
ShapeList* scatterGradientShapes(Context& block, Addressing addressing);
void allowScatterGradient(OpDescriptor* op);

void describeScatter(OpDescription& op, const char* gradient, Combine combine);
void describeScatterGradient(OpDescription& op, const char* summary, Combine combine);

}  // namespace sd::ops::indexing

/// The dtype rules of NAME and NAME_bp, and the shapes and description of NAME_bp.
#define NDOPS_SCATTER_PARTS(NAME, ADDRESSING, COMBINE)                               \
  DECLARE_TYPES(NAME) {                                                              \
    indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS}, 1);                     \
  }                                                                                  \
  DECLARE_SHAPE_FN(NAME##_bp) {                                                      \
    return indexing::scatterGradientShapes(block, indexing::Addressing::ADDRESSING); \
  }                                                                                  \
  DECLARE_TYPES(NAME##_bp) {                                                         \
    indexing::allowScatterGradient(getOpDescriptor());                               \
  }                                                                                  \
  DESCRIBE_OP(NAME##_bp) {                                                           \
    indexing::describeScatterGradient(op, "The gradients of " #NAME ".",             \
                                      indexing::Combine::COMBINE);                   \
  }
