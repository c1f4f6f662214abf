// Factorisations of batches of float matrices, which lie in the last two axes. Operands may have
// any strides, and their shapes must fit. Results are new arrays of the compute type. A matrix that
// has no such factorisation is an Error.
#pragma once

#include "ndops/ndarray.h"

namespace sd::blas {

/// Copies between arrays of one shape, leaving each matrix in the cache of the one thread that
/// factorises it. Fetching a part from another thread's cache takes longer than copying it.
void copyMatrices(const NDArray& source, const NDArray& target);

/// Square matrices as P L U, by partial pivoting. Singular ones are taken too.
class LuFactors {
 public:
  explicit LuFactors(const NDArray& x);

  /// U on and above the diagonal, and L without its ones below.
  const NDArray& factors() const { return factors_; }

  /// For each row of L U, the row of x that it equals, in int32.
  NDArray permutations() const;

  /// Both in float64.
  NDArray determinants() const;
  NDArray logAbsDeterminants() const;

  /// Both refuse a singular matrix: one with a pivot no larger than its own rounding error.
  NDArray solve(const NDArray& b) const;
  NDArray inverse() const;

 private:
  /// For dense, row-major sides.
  NDArray solveInPlace(NDArray sides) const;

  NDArray factors_;
  NDArray swaps_;
};

enum class Triangle { Lower, Upper };

/// Works in place, on row-major matrices x of a compute type: the upper triangle becomes the u with
/// uᵀ u = x, and what lies below it is undefined.
void factorCholesky(const NDArray& matrices);

/// The same for the symmetric part of x, into new matrices. Refuses an x that differs from its
/// transpose by more than `tolerance`, relative to the diagonal.
NDArray choleskyFactorOf(const NDArray& x, double tolerance);

/// target = the transpose of u's upper triangle, where u comes from choleskyFactorOf.
void transposeUpperTriangle(const NDArray& u, const NDArray& target);

/// t⁻¹ b, for one triangle of t. A zero on its diagonal gives infinities or NaN.
NDArray solveTriangular(const NDArray& t, Triangle triangle, const NDArray& b);

/// Of the x that minimise |a x - b|, the shortest.
NDArray solveLeastSquares(const NDArray& a, const NDArray& b);

/// An orthogonal factor has min(M, N) columns if reduced, and is square if full.
enum class Basis { None, Reduced, Full };

struct QrFactors {
  NDArray q;

  /// Shaped like x, and undefined below the diagonal.
  NDArray r;

  /// The factor of each Householder reflection in q; 0 where none was needed.
  NDArray reflections;
};

QrFactors factorQr(const NDArray& x, Basis basis);

/// x = u diag(s) vᵀ, with s descending.
struct SingularFactors {
  NDArray s;
  NDArray u;
  NDArray vTransposed;
};

SingularFactors factorSvd(const NDArray& x, Basis basis);

/// Of one matrix. The first axis of each is (real, imaginary), and the vectors are unit columns.
struct Eigenpairs {
  NDArray values;
  NDArray vectors;
};

Eigenpairs eigenpairsOf(const NDArray& x);

/// The principal real square roots.
NDArray squareRootOf(const NDArray& x);

}  // namespace sd::blas
