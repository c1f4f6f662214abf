// Reading and checking the arrays of a recurrent op. One that is left out is an empty array.
#pragma once

#include <string_view>

#include "ndops/op.h"

/// An op that CALL, an object with run() and shapes(), carries out. Its description follows.
#define RECURRENT_OP_IMPL(NAME, NIN, NOUT, TARGS, IARGS, CALL) \
  CUSTOM_OP_IMPL(NAME, NIN, NOUT, false, TARGS, IARGS) {       \
    return CALL.run();                                         \
  }                                                            \
  DECLARE_SHAPE_FN(NAME) {                                     \
    return CALL.shapes();                                      \
  }                                                            \
  DECLARE_TYPES(NAME) {                                        \
    recurrent::allowRecurrentTypes(getOpDescriptor());         \
  }                                                            \
  DESCRIBE_OP(NAME)

/// The same with differentiate() and gradientShapes().
#define RECURRENT_GRADIENT_OP_IMPL(NAME, NIN, NOUT, TARGS, IARGS, CALL) \
  CUSTOM_OP_IMPL(NAME, NIN, NOUT, false, TARGS, IARGS) {                \
    return CALL.differentiate();                                        \
  }                                                                     \
  DECLARE_SHAPE_FN(NAME) {                                              \
    return CALL.gradientShapes();                                       \
  }                                                                     \
  DECLARE_TYPES(NAME) {                                                 \
    recurrent::allowRecurrentTypes(getOpDescriptor());                  \
  }                                                                     \
  DESCRIBE_OP(NAME)

namespace sd::ops::recurrent {

/// Goes through a call's inputs in order, and gives views of them.
class InputReader {
 public:
  /// Starts with x, which is input `first`, and must have `rank` axes and some elements.
  InputReader(const Context& block, int rank, int first = 0);

  const NDArray& x() const { return x_; }

  /// The number of the input that comes next.
  int position() const { return next_; }

  /// The last length of the input `ahead` places after the next, divided into `blocks`.
  LongType unitsOf(std::string_view name, int ahead = 0, int blocks = 1) const;

  /// It must have x's dtype.
  NDArray take(std::string_view name, DimSpan dims);
  NDArray takeIf(bool isGiven, std::string_view name, DimSpan dims);

  /// Of any dtype.
  NDArray takeLengths(std::string_view name, LongType batch);
  NDArray takeUnchecked() { return block_.input(next_++).view(); }

 private:
  const Context& block_;
  const NDArray& x_;
  int next_;
};

/// The shapes of a gradient op's outputs: those of its first `count` inputs. It checks that the
/// inputs after them are the gradients of `results`, which the shapes may overwrite.
ShapeList* gradientShapes(Context& block, int count, const ShapeList& results);

/// Input `data` is a float. The others may also be lengths, which have zeros for a gradient.
void allowRecurrentTypes(OpDescriptor* op, int data = 0);

/// Writes outputs one after another, from arrays of the same length.
class OutputWriter {
 public:
  explicit OutputWriter(const Context& block, int first = 0) : block_(block), next_(first) {}

  const NDArray& next() { return block_.output(next_++); }

  /// Skips arrays that were left out.
  void write(Operands arrays);

 private:
  const Context& block_;
  int next_;
};

/// Where a sequence has its axes.
enum class Layout { TimeBatchFeature, BatchTimeFeature, BatchFeatureTime, OneStep, OneItem };

int rankOf(Layout layout);

/// A view with the axes time, batch and feature. Backward, its last step comes first.
NDArray timeMajor(const NDArray& sequence, Layout layout, bool isBackward = false);

/// The dimensions of `sequence` with another number of features.
Dims withFeatures(const NDArray& sequence, Layout layout, LongType features);

/// Block `index` of the `count` into which the last axis is cut.
NDArray blockOf(const NDArray& array, int index, int count);

}  // namespace sd::ops::recurrent
