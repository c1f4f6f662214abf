// What every recurrent layer does around its cell: the products, the loop over time, and batch
// items of different lengths. Time always runs forward here; a backward layer gets reversed views.
#pragma once

#include <variant>

#include "blas/packed_matrix.h"
#include "kernels/layers/recurrent_gates.h"
#include "ndops/op.h"

namespace sd::ops::recurrent {

/// The steps that each batch item takes part in: so many at the start or at the end, or all.
struct Window {
  PoolVector<LongType> lengths;
  bool isAtEnd = false;
};

/// Throws unless each length is in [0, steps]. `lengths` may have been left out.
Window windowOf(const NDArray& lengths, LongType steps, bool isAtEnd);

/// The operands of one direction, or their gradients. The bias and h0 may be left out.
struct Layer {
  NDArray x;  // [T, B, I]
  NDArray wx;
  NDArray wh;
  NDArray bias;
  NDArray h0;
};

/// For a layer whose bias has one half for the input and one for the state: with their sum.
Layer withOneBias(const Layer& layer);

/// A matrix that multiplies some rows at every step.
class StepWeights {
 public:
  StepWeights(const NDArray& weights, LongType steps);

  /// If so, a row of the product has the same bits however the rows are split among threads.
  bool isPacked() const { return packed_.index() != 0; }

  /// Both arrays are dense or blocks of dense ones, and their rows are counted through all steps.
  void multiply(const NDArray& source, const NDArray& target, LongType first, LongType count,
                bool adds) const;

 private:
  NDArray weights_;
  std::variant<std::monostate, blas::PackedMatrix<float>, blas::PackedMatrix<double>> packed_;
};

/// Its arrays are dense and of the compute type. States have shape [T + 1, B, width].
class Recurrence {
 public:
  using Step = FunctionRef<void(kernels::StepRows)>;

  /// Multiplies the inputs of all steps.
  Recurrence(const Layer& layer, Window window);

  /// x wx + bias, of shape [T, B, G].
  const NDArray& sums() const { return sums_; }
  const NDArray& h() const { return h_; }
  LongType steps() const { return x_.sizeAt(0); }

  /// Only the start is set: to `initial`, or to zeros.
  NDArray newStates(LongType width, const NDArray& initial) const;

  /// At each step, multiplies h by wh and adds that to `products` or else writes it there.
  /// `step` must then make the next `states`, which items outside their window just keep.
  void run(const NDArray& products, Operands states, Step step, bool adds = true) const;

  /// The state after each step; zeros outside the window.
  NDArray sequenceOf(const NDArray& states) const;

  /// The gradients of states, from those of their sequence and of their last. Either may be left
  /// out.
  NDArray gradientsOf(LongType width, const NDArray& sequence, const NDArray& last) const;

  /// The reverse of run. `step` must make `dProducts`, which are then multiplied into the first of
  /// `dStates`.
  void runBack(const NDArray& dProducts, Operands dStates, Step step) const;

  /// The operands' gradients, after runBack. dSums and dProducts must be 0 outside the window.
  Layer gradients(const NDArray& dSums, const NDArray& dProducts, const NDArray& dh) const;

 private:
  bool isInWindow(LongType step, LongType item) const;
  void clearOutsideWindow(const NDArray& sequence) const;
  LongType grainOf(const StepWeights& weights) const;
  void visitRuns(LongType step, LongType begin, LongType end, Step inside, Step outside) const;

  Window window_;
  NDArray x_;
  NDArray wx_;
  NDArray wh_;
  NDArray sums_;
  NDArray h_;
};

// Views of states.
NDArray initialOf(const NDArray& states);
NDArray lastOf(const NDArray& states);
NDArray beforeEachStep(const NDArray& states);
NDArray afterEachStep(const NDArray& states);

/// The address of a row of a dense array, counting through all its steps.
inline std::byte* addressOfRow(const NDArray& array, LongType row) {
  return array.bytes() + row * array.dims().back() * array.sizeOfT();
}

/// Both sum over every axis but the last: the rows themselves, or their outer products.
NDArray sumOfRows(const NDArray& rows);
NDArray sumOfOuterProducts(const NDArray& left, const NDArray& right);

}  // namespace sd::ops::recurrent
