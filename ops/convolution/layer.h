// One convolution of any kind: its checks, its result and its gradients.
#pragma once

#include "blas/convolution.h"
#include "ops/convolution/geometry.h"

/// A layer with the LayerArguments ARGUMENTS. The body of the description follows.
#define LAYER_OP_IMPL(NAME, IARGS, ARGUMENTS)                       \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, IARGS) {                     \
    return runLayer(block, ARGUMENTS);                              \
  }                                                                 \
  DECLARE_SHAPE_FN(NAME) {                                          \
    return layerShape(block, ARGUMENTS, block.input(0).ordering()); \
  }                                                                 \
  DECLARE_TYPES(NAME) {                                             \
    allowAnyFloats(getOpDescriptor());                              \
  }                                                                 \
  DESCRIBE_OP(NAME)

#define LAYER_GRADIENT_OP_IMPL(NAME, IARGS, ARGUMENTS) \
  CUSTOM_OP_IMPL(NAME, 3, 2, false, 0, IARGS) {        \
    return runLayerGradient(block, ARGUMENTS);         \
  }                                                    \
  DECLARE_SHAPE_FN(NAME) {                             \
    return layerGradientShapes(block, ARGUMENTS);      \
  }                                                    \
  DECLARE_TYPES(NAME) {                                \
    allowAnyFloats(getOpDescriptor());                 \
  }                                                    \
  DESCRIBE_OP(NAME)

namespace sd::ops {

enum class LayerKind { Plain, Transposed, Depthwise };

/// A window, then data_format and weights_format.
struct LayerArguments {
  LayerArguments(const Context& block, int spatialRank, LayerKind layerKind);

  /// A 1x1 kernel on images.
  static LayerArguments pointwise(const Context& block, int formatsIndex);

  LayerKind kind;
  WindowArguments window;
  AxisLayout images;
  AxisLayout weights;
  bool allowsHelpers;

 private:
  LayerArguments(const Context& block, int spatialRank, LayerKind layerKind, int formatsIndex);
};

class ConvolutionLayer {
 public:
  /// Throws unless the arrays fit the arguments and each other. `w` and `bias` are borrowed.
  ConvolutionLayer(const LayerArguments& arguments, DimSpan xDims, const NDArray& w,
                   const NDArray* bias, const char* weightsName = "w");

  const Dims& outputDims() const { return outputDims_; }

  /// Throws unless `g` is like the output.
  void checkOutput(const NDArray& g, const char* name = "grad") const;

  void forward(const NDArray& x, const NDArray& y) const;

  /// `dbias` is null for a layer without a bias.
  void backward(const NDArray& x, const NDArray& g, const NDArray& dx, const NDArray& dw,
                const NDArray* dbias) const;

  /// The dx of a plain layer, which needs no x.
  void backwardToInput(const NDArray& g, const NDArray& dx) const;

  /// The dw of a plain layer.
  void backwardToWeights(const NDArray& x, const NDArray& g, const NDArray& dw) const;

 private:
  LayerKind kind_;
  AxisLayout images_;
  AxisLayout weightLayout_;
  const char* weightsName_;
  blas::Convolution convolution_;
  Dims outputDims_;
  const NDArray& w_;
  const NDArray* bias_;
};

// The parts of an op with the inputs (x, w, bias?), and of its gradient with (x, w, bias?, grad).

Status runLayer(Context& block, const LayerArguments& arguments);
ShapeList* layerShape(Context& block, const LayerArguments& arguments, char order);
void describeLayer(OpDescription& op, int spatialRank, const char* weightsShape);

Status runLayerGradient(Context& block, const LayerArguments& arguments);
ShapeList* layerGradientShapes(Context& block, const LayerArguments& arguments);
void describeLayerGradient(OpDescription& op);

inline constexpr const char* kAnyPadding = "0 for the given pads, 1 for SAME, 2 for causal";
inline constexpr const char* kDepthwiseWeights = "[kH, kW, C, m], [m, C, kH, kW] or [m, kH, kW, C]";

void describeLayerFormats(OpDescription& op);
void describeLayerArguments(OpDescription& op, int spatialRank,
                            const char* paddingModes = kAnyPadding);

}  // namespace sd::ops
