// Products of arrays: their dtypes, layouts and batches.
#include "blas/product.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/micro_kernels.h"
#include "kernels/moving/dense.h"
#include "ndops/dispatch.h"
#include "ndops/loop_nest.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

template <class T>
Matrix<T> firstMatrixOf(const NDArray& array) {
  return {reinterpret_cast<T*>(array.checkedBytes()), array.sizeAt(-2), array.sizeAt(-1),
          array.strideAt(-2), array.strideAt(-1)};
}

template <class T>
Matrix<T> movedBy(Matrix<T> m, LongType offset) {
  m.data += offset;
  return m;
}

/// The step from one matrix to the next along an axis of c's batch: 0 where `array` is broadcast.
LongType batchStride(const NDArray& array, int axisFromEnd) {
  const int axis = array.rankOf() - axisFromEnd;
  return axis >= 0 && array.dims()[axis] != 1 ? array.strides()[axis] : 0;
}

/// In cheap operations, up to where it makes no more difference.
template <class T>
LongType costOfProduct(LongType results, LongType depth) {
  constexpr LongType kCostOfCall = 32;
  constexpr LongType kMost = 16 * kProductGrain<T>;
  const LongType products = std::min(results, kMost) * std::min(depth + kFetchCost, kMost);
  return kCostOfCall + products / kProductsPerElement<T>;
}

template <class T>
void multiplyOne(Matrix<const T> a, Matrix<const T> b, Matrix<T> c, T alpha, T beta) {
  if constexpr (std::is_floating_point_v<T>) {
    multiply(a, b, c, alpha, beta);
  } else {
    parallel_for(c.rows, grainFor(b.rows * b.columns / 2), [&](LongType begin, LongType end) {
      multiplyIntegers<T>(a.rowRange(begin, end - begin), b, c.rowRange(begin, end - begin), alpha,
                          beta);
    });
  }
}

template <class T>
void multiplyBatch(const NDArray& left, const NDArray& right, const NDArray& result, T alpha,
                   T beta) {
  Matrix<const T> a = firstMatrixOf<const T>(left);
  const Matrix<const T> b = firstMatrixOf<const T>(right);
  Matrix<T> c = firstMatrixOf<T>(result);

  LoopNest batch(3);
  for (int axis = 3; axis <= result.rankOf(); ++axis) {
    const LongType size = result.sizeAt(-axis);
    const LongType aStride = batchStride(left, axis);
    const LongType bStride = batchStride(right, axis);
    const LongType cStride = batchStride(result, axis);

    // Matrices that continue one another's rows and share their b make one tall product.
    if (bStride == 0 && c.hasDenseRows() && aStride == a.rows * a.rowStride &&
        cStride == c.rows * c.rowStride) {
      a.rows *= size;
      c.rows *= size;
    } else {
      batch.addOuterAxis({size, {aStride, bStride, cStride}});
    }
  }

  const auto multiplyRange = [&](LongType begin, LongType end) {
    LoopNest::Cursor cursor(batch, begin);
    for (LongType k = begin; k < end; ++k, cursor.advance(1)) {
      multiplyOne(movedBy(a, cursor.offset(0)), movedBy(b, cursor.offset(1)),
                  movedBy(c, cursor.offset(2)), alpha, beta);
    }
  };

  // What does not divide among the threads is left for them to share product by product.
  const LongType count = batch.length();
  const LongType cost = costOfProduct<T>(c.rows * c.columns, b.rows);
  const LongType whole = cost > 8 * kGrain ? count - count % threadCount() : count;
  parallel_for(whole, grainFor(cost), multiplyRange);
  if (whole < count) multiplyRange(whole, count);
}

/// Wrapping products depend neither on the sign nor on the bits above the result's.
DataType workingType(DataType type) {
  if (isFloat(type)) return computeType(type);
  if (elementSize(type) >= 4) return type;
  return INT32;
}

/// Floats are multiplied where they lie, whatever their strides.
NDArray operandFor(const NDArray& array, DataType type) {
  return isFloat(type) && array.dataType() == type ? array.view()
                                                   : kernels::contiguous(array, type);
}

void multiplyInto(const NDArray& a, const NDArray& b, const NDArray& c, double alpha, double beta) {
  const DataType type = c.dataType();
  if (!isFloat(type)) {
    const auto wrapped = [](double factor) { return convertElement<LongType>(factor); };
    if (elementSize(type) == 4) {
      multiplyBatch<std::uint32_t>(a, b, c, wrapped(alpha), wrapped(beta));
    } else {
      multiplyBatch<std::uint64_t>(a, b, c, wrapped(alpha), wrapped(beta));
    }
    return;
  }
  dispatch<RealTypes>(type, [&]<class T>() {
    multiplyBatch(a, b, c, static_cast<T>(alpha), static_cast<T>(beta));
  });
}

}  // namespace

void multiply(const NDArray& a, const NDArray& b, const NDArray& c, double alpha, double beta) {
  const DimSpan batch = c.dims().first(std::max(c.rankOf() - 2, 0));
  const auto fitsBatch = [&](const NDArray& operand) {
    const DimSpan own = operand.dims().first(operand.rankOf() - 2);
    return own == batch || own.empty() ||
           (areBroadcastable(own, batch) &&
            productOf(broadcastDims(own, batch)) == productOf(batch));
  };
  require(a.sizeAt(-2) == c.sizeAt(-2) && b.sizeAt(-2) == a.sizeAt(-1) &&
              b.sizeAt(-1) == c.sizeAt(-1) && fitsBatch(a) && fitsBatch(b),
          "the product of {} and {} cannot have shape {}", a.dims(), b.dims(), c.dims());
  if (c.isEmpty()) return;

  const DataType type = workingType(c.dataType());
  if (a.isEmpty()) {
    // Empty operands have no memory to point into.
    const NDArray zero('c', {1, 1}, type);
    multiply(views::broadcast(zero, {c.sizeAt(-2), 1}), views::broadcast(zero, {1, c.sizeAt(-1)}),
             c, 0, beta);
    return;
  }

  const NDArray left = operandFor(a, type);
  const NDArray right = operandFor(b, type);
  if (c.dataType() == type && (c.strideAt(-1) == 1 || (isFloat(type) && c.strideAt(-2) == 1))) {
    multiplyInto(left, right, c, alpha, beta);
    return;
  }

  const kernels::DenseOutput result(c, type);
  if (beta != 0) result.array().assign(c);
  multiplyInto(left, right, result.array(), alpha, beta);
  result.commit();
}

}  // namespace sd::blas
