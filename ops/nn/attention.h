// Dot-product attention, a tile of queries at a time, so that only a tile's scores are ever stored.
#pragma once

#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {

/// The arrays are [batch, heads, features, time], or all lack the axis of heads. They may have any
/// strides and float dtypes, and are taken to fit each other.
struct Attention {
  /// `weights`, unless null, gets the whole [batch, heads, keys, queries].
  void apply(const NDArray& output, const NDArray* weights) const;

  void differentiate(const NDArray& g, const NDArray& dQueries, const NDArray& dKeys,
                     const NDArray& dValues) const;

  const NDArray& queries;
  const NDArray& keys;
  const NDArray& values;

  /// [batch, keys], with 1 to keep a key and 0 to drop it. May be null.
  const NDArray* mask;

  /// Whether scores are divided by the root of the number of features.
  bool isScaled;
};

/// Throws unless the arrays agree in dtype, in batch size and in the number of keys.
void requireAttentionInputs(const Attention& call);

/// The input after the required ones, and the first integer argument.
inline OpDescription& describeAttentionOptions(OpDescription& op) {
  op.optionalInput("mask").shaped("[B, Tk]").about("1 keeps a key, and 0 drops it");
  return op.intArg("scaled").about("whether scores are divided by the root of a key's length");
}

}  // namespace sd::ops
