// A reduction is three loops: `outer` over slices, `rows` over a slice's elements, and innermost
// `columns`, along a slice or across slices. Rows and columns are cut into pieces of a fixed size.
// Each piece gives partial totals, which a recursive call reduces: so long sums are cascaded.
#include "kernels/reducing/reduce.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/slice_loops.h"
#include "kernels/reducing/terms.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

// The most elements that are folded along at a time, and the size of a staging tile.
constexpr LongType kPiece = 4096;

// The extent of a piece that is folded across.
constexpr Extent kAcrossPiece = {128, 1024};

// Columns that are at least this many are worth a call for each row.
constexpr LongType kLongRun = 128;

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

  // How many pieces the rows and the columns are cut into.
  LongType segments;
  LongType chunks;
};

Plan::Plan(Operands inputs, AxisSet axes) : outer(inputs.size()), rows(loopsOver(inputs, axes)) {
  Dims kept;
  for (int axis = 0; axis < inputs[0].rankOf(); ++axis) {
    if (!axes.contains(axis)) kept.push_back(axis);
  }

  // An insertion sort by falling stride. Unlike std::stable_sort, it allocates nothing.
  const auto distance = [&](LongType k) { return std::abs(inputs[0].strides()[kept[k]]); };
  for (int k = 0; k < kept.size(); ++k) {
    int place = k;
    while (place > 0 && distance(keptOrder[place - 1]) < distance(k)) --place;
    keptOrder.insert(place, k);
  }
  for (int k = kept.size() - 1; k >= 0; --k) {
    outer.addOuterAxis(loopOver(inputs, kept[keptOrder[k]]));
  }
  outer.coalesce();

  // Across slices that are broadcast from one, the stride is 0: the smallest, but of no use.
  const bool slicesRepeat = outer.axis(0).strides[0] == 0 && rows.axis(0).size >= kShortRun;
  isAlong = slicesRepeat || prefersAlong(rows.axis(0), outer.axis(0));

  LoopNest& inner = isAlong ? rows : outer;
  columns = inner.axis(0);
  inner.removeInnermost();

  piece.columns = std::min(columns.size, isAlong ? kPiece : kAcrossPiece.columns);
  piece.rows = isAlong ? kPiece / piece.columns : kAcrossPiece.rows;
  segments = divideRoundingUp(rows.length(), piece.rows);
  chunks = divideRoundingUp(columns.size, piece.columns);
}

/// Works through some of a plan's pieces on one thread.
class PieceFolder {
 public:
  PieceFolder(const Plan& plan, Operands inputs, const BoundFormula* term, Fold fold, DataType type)
      : plan_(plan),
        inputs_(inputs),
        loops_(foldLoops(fold, type)),
        terms_(term, type, kPiece),
        width_(elementSize(type)),
        isCounting_(fold == Fold::Sum && terms_.areWidenedBools() && plan.isAlong &&
                    plan.piece.columns >= kLongRun) {}

  /// Pieces are numbered by outer position, then segment of rows, then chunk of columns.
  void run(LongType begin, LongType end, std::byte* partials) {
    if (plan_.isAlong && plan_.chunks == 1 && rowCount_ == 1 && !isCounting_) {
      foldWholeSlices(begin, end, partials);
      return;
    }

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
  /// For slices that are each one run and one piece: folds many of them in each call.
  void foldWholeSlices(LongType begin, LongType end, std::byte* totals) {
    const LongType* sliceStrides = plan_.outer.axis(0).strides;
    LoopNest::Cursor outer(plan_.outer, begin);

    while (begin < end) {
      Plane planes[kMaxOperands];
      for (int k = 0; k < inputs_.size(); ++k) {
        planes[k] = {inputs_[k].bytes() + outer.offset(k), inputs_[k].dataType(), sliceStrides[k],
                     plan_.columns.strides[k]};
      }

      // Long rows go singly through a formula, which then needs no copy of a broadcast input.
      const LongType mostStaged = plan_.columns.size >= kLongRun ? 1 : plan_.piece.rows;
      const LongType most = terms_.areReadInPlace(planes[0]) ? end : mostStaged;
      const Extent extent = {std::min({most, end - begin, outer.runLength()}), plan_.columns.size};
      const Terms::Rows rows = terms_.rows(planes, extent);
      loops_.eachRow(totals + begin * width_, rows.data, rows.stride, extent);

      outer.advance(extent.rows);
      begin += extent.rows;
    }
  }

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
    const bool rowsAreUsable = !plan_.isAlong || plan_.piece.columns >= kLongRun;
    return terms_.areReadInPlace(plane) && rowsAreUsable;
  }

  void foldPlanes(const Plane* planes, Extent extent, std::byte* totals) {
    if (isCounting_) return loops_.along(totals, terms_.countOfTrue(planes, extent), 1);

    if (isReadInPlace(planes[0])) {
      const Plane& x = planes[0];
      if (!plan_.isAlong) return loops_.across(totals, x.data, x.rowStride, extent);

      for (LongType row = 0; row < extent.rows; ++row) {
        loops_.along(totals, x.from(row, 0).data, extent.columns);
      }
      return;
    }

    const std::byte* values = terms_.dense(planes, extent);
    if (plan_.isAlong) {
      loops_.along(totals, values, extent.rows * extent.columns);
    } else {
      loops_.across(totals, values, extent.columns * width_, extent);
    }
  }

  const Plan& plan_;
  Operands inputs_;
  const FoldLoops& loops_;
  Terms terms_;
  const LongType width_;

  /// Bools are summed as bytes, a tile at a time.
  const bool isCounting_;
  const LongType rowCount_ = plan_.rows.length();
  const LongType* rowStrides_ = plan_.rows.axis(0).strides;
};

/// For inputs that are not empty, and an `out` that has the kept axes' dimensions.
void reduceInto(Fold fold, const BoundFormula* term, int cost, Operands inputs, AxisSet axes,
                const NDArray& out) {
  const DataType type = computeType(out.dataType());
  const Plan plan(inputs, axes);
  const NDArray target = views::permute(out, plan.keptOrder);

  const LongType outerCount = plan.outer.length();
  const Shape shape(type,
                    {outerCount, plan.partialsPerSlice(), plan.isAlong ? 1 : plan.columns.size});
  const bool isFinal = plan.partialsPerSlice() == 1;
  const bool isDirect = isFinal && target.dataType() == type && target.shape().isContiguous();
  const NDArray partials = isDirect ? target.view(shape) : NDArray::uninitialized(shape);

  const LongType pieceSize = plan.piece.columns * std::min(plan.piece.rows, plan.rows.length());
  const LongType grain = divideRoundingUp(2 * kGrain, (pieceSize + kShortRun) * cost);
  parallel_for(outerCount * plan.segments * plan.chunks, grain, [&](LongType begin, LongType end) {
    PieceFolder(plan, inputs, term, fold, type).run(begin, end, partials.bytes());
  });

  if (!isFinal) {
    reduce(fold == Fold::SumOfSquares ? Fold::Sum : fold, partials, AxisSet::of({1}, 3), target);
  } else if (!isDirect) {
    assign(partials, target);
  }
}

/// A single piece of dense arrays, reduced over its first or its last axes, needs no plan.
bool tryReduceSmall(Fold fold, const BoundFormula* term, Operands inputs, AxisSet axes,
                    const NDArray& out) {
  const NDArray& x = inputs[0];
  const DataType type = computeType(out.dataType());
  if (x.isEmpty() || x.lengthOf() > kPiece || !out.shape().isContiguous()) return false;
  if (type != out.dataType() && out.dataType() != BOOL) return false;

  // The elements before, in and after the reduced axes.
  LongType before = 1;
  LongType reduced = 1;
  LongType after = 1;
  for (int axis = 0; axis < x.rankOf(); ++axis) {
    const LongType size = x.dims()[axis];
    if (axes.contains(axis)) {
      if (size > 1 && after > 1) return false;
      reduced *= size;
    } else if (reduced > 1) {
      after *= size;
    } else {
      before *= size;
    }
  }
  const bool isAlong = after == 1 && (reduced >= kShortRun || before < kShortRun);
  const bool isAcross = before == 1 && reduced <= kAcrossPiece.rows;
  if ((!isAlong && !isAcross) || before * after != out.lengthOf()) return false;

  const Extent extent = isAlong ? Extent{before, reduced} : Extent{reduced, after};
  Plane planes[kMaxOperands];
  for (int k = 0; k < inputs.size(); ++k) {
    const NDArray& input = inputs[k];
    if (input.shape().isContiguous() && input.isSameShape(x)) {
      planes[k] = densePlane(input.bytes(), input.dataType(), extent);
    } else if (input.lengthOf() == 1) {
      planes[k] = {input.bytes(), input.dataType(), 0, 0};
    } else {
      return false;
    }
  }

  const FoldLoops& loops = foldLoops(fold, type);
  const auto foldRows = isAlong ? loops.eachRow : loops.across;
  if (!isAlong) loops.start(out.bytes(), after);

  if (term == nullptr && x.dataType() == type) {
    foldRows(out.bytes(), x.bytes(), planes[0].rowStride, extent);
  } else {
    Terms terms(term, type, kPiece);
    const Terms::Rows rows = terms.rows(planes, extent);
    foldRows(out.bytes(), rows.data, rows.stride, extent);
  }
  return true;
}

void reduceTerms(Fold fold, const BoundFormula* term, int cost, Operands inputs, AxisSet axes,
                 const NDArray& out) {
  const NDArray& x = inputs[0];
  for (int k = 0; k < inputs.size() && !x.isEmpty(); ++k) {
    require(!isString(inputs[k].dataType()), "strings cannot be reduced");
    if (k > 0) requireBroadcastsTo(inputs[k], x.dims());
    inputs[k].checkedBytes();
  }

  // A sum of bools is their "or", which a byte that wraps at 256 is not.
  if (out.dataType() == BOOL && fold == Fold::Sum) fold = Fold::Max;
  if (tryReduceSmall(fold, term, inputs, axes, out)) return;
  if (out.isEmpty() && x.isEmpty()) return;

  const ReshapedOutput totals(out, reducedDims(x.dims(), axes, false));
  if (x.isEmpty()) {
    const NDArray identity = NDArray::uninitialized(Shape::scalar(computeType(out.dataType())));
    foldLoops(fold, identity.dataType()).start(identity.bytes(), 1);
    copy(identity, totals.array());
  } else {
    reduceInto(fold, term, cost, inputs, axes, totals.array());
  }
  totals.commit();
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
  NDArray result = onePerSlice(computeType(x.dataType()), x, axes);
  reduce(fold, x, axes, result);
  return result;
}

NDArray reduced(Fold fold, const MapKernel& term, Operands inputs, AxisSet axes,
                Constants constants) {
  NDArray result = onePerSlice(computeType(inputs[0].dataType()), inputs[0], axes);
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
