#include "kernels/reducing/statistics.h"

#include <cmath>
#include <limits>
#include <optional>

#include "kernels/moving/copy.h"
#include "kernels/reducing/rescaling.h"
#include "kernels/reducing/slice_loops.h"
#include "ndops/dispatch.h"

namespace sd::kernels {
namespace {

/// Returns false, and writes nothing, if the result for no elements is the fold's identity.
bool fillForEmptySlices(const Statistic& statistic, const NDArray& out) {
  if (statistic.isZeroIfEmpty) {
    out.nullify();
    return true;
  }

  // libnd4j's extremes of nothing are infinite only in float32 and float64.
  const bool isMin = statistic.fold == Fold::Min || statistic.fold == Fold::MinNumber;
  const bool isMax = statistic.fold == Fold::Max || statistic.fold == Fold::MaxNumber;
  if (!(isMin || isMax) || out.dataType() == FLOAT32 || out.dataType() == DOUBLE) return false;

  copy(finiteLimit(out.dataType(), isMin), out);
  return true;
}

void total(const Statistic& statistic, Operands inputs, AxisSet axes, const NDArray& totals) {
  if (statistic.term != nullptr) {
    reduce(statistic.fold, *statistic.term, inputs, axes, totals, {statistic.parameter});
  } else {
    reduce(statistic.fold, inputs[0], axes, totals);
  }
}

}  // namespace

void measure(const Statistic& statistic, Operands inputs, AxisSet axes, const NDArray& out) {
  const NDArray& x = inputs[0];
  const DataType type = out.dataType();
  require(statistic.finish == nullptr || isFloat(type), "the result needs a float output, got {}",
          type);
  if (x.isEmpty() && (out.isEmpty() || fillForEmptySlices(statistic, out))) return;

  const auto finish = [&](const NDArray& totals) {
    if (statistic.finish == nullptr) return;

    const auto length = static_cast<double>(sliceLength(x, axes));
    map(*statistic.finish, {totals}, {totals}, {length, statistic.parameter});
  };

  const bool narrows = x.dataType() == DOUBLE && isFloat(type) && type != DOUBLE;
  std::optional<NDArray> wider;
  if (narrows || isHalfPrecision(type)) {
    wider = NDArray::uninitialized(out.shape().dense(narrows ? DOUBLE : FLOAT32));
  }
  const NDArray& totals = wider ? *wider : out;
  total(statistic, inputs, axes, totals);

  if (statistic.isNorm) {
    if (const auto units = unitsIfNeeded(totals, inputs, axes, statistic.parameter)) {
      const NDArray norms = totalsInUnits(inputs, *units, axes, statistic.parameter);
      finish(norms);
      map(formula::multiply, {norms, *units}, {norms});
      return assign(norms, out);
    }
  }

  finish(totals);
  if (wider) copy(totals, out);
}

NDArray measured(const Statistic& statistic, Operands inputs, AxisSet axes, DataType type) {
  NDArray result = onePerSlice(computeType(type), inputs[0], axes);
  measure(statistic, inputs, axes, result);
  return result;
}

NDArray finiteLimit(DataType type, bool isUpper) {
  if (type == BOOL) return NDArray::scalar(isUpper);
  if (isHalfPrecision(type)) {
    const float largest = type == HALF ? 0x1.FFCp15F : 0x1.FEp127F;
    return NDArray::scalar(isUpper ? largest : -largest, type);
  }
  return dispatch<ComputeTypes>(type, [isUpper]<class T>() {
    constexpr T kLargest = std::numeric_limits<T>::max();
    constexpr T kLowest = std::is_signed_v<T> ? -kLargest : 0;
    return NDArray::scalar(isUpper ? kLargest : kLowest);
  });
}

}  // namespace sd::kernels

sd::kernels::Statistic sd::statistic::pNorm(double p) {
  if (p == 0) return nonZeros;
  if (p == 1) return norm1;
  if (p == 2) return norm2;
  if (std::isinf(p)) return p > 0 ? maxMagnitude : minMagnitude;
  return {Fold::Sum, &formula::magnitudeToThe, &formula::rootOfTotal, true, p, true};
}
