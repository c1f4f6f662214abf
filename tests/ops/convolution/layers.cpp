#include "ops/convolution/layers.h"

namespace sd::test {
namespace {

/// The arrays on both sides of the window, and the weights between them.
struct LayerArrays {
  template <class Make>
  LayerArrays(LayerForm form, const LayerCase& layer, const Make& make)
      : under(make(layer.window.inputDims(layer.images, layer.channels))),
        w(make(layer.window.kernelDims(layer.filters, layer.channels))),
        over(make(layer.window.outputDims(
            layer.images, layer.filters * (form == LayerForm::Depthwise ? layer.channels : 1)))),
        x(form == LayerForm::Transposed ? over : under),
        y(form == LayerForm::Transposed ? under : over) {}

  NDArray under;
  NDArray w;
  NDArray over;
  const NDArray& x;
  const NDArray& y;
};

double* planeAt(const NDArray& array, LongType first, LongType second) {
  return array.data<double>() + first * array.strideAt(0) + second * array.strideAt(1);
}

/// A convolution and its gradients are the three derivatives of one sum, Σ under · w · over.
void addDerivatives(LayerForm form, const LayerCase& layer, const LayerArrays& at,
                    const LayerArrays& slopes) {
  const std::vector<WindowLink> links = layer.window.links();
  for (LongType image = 0; image < layer.images; ++image) {
    for (LongType c = 0; c < layer.channels; ++c) {
      for (LongType filter = 0; filter < layer.filters; ++filter) {
        const LongType m = form == LayerForm::Depthwise ? c * layer.filters + filter : filter;
        const double* under = planeAt(at.under, image, c);
        const double* w = planeAt(at.w, filter, c);
        const double* over = planeAt(at.over, image, m);
        double* underSlopes = planeAt(slopes.under, image, c);
        double* wSlopes = planeAt(slopes.w, filter, c);
        double* overSlopes = planeAt(slopes.over, image, m);

        for (const auto [input, tap, output] : links) {
          underSlopes[input] += w[tap] * over[output];
          wSlopes[tap] += under[input] * over[output];
          overSlopes[output] += under[input] * w[tap];
        }
      }
    }
  }
}

/// Adds `bias` to y, and returns its gradient.
NDArray applyBias(const NDArray& bias, const NDArray& y, const NDArray& g) {
  NDArray slopes = f64.zeros(bias.dims());
  const LongType pixels = productOf(y.dims().from(2));
  for (LongType k = 0; k < y.lengthOf(); ++k) {
    const LongType channel = k / pixels % bias.lengthOf();
    y.data<double>()[k] += bias.data<double>()[channel];
    slopes.data<double>()[channel] += g.data<double>()[k];
  }
  return slopes;
}

}  // namespace

void expectPlainSums(const std::string& op, LayerForm form, const LayerCase& layer) {
  const LayerArrays given(form, layer, wholeNumbers);
  const LayerArrays sums(form, layer, [](DimSpan dims) { return f64.zeros(dims); });
  addDerivatives(form, layer, given, sums);
  const NDArray bias = wholeNumbers({given.y.sizeAt(1)});
  const NDArray biasSlopes = applyBias(bias, sums.y, given.y);

  for (const DataType type : {FLOAT32, DOUBLE}) {
    for (const auto& [data, weights] : {std::pair(0, 0), {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}}) {
      Call call = {.inputs = {inDataFormat(given.x, data, type),
                              inWeightsFormat(given.w, weights, type), bias.cast(type)},
                   .ints = layer.window.arguments({data, weights})};
      SCOPED_TRACE(textOf(call));
      ASSERT_TRUE(isEqual(run(op, call), inDataFormat(sums.y, data, type)));

      call.inputs.push_back(inDataFormat(given.y, data, type));
      const Arrays gradients = runAll(op + "_bp", call);
      ASSERT_TRUE(isEqual(gradients.at(0), inDataFormat(sums.x, data, type)));
      ASSERT_TRUE(isEqual(gradients.at(1), inWeightsFormat(sums.w, weights, type)));
      ASSERT_TRUE(isEqual(gradients.at(2), biasSlopes.cast(type)));
    }
  }
}

void addLayerSamples(Sampler& s, LayerForm form, const LayerCase& layer) {
  const LayerArrays arrays(form, layer, [&](DimSpan dims) { return s.data(dims); });
  for (const LongType format : {0, 1}) {
    Call call = {.inputs = {inDataFormat(arrays.x, format, s.type),
                            inWeightsFormat(arrays.w, format, s.type)},
                 .ints = layer.window.arguments({format, format})};
    if (format == 0) call.inputs.push_back(s.data({arrays.y.sizeAt(1)}));
    s.add(std::move(call));
  }
}

}  // namespace sd::test
