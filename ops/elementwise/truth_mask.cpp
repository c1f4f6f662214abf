// No loop here branches on a flag, since random flags would make that the main cost. Each writes
// whatever the flag, and moves on in the packed array only if it is set.
#include "ops/elementwise/truth_mask.h"

#include <algorithm>

#include "kernels/moving/dense.h"
#include "ndops/dispatch.h"

namespace sd::ops {

TruthMask::TruthMask(const NDArray& condition) : flags_(kernels::contiguous(condition, BOOL)) {
  if (flags_.isEmpty()) return;

  const auto* first = reinterpret_cast<const std::uint8_t*>(flags_.checkedBytes());
  count_ = flags_.lengthOf() - std::count(first, first + flags_.lengthOf(), std::uint8_t{0});
}

void TruthMask::writeCoordinates(LongType* rows) const {
  const int rank = flags_.rankOf();
  if (rank == 0) return;

  const DimSpan dims = flags_.dims();
  const LongType* const end = rows + count_ * rank;
  Dims index = Dims::filled(rank, 0);
  for (const std::uint8_t* flag = bytes(); rows != end; ++flag) {
    for (int axis = 0; axis < rank; ++axis) rows[axis] = index[axis];
    rows += *flag != 0 ? rank : 0;

    for (int axis = rank - 1; axis >= 0 && ++index[axis] == dims[axis]; --axis) index[axis] = 0;
  }
}

void TruthMask::compress(const NDArray& source, const NDArray& packed) const {
  const NDArray dense = kernels::contiguous(source);
  dispatchWidth(source.dataType(), [&]<class T>() {
    const auto* from = reinterpret_cast<const T*>(dense.bytes());
    auto* to = reinterpret_cast<T*>(packed.bytes());
    const T* const end = to + count_;
    for (const std::uint8_t* flag = bytes(); to != end; ++flag) {
      *to = *from++;
      to += *flag != 0 ? 1 : 0;
    }
  });
}

void TruthMask::expand(const NDArray& packed, const NDArray& target) const {
  const NDArray dense = kernels::contiguous(packed);
  dispatchWidth(target.dataType(), [&]<class T>() {
    const auto* from = reinterpret_cast<const T*>(dense.bytes());
    auto* to = reinterpret_cast<T*>(target.bytes());
    const T* const end = from + count_;
    for (const std::uint8_t* flag = bytes(); from != end; ++flag, ++to) {
      *to = *(*flag != 0 ? from : to);
      from += *flag != 0 ? 1 : 0;
    }
  });
}

}  // namespace sd::ops
