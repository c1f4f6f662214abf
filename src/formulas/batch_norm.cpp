#include "formulas/batch_norm.h"

#define NDOPS_KERNEL_FILE "formulas/batch_norm.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
V batchNorm(V x, V mean, V scale, V offset) {
  return fma(x - mean, scale, offset);
}
NDOPS_MAP_KERNEL(batchNorm, RealTypes, .inputs = 4)

template <class V>
V batchNormScale(V variance, V gamma, V epsilon) {
  return gamma / sqrt(variance + epsilon);
}
NDOPS_MAP_KERNEL(batchNormScale, RealTypes, .inputs = 2, .constants = 1, .cost = 4)

template <class V>
std::array<V, 4> batchNormPartials(V variance, V gamma, V sumG, V covariance, V epsilon) {
  const V precision = 1 / (variance + epsilon);
  const V scale = batchNormScale(variance, gamma, epsilon);
  return {scale, -scale * sumG, -0.5 * scale * precision * covariance,
          sqrt(precision) * covariance};
}
NDOPS_MAP_KERNEL(batchNormPartials, RealTypes, .inputs = 4, .constants = 1, .cost = 8)

template <class V>
std::array<V, 3> batchNormFeedback(V drift, V sumG, V dVariance, V share) {
  const V slope = 2 * share * dVariance;
  return {slope, -slope * share * drift, share * sumG};
}
NDOPS_MAP_KERNEL(batchNormFeedback, RealTypes, .inputs = 3, .constants = 1, .cost = 2)

NDOPS_END_TARGET_CODE
