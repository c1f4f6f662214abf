#include "formulas/rotation.h"

#define NDOPS_KERNEL_FILE "formulas/rotation.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
std::array<V, 2> rotate(V x, V y, V cosine, V sine, V direction) {
  sine = sine * direction;
  return {x * cosine - y * sine, x * sine + y * cosine};
}
NDOPS_MAP_KERNEL(rotate, RealTypes, .inputs = 4, .constants = 1, .cost = 2)

template <class V>
std::array<V, 2> rotateApart(V x, V y, V xCosine, V xSine, V yCosine, V ySine) {
  return {x * xCosine - y * xSine, y * yCosine + x * ySine};
}
NDOPS_MAP_KERNEL(rotateApart, RealTypes, .inputs = 6, .cost = 2)

NDOPS_END_TARGET_CODE
