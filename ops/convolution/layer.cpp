#include "ops/convolution/layer.h"

#include "blas/convolution/depthwise.h"
#include "kernels/reducing/reduce.h"

namespace sd::ops {
namespace {

/// The window arguments, with each kernel size that is not positive taken from the weights.
WindowArguments withKernelOf(WindowArguments arguments, DimSpan kernel) {
  for (int k = 0; k < kernels::kSpatialAxes; ++k) {
    LongType& size = arguments.given.axes[k].kernel;
    if (size <= 0) size = kernel[k];
  }
  return arguments;
}

ConvolutionLayer layerOf(const Context& block, const LayerArguments& arguments, bool hasBias) {
  const NDArray& x = block.input(0);
  requireTypeLike("w", block.input(1), "x", x);
  return {arguments, x.dims(), block.input(1), hasBias ? &block.input(2) : nullptr};
}

struct LayerGradientCall {
  LayerGradientCall(const Context& block, const LayerArguments& arguments)
      : hasBias(block.width() > 3),
        layer(layerOf(block, arguments, hasBias)),
        g(block.input(hasBias ? 3 : 2)) {
    layer.checkOutput(g);
  }

  bool hasBias;
  ConvolutionLayer layer;
  const NDArray& g;
};

}  // namespace

LayerArguments::LayerArguments(const Context& block, int spatialRank, LayerKind layerKind,
                               int formatsIndex)
    : kind(layerKind),
      images(AxisLayout::ofImages(spatialRank, block.intArg(formatsIndex, 0) != 0)),
      weights(AxisLayout::ofWeights(spatialRank, block.intArg(formatsIndex + 1, 0))),
      allowsHelpers(block.helpersAllowed()) {}

LayerArguments::LayerArguments(const Context& block, int spatialRank, LayerKind layerKind)
    : LayerArguments(block, spatialRank, layerKind, WindowArguments::countFor(spatialRank)) {
  window = WindowArguments(block, spatialRank);
}

LayerArguments LayerArguments::pointwise(const Context& block, int formatsIndex) {
  return {block, 2, LayerKind::Plain, formatsIndex};
}

ConvolutionLayer::ConvolutionLayer(const LayerArguments& arguments, DimSpan xDims, const NDArray& w,
                                   const NDArray* bias, const char* weightsName)
    : kind_(arguments.kind),
      images_(arguments.images),
      weightLayout_(arguments.weights),
      weightsName_(weightsName),
      w_(w),
      bias_(bias) {
  const Dims x = images_.canonical(xDims, "x");
  const Dims weights = weightLayout_.canonical(w.dims(), weightsName);
  const WindowArguments given = withKernelOf(arguments.window, DimSpan(weights).from(2));

  // A transposed layer is a plain one run backwards, from its output to its input.
  const bool isTransposed = kind_ == LayerKind::Transposed;
  const kernels::Window window = isTransposed ? given.under(DimSpan(x).from(2), given.validOrSame())
                                              : given.over(DimSpan(x).from(2), given.anyPadding());
  convolution_ = {.window = window, .allowsHelpers = arguments.allowsHelpers};

  const Dims kernel = window.along(&kernels::WindowAxis::kernel);
  requireDims(weightsName, w,
              isTransposed ? weightLayout_.arranged(x[1], weights[1], kernel)
                           : weightLayout_.arranged(weights[0], x[1], kernel));

  LongType channels = weights[isTransposed ? 1 : 0];
  if (kind_ == LayerKind::Depthwise) channels = checkedProduct(channels, x[1]);
  outputDims_ = images_.arranged(
      x[0], channels,
      window.along(isTransposed ? &kernels::WindowAxis::input : &kernels::WindowAxis::output));

  if (bias != nullptr) {
    require(bias->rankOf() <= 2 && bias->lengthOf() == channels,
            "bias must be a vector of {} elements, one for each output channel, got shape {}",
            channels, bias->dims());
  }
}

void ConvolutionLayer::checkOutput(const NDArray& g, const char* name) const {
  requireDims(name, g, outputDims_);
  requireTypeLike(name, g, weightsName_, w_);
}

void ConvolutionLayer::forward(const NDArray& x, const NDArray& y) const {
  if (y.isEmpty()) return;

  const NDArray vector = bias_ != nullptr ? views::reshape(*bias_, {bias_->lengthOf()}) : NDArray();
  const NDArray* bias = bias_ != nullptr ? &vector : nullptr;

  auto apply = &blas::convolve;
  if (kind_ == LayerKind::Transposed) apply = &blas::convolveTransposed;
  if (kind_ == LayerKind::Depthwise) apply = &blas::depthwise::convolve;
  apply(convolution_, images_.view(x), weightLayout_.view(w_), bias, images_.view(y));
}

void ConvolutionLayer::backward(const NDArray& x, const NDArray& g, const NDArray& dx,
                                const NDArray& dw, const NDArray* dbias) const {
  const NDArray gradient = images_.view(g);
  if (dbias != nullptr && !dbias->isEmpty()) {
    kernels::reduce(kernels::Fold::Sum, gradient, AxisSet::of({0, 2, 3, 4}, 5), *dbias);
  }

  if (kind_ == LayerKind::Plain) {
    backwardToInput(g, dx);
    backwardToWeights(x, g, dw);
  } else if (kind_ == LayerKind::Transposed) {
    blas::convolve(convolution_, gradient, weightLayout_.view(w_), nullptr, images_.view(dx));
    blas::correlateImages(convolution_, gradient, images_.view(x), weightLayout_.view(dw));
  } else {
    blas::depthwise::differentiate(convolution_.window, images_.view(x), weightLayout_.view(w_),
                                   gradient, images_.view(dx), weightLayout_.view(dw));
  }
}

void ConvolutionLayer::backwardToInput(const NDArray& g, const NDArray& dx) const {
  blas::convolveTransposed(convolution_, images_.view(g), weightLayout_.view(w_), nullptr,
                           images_.view(dx));
}

void ConvolutionLayer::backwardToWeights(const NDArray& x, const NDArray& g,
                                         const NDArray& dw) const {
  blas::correlateImages(convolution_, images_.view(x), images_.view(g), weightLayout_.view(dw));
}

Status runLayer(Context& block, const LayerArguments& arguments) {
  layerOf(block, arguments, block.width() > 2).forward(block.input(0), block.output(0));
  return Status::OK;
}

ShapeList* layerShape(Context& block, const LayerArguments& arguments, char order) {
  const ConvolutionLayer layer = layerOf(block, arguments, block.width() > 2);
  return block.outputShapes(Shape(block.input(1).dataType(), layer.outputDims(), order));
}

void describeLayer(OpDescription& op, int spatialRank, const char* weightsShape) {
  const ImageShapes& images = ImageShapes::of(spatialRank);
  op.input("x").shaped(images.input).input("w").shaped(weightsShape);
  op.optionalInput("bias").shaped("M elements").output("y").shaped(images.convolved);
}

Status runLayerGradient(Context& block, const LayerArguments& arguments) {
  const LayerGradientCall call(block, arguments);
  call.layer.backward(block.input(0), call.g, block.output(0), block.output(1),
                      call.hasBias ? &block.output(2) : nullptr);
  return Status::OK;
}

ShapeList* layerGradientShapes(Context& block, const LayerArguments& arguments) {
  const LayerGradientCall call(block, arguments);
  ShapeList* shapes = block.outputShapes(block.input(0).shape(), block.input(1).shape());
  if (call.hasBias) shapes->push_back(block.input(2).shape().dense(call.g.dataType()));
  return shapes;
}

void describeLayerGradient(OpDescription& op) {
  op.input("x").input("w").optionalInput("bias").input("grad");
  op.output("grad_x").output("grad_w").optionalOutput("grad_bias").typed("like x");
}

void describeLayerFormats(OpDescription& op) {
  describeDataFormat(op);
  op.intArg("weights_format", 0).about("0, 1 or 2: which of their three shapes the weights have");
}

void describeLayerArguments(OpDescription& op, int spatialRank, const char* paddingModes) {
  describeWindow(op, spatialRank, KernelSize::FromWeights, paddingModes);
  describeLayerFormats(op);
}

}  // namespace sd::ops
