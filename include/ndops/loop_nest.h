#pragma once

#include "ndops/dims.h"
#include "ndops/export.h"

namespace sd {

inline constexpr int kMaxOperands = 12;

/// Nested loops over several strided operands at once. Axis 0 is the innermost loop. This is the
/// machinery under Iterator, for kernels that need to walk two sets of axes separately.
class NDOPS_API LoopNest {
 public:
  struct Axis {
    LongType size;
    LongType strides[kMaxOperands];
  };

  explicit LoopNest(int operands);

  /// Adds a loop around the present ones. One of size 1 is left out.
  void addOuterAxis(const Axis& axis);

  /// Reorders the loops so that `operand` is walked in the order of its memory.
  void sortByStrideOf(int operand);

  /// Merges each pair of neighbouring loops that every operand crosses without a jump.
  void coalesce();

  void swapAxes(int a, int b);
  void removeInnermost();

  int operands() const { return operands_; }
  int rank() const { return rank_; }
  LongType length() const;

  /// Past the rank, an axis of size 1 and stride 0.
  const Axis& axis(int index) const;

  /// A place in a nest that is not empty.
  class NDOPS_API Cursor {
   public:
    Cursor(const LoopNest& nest, LongType position);

    LongType offset(int operand) const { return offsets_[operand]; }

    /// The steps left in the innermost loop, this one included.
    LongType runLength() const { return inner_.size - indices_[0]; }

    /// Moves on by at most runLength() steps.
    void advance(LongType steps) {
      indices_[0] += steps;
      for (int k = 0; k < nest_.operands_; ++k) offsets_[k] += steps * inner_.strides[k];
      if (indices_[0] == inner_.size) carry();
    }

   private:
    void carry();

    const LoopNest& nest_;
    const Axis& inner_;
    LongType indices_[kMaxRank];
    LongType offsets_[kMaxOperands];
  };

 private:
  int operands_;
  int rank_ = 0;
  Axis axes_[kMaxRank];
};

}  // namespace sd
