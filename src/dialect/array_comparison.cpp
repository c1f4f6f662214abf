#include <algorithm>
#include <cmath>

#include "ndops/iterator.h"

namespace sd {
namespace {

template <class T>
bool areNear(T a, T b, double epsilon) {
  if (a == b) return true;

  if constexpr (std::is_floating_point_v<T>) {
    const double size = std::max({T{1}, std::abs(a), std::abs(b)});
    return std::isfinite(size) && std::abs(a - b) <= epsilon * size;
  }
  return false;
}

/// Two arrays of T with equal dimensions.
template <class T>
bool areAllNear(const NDArray& a, const NDArray& b, double epsilon) {
  bool areEqual = true;
  const auto compare = [&](const Run& run) {
    for (LongType i = 0; i < run.length && areEqual; ++i) {
      areEqual = areNear(run.at<T>(0, i), run.at<T>(1, i), epsilon);
    }
  };
  Iterator({a, b}).forEachRun(compare, /*grain=*/a.lengthOf());
  return areEqual;
}

}  // namespace

bool NDArray::equalsTo(const NDArray& other, double epsilon) const {
  if (dataType() != other.dataType() || !isSameShape(other)) return false;
  if (isEmpty()) return true;

  return isR() ? areAllNear<double>(cast(DOUBLE), other.cast(DOUBLE), epsilon)
               : areAllNear<LongType>(cast(INT64), other.cast(INT64), epsilon);
}

}  // namespace sd
