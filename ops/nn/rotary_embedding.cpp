#include "formulas/rotation.h"
#include "kernels/elementwise/map.h"
#include "kernels/indexing/gather.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/heads.h"
#include "ops/nn/parameters.h"

namespace sd::ops {
namespace {

class RotaryCall {
 public:
  /// `arrays` counts the inputs other than an incoming gradient.
  RotaryCall(const Context& block, int arrays)
      : cos_(block.input(1)),
        sin_(block.input(2)),
        positions_(arrays > 3 ? &block.input(3) : nullptr),
        isInterleaved_(block.boolArg(0, false)) {
    requireShapeLike("sin", sin_, "cos", cos_);
    require(cos_.rankOf() == 2 || (cos_.rankOf() == 3 && positions_ == nullptr),
            "cos must have rank 2, or 3 without positions, got shape {}", cos_.dims());
    pairs_ = cos_.sizeAt(-1);
    const LongType turned = checkedProduct(2, pairs_);

    const NDArray& input = block.input(0);
    heads_ = block.intArg(0, 0);
    if (heads_ == 0 && input.rankOf() == 3 && turned > 0) heads_ = input.sizeAt(2) / turned;
    x_ = splitHeads("x", input, heads_);

    const LongType stated = block.intArg(1, -1);
    const LongType wanted = stated == 0 ? x_.sizeAt(3) : stated;
    require(turned <= x_.sizeAt(3) && (wanted == -1 || wanted == turned),
            "cos of shape {} turns {} features, which does not fit a head of {} and rotated = {}",
            cos_.dims(), turned, x_.sizeAt(3), stated);

    if (positions_ == nullptr) {
      requireParameterFor("cos", cos_, {x_.sizeAt(0), x_.sizeAt(2), pairs_});
    } else if (positions_->rankOf() < 2) {
      requirePerExample("positions", *positions_, x_.sizeAt(0));
    } else {
      requireParameterFor("positions", *positions_, {x_.sizeAt(0), x_.sizeAt(2)});
    }
  }

  /// Both arrays are shaped like x. The direction is 1, or -1 for turning back.
  Status turn(const NDArray& input, double direction, const NDArray& output) const {
    if (output.isEmpty()) return Status::OK;

    const NDArray x = splitHeads("x", input, heads_);
    const NDArray y = splitHeads("y", output, heads_);
    const PoolVector<LongType> positions = readPositions();
    kernels::map(formula::rotate,
                 {member(x, 0), member(x, 1), angles(cos_, positions), angles(sin_, positions)},
                 {member(y, 0), member(y, 1)}, {direction});

    const LongType rest = y.sizeAt(3) - 2 * pairs_;
    if (rest > 0) {
      views::slice(y, 3, 2 * pairs_, rest).assign(views::slice(x, 3, 2 * pairs_, rest));
    }
    return Status::OK;
  }

 private:
  /// The first or the second feature of each pair.
  NDArray member(const NDArray& array, int which) const {
    return isInterleaved_ ? views::slice(array, 3, which, pairs_, 2)
                          : views::slice(array, 3, which * pairs_, pairs_);
  }

  /// [B, T], checked against the tables. Empty if there are none.
  PoolVector<LongType> readPositions() const {
    if (positions_ == nullptr) return {};

    const Dims dims = {x_.sizeAt(0), x_.sizeAt(2)};
    if (positions_->rankOf() == 2) {
      return kernels::checkedIndices(views::broadcast(*positions_, dims), cos_.dims(), 0);
    }

    PoolVector<LongType> positions;
    positions.reserve(dims[0] * dims[1]);
    for (const LongType start : kernels::readIntegers(views::broadcast(*positions_, {dims[0]}))) {
      require(start >= 0 && start <= cos_.sizeAt(0) - dims[1],
              "{} positions from {} on do not lie within cos of shape {}", dims[1], start,
              cos_.dims());
      for (LongType time = 0; time < dims[1]; ++time) positions.push_back(start + time);
    }
    return positions;
  }

  /// A table's values as [B, 1, T, pairs].
  NDArray angles(const NDArray& table, const PoolVector<LongType>& positions) const {
    const Dims dims = {x_.sizeAt(0), x_.sizeAt(2), pairs_};
    if (positions_ == nullptr) return views::insertAxis(views::broadcast(table, dims), 1);

    const NDArray rows = NDArray::uninitialized(Shape(computeType(x_.dataType()), dims));
    if (!rows.isEmpty()) kernels::gather(table, {}, positions, rows);
    return views::insertAxis(rows, 1);
  }

  const NDArray& cos_;
  const NDArray& sin_;
  const NDArray* positions_;
  bool isInterleaved_;
  LongType pairs_;
  LongType heads_;
  NDArray x_;
};

OpDescription& describeRotaryTables(OpDescription& op) {
  op.input("cos").shaped("[P, R / 2] with positions, and otherwise [T, R / 2] or [B, T, R / 2]");
  op.input("sin").shaped("like cos");
  op.optionalInput("positions").indices().shaped("[B, T], or [] or [B] for the first token's");
  op.about("the rows of cos and sin to use");
  op.intArg("heads", 0).about("H, for an x of rank 3; by default its heads have R features");
  op.intArg("rotated", -1).about("what R must be: 0 means D, and -1 anything");
  return op.boolArg("interleaved", false).about("pairs neighbours, not features R / 2 apart");
}

}  // namespace

CUSTOM_OP_IMPL(rotary_embedding, 3, 1, false, 0, 0) {
  return RotaryCall(block, block.width()).turn(block.input(0), 1, block.output(0));
}

DECLARE_SHAPE_FN(rotary_embedding) {
  const RotaryCall call(block, block.width());
  return block.outputShapes(Shape(block.input(0).dataType(), block.input(0).dims()));
}

DECLARE_TYPES(rotary_embedding) {
  allowFloats(getOpDescriptor()->setAllowedInputTypes(3, {ALL_INDICES}));
}

DESCRIBE_OP(rotary_embedding) {
  op.summary("Turns the first R features of each head, in pairs, by the angles of their position.");
  describeRotaryTables(op.input("x").shaped(kHeadsShape)).output("y").shaped("like x");
  op.gradient("rotary_embedding_bp").onnx("RotaryEmbedding");
}

CUSTOM_OP_IMPL(rotary_embedding_bp, 4, 1, false, 0, 0) {
  const int last = block.width() - 1;
  return RotaryCall(block, last).turn(block.input(last), -1, block.output(0));
}

DECLARE_SHAPE_FN(rotary_embedding_bp) {
  const RotaryCall call(block, block.width() - 1);
  requireArrayLike("grad", block.input(block.width() - 1), "x", block.input(0));
  require(block.width() == 4 || block.input(3).isZ(), "positions must be integers");
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(rotary_embedding_bp) {
  allowFloats(getOpDescriptor()->setAllowedInputTypes(3, {ALL_FLOATS, ALL_INDICES}));
}

DESCRIBE_OP(rotary_embedding_bp) {
  op.summary("The gradient of rotary_embedding, whose angles count as constants.");
  describeRotaryTables(op.input("x").shapeOnly()).input("grad").output("grad_x");
}

}  // namespace sd::ops
