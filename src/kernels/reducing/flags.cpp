#include "kernels/reducing/flags.h"

#include <cstring>
#include <numeric>

#define NDOPS_KERNEL_FILE "kernels/reducing/flags.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

inline LongType countRun(const std::uint8_t* flags, LongType length) {
  const hn::ScalableTag<std::uint8_t> d;
  const auto lanes = static_cast<LongType>(hn::Lanes(d));

  LongType count = 0;
  for (; length >= lanes; length -= lanes, flags += lanes) {
    count += static_cast<LongType>(hn::CountTrue(d, hn::Ne(hn::LoadU(d, flags), hn::Zero(d))));
  }
  return std::accumulate(flags, flags + length, count);
}

inline void packRun(const std::byte* __restrict flags, LongType length,
                    std::uint8_t* __restrict bytes) {
  for (LongType k = 0; k < length; ++k) {
    std::uint64_t word = 0;
    std::memcpy(&word, flags + 8 * k, sizeof(word));

    // The product gathers the lowest bit of each byte in its highest byte.
    bytes[k] = (word * 0x8040201008040201U) >> 56U;
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

LongType countFlags(const std::byte* flags, LongType length) {
  return NDOPS_FOR_TARGET(countRun)(reinterpret_cast<const std::uint8_t*>(flags), length);
}

void packFlags(const std::byte* flags, LongType length, std::uint8_t* bytes) {
  NDOPS_FOR_TARGET(packRun)(flags, length, bytes);
}

}  // namespace sd::kernels

#endif
