// The routines of one precision. Part of blas/lapack/fortran_blas.cpp, which includes it twice.

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {

// Vectors.

void BLAS_ROUTINE(copy)(Int n, const Real* x, Int xStep, Real* y, Int yStep) {
  if (n > 0 && xStep == 1 && yStep == 1) return static_cast<void>(std::copy_n(x, n, y));

  const auto from = columnOf(x, n, xStep);
  const auto to = columnOf(y, n, yStep);
  for (LongType i = 0; i < to.rows; ++i) to(i, 0) = from(i, 0);
}

void BLAS_ROUTINE(swap)(Int n, Real* x, Int xStep, Real* y, Int yStep) {
  const auto first = columnOf(x, n, xStep);
  const auto second = columnOf(y, n, yStep);
  for (LongType i = 0; i < first.rows; ++i) std::swap(first(i, 0), second(i, 0));
}

void BLAS_ROUTINE(scal)(Int n, const Real& factor, Real* x, Int step) {
  if (step == 1) return vectorKernels<Real>().scale(x, n, factor);
  for (LongType i = 0; i < n; ++i) x[i * step] *= factor;
}

void BLAS_ROUTINE(axpy)(Int n, const Real& factor, const Real* x, Int xStep, Real* y, Int yStep) {
  if (xStep == 1 && yStep == 1) return vectorKernels<Real>().axpy(factor, x, y, n);

  const auto from = columnOf(x, n, xStep);
  const auto to = columnOf(y, n, yStep);
  for (LongType i = 0; i < to.rows; ++i) to(i, 0) += factor * from(i, 0);
}

void BLAS_ROUTINE(rot)(Int n, Real* x, Int xStep, Real* y, Int yStep, const Real& c,
                       const Real& s) {
  if (xStep == 1 && yStep == 1) return vectorKernels<Real>().rotate(x, y, n, c, s);

  const auto first = columnOf(x, n, xStep);
  const auto second = columnOf(y, n, yStep);
  for (LongType i = 0; i < first.rows; ++i) {
    const Real rotated = c * first(i, 0) + s * second(i, 0);
    second(i, 0) = c * second(i, 0) - s * first(i, 0);
    first(i, 0) = rotated;
  }
}

Real BLAS_ROUTINE(dot)(Int n, const Real* x, Int xStep, const Real* y, Int yStep) {
  if (xStep == 1 && yStep == 1) return vectorKernels<Real>().dot(x, y, n);

  const auto first = columnOf(x, n, xStep);
  const auto second = columnOf(y, n, yStep);
  Real sum = 0;
  for (LongType i = 0; i < n; ++i) sum += first(i, 0) * second(i, 0);
  return sum;
}

Real BLAS_ROUTINE(asum)(Int n, const Real* x, Int step) {
  if (step == 1) return vectorKernels<Real>().sumOfMagnitudes(x, n);

  Real sum = 0;
  for (LongType i = 0; i < n; ++i) sum += std::abs(x[i * step]);
  return sum;
}

Real BLAS_ROUTINE(nrm2)(Int n, const Real* x, Int step) {
  Real norm = 0;
  if (n <= 0) return norm;

  calledFromFortran(
      [&] { asDense(columnOf(x, n, step), [&](const Real* dense) { norm = normOf(dense, n); }); });
  return norm;
}

/// Counts from 1.
int BLAS_INDEX_ROUTINE(amax)(Int n, const Real* x, Int step) {
  if (n <= 0) return 0;
  if (std::isnan(x[0])) return 1;

  LongType index = 0;
  calledFromFortran([&] {
    asDense(columnOf(x, n, step), [&](const Real* dense) {
      const VectorKernels<Real>& kernels = vectorKernels<Real>();
      index = kernels.findMagnitude(dense, n, kernels.largestMagnitude(dense, n));
    });
  });
  return index < n ? static_cast<int>(index) + 1 : 1;
}

// A matrix and vectors.

void BLAS_ROUTINE(gemv)(Letter transposes, Int m, Int n, const Real& alpha, const Real* a,
                        Int aStride, const Real* x, Int xStep, const Real& beta, Real* y,
                        Int yStep) {
  if (m == 0 || n == 0) return;

  const int rows = is(transposes, 'N') ? m : n;
  const int columns = is(transposes, 'N') ? n : m;
  calledFromFortran([&] {
    asDense(columnOf(y, rows, yStep), [&](Real* dense) {
      multiply(matrixOf(a, rows, columns, aStride, transposes), columnOf(x, columns, xStep),
               columnOf(dense, rows, 1), alpha, beta);
    });
  });
}

void BLAS_ROUTINE(ger)(Int m, Int n, const Real& alpha, const Real* x, Int xStep, const Real* y,
                       Int yStep, Real* a, Int aStride) {
  const auto factors = columnOf(y, n, yStep);
  calledFromFortran([&] {
    asDense(columnOf(x, m, xStep), [&](const Real* dense) {
      parallel_for(n, grainFor(m / 2), [&](LongType begin, LongType end) {
        const auto axpy = vectorKernels<Real>().axpy;
        for (LongType j = begin; j < end; ++j)
          axpy(alpha * factors(j, 0), dense, a + j * aStride, m);
      });
    });
  });
}

void BLAS_ROUTINE(trmv)(Letter half, Letter transposes, Letter diagonal, Int n, const Real* a,
                        Int aStride, Real* x, Int step) {
  const Triangular<Real> t = triangleOf(a, n, aStride, half, transposes, diagonal);
  calledFromFortran(
      [&] { asDense(columnOf(x, n, step), [&](Real* dense) { trmm(t, columnOf(dense, n, 1)); }); });
}

void BLAS_ROUTINE(symv)(Letter half, Int n, const Real& alpha, const Real* a, Int aStride,
                        const Real* x, Int xStep, const Real& beta, Real* y, Int yStep) {
  const VectorKernels<Real>& kernels = vectorKernels<Real>();
  const auto multiplyDense = [&](const Real* from, Real* to) {
    scale(columnOf(to, n, 1), beta);

    // Each stored column beside the diagonal is a row as well.
    for (LongType j = 0; j < n; ++j) {
      const Real* column = a + j * aStride;
      const LongType first = is(half, 'L') ? j + 1 : 0;
      const LongType count = is(half, 'L') ? n - first : j;
      const Real dot =
          kernels.axpyAndDot(alpha * from[j], column + first, to + first, from + first, count);
      to[j] += alpha * (column[j] * from[j] + dot);
    }
  };

  calledFromFortran([&] {
    asDense(columnOf(x, n, xStep), [&](const Real* from) {
      asDense(columnOf(y, n, yStep), [&](Real* to) { multiplyDense(from, to); });
    });
  });
}

void BLAS_ROUTINE(syr2)(Letter half, Int n, const Real& alpha, const Real* x, Int xStep,
                        const Real* y, Int yStep, Real* a, Int aStride) {
  const auto axpy = vectorKernels<Real>().axpy;
  const auto update = [&](const Real* u, const Real* v) {
    for (LongType j = 0; j < n; ++j) {
      const LongType first = is(half, 'L') ? j : 0;
      const LongType count = is(half, 'L') ? n - j : j + 1;
      axpy(alpha * v[j], u + first, a + j * aStride + first, count);
      axpy(alpha * u[j], v + first, a + j * aStride + first, count);
    }
  };

  calledFromFortran([&] {
    asDense(columnOf(x, n, xStep), [&](const Real* u) {
      asDense(columnOf(y, n, yStep), [&](const Real* v) { update(u, v); });
    });
  });
}

// Matrices.

void BLAS_ROUTINE(gemm)(Letter transposesA, Letter transposesB, Int m, Int n, Int k,
                        const Real& alpha, const Real* a, Int aStride, const Real* b, Int bStride,
                        const Real& beta, Real* c, Int cStride) {
  calledFromFortran([&] {
    multiply(matrixOf(b, k, n, bStride, transposesB).transposed(),
             matrixOf(a, m, k, aStride, transposesA).transposed(),
             matrixOf(c, m, n, cStride).transposed(), alpha, beta);
  });
}

void BLAS_ROUTINE(syr2k)(Letter half, Letter transposes, Int n, Int k, const Real& alpha,
                         const Real* a, Int aStride, const Real* b, Int bStride, const Real& beta,
                         Real* c, Int cStride) {
  const auto first = matrixOf(a, n, k, aStride, transposes);
  const auto second = matrixOf(b, n, k, bStride, transposes);
  const auto result = matrixOf(c, n, n, cStride);
  calledFromFortran([&] {
    gemmt(first, second.transposed(), result, is(half, 'L'), alpha, beta);
    gemmt(second, first.transposed(), result, is(half, 'L'), alpha, Real{1});
  });
}

void BLAS_ROUTINE(trsm)(Letter side, Letter half, Letter transposes, Letter diagonal, Int m, Int n,
                        const Real& alpha, const Real* a, Int aStride, Real* b, Int bStride) {
  const auto t = triangleOf(a, is(side, 'L') ? m : n, aStride, half, transposes, diagonal);
  applyTriangle(&trsm<Real>, side, t, matrixOf(b, m, n, bStride), alpha);
}

void BLAS_ROUTINE(trmm)(Letter side, Letter half, Letter transposes, Letter diagonal, Int m, Int n,
                        const Real& alpha, const Real* a, Int aStride, Real* b, Int bStride) {
  const auto t = triangleOf(a, is(side, 'L') ? m : n, aStride, half, transposes, diagonal);
  applyTriangle(&trmm<Real>, side, t, matrixOf(b, m, n, bStride), alpha);
}
}
// NOLINTEND(misc-definitions-in-headers)

#undef BLAS_ROUTINE
#undef BLAS_INDEX_ROUTINE
