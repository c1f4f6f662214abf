// Matrices that are well conditioned in every dtype.
#pragma once

#include "harness/op_test.h"

namespace sd::test {

/// Small random elements, and 1, 2, 3 and so on along the diagonals.
inline NDArray dominantMatrices(Sampler& s, LongType count, LongType rows, LongType columns) {
  NDArray x = s.data({count, rows, columns}, -0.2, 0.2);
  for (LongType k = 0; k < count; ++k) {
    for (LongType i = 0; i < std::min(rows, columns); ++i) x.p(k, i, i, 1 + i);
  }
  return x;
}

inline NDArray positiveMatrices(Sampler& s, LongType count, LongType n) {
  NDArray x = dominantMatrices(s, count, n, n);
  for (LongType i = 1; i < n; ++i) {
    const NDArray row = views::slice(views::pick(x, 1, i), 1, 0, i);
    views::slice(views::pick(x, 2, i), 1, 0, i).assign(row);
  }
  return x;
}

inline NDArray matrixProduct(const NDArray& a, const NDArray& b, std::vector<LongType> flags = {}) {
  return run("matmul", {.inputs = {a, b}, .ints = std::move(flags)});
}

}  // namespace sd::test
