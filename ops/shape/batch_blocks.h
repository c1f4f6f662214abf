#pragma once

#include "ndops/context.h"
#include "ops/shape/padding.h"

namespace sd::ops::shapes {

/// The correspondence between a *spatial* array [batch, sizes..., rest...], padded and cut into
/// blocks, and a *batched* one that has a batch for each offset within a block.
class BatchBlocks {
 public:
  /// Which of the two arrays input 0 is.
  enum class Input { Spatial, Batched };

  /// For images: the margins are input 1, and the side of a block is the argument.
  static BatchBlocks ofImages(const graph::Context& block, Input input);

  /// For any rank: the block's shape is input 1, and the margins are input 2.
  static BatchBlocks ofAnyRank(const graph::Context& block, Input input);

  DimSpan spatialDims() const { return spatial_; }
  DimSpan batchedDims() const { return batched_; }

  void toBatch(const NDArray& spatial, const NDArray& batched) const;
  void toSpace(const NDArray& batched, const NDArray& spatial) const;

 private:
  BatchBlocks(DimSpan dims, Input input, DimSpan blockDims, const NDArray& margins);

  /// `batched` as [batch, blocks, offset, blocks, offset, ..., rest...]: the padded spatial array
  /// with each of its axes split.
  NDArray inSpatialOrder(const NDArray& batched) const;

  Dims block_;
  Padding padding_;
  Dims spatial_;
  Dims padded_;
  Dims batched_;
};

}  // namespace sd::ops::shapes
