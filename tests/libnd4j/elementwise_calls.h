// The C functions of the numbered element-wise ops, called on arrays.
#pragma once

#include <vector>

#include "harness/op_test.h"
#include "libnd4j/handles.h"

// An array is its buffer, its shapeInfo, and a device's shapeInfo.
#define ARRAY void*, const sd::LongType*, const void*

extern "C" {
void execTransformSame(void*, int, ARRAY, ARRAY, void*);
void execTransformStrict(void*, int, ARRAY, ARRAY, void*);
void execTransformFloat(void*, int, ARRAY, ARRAY, void*);
void execTransformBool(void*, int, ARRAY, ARRAY, void*);
void execTransformAny(void*, int, ARRAY, ARRAY, void*);
void execScalar(void*, int, ARRAY, ARRAY, ARRAY, void*);
void execScalarBool(void*, int, ARRAY, ARRAY, ARRAY, void*);
void execScalarTad(void*, int, ARRAY, ARRAY, ARRAY, void*, ARRAY, void*, void*, void*, void*);
void execScalarBoolTad(void*, int, ARRAY, ARRAY, ARRAY, void*, ARRAY, void*, void*, void*, void*);
void execPairwiseTransform(void*, int, ARRAY, ARRAY, ARRAY, void*);
void execPairwiseTransformBool(void*, int, ARRAY, ARRAY, ARRAY, void*);
void execBroadcast(void*, int, ARRAY, ARRAY, ARRAY, ARRAY);
void execBroadcastBool(void*, int, ARRAY, ARRAY, ARRAY, void*, ARRAY);
}

#undef ARRAY

namespace sd::test {

/// Extra parameters in the dtype of `x`. None have a null address.
inline NDArray extrasFor(const NDArray& x, const std::vector<double>& values) {
  return {'c', {std::ssize(values)}, values, x.dataType()};
}

/// Whether `v` meets a numbered condition.
inline bool meets(int mode, double v, double c, double epsilon) {
  const double size = std::abs(v);
  const bool answers[] = {std::abs(v - c) <= epsilon,
                          std::abs(v - c) > epsilon,
                          (v < c),
                          (v > c),
                          v <= c,
                          v >= c,
                          (size < c),
                          (size > c),
                          std::isinf(v),
                          std::isnan(v),
                          v == c,
                          v != c,
                          size >= c,
                          size <= c,
                          std::isfinite(v),
                          !std::isfinite(v)};
  return answers[mode];
}

}  // namespace sd::test
