// The simple recurrent unit. No product involves its state, so all but c is made for all steps at
// once. The three ops differ only in where their arrays have which axis.
#pragma once

#include "ops/recurrent/operands.h"

namespace sd::ops::recurrent {

enum class SruForm { Cell, OneWay, TwoWay };

class Sru {
 public:
  /// Checks x, w, b and the initial c, and the mask if there is an input `maskInput`.
  Sru(const Context& block, SruForm form, int maskInput);

  const Shape& initialShape() const { return c0_.shape(); }

  /// Writes outputs 0 and 1.
  void run() const;

  struct Incoming {
    const NDArray& h;

    /// Each may be null.
    const NDArray* c = nullptr;
    const NDArray* lastC = nullptr;

    /// Not a gradient: the forward op's c, which spares computing it.
    const NDArray* knownC = nullptr;
  };

  /// Writes the gradients of the four inputs to the outputs of their numbers. If that of w has
  /// rank 3, it is left as a term for each batch item (one way) or each step (two ways).
  void differentiate(const Incoming& incoming) const;

 private:
  struct Direction;

  int directions() const { return form_ == SruForm::TwoWay ? 2 : 1; }

  // Views of what one direction has in an array. Sequences come in the order that it reads them.
  NDArray featuresOf(const NDArray& array, int direction) const;
  NDArray sequenceOf(const NDArray& array, int direction) const;

  /// The last axes become gate, input feature and own feature.
  NDArray weightsOf(const NDArray& w, int direction) const;

  Direction runDirection(int direction, const NDArray* knownC) const;
  void writeWeightGradients(const Direction& pass, const NDArray& dSums, int direction) const;

  const Context& block_;
  SruForm form_;
  Layout layout_;
  NDArray w_;
  NDArray b_;
  NDArray c0_;
  NDArray mask_;
};

}  // namespace sd::ops::recurrent
