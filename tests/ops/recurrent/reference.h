// Recurrent cells written out on plain numbers, to compare the ops with.
#pragma once

#include <algorithm>

#include "harness/op_test.h"

namespace sd::test {

inline double logistic(double x) {
  return 1 / (1 + std::exp(-x));
}

/// Small enough that the gates do not saturate.
inline NDArray sampleWeights(Sampler& s, DimSpan dims) {
  return s.data(dims, -0.5, 0.5);
}

/// An LSTM of one unit and one input. Gates come in the order input, forget, candidate, output.
struct ScalarLstm {
  void step(double x) {
    const auto sum = [&](int gate) { return x * wx[gate] + h * wh[gate] + b[gate]; };
    i = logistic(sum(0) + c * peepholes[0]);
    f = logistic(sum(1) + c * peepholes[1] + forgetBias);
    g = std::tanh(sum(2));
    c = std::clamp(f * c + i * g, -clip, clip);
    o = logistic(sum(3) + c * peepholes[2]);
    h = o * std::tanh(c);
  }

  static NDArray array(DimSpan dims, const std::vector<double>& values) {
    return {'c', dims, values, DOUBLE};
  }

  std::vector<double> wx = {0.5, -0.3, 0.8, 0.2};
  std::vector<double> wh = {0.1, 0.4, -0.6, 0.7};
  std::vector<double> b = {0.2, 0.1, -0.1, 0.3};
  std::vector<double> peepholes = {0.3, -0.2, 0.6};
  double forgetBias = 0;
  double clip = kInf;
  double h = 0.25;
  double c = -0.5;
  double i = 0;
  double f = 0;
  double g = 0;
  double o = 0;
};

}  // namespace sd::test
