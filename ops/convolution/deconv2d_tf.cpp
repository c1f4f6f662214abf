// The gradient of conv2d's input, for an input that is known only by its shape.
#include "kernels/moving/dense.h"
#include "ops/convolution/layer.h"

namespace sd::ops {
namespace {

/// For the inputs (shape, w, values): the conv2d from images of that shape to ones like `values`.
struct ReversedConv2d {
  ReversedConv2d(const Context& block, const char* shapeName, const char* valuesName)
      : dims(readShape(block.input(0), shapeName)),
        layer({block, 2, LayerKind::Plain}, dims, block.input(1), nullptr),
        values(block.input(2)) {
    layer.checkOutput(values, valuesName);
  }

  static Dims readShape(const NDArray& shape, const char* name) {
    requireDims(name, shape, {4});
    const Dims lengths = kernels::readDims(shape);
    for (const LongType length : lengths) {
      require(length >= 0, "{} cannot hold a negative length, got {}", name, lengths);
    }
    return lengths;
  }

  Status run(const NDArray& images) const {
    layer.backwardToInput(values, images);
    return Status::OK;
  }

  Shape shape() const { return {values.dataType(), dims, values.ordering()}; }

  Dims dims;
  ConvolutionLayer layer;
  const NDArray& values;
};

void allowShapeAndFloats(OpDescriptor* op) {
  allowAnyFloats(op);
  op->setAllowedInputTypes(0, {ALL_NUMBERS});
}

}  // namespace

CUSTOM_OP_IMPL(conv2d_input_bp, 3, 1, false, 0, 9) {
  return ReversedConv2d(block, "input_shape", "grad").run(block.output(0));
}

DECLARE_SHAPE_FN(conv2d_input_bp) {
  return block.outputShapes(ReversedConv2d(block, "input_shape", "grad").shape());
}

DECLARE_TYPES(conv2d_input_bp) {
  allowShapeAndFloats(getOpDescriptor());
}

DESCRIBE_OP(conv2d_input_bp) {
  op.summary("The gradient of conv2d's x, which has the shape input_shape.");
  op.input("input_shape").indices().shaped("[4]").input("w").input("grad");
  op.output("grad_x").shaped("given by input_shape").typed("like grad");
  describeLayerArguments(op, 2);
}

CUSTOM_OP_IMPL(deconv2d_tf, 3, 1, false, 0, 9) {
  return ReversedConv2d(block, "output_shape", "x").run(block.output(0));
}

DECLARE_SHAPE_FN(deconv2d_tf) {
  return block.outputShapes(ReversedConv2d(block, "output_shape", "x").shape());
}

DECLARE_TYPES(deconv2d_tf) {
  allowShapeAndFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv2d_tf) {
  op.summary(
      "A transposed convolution to output_shape, which may be any shape that conv2d with these "
      "weights and arguments turns into the shape of x.");
  op.input("output_shape").indices().shaped("[4]").input("w").input("x");
  op.output("y").shaped("given by output_shape").typed("like x");
  describeLayerArguments(op, 2);
  op.gradient("deconv2d_tf_bp").tensorflow("Conv2DBackpropInput");
}

CUSTOM_OP_IMPL(deconv2d_tf_bp, 4, 2, false, 0, 9) {
  const ReversedConv2d call(block, "output_shape", "x");
  call.layer.backwardToWeights(block.input(3), call.values, block.output(0));
  call.layer.forward(block.input(3), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(deconv2d_tf_bp) {
  const ReversedConv2d call(block, "output_shape", "x");
  requireDims("grad", block.input(3), call.dims);
  requireTypeLike("grad", block.input(3), "x", call.values);
  return block.outputShapes(block.input(1).shape(), call.values.shape());
}

DECLARE_TYPES(deconv2d_tf_bp) {
  allowShapeAndFloats(getOpDescriptor());
}

DESCRIBE_OP(deconv2d_tf_bp) {
  op.summary("The gradients of deconv2d_tf.");
  op.input("output_shape").indices().input("w").input("x").input("grad");
  op.output("grad_w").output("grad_x");
  describeLayerArguments(op, 2);
}

}  // namespace sd::ops
