#include "ops/recurrent/lstm_recurrence.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "formulas/arithmetic.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/recurrent/operands.h"

namespace sd::ops::recurrent {
namespace {

Layer withForgetBias(const Layer& layer, const LstmSettings& settings) {
  NDArray bias = layer.bias.view();
  if (settings.forgetBias != 0) {
    bias = layer.bias.cast(computeType(layer.bias.dataType()));
    const NDArray forget = blockOf(bias, settings.cell.forgetBlock, 4);
    kernels::map(formula::add, {forget, NDArray::scalar(settings.forgetBias)}, {forget});
  }
  return {layer.x.view(), layer.wx.view(), layer.wh.view(), std::move(bias), layer.h0.view()};
}

/// Clips the states that a step made, or clears their gradients where it did.
void clipProjected(const NDArray& h, const NDArray* dh, double limit, kernels::StepRows rows) {
  const LongType begin = (rows.first + rows.batch) * h.sizeAt(-1);
  const LongType end = begin + rows.count * h.sizeAt(-1);
  if (std::isinf(limit)) return;

  dispatch<RealTypes>(h.dataType(), [&]<class T>() {
    const T bound = static_cast<T>(limit);
    T* values = h.data<T>();
    T* gradients = dh != nullptr ? dh->data<T>() : nullptr;
    for (LongType k = begin; k < end; ++k) {
      if (gradients == nullptr) {
        values[k] = std::clamp(values[k], -bound, bound);
      } else if (std::abs(values[k]) >= bound) {
        gradients[k] = 0;
      }
    }
  });
}

}  // namespace

Lstm::Lstm(const LstmOperands& operands, const LstmSettings& settings, Window window)
    : Recurrence(withForgetBias(operands.layer, settings), std::move(window)),
      settings_(settings),
      peepholes_(kernels::contiguous(operands.peepholes, sums().dataType())),
      projection_(operands.projection.view()),
      c_(newStates(sums().sizeAt(-1) / 4, operands.c0)),
      unprojected_(projects() ? c_.ulike() : h().view()) {
  std::optional<StepWeights> projection;
  if (projects()) projection.emplace(projection_, steps());

  run(sums(), {h(), c_}, [&](kernels::StepRows rows) {
    kernels::stepLstm(settings_.cell, peepholes_, values(), rows);
    if (!projection) return;

    projection->multiply(unprojected_, h(), rows.first + rows.batch, rows.count, false);
    clipProjected(h(), nullptr, settings_.projectionClip, rows);
  });
}

LstmOperands Lstm::differentiate(const LstmResultGradients& incoming) const {
  const NDArray dh = gradientsOf(h().sizeAt(-1), incoming.h, incoming.hLast);
  const NDArray dc = gradientsOf(c_.sizeAt(-1), incoming.c, incoming.cLast);
  const NDArray dSums = afterEachStep(gradientsOf(sums().sizeAt(-1), incoming.sums, {}));
  const NDArray dUnprojected = projects() ? c_.ulike() : dh.view();

  std::optional<StepWeights> projection;
  if (projects()) projection.emplace(views::transpose(projection_), steps());

  runBack(dSums, {dh, dc}, [&](kernels::StepRows rows) {
    if (projection) {
      clipProjected(h(), &dh, settings_.projectionClip, rows);
      projection->multiply(dh, dUnprojected, rows.first + rows.batch, rows.count, false);
    }
    kernels::stepLstmBack(settings_.cell, peepholes_, values(), {dSums, dUnprojected, dc}, rows);
  });

  return {
      gradients(dSums, dSums, dh), initialOf(dc), peepholeGradients(dSums),
      projects() ? sumOfOuterProducts(afterEachStep(unprojected_), afterEachStep(dh)) : NDArray()};
}

NDArray Lstm::peepholeGradients(const NDArray& dSums) const {
  if (peepholes_.isEmpty()) return {};

  NDArray gradients = peepholes_.ulike();
  const auto sumProducts = [&](int peephole, int gate, const NDArray& cells) {
    kernels::reduce(kernels::Fold::Sum, formula::multiply, {blockOf(dSums, gate, 4), cells},
                    AxisSet::of({0, 1}, 3), blockOf(gradients, peephole, 3));
  };
  sumProducts(0, 0, beforeEachStep(c_));
  sumProducts(1, settings_.cell.forgetBlock, beforeEachStep(c_));
  sumProducts(2, settings_.cell.outputBlock, afterEachStep(c_));
  return gradients;
}

}  // namespace sd::ops::recurrent
