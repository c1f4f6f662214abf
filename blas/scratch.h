#pragma once

#include "ndops/dims.h"
#include "ndops/memory_pool.h"

namespace sd::blas {

/// Aligned working memory from the pool. Unlike a PoolVector's, it is not cleared.
template <class T>
class Scratch {
 public:
  explicit Scratch(LongType count)
      : bytes_(checkedProduct(count, sizeof(T))), data_(static_cast<T*>(poolAllocate(bytes_))) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { poolRelease(data_, bytes_); }

  T* data() const { return data_; }
  T& operator[](LongType index) const { return data_[index]; }

 private:
  std::size_t bytes_;
  T* data_;
};

}  // namespace sd::blas
