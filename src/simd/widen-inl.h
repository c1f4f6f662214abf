// Floats read into and written from vectors of doubles. Include it after simd/each_target.h.

NDOPS_BEGIN_TARGET_CODE

using Wide = Vec<double>;

template <class T>
HWY_INLINE Wide loadWide(const T* from) {
  if constexpr (std::is_same_v<T, double>) {
    return Wide::load(from);
  } else {
    return hn::PromoteTo(Wide::Tag(), hn::LoadU(hn::Rebind<float, Wide::Tag>(), from));
  }
}

/// The first `count` lanes, with 0 in the others.
template <class T>
HWY_INLINE Wide loadWide(const T* from, LongType count) {
  if (count == Wide::kLanes) return loadWide(from);

  T lanes[Vec<T>::kLanes];
  Vec<T>::load(from, count).store(lanes);
  return loadWide(lanes);
}

template <class T>
HWY_INLINE void storeWide(Wide values, T* to) {
  if constexpr (std::is_same_v<T, double>) {
    values.store(to);
  } else if constexpr (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) {
    // Highway's emulated demotion turns infinities into the largest float.
    double lanes[Wide::kLanes];
    values.store(lanes);
    for (int i = 0; i < Wide::kLanes; ++i) to[i] = static_cast<float>(lanes[i]);
  } else {
    const hn::Rebind<float, Wide::Tag> narrow;
    hn::StoreU(hn::DemoteTo(narrow, values.raw), narrow, to);
  }
}

NDOPS_END_TARGET_CODE
