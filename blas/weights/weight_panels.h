#pragma once

#include "blas/weights.h"
#include "blas/weights/weight_kernels.h"

namespace sd::blas {

/// Float weights as [panel, input, column], with zeros past the last output.
struct WeightPanels {
  LongType width() const { return kernels->panelColumns; }
  LongType count() const { return divideRoundingUp(outputs, width()); }
  LongType rowBytes() const { return width() * (format == WeightFormat::Float32 ? 4 : 2); }
  LongType panelBytes() const { return inputs * rowBytes(); }

  std::byte* at(LongType panel, LongType input) const {
    return data + panel * panelBytes() + input * rowBytes();
  }

  const WeightKernels::OfFormat& ownKernels() const {
    return kernels->formats[static_cast<int>(format)];
  }

  const WeightKernels* kernels;
  WeightFormat format;
  LongType inputs;
  LongType outputs;
  std::byte* data;
};

/// As Weights::multiply.
void multiplyByWeights(Matrix<const float> x, const WeightPanels& w, const float* bias,
                       Matrix<float> y, Epilogue epilogue);

}  // namespace sd::blas
