#include "kernels/reducing/scan.h"

#include "kernels/reducing/slice_walk.h"
#include "kernels/reducing/terms.h"

#define NDOPS_KERNEL_FILE "kernels/reducing/scan.cpp"
#include "simd/each_target.h"
#include "simd/widen-inl.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
using TotalOf = std::conditional_t<std::is_floating_point_v<T>, double, T>;

/// Takes `x` into `total`, and gives the result for its place.
template <Running kTotal, class T>
HWY_INLINE T step(TotalOf<T>& total, T x, bool isExclusive) {
  const TotalOf<T> before = total;
  total = kTotal == Running::Sum ? before + x : before * x;
  return static_cast<T>(isExclusive ? before : total);
}

/// Lane k gets lane k - kDistance of `x`, and the first lanes get `fill`.
template <int kDistance>
HWY_INLINE Wide shiftedUp(Wide x, Wide fill) {
  const Wide::Tag tag;
  const hn::RebindToSigned<Wide::Tag> indexTag;
  const auto sources = hn::And(hn::Iota(indexTag, -kDistance), hn::Set(indexTag, Wide::kLanes - 1));
  const auto moved = hn::TableLookupLanes(x.raw, hn::IndicesFromVec(tag, sources));
  return hn::IfThenElse(hn::FirstN(tag, kDistance), fill.raw, moved);
}

HWY_INLINE Wide lastLaneOf(Wide x) {
  const auto last = hn::Set(hn::RebindToSigned<Wide::Tag>(), Wide::kLanes - 1);
  return hn::TableLookupLanes(x.raw, hn::IndicesFromVec(Wide::Tag(), last));
}

/// Hillis and Steele's prefix sum within each whole vector of a run. Returns how far it got.
template <class T>
HWY_INLINE LongType sumVectors(double& total, const T* x, T* y, LongType count, bool isExclusive) {
  Wide carry = total;
  LongType i = 0;
  for (; i + Wide::kLanes <= count; i += Wide::kLanes) {
    Wide sums = loadWide(x + i);
    if constexpr (Wide::kLanes > 1) sums = sums + shiftedUp<1>(sums, 0);
    if constexpr (Wide::kLanes > 2) sums = sums + shiftedUp<2>(sums, 0);
    if constexpr (Wide::kLanes > 4) sums = sums + shiftedUp<4>(sums, 0);

    storeWide(isExclusive ? shiftedUp<1>(carry + sums, carry) : carry + sums, y + i);
    carry = carry + lastLaneOf(sums);
  }
  total = hn::GetLane(carry.raw);
  return i;
}

/// Takes one row into the totals of its columns.
template <Running kTotal, class T>
HWY_INLINE void stepColumns(TotalOf<T>* __restrict totals, const T* x, T* y, LongType count,
                            bool isExclusive) {
  LongType i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (; i + Wide::kLanes <= count; i += Wide::kLanes) {
      const Wide before = Wide::load(totals + i);
      const Wide total =
          kTotal == Running::Sum ? before + loadWide(x + i) : before * loadWide(x + i);
      total.store(totals + i);
      storeWide(isExclusive ? before : total, y + i);
    }
  }
  for (; i < count; ++i) y[i] = step<kTotal>(totals[i], x[i], isExclusive);
}

/// `totals` has one for each slice of the tile, and is set up here if this is the first.
template <Running kTotal, class T>
void scanTile(std::byte* totalBytes, const SliceWalk::Tile& tile, bool isAlong, bool isExclusive,
              Terms::Rows rows, const Plane& target) {
  auto* __restrict totals = reinterpret_cast<TotalOf<T>*>(totalBytes);
  const auto [height, width] = tile.extent;
  const LongType slices = isAlong ? height : width;
  if (tile.position == 0) std::fill_n(totals, slices, kTotal == Running::Sum ? 0 : 1);

  for (LongType row = 0; row < height; ++row) {
    const T* x = reinterpret_cast<const T*>(rows.row(row));
    T* y = reinterpret_cast<T*>(target.from(row, 0).data);
    if (!isAlong) {
      stepColumns<kTotal>(totals, x, y, width, isExclusive);
      continue;
    }

    // Products stay in sequence: regrouped, they could overflow on the way to a finite result.
    TotalOf<T> total = totals[row];
    LongType i = 0;
    if constexpr (kTotal == Running::Sum && std::is_floating_point_v<T>) {
      i = sumVectors(total, x, y, width, isExclusive);
    }
    for (; i < width; ++i) y[i] = step<kTotal>(total, x[i], isExclusive);
    totals[row] = total;
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {

void scan(Running total, ScanMode mode, const NDArray& x, AxisSet axes, const NDArray& out) {
  if (x.isEmpty()) return;
  require(out.isSameShape(x), "a scan of shape {} cannot fill shape {}", x.dims(), out.dims());
  if (mode.isReversed) {
    scan(total, {mode.isExclusive, false}, reversedSlices(x, axes), axes,
         reversedSlices(out, axes));
    return;
  }

  // Narrow and unsigned integers wrap as the low bits of signed ones do.
  const DataType integral = elementSize(out.dataType()) == 8 ? INT64 : INT32;
  const DataType type = isFloat(out.dataType()) ? computeType(out.dataType()) : integral;
  const auto loop = dispatch<decltype(RealTypes() + IndexTypes())>(type, [total]<class T>() {
    return total == Running::Sum ? NDOPS_FOR_TARGET(scanTile<Running::Sum, T>)
                                 : NDOPS_FOR_TARGET(scanTile<Running::Product, T>);
  });

  const SliceWalk walk({x, out}, axes, LoopOrder::RowMajor);
  walk.forEachBundle(4, [&](const SliceWalk::Bundle& bundle) {
    alignas(simd::kVectorBytes) std::byte totals[SliceWalk::kMaxWidth * sizeof(double)];
    Terms terms(nullptr, type, SliceWalk::kTileSize);
    Staging results(1, SliceWalk::kTileSize);

    walk.forEachTile(bundle, 0, walk.length(), [&](const SliceWalk::Tile& tile) {
      const Plane& target = tile.planes[1];
      const bool isDirect = target.type == type && target.columnStride == elementSize(type);
      const Plane written = isDirect ? target : densePlane(results.tile(0), type, tile.extent);
      loop(totals, tile, walk.isAlong(), mode.isExclusive, terms.rows(tile.planes, tile.extent),
           written);
      if (!isDirect) convert(written, target, tile.extent);
    });
  });
}

}  // namespace sd::kernels

#endif
