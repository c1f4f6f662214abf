// Images are [N, C, H, W], and their patches [N, C, kH, kW, oH, oW].
#include "kernels/windows/im2col.h"
#include "ops/convolution/geometry.h"

namespace sd::ops {
namespace {

AxisLayout nchw() {
  return AxisLayout::ofImages(2, false);
}

/// With the depth axes that the kernels expect.
NDArray deepPatches(const NDArray& patches) {
  return views::insertAxis(views::insertAxis(patches, 4), 2);
}

/// The padding mode decides only how many windows there are: the pads are always those given.
kernels::Window im2colWindow(const Context& block) {
  const Dims x = nchw().canonical(block.input(0).dims(), "x");
  const DimSpan inputs = DimSpan(x).from(2);
  const WindowArguments given(block, 2);
  const kernels::Window counted =
      given.over(inputs, given.mode > 0 ? Padding::Same : Padding::Valid);
  return given.between(inputs, outputLengths(counted), Padding::Valid);
}

/// The window that links `patches` with images of the given height and width.
kernels::Window windowOfPatches(WindowArguments arguments, const NDArray& patches, const char* name,
                                LongType height, LongType width) {
  requireRank(name, patches, 6);
  arguments.given.axes[1].kernel = patches.sizeAt(2);
  arguments.given.axes[2].kernel = patches.sizeAt(3);
  return arguments.between({1, height, width}, {1, patches.sizeAt(4), patches.sizeAt(5)},
                           Padding::Valid);
}

kernels::Window im2colGradientWindow(const Context& block) {
  const Dims x = nchw().canonical(block.input(0).dims(), "x");
  const NDArray& g = block.input(1);
  require(g.dims().first(2) == DimSpan(x).first(2),
          "grad must have the {} images and {} channels of x, got shape {}", x[0], x[1], g.dims());
  return windowOfPatches({block, 2}, g, "grad", x[3], x[4]);
}

kernels::Window col2imWindow(const Context& block) {
  WindowArguments arguments;
  for (const int k : {0, 1}) {
    arguments.given.axes[1 + k] = {
        .stride = block.intArg(k), .pad = block.intArg(2 + k), .dilation = block.intArg(6 + k)};
  }
  return windowOfPatches(arguments, block.input(0), "columns", block.intArg(4), block.intArg(5));
}

Dims col2imDims(const Context& block) {
  const Dims lengths = col2imWindow(block).along(&kernels::WindowAxis::input);
  return nchw().arranged(block.input(0).sizeAt(0), block.input(0).sizeAt(1), lengths);
}

void describeIm2colArguments(OpDescription& op) {
  describeWindow(op, 2, KernelSize::Required,
                 "1 gives as many windows as SAME does, but they still start at the given pads");
  op.floatArg("pad_value", 0);
}

void describeCol2imArguments(OpDescription& op) {
  op.intArg("stride_h").intArg("stride_w").intArg("pad_h").intArg("pad_w");
  op.intArg("height").intArg("width");
  op.intArg("dilation_h", 1).intArg("dilation_w", 1).intArg("unused", 0);
}

}  // namespace

CUSTOM_OP_IMPL(im2col, 1, 1, false, 0, 9) {
  kernels::imagesToPatches(im2colWindow(block), nchw().view(block.input(0)),
                           deepPatches(block.output(0)), block.floatArg(0, 0));
  return Status::OK;
}

DECLARE_SHAPE_FN(im2col) {
  const NDArray& x = block.input(0);
  const auto [depth, height, width] = im2colWindow(block).axes;
  return block.outputShapes(Shape(x.dataType(), {x.sizeAt(0), x.sizeAt(1), height.kernel,
                                                 width.kernel, height.output, width.output}));
}

DECLARE_TYPES(im2col) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(im2col) {
  op.summary("The cells of every window of each image.").gradient("im2col_bp");
  op.input("x").shaped("[N, C, H, W]").output("columns").shaped("[N, C, kH, kW, oH, oW]");
  describeIm2colArguments(op);
}

CUSTOM_OP_IMPL(im2col_bp, 2, 1, false, 0, 9) {
  kernels::patchesToImages(im2colGradientWindow(block), deepPatches(block.input(1)),
                           nchw().view(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(im2col_bp) {
  im2colGradientWindow(block);
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(im2col_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(im2col_bp) {
  op.summary("The gradient of im2col.");
  op.input("x").input("grad").output("grad_x");
  describeIm2colArguments(op);
}

CUSTOM_OP_IMPL(col2im, 1, 1, false, 0, 9) {
  kernels::patchesToImages(col2imWindow(block), deepPatches(block.input(0)),
                           nchw().view(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(col2im) {
  return block.outputShapes(Shape(block.input(0).dataType(), col2imDims(block)));
}

DECLARE_TYPES(col2im) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(col2im) {
  op.summary(
      "Adds the cells of windows to their pixels in images of zeros: the adjoint of im2col.");
  op.input("columns").shaped("[N, C, kH, kW, oH, oW]");
  op.output("y").shaped("[N, C, height, width]").gradient("col2im_bp");
  describeCol2imArguments(op);
}

CUSTOM_OP_IMPL(col2im_bp, 2, 1, false, 0, 9) {
  kernels::imagesToPatches(col2imWindow(block), nchw().view(block.input(1)),
                           deepPatches(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(col2im_bp) {
  requireDims("grad", block.input(1), col2imDims(block));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(col2im_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(col2im_bp) {
  op.summary("The gradient of col2im.");
  op.input("columns").input("grad").output("grad_columns");
  describeCol2imArguments(op);
}

}  // namespace sd::ops
