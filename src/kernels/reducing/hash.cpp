#include "kernels/reducing/hash.h"

#include "ndops/dims.h"
#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/reducing/hash.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

constexpr LongType kBlock = 32;

/// The powers of 31, in descending order down to 1.
constexpr std::array<std::uint64_t, kBlock + 1> kPowers = [] {
  std::array<std::uint64_t, kBlock + 1> powers = {};
  powers[kBlock] = 1;
  for (int k = kBlock; k > 0; --k) powers[k - 1] = 31 * powers[k];
  return powers;
}();

/// As a sum of products, which unlike Horner's rule can be vectorised.
template <class T>
HWY_INLINE LongType hashOf(const T* values, LongType count) {
  const std::uint64_t* powers = kPowers.data() + kBlock - count;
  std::uint64_t hash = powers[0];
  for (LongType k = 0; k < count; ++k) hash += powers[k + 1] * values[k];
  return static_cast<LongType>(hash);
}

template <class T>
void hashRun(const T* values, LongType count, LongType* hashes) {
  for (; count >= kBlock; count -= kBlock, values += kBlock) *hashes++ = hashOf(values, kBlock);
  if (count > 0) *hashes = hashOf(values, count);
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

template <class T>
PoolVector<LongType> hashBlocks(const T* values, LongType count) {
  using HWY_NAMESPACE::kBlock;

  PoolVector<LongType> hashes(divideRoundingUp(count, kBlock));
  parallel_for(std::ssize(hashes), grainFor(kBlock), [&](LongType begin, LongType end) {
    const LongType length = std::min(count, end * kBlock) - begin * kBlock;
    NDOPS_FOR_TARGET(hashRun<T>)(values + begin * kBlock, length, hashes.data() + begin);
  });
  return hashes;
}

template PoolVector<LongType> hashBlocks(const std::int32_t*, LongType);
template PoolVector<LongType> hashBlocks(const LongType*, LongType);

}  // namespace sd::kernels

#endif
