// Attention as a recurrence: each head keeps a matrix that maps keys to values.
#include <algorithm>
#include <cmath>
#include <optional>

#include "blas/product.h"
#include "blas/scratch.h"
#include "formulas/exp_log.h"
#include "kernels/elementwise/map.h"
#include "ops/common/checks.h"
#include "ops/nn/heads.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

/// The inputs as [B, heads, T, features]. Values, gates and states have the same heads.
struct LinearAttentionCall {
  explicit LinearAttentionCall(const Context& block)
      : keys(packedHeads("key", block.input(1), block.intArg(1))),
        queries(packedHeads("query", block.input(0), block.intArg(0))),
        values(packedHeads("value", block.input(2),
                           block.intArg(2, 0) != 0 ? block.intArg(2) : block.intArg(1))),
        stateDims{keys.sizeAt(0), values.sizeAt(1), keys.sizeAt(3), values.sizeAt(3)},
        outputHeads(std::max(queries.sizeAt(1), values.sizeAt(1))),
        initialState(block.optionalInput(3)),
        usesDeltaRule(block.width() > 5),
        givesAllStates(block.boolArg(0, false)) {
    checkFactors();
    if (initialState != nullptr) requireParameterFor("state", *initialState, stateDims);
    if (block.width() > 4) decay = gate("decay", block.input(4), keys.sizeAt(3));
    if (usesDeltaRule) beta = gate("beta", block.input(5), 1);

    const double stated = block.floatArg(0, 0);
    scale = stated != 0 ? stated : 1 / std::sqrt(static_cast<double>(keys.sizeAt(3)));
  }

  NDArray keys;
  NDArray queries;
  NDArray values;
  Dims stateDims;
  LongType outputHeads;
  const NDArray* initialState;
  bool usesDeltaRule;
  bool givesAllStates;

  /// Empty if missing.
  NDArray decay;
  NDArray beta;
  double scale;

 private:
  static NDArray packedHeads(std::string_view name, const NDArray& array, LongType heads) {
    requireRank(name, array, 3);
    return splitHeads(name, array, heads);
  }

  void checkFactors() const {
    for (const NDArray* other : {&queries, &values}) {
      require(other->sizeAt(0) == keys.sizeAt(0) && other->sizeAt(2) == keys.sizeAt(2),
              "query, key and value must have one batch and one time");
    }
    require(keys.sizeAt(3) > 0 && values.sizeAt(3) > 0 && queries.sizeAt(3) == keys.sizeAt(3),
            "heads of {}, {} and {} features do not make queries, keys and values",
            queries.sizeAt(3), keys.sizeAt(3), values.sizeAt(3));
    require(std::min(queries.sizeAt(1), values.sizeAt(1)) == keys.sizeAt(1) &&
                outputHeads % keys.sizeAt(1) == 0,
            "of {} query heads and {} value heads, one must equal the {} key heads, and the other "
            "be a multiple",
            queries.sizeAt(1), values.sizeAt(1), keys.sizeAt(1));
  }

  /// It has one value for all heads, or for each head either one or `most`.
  NDArray gate(std::string_view name, const NDArray& array, LongType most) const {
    const LongType heads = values.sizeAt(1);
    const bool isFine = array.rankOf() > 0 && array.sizeAt(-1) == checkedProduct(heads, most);
    const Dims dims = {keys.sizeAt(0), keys.sizeAt(2), isFine ? heads * most : heads};
    requireParameterFor(name, array, dims);
    return splitHeads(name, views::broadcast(array, dims), heads);
  }
};

/// Runs the heads through time. The outputs are dense and of T.
template <class T>
class LinearRecurrence {
 public:
  explicit LinearRecurrence(const LinearAttentionCall& call)
      : call_(call),
        queries_(kernels::contiguous(call.queries, kType)),
        keys_(kernels::contiguous(call.keys, kType)),
        values_(kernels::contiguous(call.values, kType)),
        beta_(call.usesDeltaRule ? kernels::contiguous(call.beta, kType) : NDArray()),
        retention_(retentionOf(call.decay)) {}

  /// `allStates` is [B, heads, T, key features, value features], or null.
  void run(const NDArray& y, const NDArray& states, const NDArray* allStates) const {
    const LongType heads = states.sizeAt(1);
    const LongType area = states.sizeAt(2) * states.sizeAt(3);
    const LongType cost = std::min(area, kGrain) * std::min(y.sizeAt(2), kGrain);

    parallel_for(states.sizeAt(0) * heads, grainFor(cost), [&](LongType begin, LongType end) {
      const blas::Scratch<T> update(states.sizeAt(3));
      for (LongType index = begin; index < end; ++index) {
        const Matrix state = {states.data<T>() + index * area, states.sizeAt(2), states.sizeAt(3),
                              states.sizeAt(3)};
        for (Place at = {index / heads, index % heads, 0}; at.time < y.sizeAt(2); ++at.time) {
          advance(state, at, {update.data(), 1, state.columns, state.columns});
          blas::multiply(rowsAt(queries_, at), state, rowsAt(y, at), static_cast<T>(call_.scale));
          if (allStates != nullptr) std::copy_n(state.data, area, rowsAt(*allStates, at).data);
        }
      }
    });
  }

 private:
  using Matrix = blas::Matrix<T>;

  static constexpr DataType kType = dataTypeOf<T>();

  struct Place {
    LongType example;
    LongType stateHead;
    LongType time;
  };

  static NDArray retentionOf(const NDArray& decay) {
    if (decay.isEmpty()) return {};

    NDArray retention = NDArray::uninitialized(Shape(kType, decay.dims()));
    kernels::map(formula::exp, {decay}, {retention}, {}, kType);
    return retention;
  }

  /// The features of the heads that belong to a state: several of its own, or one that it shares.
  Matrix rowsAt(const NDArray& array, Place at) const {
    const LongType heads = array.dims()[1];
    const LongType stateHeads = values_.dims()[1];
    const LongType count = std::max<LongType>(heads / stateHeads, 1);
    const LongType first =
        heads < stateHeads ? at.stateHead / (stateHeads / heads) : at.stateHead * count;
    const DimSpan strides = array.strides();
    return {array.data<T>() + at.example * strides[0] + first * strides[1] + at.time * strides[2],
            count, array.dims()[3], strides[1]};
  }

  void advance(Matrix state, Place at, Matrix update) const {
    // A factor for the whole state is left to the products.
    T kept = 1;
    if (!retention_.isEmpty()) {
      const Matrix retention = rowsAt(retention_, at);
      if (retention.columns == 1) kept = retention(0, 0);
      for (LongType k = 0; retention.columns > 1 && k < state.rows; ++k) {
        blas::scale(state.rowRange(k, 1), retention(0, k));
      }
    }

    const Matrix key = rowsAt(keys_, at);
    std::copy_n(rowsAt(values_, at).data, update.columns, update.data);
    if (call_.usesDeltaRule) blas::multiply(key, state, update, -kept, T{1});

    const T rate = call_.usesDeltaRule ? rowsAt(beta_, at)(0, 0) : 1;
    blas::multiply(key.transposed(), update, state, rate, kept);
  }

  const LinearAttentionCall& call_;
  NDArray queries_;
  NDArray keys_;
  NDArray values_;
  NDArray beta_;
  NDArray retention_;
};

}  // namespace

CUSTOM_OP_IMPL(linear_attention, 3, -1, false, 0, 2) {
  const LinearAttentionCall call(block);
  const DataType type = computeType(block.input(0).dataType());

  const kernels::DenseOutput states(block.output(1), type);
  if (call.initialState != nullptr) {
    states.array().assign(views::broadcast(*call.initialState, call.stateDims));
  } else {
    states.array().nullify();
  }

  if (!block.output(0).isEmpty()) {
    const HeadsOutput y(block.output(0), type, call.outputHeads);
    std::optional<kernels::DenseOutput> allStates;
    NDArray byHead;
    if (call.givesAllStates) {
      byHead = views::permute(allStates.emplace(block.output(2), type).array(), {0, 2, 1, 3, 4});
    }

    dispatch<RealTypes>(type, [&]<class T>() {
      LinearRecurrence<T>(call).run(y.array, states.array(), allStates ? &byHead : nullptr);
    });
    y.dense.commit();
    if (allStates) allStates->commit();
  }
  states.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(linear_attention) {
  const LinearAttentionCall call(block);
  const NDArray& query = block.input(0);
  const DataType stateType = (call.initialState != nullptr ? *call.initialState : query).dataType();

  Dims dims = query.dims();
  dims.back() = checkedProduct(call.outputHeads, call.values.sizeAt(3));
  ShapeList* shapes =
      block.outputShapes(Shape(query.dataType(), dims), Shape(stateType, call.stateDims));
  if (call.givesAllStates) {
    Dims trajectory = call.stateDims;
    trajectory.insert(1, query.sizeAt(1));
    shapes->push_back(Shape(stateType, trajectory));
  }
  return shapes;
}

DECLARE_TYPES(linear_attention) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(linear_attention) {
  op.summary(
      "For each token in turn, a head's state S becomes exp(decay) S, gains the outer product of "
      "key and value, and gives scale * query S.");
  op.input("query").shaped("[B, T, Hq * D]").input("key").shaped("[B, T, Hk * D]");
  op.input("value").shaped("[B, T, Hv * Dv]");
  op.optionalInput("state").shaped("any that broadcasts to [B, Hv, D, Dv]").about("by default 0");
  op.optionalInput("decay").shaped("[B, T, Hv * D], or any that broadcasts to [B, T, Hv]");
  op.optionalInput("beta").shaped("any that broadcasts to [B, T, Hv]");
  op.about("asks for the delta rule, which has beta * (value - key S) in the place of value");

  op.output("y").shaped("[B, T, max(Hq, Hv) * Dv]");
  op.output("last_state").shaped("[B, Hv, D, Dv]").typed("that of state, or else of query");
  op.optionalOutput("states").shaped("[B, T, Hv, D, Dv]").typed("like last_state");

  op.floatArg("scale", 0).about("0 means 1 / sqrt(D)");
  op.intArg("query_heads").intArg("key_heads").intArg("value_heads", 0);
  op.about("0 means Hk. Either Hq or Hv may be a multiple of Hk, and the other equals it");
  op.boolArg("all_states", false).about("asks for states").onnx("LinearAttention");
}

}  // namespace sd::ops
