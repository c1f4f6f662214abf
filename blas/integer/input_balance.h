// Transformers have a few inputs that are a hundred times larger than the rest, and would take all
// the levels of their group. Their weights give them away, for they barely vary from output to
// output. So a weight is held as mean + gain * rest, with a mean and a gain for each input. The
// rest is quantised, and so are the inputs times their gains. The means are multiplied as floats.
#pragma once

#include <vector>

#include "blas/matrix.h"

namespace sd::blas {

class InputBalance {
 public:
  /// So many outputs tell enough about all.
  static constexpr LongType kSampledOutputs = 128;

  explicit InputBalance(LongType inputs);

  /// From the weights of some outputs, for whole groups of inputs from `first` on. Several threads
  /// may measure different inputs at once.
  void measure(LongType first, Matrix<const float> weights);

  /// Turns the weights of the inputs from `first` on into their rest.
  void toRest(LongType first, Matrix<float> weights) const;

  float weightOf(LongType input, float rest) const { return means_[input] + gains_[input] * rest; }

  const float* means() const { return means_.data(); }
  const float* gains() const { return gains_.data(); }

 private:
  std::vector<float> means_;
  std::vector<float> gains_;
};

}  // namespace sd::blas
