// Vec<T>, a vector of floats or doubles that reads like a number, and the same vocabulary for plain
// numbers, so that one formula serves both. Part of simd/each_target.h.

NDOPS_BEGIN_TARGET_CODE

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Mask {
  friend HWY_INLINE HWY_ATTR Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
  friend HWY_INLINE HWY_ATTR Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
  friend HWY_INLINE HWY_ATTR Mask operator!=(Mask a, Mask b) { return {hn::Xor(a.raw, b.raw)}; }
  friend HWY_INLINE HWY_ATTR Mask operator!(Mask a) { return {hn::Not(a.raw)}; }

  HWY_INLINE bool any() const { return !hn::AllFalse(hn::ScalableTag<T>(), raw); }

  /// The first lane that is set, or -1.
  HWY_INLINE int first() const {
    return static_cast<int>(hn::FindFirstTrue(hn::ScalableTag<T>(), raw));
  }

  /// One byte, 0 or 1, for each lane.
  HWY_INLINE void store(std::uint8_t* bytes) const {
#if HWY_TARGET == HWY_AVX3
    const __m128i flags = _mm_maskz_set1_epi8(raw.raw, 1);
    std::memcpy(bytes, &flags, simd::kVectorBytes / sizeof(T));
#else
    const hn::ScalableTag<hwy::MakeUnsigned<T>> wide;
    const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
    const auto ones = hn::IfThenElseZero(hn::RebindMask(wide, raw), hn::Set(wide, 1));
    hn::StoreU(hn::TruncateTo(narrow, ones), narrow, bytes);
#endif
  }

  hn::Mask<hn::ScalableTag<T>> raw;
};

template <class T>
struct Vec {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  using Raw = hn::Vec<Tag>;

  static constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

  Vec() = default;
  HWY_INLINE Vec(Raw value) : raw(value) {}

  /// Every lane gets `value`.
  template <class Number>
  requires std::is_arithmetic_v<Number> HWY_INLINE Vec(Number value)
      : raw(hn::Set(Tag(), static_cast<T>(value))) {}

  static HWY_INLINE Vec load(const T* from) { return hn::LoadU(Tag(), from); }
  HWY_INLINE void store(T* to) const { hn::StoreU(raw, Tag(), to); }

  /// For a loop that stores to another array as it goes. Arrays often lie a few vectors apart in
  /// the low bits of their addresses. Zen 4 then holds each 64-byte load back until the store
  /// before it has its value, which makes the loop three times slower. It lets 32-byte loads pass.
  static HWY_INLINE Vec loadPastStores(const T* from) {
#if HWY_TARGET == HWY_AVX3
    const hn::Half<Tag> half;
    return hn::Combine(Tag(), hn::LoadU(half, from + kLanes / 2), hn::LoadU(half, from));
#else
    return load(from);
#endif
  }

  /// The first `count` lanes, with `rest` in the others. No memory past them is touched.
  static HWY_INLINE Vec load(const T* from, LongType count, T rest = 0) {
#if HWY_TARGET == HWY_AVX3
    const auto wanted = hn::FirstN(Tag(), count);
    return hn::IfThenElse(wanted, hn::MaskedLoad(wanted, Tag(), from), hn::Set(Tag(), rest));
#else
#if HWY_TARGET == HWY_AVX2
    // AMD does not promise that a masked lane cannot fault, but none can on a page that is read.
    constexpr std::uintptr_t kPage = 4096;
    if (count > 0 && reinterpret_cast<std::uintptr_t>(from) % kPage <= kPage - sizeof(Raw)) {
      const auto wanted = hn::FirstN(Tag(), count);
      return hn::IfThenElse(wanted, hn::MaskedLoad(wanted, Tag(), from), hn::Set(Tag(), rest));
    }
#endif
    T lanes[kLanes];
    for (int i = 0; i < kLanes; ++i) lanes[i] = i < count ? from[i] : rest;
    return load(lanes);
#endif
  }

  HWY_INLINE void store(T* to, LongType count) const {
#if HWY_TARGET == HWY_AVX3
    hn::BlendedStore(raw, hn::FirstN(Tag(), count), Tag(), to);
#else
    T lanes[kLanes];
    store(lanes);
    for (int i = 0; i < kLanes; ++i) {
      if (i < count) to[i] = lanes[i];
    }
#endif
  }

  friend HWY_INLINE HWY_ATTR Vec operator+(Vec a, Vec b) {
    return hn::Add(a.raw, b.raw);
  }
  friend HWY_INLINE HWY_ATTR Vec operator-(Vec a, Vec b) {
    return hn::Sub(a.raw, b.raw);
  }
  friend HWY_INLINE HWY_ATTR Vec operator*(Vec a, Vec b) {
    return hn::Mul(a.raw, b.raw);
  }
  friend HWY_INLINE HWY_ATTR Vec operator/(Vec a, Vec b) {
    return hn::Div(a.raw, b.raw);
  }
  friend HWY_INLINE HWY_ATTR Vec operator-(Vec a) {
    return hn::Neg(a.raw);
  }

  friend HWY_INLINE HWY_ATTR Mask<T> operator<(Vec a, Vec b) {
    return {hn::Lt(a.raw, b.raw)};
  }
  friend HWY_INLINE HWY_ATTR Mask<T> operator<=(Vec a, Vec b) {
    return {hn::Le(a.raw, b.raw)};
  }
  friend HWY_INLINE HWY_ATTR Mask<T> operator>(Vec a, Vec b) {
    return b < a;
  }
  friend HWY_INLINE HWY_ATTR Mask<T> operator>=(Vec a, Vec b) {
    return b <= a;
  }
  friend HWY_INLINE HWY_ATTR Mask<T> operator==(Vec a, Vec b) {
    return {hn::Eq(a.raw, b.raw)};
  }

  // Not Highway's Ne, which is false for NaN.
  friend HWY_INLINE HWY_ATTR Mask<T> operator!=(Vec a, Vec b) {
    return !(a == b);
  }

  Raw raw;
};

/// A Vec<T>, or a number that turns into one.
template <class T>
using VecLike = std::type_identity_t<Vec<T>>;

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class V>
struct LaneOfImpl : std::type_identity<V> {};

template <class T>
struct LaneOfImpl<Vec<T>> : std::type_identity<T> {};

/// T, for both Vec<T> and T.
template <class V>
using LaneOf = typename LaneOfImpl<V>::type;

template <class T>
HWY_INLINE Vec<T> where(Mask<T> condition, VecLike<T> yes, VecLike<T> no) {
  return hn::IfThenElse(condition.raw, yes.raw, no.raw);
}

template <Number Yes, Number No>
HWY_INLINE auto where(bool condition, Yes yes, No no) {
  return condition ? yes : no;
}

/// `a` if it is greater, else `b`: so `b` if either is NaN.
template <class T>
HWY_INLINE Vec<T> max(Vec<T> a, VecLike<T> b) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  return hn::Max(a.raw, b.raw);
#else
  return where(a > b, a, b);
#endif
}

template <Number T>
HWY_INLINE T max(T a, std::type_identity_t<T> b) {
  return a > b ? a : b;
}

/// `a` if it is less, else `b`: so `b` if either is NaN.
template <class T>
HWY_INLINE Vec<T> min(Vec<T> a, VecLike<T> b) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  return hn::Min(a.raw, b.raw);
#else
  return where(a < b, a, b);
#endif
}

template <Number T>
HWY_INLINE T min(T a, std::type_identity_t<T> b) {
  return a < b ? a : b;
}

/// NaN in `x` passes through, and a NaN bound does not clip.
template <class V>
HWY_INLINE V clamp(V x, std::type_identity_t<V> low, std::type_identity_t<V> high) {
  return min(high, max(low, x));
}

/// a * b + c, rounded once where the target can.
template <class T>
HWY_INLINE Vec<T> fma(Vec<T> a, VecLike<T> b, VecLike<T> c) {
  return hn::MulAdd(a.raw, b.raw, c.raw);
}

template <class T>
HWY_INLINE Vec<T> abs(Vec<T> x) {
  return hn::AndNot(hn::SignBit(typename Vec<T>::Tag()), x.raw);
}

/// The most negative integer wraps to itself.
template <Number T>
HWY_INLINE T abs(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(x);
  } else {
    return x > 0 ? x : static_cast<T>(-x);
  }
}

template <class T>
HWY_INLINE Vec<T> copySign(Vec<T> magnitude, Vec<T> sign) {
  return hn::CopySign(magnitude.raw, sign.raw);
}

template <class T>
HWY_INLINE Vec<T> sqrt(Vec<T> x) {
  return hn::Sqrt(x.raw);
}

template <class V>
HWY_INLINE auto isNan(V x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// A function of plain numbers, applied lane by lane: for what has no vector form.
template <class Function, class T, class... Others>
HWY_INLINE Vec<T> eachLane(const Function& function, Vec<T> x, Others... others) {
  const auto lanesOf = [](Vec<T> vector) HWY_ATTR {
    std::array<T, Vec<T>::kLanes> lanes;
    vector.store(lanes.data());
    return lanes;
  };
  const auto apply = [&](auto first, const auto&... rest) HWY_ATTR {
    for (int i = 0; i < Vec<T>::kLanes; ++i) first[i] = function(first[i], rest[i]...);
    return Vec<T>::load(first.data());
  };
  return apply(lanesOf(x), lanesOf(others)...);
}

template <class T>
HWY_INLINE T sumOfLanes(Vec<T> x) {
  return hn::GetLane(hn::SumOfLanes(typename Vec<T>::Tag(), x.raw));
}

/// Both need lanes without NaN.
template <class T>
HWY_INLINE T maxOfLanes(Vec<T> x) {
  return hn::GetLane(hn::MaxOfLanes(typename Vec<T>::Tag(), x.raw));
}

template <class T>
HWY_INLINE T minOfLanes(Vec<T> x) {
  return hn::GetLane(hn::MinOfLanes(typename Vec<T>::Tag(), x.raw));
}

/// c[0] + c[1] x + c[2] x² + ...
template <class T, std::size_t Size>
HWY_INLINE Vec<T> polynomial(Vec<T> x, const std::array<double, Size>& c) {
  Vec<T> sum = c[Size - 1];
  HWY_UNROLL(32)
  for (std::size_t k = Size - 1; k > 0; --k) sum = fma(sum, x, c[k - 1]);
  return sum;
}

NDOPS_END_TARGET_CODE
