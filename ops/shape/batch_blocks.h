#pragma once

#include "ops/shape/padding.h"
#include "ops/shape/space_blocks.h"

namespace sd::ops::shapes {

/// The correspondence between a *spatial* array [batch, sizes..., rest...], padded and cut into
/// blocks, and a *batched* one that has a batch for each offset within a block.
class BatchBlocks {
 public:
  /// For images: the margins are input 1, and the side of a block is the argument.
  static BatchBlocks ofImages(const Context& block, Direction direction);

  /// For any rank: the block's shape is input 1, and the margins are input 2.
  static BatchBlocks ofAnyRank(const Context& block, Direction direction);

  DimSpan outputDims() const { return isFromSpace_ ? batched_ : spatial_; }

  void apply(const NDArray& x, const NDArray& y) const {
    isFromSpace_ ? toBatch(x, y) : toSpace(x, y);
  }
  void undo(const NDArray& y, const NDArray& x) const {
    isFromSpace_ ? toSpace(y, x) : toBatch(y, x);
  }

 private:
  BatchBlocks(DimSpan dims, Direction direction, DimSpan blockDims, const NDArray& margins);

  void toBatch(const NDArray& spatial, const NDArray& batched) const;
  void toSpace(const NDArray& batched, const NDArray& spatial) const;

  /// `batched` as [batch, blocks, offset, blocks, offset, ..., rest...]: the padded spatial array
  /// with each of its axes split.
  NDArray inSpatialOrder(const NDArray& batched) const;

  bool isFromSpace_;
  Dims block_;
  Padding padding_;
  Dims spatial_;
  Dims padded_;
  Dims batched_;
};

}  // namespace sd::ops::shapes
