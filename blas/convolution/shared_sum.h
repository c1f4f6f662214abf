#pragma once

#include "kernels/moving/dense.h"
#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// A sum of many arrays with the same bits on any number of threads: the terms are cut into a fixed
/// number of shares, each summed in order. A large result has a single share.
class SharedSum {
 public:
  SharedSum(LongType terms, const NDArray& result, DataType type);

  LongType shares() const { return shares_; }
  kernels::IndexInterval termsOf(LongType share) const;

  /// A row-major array like the result, to be overwritten with the sum of the share's terms.
  NDArray sumOf(LongType share) const;

  /// Adds up the shares into the result.
  void commit() const;

 private:
  LongType terms_;
  LongType shares_;
  kernels::DenseOutput result_;
  NDArray sums_;
};

/// All steps of a SharedSum, with threads taking whole shares. The work of a single share should
/// use the threads itself.
void sumInShares(LongType terms, const NDArray& result, DataType type,
                 FunctionRef<void(kernels::IndexInterval, const NDArray&)> sumShare);

}  // namespace sd::blas
