// What the pooling ops share. Their integers are a window, one of their own, and data_format.
#pragma once

#include "kernels/windows/pooling.h"
#include "ops/convolution/geometry.h"

/// TYPES sets the dtype rules. The body of the description follows.
#define POOLING_OP_IMPL(NAME, IARGS, TYPES, RANK, KIND)                      \
  CUSTOM_OP_IMPL(NAME, 1, 1, false, 0, IARGS) {                              \
    return PoolingCall(block, RANK, KIND).run();                             \
  }                                                                          \
  DECLARE_SHAPE_FN(NAME) {                                                   \
    return block.outputShapes(PoolingCall(block, RANK, KIND).outputShape()); \
  }                                                                          \
  DECLARE_TYPES(NAME) {                                                      \
    TYPES(getOpDescriptor());                                                \
  }                                                                          \
  DESCRIBE_OP(NAME)

#define POOLING_GRADIENT_OP_IMPL(NAME, IARGS, RANK, KIND)                               \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, IARGS) {                                         \
    return PoolingCall::ofGradient(block, RANK, KIND).runGradient();                    \
  }                                                                                     \
  DECLARE_SHAPE_FN(NAME) {                                                              \
    return block.outputShapes(PoolingCall::ofGradient(block, RANK, KIND).inputShape()); \
  }                                                                                     \
  DECLARE_TYPES(NAME) {                                                                 \
    allowAnyFloats(getOpDescriptor());                                                  \
  }                                                                                     \
  DESCRIBE_OP(NAME)

namespace sd::ops {

/// Mean stands for all the divisors: an argument chooses among them.
using PoolingKind = kernels::Pooling::Kind;

class PoolingCall {
 public:
  /// For the input (x).
  PoolingCall(const Context& block, int spatialRank, PoolingKind kind);

  /// For the inputs (x, grad). As in libnd4j, grad says how many windows there are.
  static PoolingCall ofGradient(const Context& block, int spatialRank, PoolingKind kind);

  const Shape& inputShape() const { return block_.input(0).shape(); }
  Shape outputShape() const;

  Status run() const;
  Status runGradient() const;

  /// After run(): sets `positions` to where each maximum lies within its image.
  void locateMaxima(const NDArray& positions) const;

 private:
  PoolingCall(const Context& block, int spatialRank, PoolingKind kind, const NDArray* g);

  const Context& block_;
  bool channelsLast_;
  AxisLayout layout_;
  Dims xDims_;
  kernels::Pooling pooling_;
};

void describePooling(OpDescription& op, int spatialRank, PoolingKind kind);
void describePoolingGradient(OpDescription& op, int spatialRank, PoolingKind kind);
void describePoolingArguments(OpDescription& op, int spatialRank, PoolingKind kind);

}  // namespace sd::ops
