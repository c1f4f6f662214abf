#pragma once

#include "ndops/data_type.h"

namespace sd::kernels {

/// One query's scores for the keys that it sees.
template <class T>
struct ScoreRow {
  T* scores;
  LongType length;

  /// Added to the scores, unless null.
  const T* bias;

  /// The score of one more key, which has no value: -infinity for none.
  T sink;
};

/// Replaces the scores by their softmax, up to a factor, which it returns. If all are -infinity,
/// they become 0. For float and double.
template <class T>
T exponentiateScores(const ScoreRow<T>& row);

}  // namespace sd::kernels
