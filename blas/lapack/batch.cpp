#include "blas/lapack/batch.h"

#include <algorithm>

#include "blas/factorisations.h"
#include "kernels/moving/convert.h"
#include "kernels/moving/copy.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

// From this many multiplications on, threads can share one matrix.
constexpr LongType kLeastSharedWork = LongType{1} << 25;

// The elements of a matrix that is worth copying by itself, and that one thread's cache holds.
constexpr LongType kLeastCopiedAlone = 1 << 10;
constexpr LongType kMostCopiedAlone = 1 << 17;

kernels::Plane matrixAt(const NDArray& matrices, LongType position) {
  const LongType width = matrices.sizeOfT();
  return {matrices.checkedBytes() + matrices.shape().offsetOf(position) * width,
          matrices.dataType(), matrices.strideAt(-2) * width, matrices.strideAt(-1) * width};
}

}  // namespace

void copyMatrices(const NDArray& source, const NDArray& target) {
  if (target.isEmpty()) return;

  const kernels::Extent extent = {target.sizeAt(-2), target.sizeAt(-1)};
  const LongType elements = extent.rows * extent.columns;
  if (elements < kLeastCopiedAlone || elements > kMostCopiedAlone) {
    kernels::copy(source, target);
    return;
  }

  parallel_for(target.lengthOf() / elements, grainFor(elements), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      kernels::convert(matrixAt(source, k * elements), matrixAt(target, k * elements), extent);
    }
  });
}

NDArray newRowMajorMatrices(const NDArray& model, LongType rows, LongType columns) {
  constexpr LongType kMost = std::numeric_limits<int>::max();
  require(checkedProduct(rows, columns) <= kMost,
          "a matrix to factorise has at most {} elements, got {} by {}", kMost, rows, columns);

  Dims dims = model.dims().first(model.rankOf() - 2);
  dims.append({rows, columns});
  return NDArray::uninitialized(Shape(computeType(model.dataType()), dims));
}

NDArray newMatrices(const NDArray& model, LongType rows, LongType columns) {
  const NDArray memory = newRowMajorMatrices(model, rows, columns);
  Dims strides = memory.strides().first(model.rankOf() - 2);
  strides.append({1, rows});
  return memory.view(Shape(memory.dataType(), memory.dims(), strides, 'c'));
}

NDArray newIdentities(const NDArray& model, LongType rows, LongType columns) {
  NDArray identities = newMatrices(model, rows, columns);
  identities.nullify();
  forEachMatrix(identities, [&]<class T>(LongType index) {
    const ColumnMajor<T> identity(identities, index);
    for (LongType k = 0; k < std::min(rows, columns); ++k) identity(k, k) = 1;
  });
  return identities;
}

NDArray newVectors(const NDArray& model, LongType length, DataType type) {
  Dims dims = model.dims().first(model.rankOf() - 2);
  dims.push_back(length);
  return NDArray::uninitialized(Shape(type, dims));
}

NDArray columnMajorCopy(const NDArray& x) {
  NDArray copy = newMatrices(x, x.sizeAt(-2), x.sizeAt(-1));
  copyMatrices(x, copy);
  return copy;
}

void forEachIndex(const NDArray& matrices, FunctionRef<void(LongType)> body) {
  if (matrices.isEmpty()) return;

  const LongType elements = matrices.sizeAt(-2) * matrices.sizeAt(-1);
  const LongType work = elements * std::min(matrices.sizeAt(-2), matrices.sizeAt(-1));
  const LongType count = matrices.lengthOf() / elements;
  const bool sharesEach = work >= kLeastSharedWork && count < threadCount();
  const LongType grain = sharesEach ? count : grainFor(work / 4 + 8 * elements + 512);

  parallel_for(count, grain, [&](LongType begin, LongType end) {
    for (LongType index = begin; index < end; ++index) body(index);
  });
}

}  // namespace sd::blas
