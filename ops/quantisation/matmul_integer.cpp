// Matrix products of bytes, with exact sums.
#include "blas/integer/byte_product.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"
#include "ops/common/quantised.h"

namespace sd::ops {
namespace {

/// Matrices with the same leading axes. The sums are row-major.
struct ByteStack {
  ByteStack operator[](LongType index) const {
    const auto of = [&](const NDArray& array) { return views::pick(array, 0, index); };
    return {of(a), of(aZeroPoints), of(b), of(bZeroPoints), of(sums)};
  }

  bool sharesB() const {
    for (int axis = 0; axis + 2 < b.rankOf(); ++axis) {
      if (b.sizeAt(axis) > 1 && (b.strideAt(axis) != 0 || bZeroPoints.strideAt(axis) != 0)) {
        return false;
      }
    }
    return true;
  }

  NDArray a;
  NDArray aZeroPoints;
  NDArray b;
  NDArray bZeroPoints;
  NDArray sums;
};

/// All rows of a, by the first matrix of b.
void sumRows(const ByteStack& stack) {
  const auto firstOf = [](const NDArray& array) {
    NDArray matrix = array.view();
    while (matrix.rankOf() > 2) matrix = views::pick(matrix, 0, 0);
    return matrix;
  };
  const auto listOf = [](const NDArray& array) {
    return std::span<const std::int32_t>(array.data<std::int32_t>(), array.lengthOf());
  };

  NDArray b = firstOf(stack.b);
  const bool isTurned = b.strideAt(0) == 1 && b.strideAt(1) != 1;
  if (isTurned) b = views::transpose(b);
  const auto slab = [&](LongType top, LongType count) { return views::slice(b, 0, top, count); };
  const blas::BytePanels panels({b.shape(), isTurned, slab}, blas::Lifetime::OneCall);

  const LongType rows = stack.sums.lengthOf() / panels.outputs();
  blas::multiplyBytes({views::reshape(stack.a, {rows, panels.inputs()}), panels,
                       listOf(kernels::contiguous(stack.aZeroPoints, INT32)),
                       listOf(kernels::contiguous(firstOf(stack.bZeroPoints), INT32))},
                      {stack.sums.data<std::int32_t>(), rows, panels.outputs(), panels.outputs()});
}

void sumStack(const ByteStack& stack) {
  if (stack.sharesB()) return sumRows(stack);

  const LongType count = stack.a.sizeAt(0);
  const LongType cost = stack.sums.lengthOf() / count * stack.a.sizeAt(-1) / 32;
  parallel_for(count, count < threadCount() ? count : grainFor(cost),
               [&](LongType begin, LongType end) {
                 for (LongType k = begin; k < end; ++k) sumStack(stack[k]);
               });
}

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

  void sumInto(const NDArray& sums) const {
    if (sums.isEmpty()) return;
    if (a_.sizeAt(-1) == 0) return sums.nullify();

    const kernels::DenseOutput result(sums, INT32);
    const auto stacked = [&](const NDArray& array, LongType rows, LongType columns) {
      Dims dims = DimSpan(dims_).first(dims_.size() - 2);
      dims.append({rows, columns});
      return views::broadcast(array.isEmpty() ? NDArray::scalar(0) : array.view(), dims);
    };
    sumStack({stacked(a_, a_.sizeAt(-2), a_.sizeAt(-1)), stacked(aZeroPoint_, a_.sizeAt(-2), 1),
              stacked(b_, b_.sizeAt(-2), b_.sizeAt(-1)), stacked(bZeroPoint_, 1, b_.sizeAt(-1)),
              result.array().view()});
    result.commit();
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
