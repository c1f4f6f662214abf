#include <array>

#include "blas/product.h"
#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/attention.h"

namespace sd::ops {
namespace {

/// [..., heads, size, last] as [..., heads size, last].
NDArray withHeadsJoined(const NDArray& array) {
  Dims dims = array.dims().first(array.rankOf() - 3);
  dims.append({checkedProduct(array.sizeAt(-3), array.sizeAt(-2)), array.sizeAt(-1)});
  return views::reshape(array, dims);
}

/// [batch, features, time] as [features, batch time].
NDArray withBatchJoined(const NDArray& array) {
  return views::reshape(views::permute(array, {1, 0, 2}),
                        {array.sizeAt(1), checkedProduct(array.sizeAt(0), array.sizeAt(2))});
}

/// c = the sum over the batch of a bᵀ: the gradient of a weight that all examples share.
void sumOuterProducts(const NDArray& a, const NDArray& b, const NDArray& c) {
  blas::multiply(withBatchJoined(a), views::transpose(withBatchJoined(b)), c);
}

/// Inputs 0 to 2 are the queries, keys and values, and inputs 3 to 5 their projections.
class MultiHeadCall {
 public:
  MultiHeadCall(Context& block, int maskIndex)
      : block_(block),
        queries_(block.input(0)),
        wo_(block.input(6)),
        mask_(block.optionalInput(maskIndex)),
        type_(computeType(queries_.dataType())) {
    requireRank("queries", queries_, 3);
    requireAttentionInputs({queries_, block.input(1), block.input(2), mask_, false});

    constexpr const char* kNames[] = {"wq", "wk", "wv"};
    for (int k = 0; k < kProjections; ++k) {
      const NDArray& w = weights(k);
      requireRank(kNames[k], w, 3);
      requireTypeLike(kNames[k], w, "queries", queries_);
      const LongType size = weights(k == kValues ? kValues : 0).sizeAt(1);
      requireDims(kNames[k], w, {heads(), size, block.input(k).sizeAt(1)});
    }
    requireRank("wo", wo_, 2);
    requireTypeLike("wo", wo_, "queries", queries_);
    requireDims("wo", wo_, {checkedProduct(heads(), weights(kValues).sizeAt(1)), wo_.sizeAt(1)});
  }

  Shape outputShape() const {
    return {queries_.dataType(), {queries_.sizeAt(0), wo_.sizeAt(1), queries_.sizeAt(2)}};
  }

  Shape weightsShape() const {
    return {queries_.dataType(),
            {queries_.sizeAt(0), heads(), block_.input(1).sizeAt(2), queries_.sizeAt(2)}};
  }

  void apply(const NDArray& output, const NDArray* attentionWeights) const {
    const Projected projected = project();
    const NDArray attended = roomForHeads(kValues, queries_);
    attentionOver(projected).apply(attended, attentionWeights);
    blas::multiply(views::transpose(wo_), withHeadsJoined(attended), output);
  }

  void differentiate(const NDArray& g) const {
    const Projected projected = project();
    const Attention attention = attentionOver(projected);
    const NDArray attended = roomForHeads(kValues, queries_);
    attention.apply(attended, nullptr);
    sumOuterProducts(withHeadsJoined(attended), g, block_.output(6));

    const NDArray& dAttended = attended;  // Its memory is free by now.
    blas::multiply(wo_, g, withHeadsJoined(dAttended));
    const Projected gradients = roomForProjections();
    attention.differentiate(dAttended, gradients[0], gradients[1], gradients[2]);

    for (int k = 0; k < kProjections; ++k) {
      const NDArray gradient = withHeadsJoined(gradients[k]);
      blas::multiply(views::transpose(withHeadsJoined(weights(k))), gradient, block_.output(k));

      const kernels::DenseOutput dWeights(block_.output(kProjections + k), type_);
      sumOuterProducts(gradient, block_.input(k), withHeadsJoined(dWeights.array()));
      dWeights.commit();
    }
  }

 private:
  static constexpr int kProjections = 3;
  static constexpr int kValues = 2;
  using Projected = std::array<NDArray, kProjections>;

  const NDArray& weights(int k) const { return block_.input(kProjections + k); }
  LongType heads() const { return weights(0).sizeAt(0); }

  /// For what projection k gives at each time step of `sequence`.
  NDArray roomForHeads(int k, const NDArray& sequence) const {
    return NDArray::uninitialized(
        Shape(type_, {sequence.sizeAt(0), heads(), weights(k).sizeAt(1), sequence.sizeAt(2)}));
  }

  Projected roomForProjections() const {
    return {roomForHeads(0, queries_), roomForHeads(1, block_.input(1)),
            roomForHeads(2, block_.input(2))};
  }

  Projected project() const {
    Projected projected = roomForProjections();
    for (int k = 0; k < kProjections; ++k) {
      blas::multiply(withHeadsJoined(weights(k)), block_.input(k), withHeadsJoined(projected[k]));
    }
    return projected;
  }

  Attention attentionOver(const Projected& projected) const {
    return {projected[0], projected[1], projected[2], mask_, block_.intArg(0) != 0};
  }

  Context& block_;
  const NDArray& queries_;
  const NDArray& wo_;
  const NDArray* mask_;
  DataType type_;
};

OpDescription& describeMultiHeadInputs(OpDescription& op) {
  op.input("queries").shaped("[B, Fq, Tq]").input("keys").shaped("[B, Fk, Tk]");
  op.input("values").shaped("[B, Fv, Tk]");
  op.input("wq").shaped("[heads, P, Fq]").input("wk").shaped("[heads, P, Fk]");
  return op.input("wv").shaped("[heads, Pv, Fv]").input("wo").shaped("[heads Pv, M]");
}

}  // namespace

CUSTOM_OP_IMPL(multi_head_dot_product_attention, 7, -1, false, 0, 2) {
  MultiHeadCall(block, 7).apply(block.output(0), block.intArg(1) != 0 ? &block.output(1) : nullptr);
  return Status::OK;
}

DECLARE_SHAPE_FN(multi_head_dot_product_attention) {
  const MultiHeadCall call(block, 7);
  ShapeList* shapes = block.outputShapes(call.outputShape());
  if (block.intArg(1) != 0) shapes->push_back(call.weightsShape());
  return shapes;
}

DECLARE_TYPES(multi_head_dot_product_attention) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(multi_head_dot_product_attention) {
  op.summary("dot_product_attention of each head's projections by wq, wk and wv, mixed by wo.");
  describeAttentionOptions(describeMultiHeadInputs(op)).intArg("with_weights");
  op.output("y").shaped("[B, M, Tq]").optionalOutput("weights").shaped("[B, heads, Tk, Tq]");
  op.gradient("multi_head_dot_product_attention_bp");
}

CUSTOM_OP_IMPL(multi_head_dot_product_attention_bp, 8, 7, false, 0, 1) {
  MultiHeadCall(block, 8).differentiate(block.input(7));
  return Status::OK;
}

DECLARE_SHAPE_FN(multi_head_dot_product_attention_bp) {
  requireDims("grad", block.input(7), MultiHeadCall(block, 8).outputShape().dims());

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < 7; ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

DECLARE_TYPES(multi_head_dot_product_attention_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(multi_head_dot_product_attention_bp) {
  op.summary("The gradients of multi_head_dot_product_attention's output y.");
  describeMultiHeadInputs(op).input("grad");
  describeAttentionOptions(op).intArg("with_weights", 0).about("has no effect");
  op.output("grad_queries").output("grad_keys").output("grad_values");
  op.output("grad_wq").output("grad_wk").output("grad_wv").output("grad_wo");
}

}  // namespace sd::ops
