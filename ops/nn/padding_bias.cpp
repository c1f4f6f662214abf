#include <algorithm>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

class PaddingCall {
 public:
  explicit PaddingCall(const Context& block)
      : padding_(block.input(0)), dropped_(block.floatArg(0, -10000)) {
    const NDArray& query = block.input(1);
    const NDArray& key = block.input(2);
    require(query.rankOf() >= 3 && key.rankOf() >= 3,
            "query and key must be [batch, ..., time, features], got {} and {}", query.dims(),
            key.dims());
    examples_ = query.sizeAt(0);
    keys_ = key.sizeAt(-2);

    const LongType queries = query.sizeAt(-2);
    const DimSpan dims = padding_.dims();
    require(areEnds() || areEndsAndStarts() || dims == DimSpan{examples_, keys_} ||
                dims == DimSpan{examples_, queries, keys_},
            "padding of shape {} does not fit {} examples of {} queries and {} keys", dims,
            examples_, queries, keys_);
    shape = Shape(computeType(query.dataType()),
                  {examples_, 1, padding_.rankOf() == 3 ? queries : 1, keys_});
  }

  void apply(const NDArray& bias) const {
    if (bias.isEmpty()) return;

    if (padding_.rankOf() > 1) {
      const PoolVector<LongType> flags = kernels::readIntegers(padding_);
      const kernels::DenseOutput dense(bias, DOUBLE);
      std::ranges::transform(flags, dense.data<double>(),
                             [&](LongType flag) { return flag != 0 ? 0 : dropped_; });
      dense.commit();
      return;
    }

    bias.assign(dropped_);
    const PoolVector<LongType> bounds = kernels::readIntegers(padding_);
    for (LongType example = 0; example < examples_; ++example) {
      const LongType end = std::clamp<LongType>(bounds[example], 0, keys_);
      const LongType start =
          areEndsAndStarts() ? std::clamp<LongType>(bounds[examples_ + example], 0, end) : 0;
      views::slice(views::pick(bias, 0, example), 2, start, end - start).nullify();
    }
  }

  Shape shape;

 private:
  bool areEnds() const { return padding_.dims() == DimSpan{examples_}; }
  bool areEndsAndStarts() const { return padding_.dims() == DimSpan{checkedProduct(2, examples_)}; }

  const NDArray& padding_;
  double dropped_;
  LongType examples_;
  LongType keys_;
};

}  // namespace

CUSTOM_OP_IMPL(padding_bias, 3, 1, false, 0, 0) {
  PaddingCall(block).apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(padding_bias) {
  return block.outputShapes(PaddingCall(block).shape);
}

DECLARE_TYPES(padding_bias) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_INTS, BOOL})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(padding_bias) {
  op.summary("A mask for scaled_dot_product_attention, from a tokenizer's or from lengths.");
  op.input("padding").indices().shaped("[B, Tk], [B, Tq, Tk], [B] or [2 * B]");
  op.about("0 for each key to drop; or where each example's keys end, and then where they start");
  op.input("query").shapeOnly().shaped("[B, H, Tq, D] or [B, Tq, H * D]");
  op.input("key").shapeOnly().shaped("[B, Hk, Tk, D] or [B, Tk, Hk * D]");
  op.output("bias").shaped("[B, 1, 1, Tk] or [B, 1, Tq, Tk]").typed("that of query, or float32");
  op.floatArg("dropped", -10000).about("the bias of a dropped key; the others have 0");
  op.stopsGradients();
}

}  // namespace sd::ops
