// How the scalar, pairwise and broadcast ops line up the elements of their two operands.
#include "ndops/numbered_ops.h"
#include "numbered/operand.h"
#include "numbered/scalar_per_slice.h"
#include "numbered/two_operand_table.h"

namespace sd::numbered {
namespace {

template <class Op>
TwoOperandFunction chosenBy(Op op) {
  return std::visit([](auto number) { return functionFor(number); }, op);
}

void applyBroadcasting(TwoOperandFunction function, const NDArray& x, const NDArray& y,
                       const NDArray& z, Extras extras) {
  if (x.isEmpty() || y.isEmpty()) return;

  function(Operand(x).apartFrom(z), Operand(y).convertedTo(x.dataType()).apartFrom(z), z, extras);
}

void applyPaired(TwoOperandFunction function, const NDArray& x, const NDArray& y, const NDArray& z,
                 Extras extras) {
  if (x.isEmpty() || y.isEmpty()) return;

  function(Operand(x).pairedWith(z).apartFrom(z),
           Operand(y).convertedTo(x.dataType()).pairedWith(z).apartFrom(z), z, extras);
}

/// With the elements of `y` laid out over `axes` of x.
void applyLaidAlong(TwoOperandFunction function, const NDArray& x, const NDArray& y,
                    const NDArray& z, AxisSet axes, Extras extras) {
  if (x.isEmpty() || y.isEmpty()) return;

  const Dims dims = reducedDims(x.dims(), axes.complement(x.rankOf()), true);
  require(z.isSameShape(x), "z must have the shape {} of x, got {}", x.dims(), z.dims());
  require(y.lengthOf() == productOf(dims),
          "the second operand must have {} elements to fit x of shape {}, got shape {}",
          productOf(dims), x.dims(), y.dims());

  // The usual row vector already broadcasts as it is.
  const int padding = dims.size() - y.rankOf();
  if (padding >= 0 && y.dims() == DimSpan(dims).from(padding)) {
    return applyBroadcasting(function, x, y, z, extras);
  }
  applyBroadcasting(function, x, views::reshape(y, dims), z, extras);
}

}  // namespace

void applyScalar(ScalarOp op, const NDArray& x, const NDArray& scalar, const NDArray& z,
                 Extras extras) {
  if (scalar.lengthOf() <= 1) return applyPaired(chosenBy(op), x, scalar, z, extras);
  applyPaired(chosenBy(op), x, scalar.view(Shape::scalar(scalar.dataType())), z, extras);
}

void applyScalarPerSlice(ScalarOp op, const NDArray& x, const NDArray& scalars, const NDArray& z,
                         AxisSet axes, Extras extras) {
  applyLaidAlong(chosenBy(op), x, scalars, z, axes.complement(x.rankOf()), extras);
}

void applyPairwise(PairwiseOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                   Extras extras) {
  applyPaired(chosenBy(op), x, y, z, extras);
}

void applyBroadcast(BroadcastOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                    Extras extras) {
  if (!x.isEmpty() && !y.isEmpty()) {
    requireBroadcastsTo(x, z.dims());
    requireBroadcastsTo(y, z.dims());
  }
  applyBroadcasting(chosenBy(op), x, y, z, extras);
}

void applyAlongAxes(BroadcastOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                    AxisSet axes, Extras extras) {
  applyLaidAlong(chosenBy(op), x, y, z, axes, extras);
}

}  // namespace sd::numbered
