#include "formulas/conditions.h"

#define NDOPS_KERNEL_FILE "formulas/conditions.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

using formula::Condition;

/// Holds the magnitude of any integer, and the difference of any two.
template <class V>
using Widened = std::conditional_t<!std::is_integral_v<V>, V,
                                   std::conditional_t<(sizeof(V) < 8), LongType, __int128>>;

template <class W>
W magnitudeOf(W x) {
  if constexpr (std::is_class_v<W>) {
    return abs(x);
  } else {
    return x < 0 ? -x : x;
  }
}

template <class W>
auto meets(Condition condition, W v, W c, W epsilon, W largest) {
  switch (condition) {
    case Condition::Near: return magnitudeOf(v - c) <= epsilon;
    case Condition::Far: return magnitudeOf(v - c) > epsilon;
    case Condition::Less: return v < c;
    case Condition::Greater: return v > c;
    case Condition::LessOrEqual: return v <= c;
    case Condition::GreaterOrEqual: return v >= c;
    case Condition::MagnitudeLess: return magnitudeOf(v) < c;
    case Condition::MagnitudeGreater: return magnitudeOf(v) > c;
    case Condition::Infinite: return magnitudeOf(v) > largest;
    case Condition::Nan: return isNan(v);
    case Condition::Equal: return v == c;
    case Condition::NotEqual: return v != c;
    case Condition::MagnitudeGreaterOrEqual: return magnitudeOf(v) >= c;
    case Condition::MagnitudeLessOrEqual: return magnitudeOf(v) <= c;
    case Condition::Finite: return magnitudeOf(v) <= largest;
    case Condition::NotFinite: break;
  }
  return !(magnitudeOf(v) <= largest);
}

template <class V>
auto meetsCondition(V v, V c, V epsilon, V mode) {
  constexpr auto kLargest = std::numeric_limits<LaneOf<V>>::max();
  if constexpr (std::is_integral_v<V>) {
    return meets<Widened<V>>(static_cast<Condition>(mode), v, c, epsilon, Widened<V>{kLargest} + 1);
  } else {
    const auto condition = static_cast<Condition>(static_cast<int>(hn::GetLane(mode.raw)));
    return meets<V>(condition, v, c, epsilon, kLargest);
  }
}
NDOPS_MAP_KERNEL(meetsCondition, ComputeTypes, .inputs = 2, .constants = 2, .cost = 2)

NDOPS_END_TARGET_CODE
