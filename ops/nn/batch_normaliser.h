// The arithmetic that batchnorm and fused_batch_norm share.
#pragma once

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

  NDArray gammaOrOne(DataType type) const {
    return gamma != nullptr ? gamma->view() : NDArray::scalar(1, type);
  }

  const NDArray& x;
  const Channels& channels;
  const NDArray& mean;
  const NDArray& variance;

  /// A null gamma stands for ones, and a null beta for zeros.
  const NDArray* gamma;
  const NDArray* beta;
  double epsilon;
};

}  // namespace sd::ops
