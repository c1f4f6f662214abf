// What vector forms of libm's functions are built from. Include it after simd/each_target.h; like
// that header, it has no include guard.

NDOPS_BEGIN_TARGET_CODE

/// The target has no vector instructions, and its fma rounds twice. libm then serves better.
constexpr bool kIsEmulated = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128;

template <class V>
constexpr bool kIsIntegral = std::is_integral_v<V>;

/// Polynomials that interpolate one function at Chebyshev nodes, to each type's precision.
template <std::size_t FloatSize, std::size_t DoubleSize>
struct Fit {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    if constexpr (std::is_same_v<T, float>) {
      return polynomial(x, forFloat);
    } else {
      return polynomial(x, forDouble);
    }
  }

  std::array<double, FloatSize> forFloat;
  std::array<double, DoubleSize> forDouble;
};

/// `usual`, with function(arguments...) in the lanes that `isRare` marks.
template <class T, class Function, class... Arguments>
HWY_INLINE Vec<T> patched(Vec<T> usual, Mask<T> isRare, const Function& function,
                          Arguments... arguments) {
  if (HWY_LIKELY(!isRare.any())) return usual;
  return where(isRare, eachLane(function, arguments...), usual);
}

template <class T>
HWY_INLINE Vec<T> timesSignOf(Vec<T> x, Vec<T> sign) {
  return hn::Xor(x.raw, hn::And(sign.raw, hn::SignBit(typename Vec<T>::Tag())));
}

/// x times a gate that vanishes faster than x grows: so 0 also for an infinite x.
template <class T>
HWY_INLINE Vec<T> gated(Vec<T> x, Vec<T> gate) {
  constexpr T kLargest = std::numeric_limits<T>::max();
  return where(gate == 0, clamp(x, -kLargest, kLargest), x) * gate;
}

// Highway's emulated roundings lose the sign of a zero.

template <class T>
HWY_INLINE Vec<T> floor(Vec<T> x) {
  if constexpr (kIsEmulated) return eachLane([](T lane) { return std::floor(lane); }, x);
  return hn::Floor(x.raw);
}

template <class T>
HWY_INLINE Vec<T> ceil(Vec<T> x) {
  return -floor(-x);
}

template <class T>
HWY_INLINE Vec<T> trunc(Vec<T> x) {
  return copySign(floor(abs(x)), x);
}

/// Halves go to the even neighbour.
template <class T>
HWY_INLINE Vec<T> rint(Vec<T> x) {
  if constexpr (kIsEmulated) return eachLane([](T lane) { return std::rint(lane); }, x);
  return hn::Round(x.raw);
}

/// Halves go away from zero.
template <class T>
HWY_INLINE Vec<T> roundAway(Vec<T> x) {
  const Vec<T> whole = floor(abs(x));
  return copySign(whole + where(abs(x) - whole >= 0.5, 1, 0), x);
}

/// For an integer.
template <class T>
HWY_INLINE Mask<T> isOdd(Vec<T> x) {
  return floor(0.5 * x) != 0.5 * x;
}

NDOPS_END_TARGET_CODE
