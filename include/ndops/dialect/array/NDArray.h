// NDArray with its arithmetic operators. They broadcast as NumPy does, and every one makes a pass
// over memory: a kernel of your own (ndops/iterator.h) is quicker for a long formula.
#pragma once

#include "ndops/ndarray.h"
#include "ndops/numbered_ops.h"

namespace sd {

/// One operation under its three numbers. Only the broadcast one is ever needed here.
struct BroadcastOpsTuple {
  BroadcastOpsTuple(ScalarOp /*scalar*/, PairwiseOp /*pairwise*/, BroadcastOp broadcast)
      : op(broadcast) {}

  explicit BroadcastOpsTuple(BroadcastOp broadcast) : op(broadcast) {}

  static BroadcastOpsTuple custom(ScalarOp scalar, PairwiseOp pairwise, BroadcastOp broadcast) {
    return {scalar, pairwise, broadcast};
  }

  static BroadcastOpsTuple Add() { return BroadcastOpsTuple(broadcast::Add); }
  static BroadcastOpsTuple Subtract() { return BroadcastOpsTuple(broadcast::Subtract); }
  static BroadcastOpsTuple Multiply() { return BroadcastOpsTuple(broadcast::Multiply); }
  static BroadcastOpsTuple Divide() { return BroadcastOpsTuple(broadcast::Divide); }
  static BroadcastOpsTuple DivideNoNan() { return BroadcastOpsTuple(broadcast::DivideNoNan); }
  static BroadcastOpsTuple Assign() { return BroadcastOpsTuple(broadcast::CopyPws); }
  static BroadcastOpsTuple Pow() { return BroadcastOpsTuple(broadcast::Pow); }

  BroadcastOp op;
};

using BroadcastBoolOpsTuple = BroadcastOpsTuple;
using BroadcastIntOpsTuple = BroadcastOpsTuple;

// A number takes the array's dtype first, so `2.5 * integers` doubles them.
#define NDOPS_ARRAY_OPERATOR(SIGN, NAME)                             \
  inline NDArray operator SIGN(const NDArray& x, const NDArray& y) { \
    return x.applyTrueBroadcast(BroadcastOpsTuple::NAME(), y);       \
  }                                                                  \
  template <Element T>                                               \
  NDArray operator SIGN(const NDArray& x, T y) {                     \
    return x SIGN NDArray::scalar(y, x.dataType());                  \
  }                                                                  \
  template <Element T>                                               \
  NDArray operator SIGN(T x, const NDArray& y) {                     \
    return NDArray::scalar(x, y.dataType()) SIGN y;                  \
  }                                                                  \
  inline void operator SIGN##=(const NDArray& x, const NDArray& y) { \
    x.applyTrueBroadcast(BroadcastOpsTuple::NAME(), y, x);           \
  }                                                                  \
  template <Element T>                                               \
  void operator SIGN##=(const NDArray& x, T y) {                     \
    x SIGN## = NDArray::scalar(y, x.dataType());                     \
  }

NDOPS_ARRAY_OPERATOR(+, Add)
NDOPS_ARRAY_OPERATOR(-, Subtract)
NDOPS_ARRAY_OPERATOR(*, Multiply)
NDOPS_ARRAY_OPERATOR(/, Divide)

#undef NDOPS_ARRAY_OPERATOR

inline NDArray operator-(const NDArray& x) {
  return x.transform(transform::Neg);
}

}  // namespace sd
