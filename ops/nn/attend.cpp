// Attention with the broadcasting of the products and sums that it is made of.
#include <algorithm>

#include "blas/attention.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

/// Brings the arrays to blas::Attention's four axes. The last batch axis is that of the heads.
class AttendCall {
 public:
  enum Input { kQuery, kKey, kValue, kBias };

  /// `arrays` counts the inputs other than an incoming gradient.
  AttendCall(const Context& block, int arrays) : block_(block), hasBias_(arrays > kBias) {
    require(arrays <= kBias + 1, "at most 4 inputs are taken, got {}", arrays);
    const NDArray& query = block.input(kQuery);
    const NDArray& key = block.input(kKey);
    const NDArray& value = block.input(kValue);
    require(std::min({query.rankOf(), key.rankOf(), value.rankOf()}) >= 2 &&
                query.sizeAt(-1) == key.sizeAt(-1) && key.sizeAt(-2) == value.sizeAt(-2),
            "query, key and value must be [..., Tq, D], [..., Tk, D] and [..., Tk, Dv], got {}, {} "
            "and {}",
            query.dims(), key.dims(), value.dims());
    require(query.sizeAt(-1) > 0, "query of shape {} has no features", query.dims());
    require(block.floatArg(1, 0) >= 0, "softcap must not be negative");

    scoreDims_ = query.dims();
    scoreDims_.back() = key.sizeAt(-2);
    addBatchOf(key);
    addBatchOf(value);
    if (hasBias_) addBias(block.input(kBias));

    const bool sharesAlike = headsOf(key.dims()) == headsOf(value.dims());
    keyHeads_ = sharesAlike ? headsOf(key.dims()) : headsOf(scoreDims_);
  }

  Shape outputShape() const { return {block_.input(kQuery).dataType(), dimsOf(kQuery, kValue)}; }

  /// `bias` must outlive it.
  blas::Attention attention(NDArray& bias) const {
    if (hasBias_) bias = withFourAxes(views::broadcast(block_.input(kBias), scoreDims_));
    return {.queries = factor(kQuery),
            .keys = factor(kKey),
            .values = factor(kValue),
            .mask = hasBias_ ? &bias : nullptr,
            .scale = block_.floatArg(0, 1),
            .softcap = block_.floatArg(1, 0)};
  }

  void apply(const NDArray& y) const {
    NDArray bias;
    const DataType type = computeType(y.dataType());
    const std::optional<NDArray> view = views::tryReshape(y, fourDimsOf(y.dims()));
    if (view && view->dataType() == type && view->strideAt(3) == 1) {
      return attention(bias).apply(*view);
    }

    const kernels::DenseOutput dense(y, type);
    attention(bias).apply(withFourAxes(dense.array()));
    dense.commit();
  }

  void differentiate(Context& block) const {
    NDArray bias;
    const blas::Attention call = attention(bias);
    const DataType type = computeType(call.queries.dataType());
    const auto roomFor = [&](DimSpan dims) { return NDArray::uninitialized(Shape(type, dims)); };

    // The terms of an input that was not broadcast are its gradient.
    const auto termsOf = [&](Input input, const NDArray& factor) {
      const NDArray& gradient = block.output(input);
      const bool serves = gradient.dims() == factor.dims() && gradient.dataType() == type &&
                          !gradient.isEmpty() && gradient.strideAt(3) == 1 &&
                          gradient.strideAt(2) >= gradient.sizeAt(3);
      return serves ? gradient.view() : roomFor(factor.dims());
    };
    const NDArray terms[] = {termsOf(kQuery, call.queries), termsOf(kKey, call.keys),
                             termsOf(kValue, call.values)};
    const bool wantsBias = hasBias_ && !block.boolArg(0, false);

    Dims biasDims = scoreDims_;
    if (hasBias_ && (block.input(kBias).rankOf() < 2 || block.input(kBias).sizeAt(-2) == 1)) {
      biasDims[biasDims.size() - 2] = 1;
    }
    const NDArray biasTerms = wantsBias ? roomFor(fourDimsOf(biasDims)) : NDArray();
    call.differentiate(
        withFourAxes(block.input(block.width() - 1)),
        {terms[kQuery], terms[kKey], terms[kValue], wantsBias ? &biasTerms : nullptr});

    for (const Input input : {kQuery, kKey, kValue}) {
      const NDArray& gradient = block.output(input);
      if (terms[input].bytes() == gradient.bytes()) continue;

      const Dims grouped = groupedDimsOf(input);
      sumForParameter(views::reshape(terms[input], grouped), withGroupAxis(gradient, grouped));
    }
    if (wantsBias) sumForParameter(views::reshape(biasTerms, biasDims), block.output(kBias));
  }

 private:
  static LongType headsOf(DimSpan dims) { return dims.size() > 2 ? dims[dims.size() - 3] : 1; }

  static Dims fourDimsOf(DimSpan dims) {
    const int rank = dims.size();
    return {productOf(dims.first(std::max(rank - 3, 0))), headsOf(dims), dims[rank - 2],
            dims.back()};
  }

  static NDArray withFourAxes(const NDArray& array) {
    return views::reshape(array, fourDimsOf(array.dims()));
  }

  static NDArray withGroupAxis(const NDArray& array, DimSpan grouped) {
    return grouped.size() > 2 ? views::insertAxis(array, array.rankOf() - 2) : array.view();
  }

  void addBatchOf(const NDArray& array) {
    Dims dims = array.dims();
    dims[dims.size() - 2] = dims.back() = 1;
    const LongType heads = headsOf(dims);
    if (heads > 1 && headsOf(scoreDims_) > 0 && headsOf(scoreDims_) % heads == 0) {
      dims[dims.size() - 3] = 1;
    }

    require(areBroadcastable(dims, scoreDims_),
            "the batch axes of shape {} do not fit scores of shape {}", array.dims(), scoreDims_);
    scoreDims_ = broadcastDims(dims, scoreDims_);
  }

  void addBias(const NDArray& bias) {
    require(!bias.shape().isShapeless() && areBroadcastable(bias.dims(), scoreDims_) &&
                broadcastDims(bias.dims(), scoreDims_).back() == scoreDims_.back(),
            "bias of shape {} does not fit scores of shape {}", bias.dims(), scoreDims_);
    scoreDims_ = broadcastDims(bias.dims(), scoreDims_);
  }

  /// With the rows of one input and the columns of another.
  Dims dimsOf(Input rows, Input columns) const {
    Dims dims = scoreDims_;
    dims.back() = block_.input(columns).sizeAt(-1);
    if (rows == kQuery) return dims;

    dims[dims.size() - 2] = scoreDims_.back();
    if (dims.size() > 2) dims[dims.size() - 3] = keyHeads_;
    return dims;
  }

  /// Those of an input once it is broadcast, with an axis for the repeats of each of its heads.
  Dims groupedDimsOf(Input input) const {
    Dims dims = dimsOf(input, input);
    if (dims.size() == 2) return dims;

    const int axis = dims.size() - 3;
    const LongType own = headsOf(block_.input(input).dims());
    dims.insert(axis + 1, own > 0 ? dims[axis] / own : 1);
    dims[axis] = own;
    return dims;
  }

  NDArray factor(Input input) const {
    const NDArray& array = block_.input(input);
    const Dims dims = fourDimsOf(dimsOf(input, input));
    if (array.dims() == dims) return array.view();

    const Dims grouped = groupedDimsOf(input);
    return views::reshape(views::broadcast(withGroupAxis(array, grouped), grouped), dims);
  }

  const Context& block_;
  bool hasBias_;
  Dims scoreDims_;
  LongType keyHeads_;
};

OpDescription& describeAttendCall(OpDescription& op) {
  op.input("query").operand().shaped("[..., Tq, D]");
  op.input("key").operand().shaped("[..., Tk, D]");
  op.about("axis -3 may also divide that of query, whose neighbouring heads then share one");
  op.input("value").operand().shaped("[..., Tk, Dv]");
  op.optionalInput("bias").operand().shaped("any that broadcasts with [..., Tq, Tk]");
  op.floatArg("scale", 1);
  op.floatArg("softcap", 0).about("unless 0, a score s becomes softcap * tanh(s / softcap)");
  return op;
}

}  // namespace

CUSTOM_OP_IMPL(attend, 3, 1, false, 0, 0) {
  const AttendCall call(block, block.width());
  if (!block.output(0).isEmpty()) call.apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(attend) {
  return block.outputShapes(AttendCall(block, block.width()).outputShape());
}

DECLARE_TYPES(attend) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(attend) {
  op.summary(
      "softmax(scale * query key^T + bias) value, where the axes before the last two broadcast as "
      "in matmul. A query whose scores are all -infinity gets zeros.");
  describeAttendCall(op).output("y").shaped("[..., Tq, Dv]");
  op.keepsLayout().gradient("attend_bp");
}

CUSTOM_OP_IMPL(attend_bp, 4, -1, false, 0, 0) {
  const AttendCall call(block, block.width() - 1);
  if (!block.input(block.width() - 1).isEmpty()) {
    call.differentiate(block);
  } else {
    for (int k = 0; k < block.width() - 1; ++k) block.output(k).nullify();
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(attend_bp) {
  const int arrays = block.width() - 1;
  requireDims("grad", block.input(arrays), AttendCall(block, arrays).outputShape().dims());
  ShapeList* shapes = gradientShapes(block, 4);
  if (arrays < 4 || !block.boolArg(0, false)) return shapes;

  return block.outputShapes(block.input(0).shape(), block.input(1).shape(), block.input(2).shape(),
                            Shape::vector(block.input(3).dataType(), 0));
}

DECLARE_TYPES(attend_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(attend_bp) {
  op.summary("The gradients of attend.");
  describeAttendCall(op).input("grad");
  op.output("grad_query").output("grad_key").output("grad_value").optionalOutput("grad_bias");
  op.boolArg("skip_bias", false).about("makes that gradient an empty vector, and saves its work");
  op.keepsLayout();
}

}  // namespace sd::ops
