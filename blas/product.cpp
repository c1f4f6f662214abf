// Products of arrays: their dtypes, layouts and batches.
#include "blas/product.h"

#include <algorithm>

#include "blas/finished_product.h"
#include "blas/gemm/blocking.h"
#include "blas/gemm/gemm.h"
#include "blas/gemm/micro_kernels.h"
#include "kernels/moving/dense.h"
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

template <class T, class Stored>
void multiplyOne(Matrix<const T> a, Matrix<const Stored> b, Matrix<T> c, T alpha, T beta) {
  if constexpr (std::is_floating_point_v<T>) {
    gemm(a, b, c, alpha, beta);
  } else {
    parallel_for(c.rows, grainFor(b.rows * b.columns / 2), [&](LongType begin, LongType end) {
      multiplyIntegers<T>(a.rowRange(begin, end - begin), b, c.rowRange(begin, end - begin), alpha,
                          beta);
    });
  }
}

template <class T, class Stored = T>
void multiplyBatch(const NDArray& left, const NDArray& right, const NDArray& result, T alpha,
                   T beta) {
  Matrix<const T> a = firstMatrixOf<const T>(left);
  const Matrix<const Stored> b = firstMatrixOf<const Stored>(right);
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

/// 16-bit floats stay as they are, unless they have so few columns that they make only one panel.
NDArray rightOperandFor(const NDArray& b, DataType type) {
  const bool staysNarrow =
      type == FLOAT32 && isHalfPrecision(b.dataType()) && b.sizeAt(-1) > kMostRowsForDots;
  return staysNarrow ? b.view() : operandFor(b, type);
}

/// Calls `body<T, Stored>()` with the types of a float result and of its right operand.
template <class Body>
void dispatchFloats(const NDArray& b, const Body& body) {
  switch (b.dataType()) {
    case HALF: return body.template operator()<float, float16>();
    case BFLOAT16: return body.template operator()<float, bfloat16>();
    case FLOAT32: return body.template operator()<float, float>();
    default: return body.template operator()<double, double>();
  }
}

NDArray transposedMatrices(const NDArray& array) {
  return views::moveToBack(array, AxisSet::of({-2}, array.rankOf()));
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
  dispatchFloats(b, [&]<class T, class Stored>() {
    multiplyBatch<T, Stored>(a, b, c, static_cast<T>(alpha), static_cast<T>(beta));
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

  // A 16-bit matrix times a few vectors is read as it is, too.
  if (type == FLOAT32 && isHalfPrecision(a.dataType()) && c.sizeAt(-1) <= kMostRowsForDots &&
      c.sizeAt(-2) > kMostRowsForDots) {
    return multiply(transposedMatrices(b), transposedMatrices(a), transposedMatrices(c), alpha,
                    beta);
  }

  const NDArray left = operandFor(a, type);
  const NDArray right = rightOperandFor(b, type);
  const bool mayTranspose = isFloat(type) && right.dataType() == type;
  if (c.dataType() == type && (c.strideAt(-1) == 1 || (mayTranspose && c.strideAt(-2) == 1))) {
    multiplyInto(left, right, c, alpha, beta);
    return;
  }

  const kernels::DenseOutput result(c, type);
  if (beta != 0) result.array().assign(c);
  multiplyInto(left, right, result.array(), alpha, beta);
  result.commit();
}

void multiplyAndFinish(const NDArray& a, const NDArray& b, const NDArray& c, Epilogue epilogue) {
  if (c.isEmpty()) return;
  if (a.isEmpty()) {
    c.nullify();
    return epilogue({0, c.sizeAt(0), 0, c.sizeAt(1)});
  }

  const NDArray left = operandFor(a, c.dataType());
  const NDArray right = rightOperandFor(b, c.dataType());
  dispatchFloats(right, [&]<class T, class Stored>() {
    gemm<T, Stored>(firstMatrixOf<const T>(left), firstMatrixOf<const Stored>(right),
                    {c.data<T>(), c.sizeAt(0), c.sizeAt(1), c.sizeAt(1)}, 1, 0, &epilogue);
  });
}

}  // namespace sd::blas
