#include "ops/indexing/keys.h"

#include <algorithm>
#include <utility>

#include "kernels/moving/dense.h"

namespace sd::ops::indexing {

PoolVector<Key> keysOf(const NDArray& array) {
  const NDArray dense = kernels::contiguous(array, keyedType(array.dataType()));
  PoolVector<Key> keys(dense.lengthOf());

  dispatch<KeyedTypes>(dense.dataType(), [&]<class T>() {
    const T* values = dense.data<T>();
    parallel_for(dense.lengthOf(), kGrain, [&](LongType begin, LongType end) {
      std::transform(values + begin, values + end, keys.begin() + begin,
                     [](T value) { return keyOf(value); });
    });
  });
  return keys;
}

void ValueNumbers::grow() {
  const PoolVector<Slot> former =
      std::exchange(slots_, PoolVector<Slot>(std::bit_ceil<std::size_t>(3 * size_)));
  for (const Slot& slot : former) {
    if (slot.ordinal != 0) slots_[placeOf(slot.key)] = slot;
  }
}

}  // namespace sd::ops::indexing
