// A reduction is laid out as three loops: `outer` over slices, `rows` over reduced elements, and
// innermost `columns`, which follow the memory and may be either. They are cut into pieces of a
// fixed size. Each piece gives partial totals, which the same code then reduces in turn.
#include "kernels/reduce.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "kernels/bound_formula.h"
#include "kernels/copy.h"
#include "kernels/staging.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// The most elements that are folded along at a time, and the size of a staging tile.
constexpr LongType kPiece = 4096;

// The extent of a piece that is folded across.
constexpr Extent kAcrossPiece = {128, 1024};

// Columns that are fewer than this make a poor inner loop.
constexpr LongType kShortRun = 16;

struct Plan {
  Plan(Operands inputs, AxisSet axes);

  LongType partialsPerSlice() const { return isAlong ? segments * chunks : segments; }

  /// The kept axes as numbered in the result, in the order in which the totals are laid out.
  Dims keptOrder;
  LoopNest outer;
  LoopNest rows;
  LoopNest::Axis columns;
  bool isAlong;
  Extent piece;
  LongType segments;
  LongType chunks;
};

Plan::Plan(Operands inputs, AxisSet axes) : outer(inputs.size()), rows(inputs.size()) {
  const DimSpan dims = inputs[0].dims();
  const auto loopOf = [&](int axis) {
    LoopNest::Axis loop = {dims[axis], {}};
    for (int k = 0; k < inputs.size(); ++k)
      loop.strides[k] = broadcastStride(inputs[k], dims, axis);
    return loop;
  };

  Dims kept;
  for (int axis = dims.size() - 1; axis >= 0; --axis) {
    if (axes.contains(axis)) rows.addOuterAxis(loopOf(axis));
  }
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (!axes.contains(axis)) kept.push_back(axis);
  }
  rows.sortByStrideOf(0);
  rows.coalesce();

  const auto distance = [&](LongType k) { return std::abs(inputs[0].strides()[kept[k]]); };
  for (int k = 0; k < kept.size(); ++k) {
    int place = k;
    while (place > 0 && distance(keptOrder[place - 1]) < distance(k)) --place;
    keptOrder.insert(place, k);
  }
  for (int k = kept.size() - 1; k >= 0; --k) outer.addOuterAxis(loopOf(kept[keptOrder[k]]));
  outer.coalesce();

  // Follow the memory, unless that gives a very short inner loop and the other way does not.
  const LoopNest::Axis& reduced = rows.axis(0);
  const LoopNest::Axis& free = outer.axis(0);
  isAlong = std::min(reduced.size, free.size) < kShortRun
                ? reduced.size >= free.size
                : std::abs(reduced.strides[0]) <= std::abs(free.strides[0]);

  LoopNest& donor = isAlong ? rows : outer;
  columns = donor.axis(0);
  donor.removeInnermost();

  piece.columns = std::min(columns.size, isAlong ? kPiece : kAcrossPiece.columns);
  piece.rows = isAlong ? kPiece / piece.columns : kAcrossPiece.rows;
  segments = divideRoundingUp(rows.length(), piece.rows);
  chunks = divideRoundingUp(columns.size, piece.columns);
}

/// Works through some of a plan's pieces on one thread.
class PieceFolder {
 public:
  PieceFolder(const Plan& plan, Operands inputs, const BoundFormula* term, const FoldLoops& loops,
              DataType type)
      : plan_(plan),
        inputs_(inputs),
        term_(term),
        loops_(loops),
        type_(type),
        staging_(inputs.size() + 2, kPiece) {}

  /// Pieces are numbered by outer position, then segment of rows, then chunk of columns.
  void run(LongType begin, LongType end, std::byte* partials) {
    LongType chunk = begin % plan_.chunks;
    LongType band = begin / plan_.chunks;
    LongType segment = band % plan_.segments;
    LoopNest::Cursor outer(plan_.outer, band / plan_.segments);

    for (LongType piece = begin; piece < end; ++piece) {
      const LongType column = chunk * plan_.piece.columns;
      const LongType slot = plan_.isAlong ? piece : band * plan_.columns.size + column;
      foldPiece(outer, segment * plan_.piece.rows, column, partials + slot * width_);

      if (++chunk < plan_.chunks) continue;
      chunk = 0;
      ++band;
      if (++segment < plan_.segments) continue;
      segment = 0;
      outer.advance(1);
    }
  }

 private:
  void foldPiece(const LoopNest::Cursor& outer, LongType firstRow, LongType column,
                 std::byte* totals) {
    const LongType columns = std::min(plan_.piece.columns, plan_.columns.size - column);
    loops_.start(totals, plan_.isAlong ? 1 : columns);

    Plane planes[kMaxOperands];
    const auto locate = [&](int k, LongType rowOffset) {
      const LongType columnStride = plan_.columns.strides[k];
      planes[k] = {inputs_[k].bytes() + outer.offset(k) + rowOffset + column * columnStride,
                   inputs_[k].dataType(), rowStrides_[k], columnStride};
    };

    if (rowCount_ == 1) {
      for (int k = 0; k < inputs_.size(); ++k) locate(k, 0);
      foldPlanes(planes, {1, columns}, totals);
      return;
    }

    LoopNest::Cursor cursor(plan_.rows, firstRow);
    for (LongType left = std::min(plan_.piece.rows, rowCount_ - firstRow); left > 0;) {
      for (int k = 0; k < inputs_.size(); ++k) locate(k, cursor.offset(k));

      const LongType most = isReadInPlace(planes[0]) ? left : std::min(left, kPiece / columns);
      const LongType rows = std::min(most, cursor.runLength());
      foldPlanes(planes, {rows, columns}, totals);
      cursor.advance(rows);
      left -= rows;
    }
  }

  bool isReadInPlace(const Plane& plane) const {
    const bool rowsAreUsable = !plan_.isAlong || plan_.piece.columns >= 8 * kShortRun;
    return term_ == nullptr && plane.type == type_ && plane.columnStride == width_ && rowsAreUsable;
  }

  void foldPlanes(const Plane* planes, Extent extent, std::byte* totals) {
    if (isReadInPlace(planes[0])) {
      const Plane& x = planes[0];
      if (!plan_.isAlong) return loops_.across(totals, x.data, x.rowStride, extent);

      for (LongType row = 0; row < extent.rows; ++row) {
        loops_.along(totals, x.from(row, 0).data, extent.columns);
      }
      return;
    }

    const std::byte* values =
        term_ != nullptr ? termsOf(planes, extent) : staging_.dense(0, planes[0], extent, type_);
    if (plan_.isAlong) {
      loops_.along(totals, values, extent.rows * extent.columns);
    } else {
      loops_.across(totals, values, extent.columns * width_, extent);
    }
  }

  const std::byte* termsOf(const Plane* planes, Extent extent) {
    const std::byte* in[kMaxOperands];
    unsigned repeated = 0;
    for (int k = 0; k < inputs_.size(); ++k) {
      in[k] = staging_.input(k, planes[k], extent, term_->inputType(), repeated);
    }

    const LongType count = extent.rows * extent.columns;
    std::byte* terms = staging_.tile(inputs_.size());
    term_->run(in, repeated, &terms, count);
    if (term_->outputType() == type_ || type_ == UINT8) return terms;

    std::byte* converted = staging_.tile(inputs_.size() + 1);
    convert(term_->outputType(), terms, type_, converted, count);
    return converted;
  }

  const Plan& plan_;
  Operands inputs_;
  const BoundFormula* term_;
  const FoldLoops& loops_;
  DataType type_;
  Staging staging_;
  const LongType width_ = elementSize(type_);
  const LongType rowCount_ = plan_.rows.length();
  const LongType* rowStrides_ = plan_.rows.axis(0).strides;
};

/// For inputs that are not empty, and an `out` that has the kept axes' dimensions.
void reduceInto(Fold fold, const BoundFormula* term, int cost, Operands inputs, AxisSet axes,
                const NDArray& out) {
  const DataType type = computeType(out.dataType());
  const FoldLoops& loops = foldLoops(fold, type);
  const Plan plan(inputs, axes);
  const NDArray target = views::permute(out, plan.keptOrder);

  const LongType outerCount = plan.outer.length();
  const Shape shape(type,
                    {outerCount, plan.partialsPerSlice(), plan.isAlong ? 1 : plan.columns.size});
  const bool isFinal = plan.partialsPerSlice() == 1;
  const bool isDirect = isFinal && target.dataType() == type && target.shape().isContiguous();
  const NDArray partials = isDirect ? target.view(shape) : NDArray::uninitialized(shape);

  const LongType pieceSize = plan.piece.columns * std::min(plan.piece.rows, plan.rows.length());
  parallel_for(outerCount * plan.segments * plan.chunks,
               divideRoundingUp(2 * kGrain, (pieceSize + kShortRun) * cost),
               [&](LongType begin, LongType end) {
                 PieceFolder(plan, inputs, term, loops, type).run(begin, end, partials.bytes());
               });

  if (!isFinal) {
    reduce(fold == Fold::SumOfSquares ? Fold::Sum : fold, partials, AxisSet::of({1}, 3), target);
  } else if (!isDirect) {
    assign(partials, target);
  }
}

void reduceTerms(Fold fold, const BoundFormula* term, int cost, Operands inputs, AxisSet axes,
                 const NDArray& out) {
  const NDArray& x = inputs[0];
  const Dims keptDims = reducedDims(x.dims(), axes, false);
  if (out.isEmpty() && x.isEmpty()) return;
  require(out.lengthOf() == productOf(keptDims), "a reduction to shape {} cannot fill shape {}",
          keptDims, out.dims());

  if (x.isEmpty()) {
    const NDArray identity = NDArray::uninitialized(Shape::scalar(computeType(out.dataType())));
    foldLoops(fold, identity.dataType()).start(identity.bytes(), 1);
    copy(identity, out);
    return;
  }

  for (int k = 0; k < inputs.size(); ++k) {
    require(!isString(inputs[k].dataType()), "strings cannot be reduced");
    requireBroadcastsTo(inputs[k], x.dims());
    inputs[k].checkedBytes();
  }

  // A sum of bools is their "or", which a byte that wraps at 256 is not.
  if (out.dataType() == BOOL && fold == Fold::Sum) fold = Fold::Max;

  if (const std::optional<NDArray> view = views::tryReshape(out, keptDims)) {
    reduceInto(fold, term, cost, inputs, axes, *view);
  } else {
    const NDArray dense = NDArray::uninitialized(Shape(out.dataType(), keptDims));
    reduceInto(fold, term, cost, inputs, axes, dense);
    assign(dense, out);
  }
}

NDArray resultFor(const NDArray& x, AxisSet axes) {
  return NDArray::uninitialized(
      Shape(computeType(x.dataType()), reducedDims(x.dims(), axes, true)));
}

}  // namespace

void reduce(Fold fold, const NDArray& x, AxisSet axes, const NDArray& out) {
  reduceTerms(fold, nullptr, 1, {x}, axes, out);
}

void reduce(Fold fold, const MapKernel& term, Operands inputs, AxisSet axes, const NDArray& out,
            Constants constants) {
  const NDArray& model = term.loops.current()->yieldsBool ? inputs[0] : out;
  const BoundFormula formula(term, model.dataType(), constants);
  require(inputs.size() == formula.inputs() && formula.outputs() == 1,
          "the formula takes {} inputs, got {}", formula.inputs(), inputs.size());
  reduceTerms(fold, &formula, 1 + term.signature.cost, inputs, axes, out);
}

NDArray reduced(Fold fold, const NDArray& x, AxisSet axes) {
  NDArray result = resultFor(x, axes);
  reduce(fold, x, axes, result);
  return result;
}

NDArray reduced(Fold fold, const MapKernel& term, Operands inputs, AxisSet axes,
                Constants constants) {
  NDArray result = resultFor(inputs[0], axes);
  reduce(fold, term, inputs, axes, result, constants);
  return result;
}

AxisSet stretchedAxes(DimSpan operandDims, DimSpan dims) {
  AxisSet axes;
  for (int axis = 0; axis < dims.size(); ++axis) {
    const int own = axis + operandDims.size() - dims.size();
    if (own < 0 || operandDims[own] == 1) axes.insert(axis);
  }
  return axes;
}

}  // namespace sd::kernels
