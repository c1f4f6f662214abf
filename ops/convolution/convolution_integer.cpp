// Convolutions of bytes, with exact sums.
#include "blas/byte_convolution.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "ops/common/quantised.h"
#include "ops/convolution/filters.h"

namespace sd::ops {
namespace {

/// The op convolution of two inputs, each with a zero point.
class ByteConvolution {
 public:
  struct Positions {
    int levels;
    int zeroPoint;
  };

  ByteConvolution(const Context& block, Positions x, Positions w)
      : x_(block.input(x.levels)), w_(block.input(w.levels)), groups_(block.intArg(0, 1)) {
    // Either may be signed.
    const NDArray filters(nullptr, w_.shape().dense(x_.dataType()));
    const LongType channels = checkFilters(x_, filters, nullptr, groups_, false);
    window_ = ListedWindow(w_.dims().from(2), intsFrom(block, 2), autoPadArg(block, 1))
                  .over(x_.dims().from(2));
    dims_ = imageDims(x_.sizeAt(0), channels, outputLengths(window_), x_.rankOf() - 2);

    if (const NDArray* given = zeroPointOf(block, x.zeroPoint, "x_zero_point", x_)) {
      xZeroPoint_ = forWholeArray("x_zero_point", *given);
    }
    if (const NDArray* given = zeroPointOf(block, w.zeroPoint, "w_zero_point", w_)) {
      wZeroPoint_ = alongAxis("w_zero_point", *given, w_.dims(), 0);
    }
  }

  const Dims& dims() const { return dims_; }

  /// Fills `y`, which is int32.
  void sumInto(const NDArray& y) const {
    if (y.isEmpty()) return;
    if (w_.isEmpty()) return y.nullify();

    const LongType filters = w_.sizeAt(0);
    PoolVector<int> zeroPoints(filters);
    for (LongType k = 0; k < filters && !wZeroPoint_.isEmpty(); ++k) {
      zeroPoints[k] = wZeroPoint_.e<int>(k % wZeroPoint_.lengthOf());
    }

    const auto rows = [&](LongType first, LongType count) {
      return views::slice(w_, 0, first, count);
    };
    const auto packed = blas::packFilters({.shape = w_.shape(),
                                           .groups = groups_,
                                           .zeroPoints = zeroPoints,
                                           .hasUnitSteps = blas::hasUnitSteps(window_),
                                           .lifetime = blas::Lifetime::OneCall,
                                           .rows = rows});

    const kernels::DenseOutput dense(y, INT32);
    const LongType pixels = window_.outputPixels();
    const kernels::Plane channels = kernels::densePlane(dense.array().bytes(), INT32, {1, pixels});
    const auto store = [&](LongType top, LongType left, const kernels::SumRows& sums) {
      for (LongType done = 0; done < sums.extent.rows;) {
        const LongType image = (top + done) / pixels;
        const LongType pixel = (top + done) % pixels;
        const LongType count = std::min(sums.extent.rows - done, pixels - pixel);
        kernels::copyPlane(sums.plane().from(done, 0).transposed(),
                           channels.from(image * filters + left, pixel),
                           {sums.extent.columns, count});
        done += count;
      }
    };
    packed->convolve(window_, {x_, 1, xZeroPoint_.isEmpty() ? 0 : xZeroPoint_.e<int>(0)}, store);
    dense.commit();
  }

 private:
  const NDArray& x_;
  const NDArray& w_;
  LongType groups_;
  kernels::Window window_;
  Dims dims_;
  NDArray xZeroPoint_;
  NDArray wZeroPoint_;
};

ByteConvolution integerConvolutionOf(const Context& block) {
  return {block, {0, 2}, {1, 3}};
}

struct QuantisedConvolution {
  explicit QuantisedConvolution(const Context& block)
      : convolution(block, {0, 2}, {3, 5}),
        requantisation{forWholeArray("x_scale", block.input(1)),
                       alongAxis("w_scale", block.input(4), convolution.dims(), 1),
                       forWholeArray("y_scale", block.input(6)),
                       forWholeArray("y_zero_point", block.input(7))} {
    if (block.width() > 8) bias = alongAxis("bias", block.input(8), convolution.dims(), 1);
  }

  ByteConvolution convolution;
  Requantisation requantisation;
  NDArray bias;
};

constexpr const char* kByteFilters = "[M, C / groups] and the kernel's axes";
constexpr const char* kForEachFilter = "one number or [M]";

OpDescription& describeByteConvolution(OpDescription& op) {
  op.intArg("groups", 1).about("as in convolution");
  describeAutoPad(op);
  op.intArgs("window").about(kWindowLists);
  return op.output("y").shaped("[N, M] and the spatial axes");
}

}  // namespace

CUSTOM_OP_IMPL(convolution_integer, 2, 1, false, 0, -2) {
  integerConvolutionOf(block).sumInto(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(convolution_integer) {
  return block.outputShapes(Shape(INT32, integerConvolutionOf(block).dims()));
}

DECLARE_TYPES(convolution_integer) {
  getOpDescriptor()->setAllowedInputTypes({INT8, UINT8})->setAllowedOutputTypes(INT32);
}

DESCRIBE_OP(convolution_integer) {
  op.summary("The exact convolution of x and w, each minus its zero point. Padding adds nothing.");
  op.input("x").shaped(kAnyImages).input("w").shaped(kByteFilters);
  op.optionalInput("x_zero_point").shaped("one number").about("may be empty for 0");
  op.optionalInput("w_zero_point").shaped(kForEachFilter);
  describeByteConvolution(op).typed("int32").onnx("ConvInteger");
}

CUSTOM_OP_IMPL(quantized_convolution, 8, 1, false, 0, -2) {
  const QuantisedConvolution call(block);
  const NDArray sums = NDArray::uninitialized(Shape(INT32, call.convolution.dims()));
  call.convolution.sumInto(sums);
  if (!call.bias.isEmpty() && !sums.isEmpty()) {
    kernels::map(formula::add, {sums, call.bias}, {sums}, {}, INT32);
  }
  call.requantisation.apply(sums, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(quantized_convolution) {
  const QuantisedConvolution call(block);
  return block.outputShapes(Shape(block.input(7).dataType(), call.convolution.dims()));
}

DECLARE_TYPES(quantized_convolution) {
  allowQuantisedProductTypes(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(8, INT32);
}

DESCRIBE_OP(quantized_convolution) {
  op.summary(
      "The sums of convolution_integer and the bias, rescaled in float32 to the levels of y.");
  op.input("x").shaped(kAnyImages).input("x_scale").shaped("one number");
  op.input("x_zero_point").shaped("one number");
  op.input("w").shaped(kByteFilters).input("w_scale").shaped(kForEachFilter);
  op.input("w_zero_point").shaped(kForEachFilter);
  op.input("y_scale").shaped("one number").input("y_zero_point").shaped("one number");
  op.optionalInput("bias").shaped(kForEachFilter);
  describeByteConvolution(op).typed("like y_zero_point").onnx("QLinearConv");
}

}  // namespace sd::ops
