#include "blas/convolution/shared_sum.h"

#include <algorithm>
#include <bit>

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

SharedSum::SharedSum(LongType terms, const NDArray& result, DataType type)
    : terms_(terms), shares_(sharesFor(terms, result.lengthOf())), result_(result, type) {
  if (shares_ == 1) return;

  Dims dims = result.dims();
  dims.insert(0, shares_);
  sums_ = NDArray::uninitialized(Shape(type, dims));
}

kernels::IndexInterval SharedSum::termsOf(LongType share) const {
  return {terms_ * share / shares_, terms_ * (share + 1) / shares_};
}

NDArray SharedSum::sumOf(LongType share) const {
  return shares_ == 1 ? result_.array().view() : views::pick(sums_, 0, share);
}

void SharedSum::commit() const {
  if (shares_ > 1) {
    kernels::reduce(kernels::Fold::Sum, sums_, AxisSet::of({0}, sums_.rankOf()), result_.array());
  }
  result_.commit();
}

void sumInShares(LongType terms, const NDArray& result, DataType type,
                 FunctionRef<void(kernels::IndexInterval, const NDArray&)> sumShare) {
  const SharedSum total(terms, result, type);
  parallel_for(total.shares(), 1, [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) sumShare(total.termsOf(k), total.sumOf(k));
  });
  total.commit();
}

}  // namespace sd::blas
