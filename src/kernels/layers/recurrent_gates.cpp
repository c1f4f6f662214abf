#include "kernels/layers/recurrent_gates.h"

#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/layers/recurrent_gates.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using Kind = GateActivation::Kind;

// libnd4j has this in float32 whatever the data.
constexpr float kHardGateSlope = 0.2F;

/// Out of line, since each cell has five activations of twelve kinds.
template <class T>
HWY_NOINLINE void activate(const GateActivation& f, Vec<T>& value) {
  const Vec<T> x = clamp(value, -f.limit, f.limit);
  switch (f.kind) {
    case Kind::Tanh: value = tanh(x); break;
    case Kind::Relu: value = max(Vec<T>(0), x); break;
    case Kind::Sigmoid: value = sigmoid(x); break;
    case Kind::Affine: value = f.alpha * x + f.beta; break;
    case Kind::LeakyRelu: value = where(x < 0, f.alpha * x, x); break;
    case Kind::ThresholdedRelu: value = where(x > f.alpha, x, 0); break;
    case Kind::ScaledTanh: value = f.alpha * tanh(f.beta * x); break;
    case Kind::HardSigmoid: value = clamp(kHardGateSlope * x + 0.5, 0, 1); break;
    case Kind::Elu: value = where(x < 0, f.alpha * expm1OfNegative(x), x); break;
    case Kind::Softsign: value = x / (1 + abs(x)); break;
    case Kind::Softplus: value = softplus(x); break;
    case Kind::ClampedAffine: value = clamp(f.alpha * x + f.beta, 0, 1); break;
  }
}

template <class T>
HWY_INLINE Vec<T> activated(const GateActivation& f, Vec<T> x) {
  activate(f, x);
  return x;
}

/// An activation's value and derivative at one place.
template <class T>
struct ValueAndSlope {
  HWY_INLINE ValueAndSlope(const GateActivation& f, Vec<T> x) : value(activated(f, x)), slope(x) {
    findSlope(f);
  }

  /// Replaces `slope`, which holds x until then.
  HWY_NOINLINE void findSlope(const GateActivation& f) {
    const Vec<T> x = slope;
    switch (f.kind) {
      case Kind::Tanh: slope = 1 - value * value; break;
      case Kind::Relu: slope = where(x > 0, 1, 0); break;
      case Kind::Sigmoid: slope = value * (1 - value); break;
      case Kind::Affine: slope = f.alpha; break;
      case Kind::LeakyRelu: slope = where(x < 0, f.alpha, 1); break;
      case Kind::ThresholdedRelu: slope = where(x > f.alpha, 1, 0); break;
      case Kind::ScaledTanh:
        slope = f.alpha * f.beta * ValueAndSlope({Kind::Tanh}, f.beta * x).slope;
        break;
      case Kind::HardSigmoid: slope = where(abs(x) > 2.5, 0, kHardGateSlope); break;
      case Kind::Elu: slope = where(x < 0, value + f.alpha, 1); break;
      case Kind::Softsign: slope = 1 / ((1 + abs(x)) * (1 + abs(x))); break;
      case Kind::Softplus: slope = activated({Kind::Sigmoid}, x); break;
      case Kind::ClampedAffine: slope = where(value > 0 && value < 1, f.alpha, 0); break;
    }
    slope = where(abs(x) > f.limit, 0, slope);
  }

  Vec<T> value;
  Vec<T> slope;
};

/// One vector's worth of units, in any block of a row.
template <class T>
class UnitLanes {
 public:
  explicit UnitLanes(LongType units) : units_(units) {}

  bool isInside() const { return first_ < units_; }
  void advance() { first_ += Vec<T>::kLanes; }

  HWY_INLINE Vec<T> load(const T* row, int block = 0) const {
    const T* from = row + block * units_ + first_;
    if (isWhole()) return Vec<T>::load(from);

    Vec<T> value;
    loadRest(from, units_ - first_, value);
    return value;
  }

  HWY_INLINE void store(Vec<T> value, T* row, int block = 0) const {
    T* to = row + block * units_ + first_;
    if (isWhole()) {
      value.store(to);
    } else {
      storeRest(Vec<T>(value), to, units_ - first_);
    }
  }

  /// Returns the sum as well.
  HWY_INLINE Vec<T> add(Vec<T> value, T* row, int block = 0) const {
    const Vec<T> sum = load(row, block) + value;
    store(sum, row, block);
    return sum;
  }

 private:
  bool isWhole() const { return first_ + Vec<T>::kLanes <= units_; }

  static HWY_NOINLINE void loadRest(const T* from, LongType count, Vec<T>& value) {
    value = Vec<T>::load(from, count);
  }

  static HWY_NOINLINE void storeRest(const Vec<T>& value, T* to, LongType count) {
    value.store(to, count);
  }

  LongType units_;
  LongType first_ = 0;
};

template <class T>
T* rowOf(const NDArray& array, LongType row) {
  return reinterpret_cast<T*>(array.bytes()) + row * array.dims().back();
}

template <class T>
void plainRow(const GateActivation& f, const NDArray& sums, const NDArray& h, LongType row,
              LongType next) {
  for (UnitLanes<T> at(sums.dims().back()); at.isInside(); at.advance()) {
    at.store(activated(f, at.load(rowOf<T>(sums, row))), rowOf<T>(h, next));
  }
}

template <class T>
void plainRowBack(const GateActivation& f, const NDArray& sums, const NDArray& dSums,
                  const NDArray& dh, LongType row, LongType next) {
  for (UnitLanes<T> at(sums.dims().back()); at.isInside(); at.advance()) {
    const ValueAndSlope<T> h(f, at.load(rowOf<T>(sums, row)));
    at.store(at.load(rowOf<T>(dh, next)) * h.slope, rowOf<T>(dSums, row));
  }
}

template <class T>
void lstmRow(const LstmCell& cell, const T* peepholes, LstmArrays values, LongType row,
             LongType next) {
  T* sums = rowOf<T>(values.sums, row);
  const T* previous = rowOf<T>(values.c, row);
  T* cOut = rowOf<T>(values.c, next);
  T* hOut = rowOf<T>(values.h, next);

  for (UnitLanes<T> at(values.c.dims().back()); at.isInside(); at.advance()) {
    const Vec<T> before = at.load(previous);
    if (peepholes != nullptr) {
      at.add(before * at.load(peepholes, 0), sums, 0);
      at.add(before * at.load(peepholes, 1), sums, cell.forgetBlock);
    }

    const Vec<T> i = activated(cell.gate, at.load(sums, 0));
    const Vec<T> f =
        cell.couplesGates ? 1 - i : activated(cell.gate, at.load(sums, cell.forgetBlock));
    const Vec<T> g = activated(cell.candidate, at.load(sums, cell.candidateBlock));
    at.store(clamp(f * before + i * g, -cell.clip, cell.clip), cOut);
  }

  // A second loop shortens the chains of dependent instructions, so that more of them overlap.
  for (UnitLanes<T> at(values.c.dims().back()); at.isInside(); at.advance()) {
    const Vec<T> c = at.load(cOut);
    if (peepholes != nullptr) at.add(c * at.load(peepholes, 2), sums, cell.outputBlock);
    const Vec<T> o = activated(cell.gate, at.load(sums, cell.outputBlock));
    at.store(o * activated(cell.output, c), hOut);
  }
}

template <class T>
void lstmRowBack(const LstmCell& cell, const T* peepholes, LstmArrays values, LstmArrays gradients,
                 LongType row, LongType next) {
  const T* sums = rowOf<T>(values.sums, row);
  T* dSums = rowOf<T>(gradients.sums, row);

  for (UnitLanes<T> at(values.c.dims().back()); at.isInside(); at.advance()) {
    const Vec<T> c = at.load(rowOf<T>(values.c, next));
    const ValueAndSlope<T> i(cell.gate, at.load(sums, 0));
    const ValueAndSlope<T> f(cell.gate, at.load(sums, cell.forgetBlock));
    const ValueAndSlope<T> g(cell.candidate, at.load(sums, cell.candidateBlock));
    const ValueAndSlope<T> o(cell.gate, at.load(sums, cell.outputBlock));
    const ValueAndSlope<T> activatedC(cell.output, c);

    const Vec<T> dh = at.load(rowOf<T>(gradients.h, next));
    const Vec<T> dOutput = at.add(dh * activatedC.value * o.slope, dSums, cell.outputBlock);
    Vec<T> dc = at.load(rowOf<T>(gradients.c, next)) + dh * o.value * activatedC.slope;
    if (peepholes != nullptr) dc = dc + dOutput * at.load(peepholes, 2);
    dc = where(abs(c) >= cell.clip, 0, dc);

    const Vec<T> before = at.load(rowOf<T>(values.c, row));
    const bool isCoupled = cell.couplesGates;
    const Vec<T> dInput = at.add(dc * (isCoupled ? g.value - before : g.value) * i.slope, dSums, 0);
    const Vec<T> dForget =
        at.add(isCoupled ? Vec<T>(0) : dc * before * f.slope, dSums, cell.forgetBlock);
    at.add(dc * i.value * g.slope, dSums, cell.candidateBlock);

    Vec<T> dBefore = dc * (isCoupled ? 1 - i.value : f.value);
    if (peepholes != nullptr) {
      dBefore = dBefore + dInput * at.load(peepholes, 0) + dForget * at.load(peepholes, 1);
    }
    at.add(dBefore, rowOf<T>(gradients.c, row));
  }
}

/// A gate's sum, of the input's part and the state's.
template <class T>
HWY_INLINE Vec<T> gateSum(const UnitLanes<T>& at, GruArrays values, LongType row, int block) {
  return at.load(rowOf<T>(values.inputSums, row), block) +
         at.load(rowOf<T>(values.stateSums, row), block);
}

template <class T>
HWY_INLINE void storeGateSums(const UnitLanes<T>& at, Vec<T> value, GruArrays gradients,
                              LongType row, int block) {
  at.store(value, rowOf<T>(gradients.inputSums, row), block);
  at.store(value, rowOf<T>(gradients.stateSums, row), block);
}

template <class T>
void gruRow(const GruCell& cell, GruArrays values, LongType row, LongType next) {
  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    Vec<T> sum = at.load(rowOf<T>(values.inputSums, row), 2);
    if (!cell.resetsFirst) {
      const Vec<T> r = activated(cell.gate, gateSum(at, values, row, cell.resetBlock));
      sum = sum + r * at.load(rowOf<T>(values.stateSums, row), 2);
    }

    const Vec<T> u = activated(cell.gate, gateSum(at, values, row, cell.updateBlock));
    const Vec<T> before = at.load(rowOf<T>(values.h, row));
    at.store(u * before + (1 - u) * activated(cell.candidate, sum), rowOf<T>(values.h, next));
  }
}

template <class T>
void gruRowBack(const GruCell& cell, GruArrays values, GruArrays gradients, LongType row,
                LongType next) {
  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    const ValueAndSlope<T> r(cell.gate, gateSum(at, values, row, cell.resetBlock));
    const ValueAndSlope<T> u(cell.gate, gateSum(at, values, row, cell.updateBlock));
    Vec<T> sum = at.load(rowOf<T>(values.inputSums, row), 2);
    Vec<T> stateSum = 0;
    if (!cell.resetsFirst) {
      stateSum = at.load(rowOf<T>(values.stateSums, row), 2);
      sum = sum + r.value * stateSum;
    }
    const ValueAndSlope<T> c(cell.candidate, sum);

    const Vec<T> dh = at.load(rowOf<T>(gradients.h, next));
    const Vec<T> before = at.load(rowOf<T>(values.h, row));
    const Vec<T> dCandidate = dh * (1 - u.value) * c.slope;
    at.add(dh * u.value, rowOf<T>(gradients.h, row));
    at.store(dCandidate, rowOf<T>(gradients.inputSums, row), 2);
    storeGateSums(at, dh * (before - c.value) * u.slope, gradients, row, cell.updateBlock);
    if (cell.resetsFirst) continue;

    storeGateSums(at, dCandidate * stateSum * r.slope, gradients, row, cell.resetBlock);
    at.store(dCandidate * r.value, rowOf<T>(gradients.stateSums, row), 2);
  }
}

template <class T>
void gruResetRow(const GruCell& cell, GruArrays values, const NDArray& resetH, LongType row) {
  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    const Vec<T> r = activated(cell.gate, gateSum(at, values, row, cell.resetBlock));
    at.store(r * at.load(rowOf<T>(values.h, row)), rowOf<T>(resetH, row));
  }
}

template <class T>
void gruResetRowBack(const GruCell& cell, GruArrays values, GruArrays gradients,
                     const NDArray& dResetH, LongType row) {
  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    const ValueAndSlope<T> r(cell.gate, gateSum(at, values, row, cell.resetBlock));
    const Vec<T> g = at.load(rowOf<T>(dResetH, row));
    const Vec<T> before = at.load(rowOf<T>(values.h, row));
    storeGateSums(at, g * before * r.slope, gradients, row, cell.resetBlock);
    at.add(g * r.value, rowOf<T>(gradients.h, row));
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

/// Calls `body<T>(row, next)`, where T is the type of `states`.
template <class Body>
void forEachStepRow(const NDArray& states, StepRows rows, const Body& body) {
  constexpr LongType kCostOfUnit = 16;

  dispatch<RealTypes>(states.dataType(), [&]<class T>() {
    const LongType grain = grainFor(kCostOfUnit * states.dims().back());
    parallel_for(rows.count, grain, [&](LongType begin, LongType end) {
      for (LongType row = rows.first + begin; row < rows.first + end; ++row) {
        body.template operator()<T>(row, row + rows.batch);
      }
    });
  });
}

template <class T>
const T* dataOrNull(const NDArray& array) {
  return array.isEmpty() ? nullptr : array.data<T>();
}

}  // namespace

void stepPlain(const GateActivation& f, const NDArray& sums, const NDArray& h, StepRows rows) {
  forEachStepRow(h, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(plainRow<T>)(f, sums, h, row, next);
  });
}

void stepPlainBack(const GateActivation& f, const NDArray& sums, const NDArray& dSums,
                   const NDArray& dh, StepRows rows) {
  forEachStepRow(dh, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(plainRowBack<T>)(f, sums, dSums, dh, row, next);
  });
}

void stepLstm(const LstmCell& cell, const NDArray& peepholes, LstmArrays values, StepRows rows) {
  forEachStepRow(values.c, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(lstmRow<T>)(cell, dataOrNull<T>(peepholes), values, row, next);
  });
}

void stepLstmBack(const LstmCell& cell, const NDArray& peepholes, LstmArrays values,
                  LstmArrays gradients, StepRows rows) {
  forEachStepRow(values.c, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(lstmRowBack<T>)(cell, dataOrNull<T>(peepholes), values, gradients, row, next);
  });
}

void stepGru(const GruCell& cell, GruArrays values, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(gruRow<T>)(cell, values, row, next);
  });
}

void stepGruBack(const GruCell& cell, GruArrays values, GruArrays gradients, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(gruRowBack<T>)(cell, values, gradients, row, next);
  });
}

void resetGru(const GruCell& cell, GruArrays values, const NDArray& resetH, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType) {
    NDOPS_FOR_TARGET(gruResetRow<T>)(cell, values, resetH, row);
  });
}

void resetGruBack(const GruCell& cell, GruArrays values, GruArrays gradients,
                  const NDArray& dResetH, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType) {
    NDOPS_FOR_TARGET(gruResetRowBack<T>)(cell, values, gradients, dResetH, row);
  });
}

}  // namespace sd::kernels

#endif
