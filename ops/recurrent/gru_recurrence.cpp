#include "ops/recurrent/gru_recurrence.h"

#include "kernels/moving/copy.h"
#include "ops/recurrent/operands.h"

namespace sd::ops::recurrent {
namespace {

NDArray gateBlocksOf(const NDArray& wh) {
  return views::slice(wh, 1, 0, 2 * wh.sizeAt(0));
}

}  // namespace

Gru::Gru(const Layer& layer, const kernels::GruCell& cell, Window window, const NDArray& stateBias)
    : Recurrence({layer.x.view(), layer.wx.view(),
                  cell.resetsFirst ? gateBlocksOf(layer.wh) : layer.wh.view(), layer.bias.view(),
                  layer.h0.view()},
                 std::move(window)),
      cell_(cell) {
  const LongType width = (cell.resetsFirst ? 2 : 3) * h().sizeAt(2);
  products_ = NDArray::uninitialized(Shape(h().dataType(), {steps(), h().sizeAt(1), width}));
  if (cell.resetsFirst) {
    candidateWeights_ = blockOf(layer.wh, 2, 3);
    runResettingFirst();
    return;
  }

  const bool hasStateBias = !stateBias.isEmpty();
  if (hasStateBias) kernels::copy(stateBias, products_);
  const auto step = [&](kernels::StepRows rows) { kernels::stepGru(cell_, values(), rows); };
  run(products_, {h()}, step, hasStateBias);
}

void Gru::runResettingFirst() {
  resetH_ = h().like();
  const StepWeights weights(candidateWeights_, steps());
  const NDArray candidateSums = blockOf(sums(), 2, 3);

  const auto step = [&](kernels::StepRows rows) {
    kernels::resetGru(cell_, values(), resetH_, rows);
    weights.multiply(resetH_, candidateSums, rows.first, rows.count, true);
    kernels::stepGru(cell_, values(), rows);
  };
  run(products_, {h()}, step, false);
}

GruGradients Gru::differentiate(const NDArray& dSequence, const NDArray& dLast) const {
  const NDArray dh = gradientsOf(h().sizeAt(-1), dSequence, dLast);
  const NDArray dSums = sums().like();
  const NDArray dProducts = products_.like();
  const kernels::GruArrays all = {dSums, dProducts, dh};
  if (!cell_.resetsFirst) {
    runBack(dProducts, {dh},
            [&](kernels::StepRows rows) { kernels::stepGruBack(cell_, values(), all, rows); });
    return {gradients(dSums, dProducts, dh), sumOfRows(dProducts)};
  }

  const StepWeights weights(views::transpose(candidateWeights_), steps());
  const NDArray dCandidate = blockOf(dSums, 2, 3);
  const NDArray dResetH = resetH_.ulike();
  runBack(dProducts, {dh}, [&](kernels::StepRows rows) {
    kernels::stepGruBack(cell_, values(), all, rows);
    weights.multiply(dCandidate, dResetH, rows.first, rows.count, false);
    kernels::resetGruBack(cell_, values(), all, dResetH, rows);
  });

  Layer g = gradients(dSums, dProducts, dh);
  NDArray dWh = NDArray::uninitialized(Shape(dh.dataType(), {dh.sizeAt(2), dSums.sizeAt(2)}));
  kernels::copy(g.wh, gateBlocksOf(dWh));
  kernels::copy(sumOfOuterProducts(beforeEachStep(resetH_), dCandidate), blockOf(dWh, 2, 3));
  g.wh = std::move(dWh);
  return {std::move(g), NDArray()};
}

}  // namespace sd::ops::recurrent
