#include "ops/indexing/sort_keys.h"

#include <algorithm>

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

}  // namespace sd::ops::indexing
