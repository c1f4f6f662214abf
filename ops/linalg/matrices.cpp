#include "ops/linalg/matrices.h"

#include <algorithm>
#include <cstring>

#include "blas/product.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"

namespace sd::ops::linalg {
namespace {

/// Zeroes what lies outside the band, in matrices that are dense and row-major.
void clearOutside(Band band, const NDArray& matrices) {
  const LongType rows = matrices.sizeAt(-2);
  const LongType columns = matrices.sizeAt(-1);
  const LongType width = matrices.sizeOfT();
  const LongType below = std::clamp(band.below, -columns, rows);
  const LongType above = std::clamp(band.above, -rows, columns);

  const LongType grain = grainFor(columns / 4 + 8);
  parallel_for(matrices.lengthOf() / columns, grain, [&](LongType first, LongType last) {
    for (LongType k = first, i = first % rows; k < last; ++k, i = i + 1 < rows ? i + 1 : 0) {
      std::byte* row = matrices.bytes() + k * columns * width;
      const LongType begin = std::clamp<LongType>(i - below, 0, columns);
      const LongType end = std::clamp(i + above + 1, begin, columns);
      std::memset(row, 0, begin * width);
      std::memset(row + end * width, 0, (columns - end) * width);
    }
  });
}

}  // namespace

Shape batchShape(const NDArray& matrices, DimSpan last) {
  Dims dims = batchOf(matrices);
  dims.append(last);
  return {matrices.dataType(), dims, matrices.ordering()};
}

NDArray workspaceFor(const NDArray& matrices, DimSpan last) {
  return NDArray::uninitialized(
      Shape(computeType(matrices.dataType()), batchShape(matrices, last).dims()));
}

NDArray transposed(const NDArray& matrices) {
  const int last = matrices.rankOf() - 1;
  Dims dims = matrices.dims();
  Dims strides = matrices.strides();
  std::swap(dims[last - 1], dims[last]);
  std::swap(strides[last - 1], strides[last]);
  return matrices.view(Shape(matrices.dataType(), dims, strides, matrices.ordering()));
}

NDArray transposedIf(bool condition, const NDArray& matrices) {
  return condition ? transposed(matrices) : matrices.view();
}

NDArray diagonalOf(const NDArray& matrices) {
  Dims dims = batchOf(matrices);
  Dims strides = matrices.strides().first(dims.size());
  dims.push_back(std::min(matrices.sizeAt(-2), matrices.sizeAt(-1)));
  strides.push_back(matrices.strideAt(-2) + matrices.strideAt(-1));
  return matrices.view(Shape(matrices.dataType(), dims, strides, 'c'));
}

NDArray times(const NDArray& a, const NDArray& b) {
  NDArray product = workspaceFor(a, {a.sizeAt(-2), b.sizeAt(-1)});
  blas::multiply(a, b, product);
  return product;
}

double betaFor(const Context& block, int output, double beta) {
  return block.isSupplied(output) ? beta : 0;
}

void copyBand(const NDArray& source, Band band, const NDArray& target) {
  if (target.isEmpty()) return;

  const kernels::DenseOutput dense(target, target.dataType());
  kernels::copy(source, dense.array());
  clearOutside(band, dense.array());
  dense.commit();
}

void requireMatrices(std::string_view name, const NDArray& array) {
  require(array.rankOf() >= 2, "{} must have rank 2 or more, got shape {}", name, array.dims());
}

void requireSquare(std::string_view name, const NDArray& array) {
  requireMatrices(name, array);
  require(array.sizeAt(-2) == array.sizeAt(-1), "{} must hold square matrices, got shape {}", name,
          array.dims());
}

void requireRightSides(const NDArray& a, const NDArray& b) {
  requireOneType(a, b);
  requireMatrices("b", b);
  require(batchOf(a) == batchOf(b) && a.sizeAt(-2) == b.sizeAt(-2),
          "a and b must differ in the last axis alone, got shapes {} and {}", a.dims(), b.dims());
}

void requireGradient(const NDArray& grad, const Shape& result) {
  require(grad.shape().hasSameDims(result), "grad must have the result's shape {}, got {}",
          result.dims(), grad.dims());
  require(grad.dataType() == result.dataType(), "grad must be {} like the result, got {}",
          result.dataType(), grad.dataType());
}

}  // namespace sd::ops::linalg
