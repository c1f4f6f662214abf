#include "ops/recurrent/sru_call.h"

#include <algorithm>

#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "formulas/recurrent_cells.h"
#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/copy.h"
#include "ops/recurrent/recurrence.h"

namespace sd::ops::recurrent {
namespace {

enum SruGate { kSruCandidate, kSruForget, kSruReset };

/// Step by step, states[to] = formula(gates[t], states[from], terms[t]), where `from` and `to` are
/// t and t + 1, or going back the reverse. All are dense.
void scanSteps(const kernels::MapKernel& formula, const NDArray& gates, const NDArray& terms,
               const NDArray& states, bool goesBack) {
  const kernels::BoundFormula bound(formula, states.dataType());
  const LongType steps = gates.sizeAt(0);
  const LongType length = gates.lengthOf() / steps;

  parallel_for(length, std::max<LongType>(64, grainFor(steps)), [&](LongType begin, LongType end) {
    const auto at = [&](const NDArray& array, LongType t) {
      return array.bytes() + (t * length + begin) * array.sizeOfT();
    };
    for (LongType k = 0; k < steps; ++k) {
      const LongType t = goesBack ? steps - 1 - k : k;
      const std::byte* inputs[] = {at(gates, t), at(states, goesBack ? t + 1 : t), at(terms, t)};
      std::byte* output = at(states, goesBack ? t : t + 1);
      bound.run(inputs, 0, &output, end - begin);
    }
  });
}

void addTo(const NDArray& total, const NDArray& term) {
  kernels::map(formula::add, {total, term}, {total});
}

}  // namespace

struct Sru::Direction {
  NDArray gate(SruGate which) const { return views::pick(gates, 0, which); }

  /// Masked, and with the features of both directions.
  NDArray x;
  NDArray gates;
  NDArray c;
  NDArray outputMask;
};

Sru::Sru(const Context& block, SruForm form, int maskInput)
    : block_(block),
      form_(form),
      layout_(form == SruForm::Cell     ? Layout::OneStep
              : form == SruForm::OneWay ? Layout::BatchFeatureTime
                                        : Layout::TimeBatchFeature) {
  InputReader inputs(block, rankOf(layout_));
  const NDArray x = timeMajor(inputs.x(), layout_);
  const LongType width = x.sizeAt(2);
  const Dims state = {x.sizeAt(1), width};
  require(width % directions() == 0, "x must have an even number of features, got {}", width);

  if (form == SruForm::Cell) c0_ = inputs.take("c_prev", state);
  w_ = inputs.take("w", form == SruForm::OneWay ? Dims{3 * width, width} : Dims{width, 3 * width});
  const bool isRow = block.input(inputs.position()).rankOf() == 2;
  b_ = inputs.take("b", isRow ? Dims{1, 2 * width} : Dims{2 * width});
  if (form == SruForm::Cell) return;

  c0_ = inputs.take("c0", state);
  if (maskInput < block.width()) {
    while (inputs.position() < maskInput) inputs.takeUnchecked();
    mask_ = inputs.take("mask", state);
  }
}

void Sru::run() const {
  for (int d = 0; d < directions(); ++d) {
    const Direction pass = runDirection(d, nullptr);
    const NDArray c = afterEachStep(pass.c);
    kernels::map(formula::sruOutput,
                 {pass.gate(kSruReset), c, featuresOf(pass.x, d), pass.outputMask},
                 {sequenceOf(block_.output(0), d)});
    kernels::copy(c, sequenceOf(block_.output(1), d));
  }
}

void Sru::differentiate(const Incoming& incoming) const {
  const bool isCell = form_ == SruForm::Cell;
  const DataType type = computeType(w_.dataType());
  const NDArray dx(Shape(type, timeMajor(block_.input(0), layout_).dims()));
  const NDArray db(Shape(type, {2, dx.sizeAt(2)}));

  for (int d = 0; d < directions(); ++d) {
    const Direction pass = runDirection(d, incoming.knownC);
    const NDArray dSums = pass.gates.ulike();
    const NDArray dc = pass.c.like();
    const NDArray dHighway = pass.gate(kSruReset).ulike();
    const auto dSum = [&](SruGate which) { return views::pick(dSums, 0, which); };

    kernels::map(formula::sruOutputGradient,
                 {pass.gate(kSruReset), afterEachStep(pass.c), featuresOf(pass.x, d),
                  pass.outputMask, sequenceOf(incoming.h, d)},
                 {dHighway, dSum(kSruReset), afterEachStep(dc)});
    if (incoming.c != nullptr) addTo(afterEachStep(dc), sequenceOf(*incoming.c, d));
    if (incoming.lastC != nullptr) addTo(lastOf(dc), featuresOf(*incoming.lastC, d));
    scanSteps(formula::gatedSum, pass.gate(kSruForget), dc, dc, true);
    kernels::map(formula::gatedBlendGradient,
                 {pass.gate(kSruForget), beforeEachStep(pass.c), pass.gate(kSruCandidate),
                  afterEachStep(dc)},
                 {dSum(kSruCandidate), dSum(kSruForget)});

    const NDArray dInputs = pass.x.like();
    kernels::copy(dHighway, featuresOf(dInputs, d));
    for (const SruGate which : {kSruCandidate, kSruForget, kSruReset}) {
      blas::multiply(dSum(which), views::transpose(views::pick(weightsOf(w_, d), 0, which)),
                     dInputs, 1, 1);
      if (which == kSruCandidate) continue;
      kernels::copy(sumOfRows(dSum(which)), featuresOf(views::pick(db, 0, which - 1), d));
    }
    addTo(timeMajor(dx, Layout::TimeBatchFeature, d == 1), dInputs);
    writeWeightGradients(pass, dSums, d);
    kernels::copy(initialOf(dc), featuresOf(block_.output(isCell ? 1 : 3), d));
  }

  if (!mask_.isEmpty()) kernels::map(formula::multiply, {dx, mask_}, {dx});
  kernels::copy(dx, timeMajor(block_.output(0), layout_));
  block_.output(isCell ? 3 : 2).assign(db);
}

NDArray Sru::featuresOf(const NDArray& array, int direction) const {
  return blockOf(array, direction, directions());
}

NDArray Sru::sequenceOf(const NDArray& array, int direction) const {
  return featuresOf(timeMajor(array, layout_, direction == 1), direction);
}

NDArray Sru::weightsOf(const NDArray& w, int direction) const {
  const LongType width = c0_.sizeAt(1);
  const LongType input = w.strideAt(form_ == SruForm::OneWay ? -1 : -2);
  const LongType output = w.strideAt(form_ == SruForm::OneWay ? -2 : -1);
  const bool isInterleaved = form_ == SruForm::TwoWay;

  Dims dims = w.dims().first(w.rankOf() - 2);
  Dims strides = w.strides().first(dims.size());
  dims.append({3, width, width});
  strides.append(
      {isInterleaved ? output : width * output, input, isInterleaved ? 3 * output : output});
  return featuresOf(w.view(Shape(w.dataType(), dims, strides, 'c')), direction);
}

Sru::Direction Sru::runDirection(int direction, const NDArray* knownC) const {
  const DataType type = computeType(w_.dataType());
  const NDArray x = timeMajor(block_.input(0), layout_, direction == 1);
  const LongType width = x.sizeAt(2) / directions();
  const bool masksOutput = form_ == SruForm::TwoWay && !mask_.isEmpty();

  Direction pass = {NDArray::uninitialized(Shape(type, x.dims())),
                    NDArray::uninitialized(Shape(type, {3, x.sizeAt(0), x.sizeAt(1), width})),
                    NDArray::uninitialized(Shape(type, {x.sizeAt(0) + 1, x.sizeAt(1), width})),
                    masksOutput ? featuresOf(mask_, direction) : NDArray::scalar(1, type)};
  kernels::map(formula::multiply, {x, mask_.isEmpty() ? pass.outputMask : mask_}, {pass.x});
  blas::multiply(pass.x, views::insertAxis(weightsOf(w_, direction), 1), pass.gates);

  for (const SruGate which : {kSruForget, kSruReset}) {
    const NDArray bias = featuresOf(blockOf(b_, which - 1, 2), direction);
    kernels::map(formula::biasedGate, {pass.gate(which), bias}, {pass.gate(which)});
  }

  kernels::copy(featuresOf(c0_, direction), initialOf(pass.c));
  if (knownC != nullptr) {
    kernels::copy(sequenceOf(*knownC, direction), afterEachStep(pass.c));
  } else {
    scanSteps(formula::gatedBlend, pass.gate(kSruForget), pass.gate(kSruCandidate), pass.c, false);
  }
  return pass;
}

void Sru::writeWeightGradients(const Direction& pass, const NDArray& dSums, int direction) const {
  const NDArray dw = weightsOf(block_.output(form_ == SruForm::Cell ? 2 : 1), direction);

  if (dw.rankOf() == 3) {
    for (const SruGate which : {kSruCandidate, kSruForget, kSruReset}) {
      kernels::copy(sumOfOuterProducts(pass.x, views::pick(dSums, 0, which)),
                    views::pick(dw, 0, which));
    }
  } else if (form_ == SruForm::OneWay) {
    blas::multiply(views::insertAxis(views::permute(pass.x, {1, 2, 0}), 1),
                   views::permute(dSums, {2, 0, 1, 3}), dw);
  } else {
    blas::multiply(views::insertAxis(views::permute(pass.x, {0, 2, 1}), 1),
                   views::permute(dSums, {1, 0, 2, 3}),
                   timeMajor(dw, Layout::TimeBatchFeature, direction == 1));
  }
}

}  // namespace sd::ops::recurrent
