#pragma once

#include "ndops/memory_pool.h"
#include "ndops/ndarray.h"

namespace sd::ops::shapes {

/// The numbers are those of the ops.
enum class PadMode { Constant, Reflect, Symmetric, Edge, Wrap };

/// Margins before and after each axis of an array.
class Padding {
 public:
  Padding() = default;
  Padding(DimSpan before, DimSpan after) : before_(before), after_(after) {}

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

  /// The gradient of that value.
  void sumMargins(const NDArray& grad, const NDArray& total) const;

  /// Fills margins of any width from the interior, which is empty only if `padded` is.
  void repeatIntoMargins(const NDArray& padded, PadMode mode) const;

  /// Its gradient: adds each element of the margins to the one that it repeats.
  void foldMargins(const NDArray& padded, PadMode mode) const;

 private:
  enum class Side { Before, After };

  /// A part of a margin, and what it is a copy of.
  struct Repeat {
    NDArray source;
    NDArray target;
  };

  /// `padded` without the margins of the axes before `axis`. The margins of `axis` in each such
  /// view cover all margins once.
  NDArray trimmedUpTo(int axis, const NDArray& padded) const;

  NDArray margin(const NDArray& trimmed, int axis, Side side) const;

  /// The copies that fill all margins, in their order.
  PoolVector<Repeat> repeats(const NDArray& padded, PadMode mode) const;
  void addRepeats(const NDArray& trimmed, int axis, Side side, PadMode mode,
                  PoolVector<Repeat>& list) const;

  Dims before_;
  Dims after_;
};

}  // namespace sd::ops::shapes
