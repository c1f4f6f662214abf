#include "ops/loss/ctc_lattice.h"

#include <cmath>

#include "formulas/exp_log.h"
#include "formulas/losses.h"
#include "ops/loss/log_add_exp.h"

namespace sd::ops {
namespace {

constexpr LongType kStatesPerVector = simd::kVectorBytes / sizeof(double);

std::byte* bytesOf(double* values) {
  return reinterpret_cast<std::byte*>(values);
}

const std::byte* bytesOf(const double* values) {
  return reinterpret_cast<const std::byte*>(values);
}

}  // namespace

CtcLattice::CtcLattice(const NDArray& frames, std::span<const LongType> labels, LongType blank)
    : frames_(frames),
      classes_(2 * labels.size() + 1, blank),
      states_(std::ssize(classes_)),
      width_(divideRoundingUp(states_, kStatesPerVector) * kStatesPerVector),
      jumpCosts_(width_ + kMargin, kLogZero),
      emissions_(width_, kLogZero),
      transition_(formula::ctcTransition, DOUBLE) {
  for (std::size_t k = 0; k < labels.size(); ++k) {
    classes_[2 * k + 1] = labels[k];
    if (k > 0 && labels[k] != labels[k - 1]) jumpCosts_[2 * k + 1] = 0;
  }
}

PoolVector<double> CtcLattice::unreachedRows(LongType count) const {
  return PoolVector<double>(checkedProduct(count, width_ + 2 * kMargin), kLogZero);
}

double* CtcLattice::row(PoolVector<double>& rows, LongType index) const {
  return rows.data() + index * (width_ + 2 * kMargin) % std::ssize(rows) + kMargin;
}

void CtcLattice::readEmissions(LongType frame) {
  dispatch<FloatTypes>(frames_.dataType(), [&]<class T>() {
    const T* values = frames_.data<T>() + frame * frames_.strideAt(0);
    const LongType stride = frames_.strideAt(1);
    for (LongType s = 0; s < states_; ++s) {
      emissions_[s] = convertElement<double>(values[classes_[s] * stride]);
    }
  });
}

void CtcLattice::advance(const double* before, LongType direction, double* after) {
  const double* jumpCosts = jumpCosts_.data() + (direction > 0 ? 0 : 2);
  const std::byte* inputs[] = {bytesOf(before), bytesOf(before - direction),
                               bytesOf(before - 2 * direction), bytesOf(jumpCosts),
                               bytesOf(emissions_.data())};
  std::byte* output = bytesOf(after);
  transition_.run(inputs, 0, &output, width_);
}

double CtcLattice::runForward(PoolVector<double>& rows) {
  const LongType frames = frames_.sizeAt(0);
  row(rows, 0)[0] = 0;
  for (LongType t = 0; t < frames; ++t) {
    readEmissions(t);
    advance(row(rows, t), 1, row(rows, t + 1));
  }

  const double* last = row(rows, frames) + states_ - 1;
  return logAddExp(last[0], last[-1]);
}

double CtcLattice::logLikelihood() {
  PoolVector<double> rows = unreachedRows(2);
  return runForward(rows);
}

void CtcLattice::addPosteriors(double factor, const NDArray& gradient) {
  const LongType frames = frames_.sizeAt(0);
  PoolVector<double> forward = unreachedRows(frames + 1);
  const double total = runForward(forward);
  if (!std::isfinite(total)) {
    gradient.assign(std::numeric_limits<double>::quiet_NaN());
    return;
  }

  const kernels::BoundFormula exponential(formula::exp, DOUBLE);
  PoolVector<double> backward = unreachedRows(2);
  row(backward, frames)[states_ - 1] = 0;

  for (LongType t = frames - 1; t >= 0; --t) {
    readEmissions(t);
    double* onward = row(backward, t);
    advance(row(backward, t + 1), -1, onward);

    // Both directions have counted this frame's emission.
    double* shares = row(forward, t + 1);
    for (LongType s = 0; s < states_; ++s) {
      if (emissions_[s] != kLogZero) shares[s] += onward[s] - emissions_[s] - total;
    }
    std::byte* inPlace = bytesOf(shares);
    exponential.run(&inPlace, 0, &inPlace, width_);

    dispatch<RealTypes>(gradient.dataType(), [&]<class T>() {
      T* byClass = gradient.data<T>() + t * gradient.sizeAt(1);
      double blanks = shares[0];
      for (LongType s = 1; s < states_; s += 2) {
        byClass[classes_[s]] += static_cast<T>(factor * shares[s]);
        blanks += shares[s + 1];
      }
      byClass[classes_[0]] += static_cast<T>(factor * blanks);
    });
  }
}

}  // namespace sd::ops
