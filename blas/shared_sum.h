#pragma once

#include "kernels/windows/window.h"
#include "ndops/ndarray.h"

namespace sd::blas {

/// Sets `result` to a sum of `terms` arrays, with the same bits on any number of threads: they are
/// cut into a fixed number of shares, which threads take whole. `sumShare` overwrites a row-major
/// array of `type` with the sum of some terms. A large result is a single share, whose own work
/// should use the threads.
void sumInShares(LongType terms, const NDArray& result, DataType type,
                 FunctionRef<void(kernels::IndexInterval, const NDArray&)> sumShare);

}  // namespace sd::blas
