#pragma once

#include "ndops/ndarray.h"

namespace sd::ops::shapes {

/// The numbers are those of the op `pad`.
enum class PadMode { Constant, Reflect, Symmetric };

/// Margins before and after each axis of an array.
class Padding {
 public:
  /// `amounts` holds (before, after) for the axes from `firstAxis` on, and must not be negative.
  Padding(int rank, const NDArray& amounts, int firstAxis = 0);

  /// Throws if a margin is wider than what `mode` can mirror of an array of `dims`.
  void requireMirrorable(DimSpan dims, PadMode mode) const;

  Dims added(DimSpan dims) const;

  /// Throws if the margins are wider than `dims`.
  Dims removed(DimSpan dims) const;

  /// The view of `padded` without the margins.
  NDArray interior(const NDArray& padded) const;

  void fillMargins(const NDArray& padded, const NDArray& value) const;
  void mirrorIntoMargins(const NDArray& padded, PadMode mode) const;

  /// The gradient of mirroring: adds each element of the margins to the one that it mirrors.
  void foldMargins(const NDArray& padded, PadMode mode) const;

 private:
  enum class Side { Before, After };

  /// `padded` without the margins of the axes before `axis`. The margins of `axis` in each such
  /// view cover all margins once.
  NDArray trimmedUpTo(int axis, const NDArray& padded) const;

  NDArray margin(const NDArray& trimmed, int axis, Side side) const;
  NDArray mirrorOf(const NDArray& trimmed, int axis, Side side, PadMode mode) const;

  Dims before_;
  Dims after_;
};

}  // namespace sd::ops::shapes
