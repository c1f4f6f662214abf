// What a SliceKernel is written with. One source serves a dense slice, whose elements fill the
// lanes of a vector, and slices that lie side by side, which get a lane each:
//
//   for (SliceGroup<T> group(tile); group.exists(); group.advance()) {
//     const Slice<T> x = group.operand(0);
//     const Slice<T> y = group.operand(1);
//     const Vec<T> total = group.sum([&](auto at) HWY_ATTR { return at(x); });
//     group.each([&](auto at) HWY_ATTR { at.store(y, at(x) / total); });
//   }
//
// Include it after simd/each_target.h. It has no include guard, on purpose.

NDOPS_BEGIN_TARGET_CODE

/// One operand of a group: its vectors lie `step` elements apart, and those of the next group
/// `ahead` elements further.
template <class T>
struct Slice {
  T* data;
  LongType step;
  LongType ahead;
};

/// The position of one vector in a group. The last of a dense slice may have only `count` lanes.
template <class T, bool kIsWhole>
struct Place {
  HWY_INLINE Vec<T> operator()(const Slice<T>& slice) const {
    const T* from = slice.data + index * slice.step;
    return kIsWhole ? Vec<T>::load(from) : Vec<T>::load(from, count);
  }

  /// For a pass that stores to another array: see Vec::loadPastStores.
  HWY_INLINE Vec<T> pastStores(const Slice<T>& slice) const {
    return kIsWhole ? Vec<T>::loadPastStores(slice.data + index * slice.step) : (*this)(slice);
  }

  HWY_INLINE void store(const Slice<T>& slice, Vec<T> value) const {
    T* to = slice.data + index * slice.step;
    kIsWhole ? value.store(to) : value.store(to, count);
  }

  /// Prefetches this place of the next group, for a pass that is bound by arithmetic.
  template <class... Slices>
  HWY_INLINE void prefetch(const Slices&... slices) const {
    (__builtin_prefetch(slices.data + index * slices.step + slices.ahead), ...);
  }

  LongType index;
  LongType count = 0;
};

/// Two terms that are summed in one pass.
template <class T>
struct VecPair {
  friend HWY_INLINE HWY_ATTR VecPair operator+(VecPair a, VecPair b) {
    return {a.first + b.first, a.second + b.second};
  }

  friend HWY_INLINE HWY_ATTR VecPair where(Mask<T> condition, VecPair yes, VecPair no) {
    return {where(condition, yes.first, no.first), where(condition, yes.second, no.second)};
  }

  Vec<T> first;
  Vec<T> second;
};

/// The slices of a tile that one vector spans. A sum or maximum comes back in all of a slice's
/// lanes.
template <class T>
class SliceGroup {
 public:
  static constexpr int kLanes = Vec<T>::kLanes;

  HWY_INLINE explicit SliceGroup(const SliceTile& tile)
      : tile_(tile),
        isAlong_(tile.isAlong),
        vectors_(isAlong_ ? tile.length / kLanes : tile.length),
        tail_(isAlong_ ? tile.length % kLanes : 0),
        share_(1 / static_cast<T>(tile.length)) {}

  HWY_INLINE bool exists() const { return first_ < tile_.slices; }
  HWY_INLINE void advance() { first_ += isAlong_ ? 1 : kLanes; }

  HWY_INLINE Slice<T> operand(int k) const {
    T* data = reinterpret_cast<T*>(tile_.data[k]);
    const LongType stride = tile_.strides[k];
    if (!isAlong_) return {data + first_, stride, kLanes};
    return {data + first_ * stride, kLanes, tile_.length <= kLongestPrefetched ? stride : 0};
  }

  /// For an operand with one value for each slice.
  HWY_INLINE Vec<T> value(int k) const {
    return isAlong_ ? Vec<T>(*operand(k).data) : Vec<T>::load(operand(k).data);
  }

  HWY_INLINE void setValue(int k, Vec<T> value) const {
    isAlong_ ? value.store(operand(k).data, 1) : value.store(operand(k).data);
  }

  /// The first element of each slice.
  HWY_INLINE Vec<T> front(const Slice<T>& slice) const {
    return isAlong_ ? Vec<T>(*slice.data) : Vec<T>::load(slice.data);
  }

  template <class Body>
  HWY_INLINE void each(const Body& body) const {
    for (LongType i = 0; i < vectors_; ++i) body(Place<T, true>{i});
    if (tail_ > 0) body(Place<T, false>{vectors_, tail_});
  }

  /// A costly term is not unrolled.
  template <bool kIsCostly = false, class Term>
  HWY_INLINE Vec<T> sum(const Term& term) const {
    return overSlice(
        fold<kIsCostly>(Vec<T>(0), term, [](Vec<T> a, Vec<T> b) HWY_ATTR { return a + b; }));
  }

  template <bool kIsCostly = false, class Term>
  HWY_INLINE VecPair<T> sums(const Term& term) const {
    const VecPair<T> totals = fold<kIsCostly>(
        VecPair<T>{0, 0}, term, [](VecPair<T> a, VecPair<T> b) HWY_ATTR { return a + b; });
    return {overSlice(totals.first), overSlice(totals.second)};
  }

  /// 1 / length, which turns a sum into a mean.
  HWY_INLINE Vec<T> share() const { return share_; }

  /// Of no meaning for a slice that holds NaN.
  template <class Term>
  HWY_INLINE Vec<T> maximum(const Term& term) const {
    const Vec<T> top = fold<false>(Vec<T>(-kInfinity<T>), term,
                                   [](Vec<T> a, Vec<T> b) HWY_ATTR { return max(a, b); });
    return isAlong_ ? Vec<T>(maxOfLanes(top)) : top;
  }

 private:
  static constexpr LongType kLongestPrefetched = 16384;

  // Summing in blocks keeps long sums accurate.
  static constexpr LongType kBlock = 256;

  HWY_INLINE Vec<T> overSlice(Vec<T> lanes) const {
    return isAlong_ ? Vec<T>(sumOfLanes(lanes)) : lanes;
  }

  template <bool kIsCostly, class Value, class Term, class Merge>
  HWY_INLINE Value fold(Value identity, const Term& term, const Merge& merge) const {
    Value total = identity;
    for (LongType i = 0; i < vectors_;) {
      const LongType end = std::min(i + kBlock, vectors_);
      Value part = identity;
      if constexpr (!kIsCostly) {
        // Four terms are merged first, which shortens the chain of dependent instructions.
        for (; i + 4 <= end; i += 4) {
          Value four = term(Place<T, true>{i});
          HWY_UNROLL(3)
          for (int k = 1; k < 4; ++k) four = merge(term(Place<T, true>{i + k}), four);
          part = merge(four, part);
        }
      }
      for (; i < end; ++i) part = merge(term(Place<T, true>{i}), part);
      total = merge(part, total);
    }
    if (tail_ == 0) return total;

    const Mask<T> isElement = {hn::FirstN(typename Vec<T>::Tag(), tail_)};
    return merge(where(isElement, term(Place<T, false>{vectors_, tail_}), identity), total);
  }

  const SliceTile& tile_;
  bool isAlong_;
  LongType vectors_;
  LongType tail_;
  T share_;
  LongType first_ = 0;
};

/// Room for one value for each element of a group, with `margin` zeros on either side.
template <class T>
class SliceScratch {
 public:
  explicit SliceScratch(const SliceTile& tile, LongType margin = 0)
      : unit_(tile.isAlong ? 1 : Vec<T>::kLanes),
        values_((tile.length + 2 * margin) * unit_),
        first_(values_.data() + margin * unit_) {}

  /// Element k of the result is element k + shift of the scratch.
  HWY_INLINE Slice<T> slice(LongType shift = 0) const {
    return {first_ + shift * unit_, Vec<T>::kLanes, 0};
  }

 private:
  LongType unit_;
  PoolVector<T> values_;
  T* first_;
};

NDOPS_END_TARGET_CODE

/// The SliceKernel whose loop is the function template NAME. For use under HWY_ONCE.
#define NDOPS_SLICE_KERNEL(NAME, COST)                         \
  ::sd::kernels::SliceKernel {                                 \
    COST, {{NDOPS_VERSIONS(&::sd::kernels::, NAME<float>)}}, { \
      { NDOPS_VERSIONS(&::sd::kernels::, NAME<double>) }       \
    }                                                          \
  }
