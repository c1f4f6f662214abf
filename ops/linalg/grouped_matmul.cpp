// The products of a mixture of experts.
#include <algorithm>
#include <numeric>

#include "blas/product.h"
#include "kernels/indexing/gather.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// A selection is one element of the choices, and so one row of y as [M * S, N].
class GroupedProduct {
 public:
  /// `arrays` counts the inputs other than an incoming gradient.
  GroupedProduct(const Context& block, int arrays)
      : x_(block.input(0)),
        choices_(block.input(2)),
        b_(arrays > 3 ? &block.input(3) : nullptr),
        isTransposed_(block.boolArg(0, false)),
        type_(computeType(x_.dataType())) {
    require(arrays <= 4, "at most 4 inputs are taken, got {}", arrays);
    requireRank("x", x_, 2);
    requireRank("w", block.input(1), 3);
    requireRank("choices", choices_, 2);

    w_ = linalg::transposedIf(isTransposed_, block.input(1));
    require(w_.sizeAt(1) == x_.sizeAt(1), "w of shape {} does not fit x of shape {}",
            block.input(1).dims(), x_.dims());
    require(choices_.sizeAt(0) == x_.sizeAt(0), "choices of shape {} must have the {} rows of x",
            choices_.dims(), x_.sizeAt(0));
    if (b_ != nullptr) requireDims("b", *b_, {w_.sizeAt(0), w_.sizeAt(2)});
  }

  Shape outputShape() const {
    return {x_.dataType(), {choices_.sizeAt(0), choices_.sizeAt(1), w_.sizeAt(2)}};
  }

  void apply(const NDArray& output) const {
    if (output.isEmpty()) return;

    const kernels::DenseOutput y(output, type_);
    forEachGroup([&](LongType group, kernels::Indices selections) {
      const NDArray product =
          NDArray::uninitialized(Shape(type_, {std::ssize(selections), w_.sizeAt(2)}));
      if (b_ != nullptr)
        product.assign(views::broadcast(views::pick(*b_, 0, group), product.dims()));
      blas::multiply(rowsOfX(selections), views::pick(w_, 0, group), product, 1,
                     b_ != nullptr ? 1 : 0);
      putRows(product, selections, y.array());
    });
    y.commit();
  }

  void differentiate(const NDArray& grad, const Context& block) const {
    for (int k = 0; k < (b_ != nullptr ? 3 : 2); ++k) block.output(k).nullify();
    if (grad.isEmpty()) return;

    const NDArray dw = linalg::transposedIf(isTransposed_, block.output(1));
    const NDArray dSelections = NDArray::uninitialized(
        Shape(type_, {choices_.sizeAt(0), choices_.sizeAt(1), x_.sizeAt(1)}));

    forEachGroup([&](LongType group, kernels::Indices selections) {
      const NDArray g = kernels::gathered(grad, {0, 2}, selections, type_);
      blas::multiply(linalg::transposed(rowsOfX(selections)), g, views::pick(dw, 0, group));
      putRows(linalg::times(g, linalg::transposed(views::pick(w_, 0, group))), selections,
              dSelections);
      if (b_ == nullptr) return;

      kernels::reduce(kernels::Fold::Sum, g, AxisSet::of({0}, 2),
                      views::pick(block.output(2), 0, group));
    });
    kernels::reduce(kernels::Fold::Sum, dSelections, AxisSet::of({1}, 3), block.output(0));
  }

 private:
  /// Visits the groups that are chosen, each with its selections in rising order.
  void forEachGroup(FunctionRef<void(LongType, kernels::Indices)> body) const {
    const PoolVector<LongType> groups = kernels::checkedIndices(choices_, w_.dims(), 0);
    PoolVector<LongType> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](LongType k) { return std::pair(groups[k], k); });

    for (auto first = order.begin(); first != order.end();) {
      const LongType group = groups[*first];
      const auto end =
          std::find_if(first, order.end(), [&](LongType k) { return groups[k] != group; });
      body(group, {first, end});
      first = end;
    }
  }

  NDArray rowsOfX(kernels::Indices selections) const {
    PoolVector<LongType> rows(selections.begin(), selections.end());
    for (LongType& row : rows) row /= choices_.sizeAt(1);
    return kernels::gathered(x_, {}, rows, type_);
  }

  /// Both are dense.
  static void putRows(const NDArray& rows, kernels::Indices selections, const NDArray& target) {
    const LongType bytes = rows.sizeAt(1) * rows.sizeOfT();
    for (LongType k = 0; k < std::ssize(selections); ++k) {
      std::copy_n(rows.bytes() + k * bytes, bytes, target.bytes() + selections[k] * bytes);
    }
  }

  const NDArray& x_;
  const NDArray& choices_;
  const NDArray* b_;
  bool isTransposed_;
  DataType type_;

  /// As [G, K, N].
  NDArray w_;
};

OpDescription& describeGroupedProduct(OpDescription& op) {
  op.input("x").shaped("[M, K]").input("w").shaped("[G, K, N], or [G, N, K] if transposed");
  op.input("choices").indices().shaped("[M, S]").optionalInput("b").shaped("[G, N]");
  return op.boolArg("transposed", false);
}

}  // namespace

CUSTOM_OP_IMPL(grouped_matmul, 3, 1, false, 0, 0) {
  GroupedProduct(block, block.width()).apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(grouped_matmul) {
  return block.outputShapes(GroupedProduct(block, block.width()).outputShape());
}

DECLARE_TYPES(grouped_matmul) {
  allowFloats(getOpDescriptor()->setAllowedInputTypes(2, {ALL_INDICES}));
}

DESCRIBE_OP(grouped_matmul) {
  op.summary("y[m, s] = x[m] w[g] + b[g], where g is choices[m, s].");
  describeGroupedProduct(op).output("y").shaped("[M, S, N]");
  op.gradient("grouped_matmul_bp").onnx("GroupedMatMul");
}

CUSTOM_OP_IMPL(grouped_matmul_bp, 4, -1, false, 0, 0) {
  GroupedProduct(block, block.width() - 1).differentiate(block.input(block.width() - 1), block);
  return Status::OK;
}

DECLARE_SHAPE_FN(grouped_matmul_bp) {
  linalg::requireGradient(block.input(block.width() - 1),
                          GroupedProduct(block, block.width() - 1).outputShape());

  ShapeList* shapes = block.outputShapes(block.input(0).shape(), block.input(1).shape());
  if (block.width() > 4) shapes->push_back(block.input(3).shape());
  return shapes;
}

DECLARE_TYPES(grouped_matmul_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(2, {ALL_INDICES})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(grouped_matmul_bp) {
  op.summary("The gradients of grouped_matmul.");
  describeGroupedProduct(op).input("grad");
  op.output("grad_x").output("grad_w").optionalOutput("grad_b");
}

}  // namespace sd::ops
