#include "ops/recurrent/recurrence.h"

#include <algorithm>

#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/recurrent/operands.h"
#include "threads/thread_count.h"

namespace sd::ops::recurrent {
namespace {

constexpr LongType kLeastStepsToPack = 4;

// With fewer batch items each, threads do better to share every step's product.
constexpr LongType kLeastItemsForThread = 4;

template <class T>
blas::Matrix<T> matrixOfRows(const NDArray& array, LongType first, LongType count) {
  const LongType stride = array.strideAt(-2);
  return {array.data<T>() + first * stride, count, array.dims().back(), stride};
}

template <class T>
blas::Matrix<const T> matrixOf(const NDArray& array) {
  return {array.data<T>(), array.dims()[0], array.dims()[1], array.strides()[0],
          array.strides()[1]};
}

NDArray flattened(const NDArray& rows) {
  return views::reshape(rows, {rows.lengthOf() / rows.sizeAt(-1), rows.sizeAt(-1)});
}

}  // namespace

Window windowOf(const NDArray& lengths, LongType steps, bool isAtEnd) {
  Window window = {kernels::readIntegers(lengths), isAtEnd};
  for (const LongType length : window.lengths) {
    require(length >= 0 && length <= steps, "a sequence's length must be in [0, {}], got {}", steps,
            length);
  }
  return window;
}

Layer withOneBias(const Layer& layer) {
  NDArray bias;
  if (!layer.bias.isEmpty()) {
    bias = kernels::mapped(formula::add, {blockOf(layer.bias, 0, 2), blockOf(layer.bias, 1, 2)});
  }
  return {layer.x.view(), layer.wx.view(), layer.wh.view(), std::move(bias), layer.h0.view()};
}

StepWeights::StepWeights(const NDArray& weights, LongType steps)
    : weights_(isHalfPrecision(weights.dataType()) ? weights.cast(FLOAT32) : weights.view()) {
  if (steps < kLeastStepsToPack) return;

  dispatch<RealTypes>(weights_.dataType(),
                      [&]<class T>() { packed_.emplace<blas::PackedMatrix<T>>(weights_); });
}

void StepWeights::multiply(const NDArray& source, const NDArray& target, LongType first,
                           LongType count, bool adds) const {
  dispatch<RealTypes>(weights_.dataType(), [&]<class T>() {
    const blas::Matrix<const T> a = matrixOfRows<T>(source, first, count);
    const blas::Matrix<T> c = matrixOfRows<T>(target, first, count);
    const T beta = adds ? 1 : 0;
    if (isPacked()) {
      std::get<blas::PackedMatrix<T>>(packed_).multiply(a, c, beta);
    } else {
      blas::multiply(a, matrixOf<T>(weights_), c, 1, beta);
    }
  });
}

Recurrence::Recurrence(const Layer& layer, Window window)
    : window_(std::move(window)), wx_(layer.wx.view()), wh_(layer.wh.view()) {
  const DataType type = computeType(layer.x.dataType());
  if (window_.lengths.empty()) {
    x_ = kernels::contiguous(layer.x, type);
  } else {
    // Padding may hold anything, and NaN times a gradient of 0 is NaN.
    x_ = NDArray::uninitialized(Shape(type, layer.x.dims()));
    kernels::copy(layer.x, x_);
    clearOutsideWindow(x_);
  }

  sums_ = NDArray::uninitialized(Shape(type, {steps(), x_.sizeAt(1), wx_.sizeAt(1)}));
  const bool hasBias = !layer.bias.isEmpty();
  if (hasBias) kernels::copy(layer.bias, sums_);
  blas::multiply(x_, wx_, sums_, 1, hasBias ? 1 : 0);

  h_ = newStates(wh_.sizeAt(0), layer.h0);
}

NDArray Recurrence::newStates(LongType width, const NDArray& initial) const {
  NDArray states = NDArray::uninitialized(Shape(x_.dataType(), {steps() + 1, x_.sizeAt(1), width}));
  if (initial.isEmpty()) {
    initialOf(states).nullify();
  } else {
    kernels::copy(initial, initialOf(states));
  }
  return states;
}

void Recurrence::run(const NDArray& products, Operands states, Step step, bool adds) const {
  const LongType batch = x_.sizeAt(1);
  const StepWeights weights(wh_, steps());

  const auto keep = [&](kernels::StepRows rows) {
    for (int k = 0; k < states.size(); ++k) {
      std::copy(addressOfRow(states[k], rows.first),
                addressOfRow(states[k], rows.first + rows.count),
                addressOfRow(states[k], rows.first + batch));
    }
  };

  // Batch items are independent, so a thread takes its own through all steps without waiting.
  parallel_for(batch, oneRangePerThread(batch, grainOf(weights)),
               [&](LongType begin, LongType end) {
                 for (LongType t = 0; t < steps(); ++t) {
                   weights.multiply(h_, products, t * batch + begin, end - begin, adds);
                   visitRuns(t, begin, end, step, keep);
                 }
               });
}

NDArray Recurrence::sequenceOf(const NDArray& states) const {
  if (window_.lengths.empty()) return afterEachStep(states);

  NDArray sequence = afterEachStep(states).dup('c');
  clearOutsideWindow(sequence);
  return sequence;
}

NDArray Recurrence::gradientsOf(LongType width, const NDArray& sequence,
                                const NDArray& last) const {
  NDArray gradients(Shape(x_.dataType(), {steps() + 1, x_.sizeAt(1), width}));
  if (!sequence.isEmpty()) {
    kernels::copy(sequence, afterEachStep(gradients));
    clearOutsideWindow(afterEachStep(gradients));
  }
  if (!last.isEmpty()) kernels::map(formula::add, {lastOf(gradients), last}, {lastOf(gradients)});
  return gradients;
}

void Recurrence::runBack(const NDArray& dProducts, Operands dStates, Step step) const {
  const LongType batch = x_.sizeAt(1);
  const StepWeights weights(views::transpose(wh_), steps());
  const kernels::BoundFormula add(formula::add, x_.dataType());

  const auto passOn = [&](kernels::StepRows rows) {
    for (int k = 0; k < dStates.size(); ++k) {
      std::byte* before = addressOfRow(dStates[k], rows.first);
      const std::byte* terms[] = {before, addressOfRow(dStates[k], rows.first + batch)};
      add.run(terms, 0, &before, rows.count * dStates[k].sizeAt(-1));
    }
  };

  parallel_for(batch, oneRangePerThread(batch, grainOf(weights)),
               [&](LongType begin, LongType end) {
                 for (LongType t = steps() - 1; t >= 0; --t) {
                   visitRuns(t, begin, end, step, passOn);
                   weights.multiply(dProducts, dStates[0], t * batch + begin, end - begin, true);
                 }
               });
}

Layer Recurrence::gradients(const NDArray& dSums, const NDArray& dProducts,
                            const NDArray& dh) const {
  NDArray dx = x_.ulike();
  blas::multiply(dSums, views::transpose(wx_), dx);
  return {std::move(dx), sumOfOuterProducts(x_, dSums),
          sumOfOuterProducts(beforeEachStep(h_), dProducts), sumOfRows(dSums), initialOf(dh)};
}

bool Recurrence::isInWindow(LongType step, LongType item) const {
  return window_.lengths.empty() ||
         (window_.isAtEnd ? steps() - 1 - step : step) < window_.lengths[item];
}

void Recurrence::clearOutsideWindow(const NDArray& sequence) const {
  const LongType batch = std::ssize(window_.lengths);
  for (LongType t = 0; t < steps(); ++t) {
    for (LongType item = 0; item < batch; ++item) {
      if (isInWindow(t, item)) continue;

      const LongType row = t * batch + item;
      std::fill(addressOfRow(sequence, row), addressOfRow(sequence, row + 1), std::byte{0});
    }
  }
}

LongType Recurrence::grainOf(const StepWeights& weights) const {
  if (!weights.isPacked()) return x_.sizeAt(1);

  const LongType costOfStep = wh_.lengthOf() / 16 + 4 * wh_.sizeAt(1) + 64;
  return std::max(kLeastItemsForThread, grainFor(std::min(costOfStep, kGrain) * steps()));
}

void Recurrence::visitRuns(LongType step, LongType begin, LongType end, Step inside,
                           Step outside) const {
  const LongType batch = x_.sizeAt(1);
  while (begin < end) {
    const bool isInside = isInWindow(step, begin);
    LongType stop = begin + 1;
    while (stop < end && isInWindow(step, stop) == isInside) ++stop;

    (isInside ? inside : outside)({step * batch + begin, stop - begin, batch});
    begin = stop;
  }
}

NDArray initialOf(const NDArray& states) {
  return views::pick(states, 0, 0);
}

NDArray lastOf(const NDArray& states) {
  return views::pick(states, 0, states.sizeAt(0) - 1);
}

NDArray beforeEachStep(const NDArray& states) {
  return views::slice(states, 0, 0, states.sizeAt(0) - 1);
}

NDArray afterEachStep(const NDArray& states) {
  return views::slice(states, 0, 1, states.sizeAt(0) - 1);
}

NDArray sumOfRows(const NDArray& rows) {
  const AxisSet others = AxisSet::of({-1}, rows.rankOf()).complement(rows.rankOf());
  return views::reshape(kernels::reduced(kernels::Fold::Sum, rows, others), {rows.sizeAt(-1)});
}

NDArray sumOfOuterProducts(const NDArray& left, const NDArray& right) {
  NDArray sum = NDArray::uninitialized(
      Shape(computeType(left.dataType()), {left.sizeAt(-1), right.sizeAt(-1)}));
  blas::multiply(views::transpose(flattened(left)), flattened(right), sum);
  return sum;
}

}  // namespace sd::ops::recurrent
