// One direction of an LSTM, with all that any of the LSTM ops can ask for.
#pragma once

#include "ops/recurrent/recurrence.h"

namespace sd::ops::recurrent {

/// The operands of one direction, or their gradients. All beyond the layer's may be left out.
struct LstmOperands {
  Layer layer;
  NDArray c0;
  NDArray peepholes;
  NDArray projection;
};

struct LstmSettings {
  kernels::LstmCell cell;
  double forgetBias = 0;
  double projectionClip = std::numeric_limits<double>::infinity();
};

/// A limit that is not positive is none.
inline double clipLimit(double limit) {
  return limit > 0 ? limit : std::numeric_limits<double>::infinity();
}

/// The gradients of an LSTM's results. Any may be left out.
struct LstmResultGradients {
  NDArray h = {};
  NDArray c = {};
  NDArray hLast = {};
  NDArray cLast = {};
  NDArray sums = {};
};

/// Runs on construction. The sums then hold all that the activations were applied to.
class Lstm : public Recurrence {
 public:
  /// A projection takes no window.
  Lstm(const LstmOperands& operands, const LstmSettings& settings, Window window = {});

  const NDArray& c() const { return c_; }

  /// Those of peepholes and a projection that were left out are left out too.
  LstmOperands differentiate(const LstmResultGradients& incoming) const;

 private:
  bool projects() const { return !projection_.isEmpty(); }
  kernels::LstmArrays values() const { return {sums(), unprojected_, c_}; }
  NDArray peepholeGradients(const NDArray& dSums) const;

  LstmSettings settings_;
  NDArray peepholes_;
  NDArray projection_;
  NDArray c_;

  /// The same as h if there is no projection.
  NDArray unprojected_;
};

}  // namespace sd::ops::recurrent
