#include "ops/linalg/contraction.h"

#include "blas/product.h"
#include "formulas/arithmetic.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/views.h"

namespace sd::ops::linalg {
namespace {

bool variesAlong(const NDArray& array, int axis) {
  return array.dims()[axis] != 1;
}

/// `factor`, summed over the axes that neither of the others has.
NDArray withoutOwnAxes(const NDArray& factor, const NDArray& other, const NDArray& result) {
  AxisSet own;
  for (int axis = 0; axis < factor.rankOf(); ++axis) {
    const bool isShared = variesAlong(other, axis) || variesAlong(result, axis);
    if (variesAlong(factor, axis) && !isShared) own.insert(axis);
  }
  return own.size() == 0 ? factor.view() : kernels::reduced(kernels::Fold::Sum, factor, own);
}

/// An array's axes in the order of a batch of matrices, and the dimensions of that batch.
struct MatrixForm {
  MatrixForm(const NDArray& array, DimSpan batch, DimSpan rows, DimSpan columns) {
    Dims order = batch;
    order.append(rows);
    order.append(columns);

    Dims ownDims;
    Dims ownStrides;
    for (const LongType axis : order) {
      ownDims.push_back(array.dims()[static_cast<int>(axis)]);
      ownStrides.push_back(array.strides()[static_cast<int>(axis)]);
    }
    permuted = array.view(Shape(array.dataType(), ownDims, ownStrides, 'c'));

    const DimSpan matrix = permuted.dims().from(batch.size());
    dims = permuted.dims().first(batch.size());
    dims.push_back(productOf(matrix.first(rows.size())));
    dims.push_back(productOf(matrix.from(rows.size())));
  }

  NDArray read() const { return views::reshape(permuted, dims); }

  NDArray permuted;
  Dims dims;
};

/// Each axis belongs to at least two of the arrays.
void contractSharedAxes(const NDArray& a, const NDArray& b, const NDArray& c) {
  Dims batch;
  Dims rows;
  Dims columns;
  Dims depth;
  for (int axis = 0; axis < c.rankOf(); ++axis) {
    if (variesAlong(a, axis) && variesAlong(b, axis)) {
      (variesAlong(c, axis) ? batch : depth).push_back(axis);
    } else if (variesAlong(c, axis)) {
      (variesAlong(a, axis) ? rows : columns).push_back(axis);
    }
  }

  if (depth.empty()) {
    kernels::map(formula::multiply, {a, b}, {c});
  } else if (rows.empty() && columns.empty()) {
    kernels::reduce(kernels::Fold::Sum, formula::multiply, {a, b}, AxisSet::of(depth, c.rankOf()),
                    c);
  } else {
    const MatrixForm form(c, batch, rows, columns);
    const kernels::ReshapedOutput product(form.permuted, form.dims);
    blas::multiply(MatrixForm(a, batch, rows, depth).read(),
                   MatrixForm(b, batch, depth, columns).read(), product.array());
    product.commit();
  }
}

}  // namespace

void contract(const NDArray& a, const NDArray& b, const NDArray& c) {
  if (c.isEmpty()) return;
  if (a.isEmpty() || b.isEmpty()) return c.nullify();

  const NDArray left = withoutOwnAxes(a, b, c);
  const NDArray right = withoutOwnAxes(b, a, c);

  // Along an axis that only c has, the result is repeated.
  Dims computed = c.dims();
  for (int axis = 0; axis < c.rankOf(); ++axis) {
    if (!variesAlong(a, axis) && !variesAlong(b, axis)) computed[axis] = 1;
  }
  if (c.dims() == computed) return contractSharedAxes(left, right, c);

  const NDArray result = NDArray::uninitialized(Shape(c.dataType(), computed));
  contractSharedAxes(left, right, result);
  c.assign(views::broadcast(result, c.dims()));
}

void sumInto(const NDArray& a, const NDArray& c) {
  if (!c.isEmpty()) c.assign(views::broadcast(withoutOwnAxes(a, c, c), c.dims()));
}

}  // namespace sd::ops::linalg
