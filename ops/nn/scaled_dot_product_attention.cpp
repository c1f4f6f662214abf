#include <cmath>

#include "blas/attention.h"
#include "formulas/arithmetic.h"
#include "ops/common/checks.h"
#include "ops/nn/heads.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

class ScaledAttentionCall {
 public:
  enum Input { kQuery, kKey, kValue, kMask, kQueryStart, kKeyLengths, kSinks, kInputs };

  /// `arrays` counts the inputs other than an incoming gradient.
  ScaledAttentionCall(const Context& block, int arrays)
      : scoresStage(block.intArg(3, -1)), query_(block.input(kQuery)) {
    require(arrays <= kInputs, "at most {} inputs are taken, got {}", int{kInputs}, arrays);
    const auto optional = [&](int k) { return k < arrays ? &block.input(k) : nullptr; };

    readFactors(block);
    readArguments(block);
    attention.mask = optional(kMask);
    attention.queryStarts = optional(kQueryStart);
    attention.keyLengths = optional(kKeyLengths);
    attention.sinks = optional(kSinks);
    checkOptionalInputs();
  }

  LongType heads() const { return attention.queries.sizeAt(1); }
  LongType keyHeads() const { return attention.keys.sizeAt(1); }

  Shape outputShape() const {
    const LongType features = attention.values.sizeAt(3);
    Dims dims = query_.dims();
    dims.back() = query_.rankOf() == 4 ? features : checkedProduct(heads(), features);
    return {query_.dataType(), dims};
  }

  Dims scoreDims() const {
    Dims dims = attention.queries.dims();
    dims.back() = attention.keys.sizeAt(2);
    return dims;
  }

  /// The keys that the mask covers.
  LongType maskedKeys() const {
    const NDArray& mask = *attention.mask;
    const LongType keys = attention.keys.sizeAt(2);
    return mask.rankOf() == 0 || mask.sizeAt(-1) == 1 ? keys : std::min(mask.sizeAt(-1), keys);
  }

  blas::Attention attention;
  LongType scoresStage;

 private:
  void readFactors(const Context& block) {
    const NDArray& key = block.input(kKey);
    attention.queries = splitHeads("query", query_, block.intArg(0, 0));
    const LongType features = attention.queries.sizeAt(3);
    require(features > 0, "query of shape {} has no features", query_.dims());

    attention.keys = splitHeads("key", key, key.rankOf() == 3 ? key.sizeAt(2) / features : 0);
    require(attention.keys.sizeAt(0) == query_.sizeAt(0) && attention.keys.sizeAt(3) == features,
            "key of shape {} must have the batch and the features of query of shape {}", key.dims(),
            query_.dims());
    require(keyHeads() > 0 && heads() % keyHeads() == 0,
            "the {} heads of query must be a multiple of the {} of key", heads(), keyHeads());

    attention.values = splitHeads("value", block.input(kValue), keyHeads());
    require(attention.values.dims().first(3) == attention.keys.dims().first(3),
            "value of shape {} must have the batch and the time of key of shape {}",
            block.input(kValue).dims(), key.dims());
  }

  void readArguments(const Context& block) {
    const double scale = block.floatArg(0, 0);
    const auto features = static_cast<double>(attention.queries.sizeAt(3));
    attention.scale = scale != 0 ? scale : 1 / std::sqrt(features);
    attention.softcap = block.floatArg(1, 0);
    require(attention.softcap >= 0, "softcap must not be negative, got {}", attention.softcap);

    const auto window = [&](int k) {
      const LongType size = block.intArg(k, -1);
      require(size >= -1, "a window must be at least 0, or -1 for none, got {}", size);
      return size < 0 ? blas::Attention::kUnlimited : std::min(size, blas::Attention::kUnlimited);
    };
    attention.keysBefore = window(1);
    attention.keysAfter = window(2);
    if (block.boolArg(0, false)) attention.keysAfter = 0;
    require(scoresStage >= -1 && scoresStage <= 3, "scores_stage must be in [-1, 3], got {}",
            scoresStage);
  }

  void checkOptionalInputs() const {
    if (attention.mask != nullptr) {
      Dims dims = scoreDims();
      dims.back() = maskedKeys();
      requireParameterFor("mask", *attention.mask, dims);
    }
    const LongType examples = query_.sizeAt(0);
    if (const NDArray* starts = attention.queryStarts) {
      requirePerExample("query_start", *starts, examples);
    }
    if (const NDArray* lengths = attention.keyLengths) {
      requirePerExample("key_lengths", *lengths, examples);
    }
    if (attention.sinks != nullptr) requireDims("sinks", *attention.sinks, {heads()});
  }

  const NDArray& query_;
};

OpDescription& describeScaledAttentionCall(OpDescription& op) {
  op.input("query").operand().shaped("[B, H, Tq, D] or [B, Tq, H * D]");
  op.input("key").operand().shaped("[B, Hk, Tk, D] or [B, Tk, Hk * D]");
  op.about("each head serves H / Hk neighbouring heads of query");
  op.input("value").operand().shaped("[B, Hk, Tk, Dv] or [B, Tk, Hk * Dv]");
  op.optionalInput("mask").shaped("any that broadcasts to [B, H, Tq, Tk]");
  op.about("bools that keep a key, or floats to add to the scores; keys past its end are dropped");
  op.optionalInput("query_start").indices().shaped("[] or [B]");
  op.about("the first query's position among the keys, for causal and the windows; by default 0");
  op.optionalInput("key_lengths").indices().shaped("[] or [B]").about("later keys are dropped");
  op.optionalInput("sinks").shaped("[H]").about("a score that joins the softmax, with no value");

  op.floatArg("scale", 0).about("0 means 1 / sqrt(D)");
  op.floatArg("softcap", 0).about("unless 0, a score s becomes softcap * tanh(s / softcap)");
  op.intArg("heads", 0).about("H, for a query of rank 3");
  op.intArg("left_window", -1).about("how many earlier keys a query sees; -1 means all");
  op.intArg("right_window", -1).about("the same for later keys");
  op.intArg("scores_stage", -1);
  op.about("asks for scores: 0 as multiplied, 1 capped, 2 masked, 3 after the softmax");
  return op.boolArg("causal", false).about("whether a query sees no later keys");
}

}  // namespace

CUSTOM_OP_IMPL(scaled_dot_product_attention, 3, -1, false, 0, 0) {
  const ScaledAttentionCall call(block, block.width());
  const DataType type = computeType(block.input(0).dataType());

  const HeadsOutput y(block.output(0), type, call.heads());
  call.attention.apply(y.array);
  y.dense.commit();

  if (call.scoresStage >= 0) {
    const kernels::DenseOutput scores(block.output(1), type);
    call.attention.writeScores(static_cast<blas::Attention::Stage>(call.scoresStage),
                               scores.array());
    scores.commit();
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(scaled_dot_product_attention) {
  const ScaledAttentionCall call(block, block.width());
  ShapeList* shapes = block.outputShapes(call.outputShape());
  if (call.scoresStage >= 0) shapes->push_back(Shape(block.input(0).dataType(), call.scoreDims()));
  return shapes;
}

DECLARE_TYPES(scaled_dot_product_attention) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(ScaledAttentionCall::kMask, {ALL_FLOATS, BOOL})
      ->setAllowedInputTypes(ScaledAttentionCall::kQueryStart, {ALL_INDICES})
      ->setAllowedInputTypes(ScaledAttentionCall::kKeyLengths, {ALL_INDICES})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(scaled_dot_product_attention) {
  op.summary(
      "softmax(scale * query key^T + mask) value in each head. A query that sees no key gets "
      "zeros.");
  describeScaledAttentionCall(op).output("y").shaped("[B, H, Tq, Dv] or [B, Tq, H * Dv], as query");
  op.optionalOutput("scores").shaped("[B, H, Tq, Tk]").about("no gradient flows through it");
  op.gradient("scaled_dot_product_attention_bp").onnx("Attention");
}

namespace {

/// grad follows whichever optional inputs there are, so their dtypes cannot be declared.
ScaledAttentionCall differentiatedAttention(const Context& block) {
  const int arrays = block.width() - 1;
  ScaledAttentionCall call(block, arrays);
  for (int k = ScaledAttentionCall::kMask; k <= arrays; ++k) {
    const NDArray& input = block.input(k);
    const bool holdsIndices = k < arrays && (k == ScaledAttentionCall::kQueryStart ||
                                             k == ScaledAttentionCall::kKeyLengths);
    const bool mayBeBool = k < arrays && k == ScaledAttentionCall::kMask;
    require(holdsIndices ? input.isZ() : input.isR() || (mayBeBool && input.isB()),
            "input {} cannot be {}", k, input.dataType());
  }
  requireDims("grad", block.input(arrays), call.outputShape().dims());
  return call;
}

/// Room for the gradient of the masked scores, or nothing if neither mask nor sinks need it.
std::optional<NDArray> roomForScoreGradients(const ScaledAttentionCall& call, DataType type) {
  const NDArray* mask = call.attention.mask;
  const bool hasFloatMask = mask != nullptr && mask->isR();
  if (!hasFloatMask && call.attention.sinks == nullptr) return std::nullopt;

  Dims dims = call.scoreDims();
  if (!hasFloatMask || mask->rankOf() < 2 || mask->sizeAt(-2) == 1) dims[2] = 1;
  return NDArray::uninitialized(Shape(type, dims));
}

}  // namespace

CUSTOM_OP_IMPL(scaled_dot_product_attention_bp, 4, -1, false, 0, 0) {
  const ScaledAttentionCall call = differentiatedAttention(block);
  const blas::Attention& attention = call.attention;
  const DataType type = computeType(block.input(0).dataType());

  const HeadsOutput dense[] = {{block.output(0), type, call.heads()},
                               {block.output(1), type, call.keyHeads()},
                               {block.output(2), type, call.keyHeads()}};
  const std::optional<NDArray> dScores = roomForScoreGradients(call, type);
  attention.differentiate(
      splitHeads("grad", block.input(block.width() - 1), call.heads()),
      {dense[0].array, dense[1].array, dense[2].array, dScores ? &*dScores : nullptr});
  for (const HeadsOutput& gradient : dense) gradient.dense.commit();

  if (attention.mask == nullptr) return Status::OK;
  if (dScores && attention.mask->isR()) {
    sumForParameter(views::slice(*dScores, 3, 0, call.maskedKeys()), block.output(3));
  } else {
    block.output(3).nullify();
  }

  // Raising a sink is like lowering all the scores.
  if (dScores && attention.sinks != nullptr) {
    const NDArray total = NDArray::uninitialized(Shape::vector(type, call.heads()));
    kernels::reduce(kernels::Fold::Sum, *dScores, AxisSet::of({0, 2, 3}, 4), total);
    kernels::map(formula::negate, {total}, {block.output(4)});
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(scaled_dot_product_attention_bp) {
  const ScaledAttentionCall call = differentiatedAttention(block);
  ShapeList* shapes =
      block.outputShapes(block.input(0).shape(), block.input(1).shape(), block.input(2).shape());
  if (const NDArray* mask = call.attention.mask) {
    shapes->push_back(mask->shape().dense(mask->isR() ? mask->dataType() : FLOAT32));
  }
  if (const NDArray* sinks = call.attention.sinks) shapes->push_back(sinks->shape());
  return shapes;
}

DECLARE_TYPES(scaled_dot_product_attention_bp) {
  OpDescriptor* rules = getOpDescriptor();
  rules->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})->setAllowedOutputTypes({ALL_FLOATS});
  for (int k = 0; k < ScaledAttentionCall::kMask; ++k) rules->setAllowedInputTypes(k, {ALL_FLOATS});
}

DESCRIBE_OP(scaled_dot_product_attention_bp) {
  op.summary("The gradients of scaled_dot_product_attention.");
  describeScaledAttentionCall(op).input("grad");
  op.output("grad_query").output("grad_key").output("grad_value");
  op.optionalOutput("grad_mask").typed("that of mask, or float32 zeros for bools");
  op.optionalOutput("grad_sinks");
}

}  // namespace sd::ops
