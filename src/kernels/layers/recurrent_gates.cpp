#include "kernels/layers/recurrent_gates.h"

#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/layers/recurrent_gates.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using Kind = GateActivation::Kind;

// libnd4j has this in float32 whatever the data.
constexpr float kHardGateSlope = 0.2F;

/// Out of line, since each cell has five activations of eleven kinds.
template <class T>
HWY_NOINLINE void activate(const GateActivation& f, Vec<T>& value) {
  const Vec<T> x = value;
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
    }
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
    const Vec<T> f = activated(cell.gate, at.load(sums, cell.forgetBlock));
    const Vec<T> g = activated(cell.candidate, at.load(sums, cell.candidateBlock));
    at.store(clamp(f * before + i * g, -cell.clip, cell.clip), cOut);
  }

  // A second loop shortens the chains of dependent instructions, so that more of them overlap.
  for (UnitLanes<T> at(values.c.dims().back()); at.isInside(); at.advance()) {
    const Vec<T> c = at.load(cOut);
    if (peepholes != nullptr) at.add(c * at.load(peepholes, 2), sums, 3);
    at.store(activated(cell.gate, at.load(sums, 3)) * activated(cell.output, c), hOut);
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
    const ValueAndSlope<T> o(cell.gate, at.load(sums, 3));
    const ValueAndSlope<T> activatedC(cell.output, c);

    const Vec<T> dh = at.load(rowOf<T>(gradients.h, next));
    const Vec<T> dOutput = at.add(dh * activatedC.value * o.slope, dSums, 3);
    Vec<T> dc = at.load(rowOf<T>(gradients.c, next)) + dh * o.value * activatedC.slope;
    if (peepholes != nullptr) dc = dc + dOutput * at.load(peepholes, 2);
    dc = where(abs(c) >= cell.clip, 0, dc);

    const Vec<T> before = at.load(rowOf<T>(values.c, row));
    const Vec<T> dInput = at.add(dc * g.value * i.slope, dSums, 0);
    const Vec<T> dForget = at.add(dc * before * f.slope, dSums, cell.forgetBlock);
    at.add(dc * i.value * g.slope, dSums, cell.candidateBlock);

    Vec<T> dBefore = dc * f.value;
    if (peepholes != nullptr) {
      dBefore = dBefore + dInput * at.load(peepholes, 0) + dForget * at.load(peepholes, 1);
    }
    at.add(dBefore, rowOf<T>(gradients.c, row));
  }
}

template <class T>
struct GruGates {
  HWY_INLINE GruGates(const UnitLanes<T>& at, const T* p, const T* q)
      : reset(activated({Kind::Sigmoid}, at.load(p, 0) + at.load(q, 0))),
        update(activated({Kind::Sigmoid}, at.load(p, 1) + at.load(q, 1))),
        stateSum(at.load(q, 2)),
        candidate(activated({Kind::Tanh}, at.load(p, 2) + reset * stateSum)) {}

  Vec<T> reset;
  Vec<T> update;
  Vec<T> stateSum;
  Vec<T> candidate;
};

template <class T>
void gruRow(GruArrays values, LongType row, LongType next) {
  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    const GruGates<T> gates(at, rowOf<T>(values.inputSums, row), rowOf<T>(values.stateSums, row));
    const Vec<T> before = at.load(rowOf<T>(values.h, row));
    at.store(gates.update * before + (1 - gates.update) * gates.candidate,
             rowOf<T>(values.h, next));
  }
}

template <class T>
void gruRowBack(GruArrays values, GruArrays gradients, LongType row, LongType next) {
  T* dp = rowOf<T>(gradients.inputSums, row);
  T* dq = rowOf<T>(gradients.stateSums, row);

  for (UnitLanes<T> at(values.h.dims().back()); at.isInside(); at.advance()) {
    const auto [r, u, stateSum, c] =
        GruGates<T>(at, rowOf<T>(values.inputSums, row), rowOf<T>(values.stateSums, row));
    const Vec<T> dh = at.load(rowOf<T>(gradients.h, next));
    const Vec<T> dCandidate = dh * (1 - u) * (1 - c * c);
    const Vec<T> dUpdate = dh * (at.load(rowOf<T>(values.h, row)) - c) * u * (1 - u);
    const Vec<T> dReset = dCandidate * stateSum * r * (1 - r);

    for (T* sums : {dp, dq}) {
      at.store(dReset, sums, 0);
      at.store(dUpdate, sums, 1);
      at.store(sums == dp ? dCandidate : dCandidate * r, sums, 2);
    }
    at.add(dh * u, rowOf<T>(gradients.h, row));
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

void stepGru(GruArrays values, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(gruRow<T>)(values, row, next);
  });
}

void stepGruBack(GruArrays values, GruArrays gradients, StepRows rows) {
  forEachStepRow(values.h, rows, [&]<class T>(LongType row, LongType next) {
    NDOPS_FOR_TARGET(gruRowBack<T>)(values, gradients, row, next);
  });
}

}  // namespace sd::kernels

#endif
