// Matrix products of bytes, with exact sums.
#include <algorithm>

#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "ops/common/quantised.h"

namespace sd::ops {
namespace {

/// NumPy's matmul of two inputs, each with a zero point.
class ByteProduct {
 public:
  struct Positions {
    int levels;
    int zeroPoint;
  };

  ByteProduct(const Context& block, Positions a, Positions b)
      : a_(block.input(a.levels).view()),
        b_(block.input(b.levels).view()),
        dropsRows_(a_.rankOf() == 1),
        dropsColumns_(b_.rankOf() == 1) {
    require(
        a_.rankOf() > 0 && b_.rankOf() > 0 && a_.sizeAt(-1) == b_.sizeAt(dropsColumns_ ? 0 : -2),
        "the shapes {} and {} cannot be multiplied", a_.dims(), b_.dims());
    if (dropsRows_) a_ = views::insertAxis(a_, 0);
    if (dropsColumns_) b_ = views::insertAxis(b_, 1);

    dims_ = broadcastDims(a_.dims().first(a_.rankOf() - 2), b_.dims().first(b_.rankOf() - 2));
    dims_.append({a_.sizeAt(-2), b_.sizeAt(-1)});
    if (const NDArray* given = zeroPointOf(block, a.zeroPoint, "a_zero_point", a_)) {
      aZeroPoint_ = forRows("a_zero_point", *given);
    }
    if (const NDArray* given = zeroPointOf(block, b.zeroPoint, "b_zero_point", b_)) {
      bZeroPoint_ = forColumns("b_zero_point", *given);
    }
  }

  NDArray forRows(std::string_view name, const NDArray& parameter) const {
    return parameterOf(name, parameter, a_, -2);
  }

  NDArray forColumns(std::string_view name, const NDArray& parameter) const {
    return parameterOf(name, parameter, b_, -1);
  }

  Shape outputShape(DataType type) const {
    Dims dims = dims_;
    if (dropsRows_) dims.erase(dims.size() - 2);
    if (dropsColumns_) dims.erase(dims.size() - 1);
    return {type, dims};
  }

  /// With the axes of rows and columns, even for a factor that is a vector.
  NDArray asMatrices(const NDArray& y) const { return *views::tryReshape(y, dims_); }

  /// Floats hold the sums exactly over a stretch of the depth, and integers add up the stretches.
  void sumInto(const NDArray& sums) const {
    const LongType depth = a_.sizeAt(-1);
    if (sums.isEmpty()) return;
    if (depth == 0) return sums.nullify();

    const NDArray part = NDArray::uninitialized(Shape(FLOAT32, dims_));
    const LongType step = blas::evenStep(depth, kExactFloatDepth);
    for (LongType first = 0; first < depth; first += step) {
      const LongType count = std::min(step, depth - first);
      blas::multiply(centred(views::slice(a_, a_.rankOf() - 1, first, count), aZeroPoint_, FLOAT32),
                     centred(views::slice(b_, b_.rankOf() - 2, first, count), bZeroPoint_, FLOAT32),
                     part);
      if (first == 0) {
        sums.assign(part);
      } else {
        kernels::map(formula::add, {sums, part}, {sums}, {}, INT32);
      }
    }
  }

 private:
  static NDArray parameterOf(std::string_view name, const NDArray& parameter, const NDArray& factor,
                             int axis) {
    if (parameter.rankOf() < 2 || parameter.lengthOf() == 1) {
      return alongAxis(name, parameter, factor.dims(), axis);
    }

    Dims dims = factor.dims();
    dims[dims.size() - (axis == -1 ? 2 : 1)] = 1;
    require(
        areBroadcastable(parameter.dims(), dims) && broadcastDims(parameter.dims(), dims) == dims,
        "{} must broadcast to shape {}, got {}", name, dims, parameter.dims());
    return parameter.view();
  }

  NDArray a_;
  NDArray b_;
  bool dropsRows_;
  bool dropsColumns_;
  Dims dims_;
  NDArray aZeroPoint_;
  NDArray bZeroPoint_;
};

ByteProduct integerProductOf(const Context& block) {
  return {block, {0, 2}, {1, 3}};
}

struct QuantisedProduct {
  explicit QuantisedProduct(const Context& block)
      : product(block, {0, 2}, {3, 5}),
        requantisation{product.forRows("a_scale", block.input(1)),
                       product.forColumns("b_scale", block.input(4)),
                       forWholeArray("y_scale", block.input(6)),
                       forWholeArray("y_zero_point", block.input(7))} {}

  ByteProduct product;
  Requantisation requantisation;
};

constexpr const char* kForEachRow = "one number, [M] or [..., M, 1]";
constexpr const char* kForEachColumn = "one number, [N] or [..., 1, N]";
constexpr const char* kLeftBytes = "[..., M, K] or [K]";
constexpr const char* kRightBytes = "[..., K, N] or [K]";

}  // namespace

CUSTOM_OP_IMPL(matmul_integer, 2, 1, false, 0, 0) {
  const ByteProduct product = integerProductOf(block);
  product.sumInto(product.asMatrices(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(matmul_integer) {
  return block.outputShapes(integerProductOf(block).outputShape(INT32));
}

DECLARE_TYPES(matmul_integer) {
  getOpDescriptor()->setAllowedInputTypes({INT8, UINT8})->setAllowedOutputTypes(INT32);
}

DESCRIBE_OP(matmul_integer) {
  op.summary(
      "The exact matrix product of a and b, each minus its zero point. It wraps at 32 bits.");
  op.input("a").shaped(kLeftBytes).input("b").shaped(kRightBytes);
  op.optionalInput("a_zero_point").shaped(kForEachRow).about("may be empty for 0");
  op.optionalInput("b_zero_point").shaped(kForEachColumn);
  op.output("y").shaped("as in NumPy's matmul").typed("int32").onnx("MatMulInteger");
}

CUSTOM_OP_IMPL(quantized_matmul, 8, 1, false, 0, 0) {
  const QuantisedProduct call(block);
  const NDArray y = call.product.asMatrices(block.output(0));
  const NDArray sums = NDArray::uninitialized(Shape(INT32, y.dims()));
  call.product.sumInto(sums);
  call.requantisation.apply(sums, y);
  return Status::OK;
}

DECLARE_SHAPE_FN(quantized_matmul) {
  return block.outputShapes(QuantisedProduct(block).product.outputShape(block.input(7).dataType()));
}

DECLARE_TYPES(quantized_matmul) {
  allowQuantisedProductTypes(getOpDescriptor());
}

DESCRIBE_OP(quantized_matmul) {
  op.summary("The sums of matmul_integer, rescaled in float32 to the levels of y.");
  op.input("a").shaped(kLeftBytes).input("a_scale").shaped(kForEachRow);
  op.input("a_zero_point").shaped(kForEachRow);
  op.input("b").shaped(kRightBytes).input("b_scale").shaped(kForEachColumn);
  op.input("b_zero_point").shaped(kForEachColumn);
  op.input("y_scale").shaped("one number").input("y_zero_point").shaped("one number");
  op.output("y").shaped("as in NumPy's matmul").typed("like y_zero_point").onnx("QLinearMatMul");
}

}  // namespace sd::ops
