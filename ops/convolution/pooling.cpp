#include "ops/convolution/pooling.h"

namespace sd::ops {

PoolingCall::PoolingCall(const Context& block, int spatialRank, PoolingKind kind, const NDArray* g)
    : block_(block),
      channelsLast_(block.intArg(WindowArguments::countFor(spatialRank) + 1, 0) != 0),
      layout_(AxisLayout::ofImages(spatialRank, channelsLast_)),
      xDims_(layout_.canonical(block.input(0).dims(), "x")),
      pooling_{kind, {}} {
  const WindowArguments given(block, spatialRank);
  const DimSpan inputs = DimSpan(xDims_).from(2);
  if (g == nullptr) {
    pooling_.window = given.over(inputs, given.validOrSame());
  } else {
    const Dims outputs = DimSpan(layout_.canonical(g->dims(), "grad")).from(2);
    requireDims("grad", *g, layout_.arranged(xDims_[0], xDims_[1], outputs));
    requireTypeLike("grad", *g, "x", block.input(0));
    pooling_.window = given.between(inputs, outputs, given.validOrSame());
  }

  const LongType own = block.intArg(WindowArguments::countFor(spatialRank), 0);
  if (kind == PoolingKind::Mean && own != 0) {
    pooling_.kind = own == 1 ? PoolingKind::PaddedMean : PoolingKind::Sum;
  } else if (kind == PoolingKind::Norm) {
    require(own >= 1, "pnorm must be at least 1, got {}", own);
    pooling_.exponent = own;
  }
}

PoolingCall::PoolingCall(const Context& block, int spatialRank, PoolingKind kind)
    : PoolingCall(block, spatialRank, kind, nullptr) {}

PoolingCall PoolingCall::ofGradient(const Context& block, int spatialRank, PoolingKind kind) {
  return {block, spatialRank, kind, &block.input(1)};
}

Shape PoolingCall::outputShape() const {
  const Dims dims = layout_.arranged(xDims_[0], xDims_[1], outputLengths(pooling_.window));
  return {inputShape().dataType(), dims, inputShape().order()};
}

Status PoolingCall::run() const {
  kernels::pool(pooling_, layout_.view(block_.input(0)), layout_.view(block_.output(0)));
  return Status::OK;
}

Status PoolingCall::runGradient() const {
  kernels::poolGradient(pooling_, layout_.view(block_.input(0)), layout_.view(block_.input(1)),
                        layout_.view(block_.output(0)));
  return Status::OK;
}

void PoolingCall::locateMaxima(const NDArray& positions) const {
  const kernels::Window& window = pooling_.window;
  kernels::locateMaxima(window, layout_.view(block_.input(0)), layout_.view(block_.output(0)),
                        channelsLast_ ? 1 : window.inputPixels(), channelsLast_ ? xDims_[1] : 1,
                        layout_.view(positions));
}

void describePooling(OpDescription& op, int spatialRank, PoolingKind kind) {
  const ImageShapes& images = ImageShapes::of(spatialRank);
  op.input("x").shaped(images.input).output("y").shaped(images.pooled);
  describePoolingArguments(op, spatialRank, kind);
}

void describePoolingGradient(OpDescription& op, int spatialRank, PoolingKind kind) {
  op.input("x").input("grad").output("grad_x");
  describePoolingArguments(op, spatialRank, kind);
}

void describePoolingArguments(OpDescription& op, int spatialRank, PoolingKind kind) {
  describeWindow(op, spatialRank, KernelSize::Required, kValidOrSame);
  if (kind == PoolingKind::Norm) {
    op.intArg("pnorm", 2).about("the p of the norm, at least 1");
  } else if (kind == PoolingKind::Mean) {
    op.intArg("divisor_mode", 0);
    op.about("0 counts the cells inside the image, 1 the padding too, and 2 gives the sum");
  } else {
    op.intArg("unused", 0);
  }
  describeDataFormat(op);
}

}  // namespace sd::ops
