#include "blas/shared_sum.h"

#include <algorithm>
#include <bit>

#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

constexpr LongType kMostShares = 16;
constexpr LongType kElementsOfAllShares = 1 << 19;

/// A power of two, which divides evenly among the usual numbers of threads.
LongType sharesFor(LongType terms, LongType length) {
  const LongType most = std::min({terms, kMostShares, kElementsOfAllShares / length});
  return static_cast<LongType>(std::bit_floor<std::uint64_t>(std::max<LongType>(most, 1)));
}

}  // namespace

void sumInShares(LongType terms, const NDArray& result, DataType type,
                 FunctionRef<void(kernels::IndexInterval, const NDArray&)> sumShare) {
  const kernels::DenseOutput dense(result, type);
  const LongType shares = sharesFor(terms, result.lengthOf());
  if (shares == 1) {
    sumShare({0, terms}, dense.array());
    return dense.commit();
  }

  Dims dims = result.dims();
  dims.insert(0, shares);
  const NDArray sums = NDArray::uninitialized(Shape(type, dims));
  parallel_for(shares, 1, [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      sumShare({terms * k / shares, terms * (k + 1) / shares}, views::pick(sums, 0, k));
    }
  });

  kernels::reduce(kernels::Fold::Sum, sums, AxisSet::of({0}, dims.size()), dense.array());
  dense.commit();
}

}  // namespace sd::blas
