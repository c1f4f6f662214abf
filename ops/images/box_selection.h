// What the ops of non-maximum suppression share.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/moving/dense.h"
#include "ndops/function_ref.h"

namespace sd::ops {

using Selection = PoolVector<LongType>;

inline constexpr double kNoScoreThreshold = -std::numeric_limits<double>::infinity();

/// What the op does with a value that equals its threshold. One version keeps a box with such a
/// score or overlap, and the others drop it.
enum class Ties { Keep, Drop };

/// Visits the candidates by descending score, the lower index first among equals, and selects
/// those for which `admit(candidate, selected)` holds.
inline Selection selectGreedily(const NDArray& scores, double scoreThreshold, Ties ties,
                                LongType limit,
                                FunctionRef<bool(LongType, const Selection&)> admit) {
  const NDArray dense = kernels::contiguous(scores, DOUBLE);
  const double* score = dense.data<double>();

  Selection candidates;
  const auto threshold = static_cast<float>(scoreThreshold);
  for (LongType k = 0; k < dense.lengthOf(); ++k) {
    const auto value = static_cast<float>(score[k]);
    if (ties == Ties::Keep ? value >= threshold : value > threshold) candidates.push_back(k);
  }

  // A heap, since the limit is often met long before the last candidate.
  const auto comesLater = [score](LongType a, LongType b) {
    return score[a] < score[b] || (score[a] == score[b] && a > b);
  };
  std::make_heap(candidates.begin(), candidates.end(), comesLater);

  Selection selected;
  for (; !candidates.empty() && std::ssize(selected) < limit; candidates.pop_back()) {
    std::pop_heap(candidates.begin(), candidates.end(), comesLater);
    if (admit(candidates.back(), selected)) selected.push_back(candidates.back());
  }
  return selected;
}

template <class T>
struct UprightBox {
  explicit UprightBox(const T* corners)
      : top(std::min(corners[0], corners[2])),
        left(std::min(corners[1], corners[3])),
        bottom(std::max(corners[0], corners[2])),
        right(std::max(corners[1], corners[3])),
        area((bottom - top) * (right - left)) {}

  T intersectionOverUnion(const UprightBox& other) const {
    const T height = std::min(bottom, other.bottom) - std::max(top, other.top);
    const T width = std::min(right, other.right) - std::max(left, other.left);
    if (!(std::min(height, width) > 0)) return 0;

    const T intersection = height * width;
    return intersection / (area + other.area - intersection);
  }

  T top;
  T left;
  T bottom;
  T right;
  T area;
};

}  // namespace sd::ops
