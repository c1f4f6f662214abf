#include <optional>

#include "blas/product.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// How one array is seen as a matrix: its axes in a new order, of which the first make the rows.
struct Folding {
  NDArray permuted(const NDArray& array) const { return views::permute(array, axes); }

  Dims matrixDims(const NDArray& inOrder) const {
    return {productOf(inOrder.dims().first(rowAxes)), productOf(inOrder.dims().from(rowAxes))};
  }

  NDArray read(const NDArray& array) const {
    const NDArray inOrder = permuted(array);
    return views::reshape(inOrder, matrixDims(inOrder));
  }

  void writeProduct(const NDArray& left, const NDArray& right, const NDArray& array) const {
    const NDArray inOrder = permuted(array);
    const Dims dims = matrixDims(inOrder);
    if (const std::optional<NDArray> matrix = views::tryReshape(inOrder, dims)) {
      blas::multiply(left, right, *matrix);
      return;
    }

    const NDArray matrix = NDArray::uninitialized(Shape(array.dataType(), dims));
    blas::multiply(left, right, matrix);
    inOrder.assign(matrix);
  }

  Dims axes;
  int rowAxes = 0;
};

/// z = a b, where the summed axes make the columns of a and the rows of b.
class Contraction {
 public:
  explicit Contraction(const Context& block) {
    const NDArray& left = block.input(0);
    const NDArray& right = block.input(1);
    requireOneType(left, right);
    require(!left.shape().isShapeless() && !right.shape().isShapeless(),
            "a and b must not be the rank-0 empty array");

    DimSpan arguments = block.intArgs();
    const Dims summedA = takeAxes(arguments, left);
    const Dims summedB = takeAxes(arguments, right);
    require(summedA.size() == summedB.size(), "the axes {} of a and {} of b must be equally many",
            summedA, summedB);
    for (int k = 0; k < summedA.size(); ++k) {
      require(
          left.dims()[static_cast<int>(summedA[k])] == right.dims()[static_cast<int>(summedB[k])],
          "axis {} of shape {} and axis {} of shape {} must be equally long", summedA[k],
          left.dims(), summedB[k], right.dims());
    }

    keepOtherAxes(left, summedA, a);
    a.rowAxes = z.rowAxes = a.axes.size();
    a.axes.append(summedA);

    b = {summedB, summedB.size()};
    keepOtherAxes(right, summedB, b);
  }

  Folding a;
  Folding b;
  Folding z;
  Dims dims;

 private:
  /// Takes a count, and so many axes of `array`, off the front of `arguments`.
  static Dims takeAxes(DimSpan& arguments, const NDArray& array) {
    require(!arguments.empty() && arguments[0] >= 0 && arguments[0] < arguments.size(),
            "each list of axes must follow its length, got {}", arguments);
    const int count = static_cast<int>(arguments[0]);

    Dims axes = arguments.from(1).first(count);
    require(AxisSet::of(axes, array.rankOf()).size() == count, "the axes {} must not repeat", axes);
    for (LongType& axis : axes) axis = normalizeAxis(axis, array.rankOf());
    arguments = arguments.from(count + 1);
    return axes;
  }

  void keepOtherAxes(const NDArray& array, DimSpan summed, Folding& folding) {
    const AxisSet taken = AxisSet::of(summed, array.rankOf());
    for (int axis = 0; axis < array.rankOf(); ++axis) {
      if (taken.contains(axis)) continue;

      folding.axes.push_back(axis);
      z.axes.push_back(dims.size());
      dims.push_back(array.dims()[axis]);
    }
  }
};

constexpr const char* kAxisLists = "a count and so many axes of a, then the same for b";

}  // namespace

CUSTOM_OP_IMPL(tensormmul, 2, 1, false, 0, -1) {
  const Contraction sum(block);
  sum.z.writeProduct(sum.a.read(block.input(0)), sum.b.read(block.input(1)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(tensormmul) {
  return block.outputShapes(Shape(block.input(0).dataType(), Contraction(block).dims));
}

DECLARE_TYPES(tensormmul) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(tensormmul) {
  op.summary("Sums the products of a and b over pairs of axes.").gradient("tensormmul_bp");
  op.input("a").operand().input("b").operand().promotes(OpFacts::Promotion::Always);
  op.output("z").shaped("the other axes of a, then those of b").intArgs("axes").about(kAxisLists);
}

DECLARE_SYN(tensordot, tensormmul);

CUSTOM_OP_IMPL(tensormmul_bp, 3, 2, false, 0, -1) {
  const Contraction sum(block);
  const NDArray g = sum.z.read(views::broadcast(block.input(2), sum.dims));
  sum.a.writeProduct(g, linalg::transposed(sum.b.read(block.input(1))), block.output(0));
  sum.b.writeProduct(linalg::transposed(sum.a.read(block.input(0))), g, block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(tensormmul_bp) {
  const NDArray& a = block.input(0);
  const NDArray& g = block.input(2);
  const Shape result(a.dataType(), Contraction(block).dims);

  requireOneType(a, g);
  if (!g.shape().isScalarLike()) linalg::requireGradient(g, result);
  return block.outputShapes(a.shape(), block.input(1).shape());
}

DECLARE_TYPES(tensormmul_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(tensormmul_bp) {
  op.summary("The gradients of tensormmul. A single grad stands for that of every element.");
  op.input("a").input("b").input("grad").output("grad_a").output("grad_b");
  op.intArgs("axes").about(kAxisLists);
}

}  // namespace sd::ops
