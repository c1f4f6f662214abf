#include "ops/common/dtype_rules.h"
#include "ops/nn/attention.h"

namespace sd::ops {
namespace {

Attention plainAttentionOf(const Context& block, int maskIndex) {
  const Attention call = {block.input(0), block.input(1), block.input(2),
                          block.optionalInput(maskIndex), block.intArg(0) != 0};
  const int rank = call.queries.rankOf();
  require(rank == 3 || rank == 4, "queries must have rank 3 or 4, got shape {}",
          call.queries.dims());
  requireAttentionInputs(call);
  require(call.keys.sizeAt(-2) == call.queries.sizeAt(-2),
          "keys of shape {} do not have the {} features of queries", call.keys.dims(),
          call.queries.sizeAt(-2));
  return call;
}

/// With `rows` values for each query.
Shape shapePerQuery(const Attention& call, LongType rows) {
  Dims dims = call.queries.dims();
  dims[dims.size() - 2] = rows;
  return {call.values.dataType(), dims};
}

}  // namespace

CUSTOM_OP_IMPL(dot_product_attention, 3, -1, false, 0, 2) {
  const NDArray* weights = block.intArg(1) != 0 ? &block.output(1) : nullptr;
  plainAttentionOf(block, 3).apply(block.output(0), weights);
  return Status::OK;
}

DECLARE_SHAPE_FN(dot_product_attention) {
  const Attention call = plainAttentionOf(block, 3);
  ShapeList* shapes = block.outputShapes(shapePerQuery(call, call.values.sizeAt(-2)));
  if (block.intArg(1) != 0) shapes->push_back(shapePerQuery(call, call.keys.sizeAt(-1)));
  return shapes;
}

DECLARE_TYPES(dot_product_attention) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(dot_product_attention) {
  op.summary("The values, averaged by softmax(keys . query). Arrays start with [B] or [B, heads].");
  op.input("queries").shaped("[..., F, Tq]").input("keys").shaped("[..., F, Tk]");
  op.input("values").shaped("[..., Fv, Tk]").output("y").shaped("[..., Fv, Tq]");
  describeAttentionOptions(op).intArg("with_weights");
  op.optionalOutput("weights").shaped("[..., Tk, Tq]").gradient("dot_product_attention_bp");
}

CUSTOM_OP_IMPL(dot_product_attention_bp, 4, 3, false, 0, 1) {
  plainAttentionOf(block, 4).differentiate(block.input(3), block.output(0), block.output(1),
                                           block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(dot_product_attention_bp) {
  const Attention call = plainAttentionOf(block, 4);
  requireDims("grad", block.input(3), shapePerQuery(call, call.values.sizeAt(-2)).dims());
  return block.outputShapes(call.queries.shape(), call.keys.shape(), call.values.shape());
}

DECLARE_TYPES(dot_product_attention_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(dot_product_attention_bp) {
  op.summary("The gradients of dot_product_attention's output y.");
  op.input("queries").input("keys").input("values").input("grad");
  op.output("grad_queries").output("grad_keys").output("grad_values");
  describeAttentionOptions(op).intArg("with_weights", 0).about("has no effect");
}

}  // namespace sd::ops
