// The weights that go before and after a Fourier transform: windows, and mel filters.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/moving/dense.h"
#include "ops/signal/signal_checks.h"

namespace sd::ops {
namespace {

DataType weightType(const Context& block) {
  const DataType type = block.dtypeArg(0, FLOAT32);
  require(isFloat(type) || isInteger(type), "dtype must be a number's, got {}", type);
  return type;
}

class MelFilters {
 public:
  explicit MelFilters(const Context& block)
      : filters_(positiveInteger("filters", block.input(0))),
        length_(positiveInteger("fft_length", block.input(1))),
        rate_(positiveInteger("sample_rate", block.input(2))),
        lowest_(soleNumber<double>("low_hertz", block.input(3))),
        highest_(soleNumber<double>("high_hertz", block.input(4))) {
    require(0 <= lowest_ && lowest_ <= highest_ && highest_ <= rate_ / 2.0,
            "the band must lie within [0, {}] hertz, got [{}, {}]", rate_ / 2.0, lowest_, highest_);
  }

  Dims dims() const { return {length_ / 2 + 1, filters_}; }

  /// Into zeros.
  void write(double* weights) const {
    for (LongType filter = 0; filter < filters_; ++filter) {
      const LongType first = cornerAt(filter);
      const LongType peak = cornerAt(filter + 1);
      const LongType last = cornerAt(filter + 2);
      const auto weightOf = [&](LongType bin) -> double& {
        return weights[bin * filters_ + filter];
      };

      for (LongType bin = first; bin < peak; ++bin)
        weightOf(bin) = 1.0 * (bin - first) / (peak - first);
      for (LongType bin = peak + 1; bin < last; ++bin)
        weightOf(bin) = 1.0 * (last - bin) / (last - peak);
      weightOf(peak) = 1;
    }
  }

 private:
  /// The bin of a triangle's corner. The corners are evenly spaced in log(700 + hertz).
  LongType cornerAt(LongType index) const {
    const double ratio = (700 + highest_) / (700 + lowest_);
    const double hertz = (700 + lowest_) * std::pow(ratio, index / (filters_ + 2.0)) - 700;
    return std::clamp<LongType>(convertElement<LongType>((length_ + 1.0) * hertz / rate_), 0,
                                length_ / 2);
  }

  LongType filters_;
  LongType length_;
  LongType rate_;
  double lowest_;
  double highest_;
};

}  // namespace

CUSTOM_OP_IMPL(cosine_window, 1, 1, false, -1, 0) {
  const kernels::DenseOutput window(block.output(0), DOUBLE);
  const LongType size = window.array().lengthOf();
  const LongType period = block.boolArg(0, true) ? size : size - 1;

  double* weights = window.data<double>();
  for (LongType n = 0; n < size; ++n) {
    // A symmetric window of one sample is its own middle.
    const double angle = std::numbers::pi * (period > 0 ? 2.0 * n / period : 1);
    weights[n] = 0;
    for (int k = 0; k < block.numT(); ++k) {
      weights[n] += (k % 2 == 0 ? 1 : -1) * block.floatArg(k) * std::cos(k * angle);
    }
  }
  window.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(cosine_window) {
  const auto size = soleNumber<LongType>("size", block.input(0));
  require(size >= 0, "size must not be negative, got {}", size);
  return block.outputShapes(Shape::vector(weightType(block), size));
}

DECLARE_TYPES(cosine_window) {
  getOpDescriptor()->setAllowedInputTypes({ALL_INTS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(cosine_window) {
  op.summary("a0 - a1 cos(t) + a2 cos(2 t) and so on, while t goes from 0 to 2 pi.");
  op.input("size").indices().shaped("one number").floatArgs("coefficients");
  op.about("0.5, 0.5 for Hann; 0.54, 0.46 for Hamming; 0.42, 0.5, 0.08 for Blackman");
  op.boolArg("periodic", true).about("t stops a step short of 2 pi").dtypeArg("dtype", FLOAT32);
  op.output("window").shaped("[size]").typed("by dtype");
  op.onnx("HannWindow").onnx("HammingWindow").onnx("BlackmanWindow");
}

CUSTOM_OP_IMPL(mel_weight_matrix, 5, 1, false, 0, 0) {
  const kernels::DenseOutput weights(block.output(0), DOUBLE);
  weights.array().nullify();
  MelFilters(block).write(weights.data<double>());
  weights.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(mel_weight_matrix) {
  return block.outputShapes(Shape(weightType(block), MelFilters(block).dims()));
}

DECLARE_TYPES(mel_weight_matrix) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(mel_weight_matrix) {
  op.summary(
      "Triangles of height 1 on whole bins, evenly spaced on the mel scale, by which to multiply "
      "one-sided spectra. Each input is one number.");
  op.input("filters").indices().input("fft_length").indices().input("sample_rate").indices();
  op.input("low_hertz").input("high_hertz").dtypeArg("dtype", FLOAT32);
  op.output("weights").shaped("[fft_length / 2 + 1, filters]").typed("by dtype");
  op.onnx("MelWeightMatrix");
}

}  // namespace sd::ops
