#include "kernels/levels/range.h"

#include <mutex>

#include "arrays/axis_order.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

#define NDOPS_KERNEL_FILE "kernels/levels/range.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

inline std::pair<float, float> rangeOfRun(const float* x, LongType count) {
  using Floats = Vec<float>;
  constexpr int kChains = 4;

  Floats low[kChains] = {0, 0, 0, 0};
  Floats high[kChains] = {0, 0, 0, 0};
  for (; count >= kChains * Floats::kLanes; count -= kChains * Floats::kLanes) {
    HWY_UNROLL(4)
    for (int k = 0; k < kChains; ++k, x += Floats::kLanes) {
      low[k] = min(Floats::load(x), low[k]);
      high[k] = max(Floats::load(x), high[k]);
    }
  }

  std::pair range = {minOfLanes(min(min(low[0], low[1]), min(low[2], low[3]))),
                     maxOfLanes(max(max(high[0], high[1]), max(high[2], high[3])))};
  for (LongType k = 0; k < count; ++k) range = {min(x[k], range.first), max(x[k], range.second)};
  return range;
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

std::pair<float, float> sd::kernels::rangeWithZero(const NDArray& x) {
  std::pair<float, float> range = {0, 0};
  if (x.isEmpty()) return range;

  const NDArray dense = contiguous(views::permute(x, axisOrderOf(x)), FLOAT32);
  const float* values = dense.data<float>();
  std::mutex merging;
  parallel_for(dense.lengthOf(), kGrain, [&](LongType begin, LongType end) {
    const auto [low, high] = NDOPS_FOR_TARGET(rangeOfRun)(values + begin, end - begin);
    const std::lock_guard lock(merging);
    range = {std::min(range.first, low), std::max(range.second, high)};
  });
  return range;
}

#endif
