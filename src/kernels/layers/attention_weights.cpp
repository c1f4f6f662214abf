#include "kernels/layers/attention_weights.h"

#include "kernels/layers/slice_map.h"
#include "ndops/memory_pool.h"

// clang-format off
#define NDOPS_KERNEL_FILE "kernels/layers/attention_weights.cpp"
#include "simd/each_target.h"
#include "kernels/layers/shifted_exp-inl.h"
#include "kernels/layers/slice_map-inl.h"
// clang-format on

NDOPS_BEGIN_TARGET_CODE

template <class T>
HWY_FLATTEN T exponentiateRow(const ScoreRow<T>& row) {
  const SliceTile tile = {1, row.length, true, 0, {}, {}, nullptr};
  const SliceGroup<T> group(tile);
  const Slice<T> scores = {row.scores, Vec<T>::kLanes, 0};
  const Slice<T> bias = {const_cast<T*>(row.bias), Vec<T>::kLanes, 0};

  const Vec<T> top = row.bias == nullptr
                         ? group.maximum([&](auto at) HWY_ATTR { return at(scores); })
                         : group.maximum([&](auto at) HWY_ATTR {
                             const Vec<T> score = at(scores) + at(bias);
                             at.store(scores, score);
                             return score;
                           });
  const Vec<T> shift = max(top, std::max(row.sink, std::numeric_limits<T>::lowest()));

  const Vec<T> total = group.template sum<true>([&](auto at) HWY_ATTR {
    const Vec<T> weight = expOfShifted(at(scores) - shift);
    at.store(scores, weight);
    return weight;
  });
  const T denominator = hn::GetLane((total + expOfShifted(row.sink - shift)).raw);
  return denominator == 0 ? 0 : 1 / denominator;
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

template <class T>
T exponentiateScores(const ScoreRow<T>& row) {
  return NDOPS_FOR_TARGET(exponentiateRow<T>)(row);
}

template float exponentiateScores(const ScoreRow<float>&);
template double exponentiateScores(const ScoreRow<double>&);

}  // namespace sd::kernels

#endif
