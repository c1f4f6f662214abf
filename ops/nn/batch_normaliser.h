// The arithmetic that batchnorm and fused_batch_norm share.
#pragma once

#include "ndops/op.h"
#include "ops/nn/channels.h"

namespace sd::ops {

/// y = (x - mean) gamma / sqrt(variance + epsilon) + beta. Parameters and their gradients have the
/// shape that `channels` checks.
struct BatchNormaliser {
  /// Those that are null are not wanted.
  struct Gradients {
    const NDArray& x;
    const NDArray* mean;
    const NDArray* variance;
    const NDArray* gamma;
    const NDArray* beta;
  };

  enum class Statistics {
    /// Inputs like any other.
    Independent,
    /// Those of x, which therefore gets their gradients. Their own are 0.
    OfBatch,
  };

  void apply(const NDArray& y) const;
  void differentiate(const NDArray& g, Statistics statistics, const Gradients& gradients) const;

  const NDArray& x;
  const Channels& channels;
  const NDArray& mean;
  const NDArray& variance;

  /// Null stands for ones, and for zeros.
  const NDArray* gamma;
  const NDArray* beta;
  double epsilon;
};

}  // namespace sd::ops
