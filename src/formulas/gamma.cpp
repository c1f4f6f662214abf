#include "formulas/gamma.h"

#include "formulas/special_functions.h"

#define NDOPS_KERNEL_FILE "formulas/gamma.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

// These compute in double, and the loop rounds the result to its type.

using special::logGamma;
NDOPS_MAP_KERNEL(logGamma, RealTypes, .cost = 60, .scalar = true)

using special::digamma;
NDOPS_MAP_KERNEL(digamma, RealTypes, .cost = 60, .scalar = true)

using special::polygamma;
NDOPS_MAP_KERNEL(polygamma, RealTypes, .inputs = 2, .cost = 200, .scalar = true)

using special::hurwitzZeta;
NDOPS_MAP_KERNEL(hurwitzZeta, RealTypes, .inputs = 2, .cost = 200, .scalar = true)

using special::lowerGamma;
NDOPS_MAP_KERNEL(lowerGamma, RealTypes, .inputs = 2, .cost = 200, .scalar = true)

using special::upperGamma;
NDOPS_MAP_KERNEL(upperGamma, RealTypes, .inputs = 2, .cost = 200, .scalar = true)

using special::incompleteBeta;
NDOPS_MAP_KERNEL(incompleteBeta, RealTypes, .inputs = 3, .cost = 200, .scalar = true)

template <class T>
T logGammaGradient(T x, T g) {
  return g * static_cast<T>(digamma(x));
}
NDOPS_MAP_KERNEL(logGammaGradient, RealTypes, .inputs = 2, .cost = 60, .scalar = true)

template <class T>
T digammaGradient(T x, T g) {
  return g * static_cast<T>(special::trigamma(x));
}
NDOPS_MAP_KERNEL(digammaGradient, RealTypes, .inputs = 2, .cost = 60, .scalar = true)

template <class T>
T polygammaGradient(T n, T x, T g) {
  return g * static_cast<T>(polygamma(n + 1, x));
}
NDOPS_MAP_KERNEL(polygammaGradient, RealTypes, .inputs = 3, .cost = 200, .scalar = true)

template <class T>
T hurwitzZetaGradient(T s, T q, T g) {
  return -g * s * static_cast<T>(hurwitzZeta(s + 1, q));
}
NDOPS_MAP_KERNEL(hurwitzZetaGradient, RealTypes, .inputs = 3, .cost = 200, .scalar = true)

template <class T>
T lowerGammaGradient(T a, T x, T g) {
  return g * static_cast<T>(special::gammaDensity(a, x));
}
NDOPS_MAP_KERNEL(lowerGammaGradient, RealTypes, .inputs = 3, .cost = 200, .scalar = true)

template <class T>
T upperGammaGradient(T a, T x, T g) {
  return lowerGammaGradient(a, x, -g);
}
NDOPS_MAP_KERNEL(upperGammaGradient, RealTypes, .inputs = 3, .cost = 200, .scalar = true)

template <class T>
T incompleteBetaGradient(T a, T b, T x, T g) {
  return g * static_cast<T>(special::betaDensity(a, b, x));
}
NDOPS_MAP_KERNEL(incompleteBetaGradient, RealTypes, .inputs = 4, .cost = 200, .scalar = true)

NDOPS_END_TARGET_CODE
