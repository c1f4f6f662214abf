#include "kernels/moving/convert.h"

#define NDOPS_KERNEL_FILE "kernels/moving/convert.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// Converts as many whole vectors as it can, for the pairs that have an instruction which the
/// compiler would not find. Returns the number of elements.
template <class From, class To>
HWY_INLINE LongType convertVectors(const From* /*from*/, To* /*to*/, LongType /*count*/) {
  return 0;
}

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2

using Halves = hn::Rebind<hwy::float16_t, Vec<float>::Tag>;

HWY_INLINE LongType convertVectors(const float16* from, float* to, LongType count) {
  const LongType whole = count - count % Vec<float>::kLanes;
  for (LongType i = 0; i < whole; i += Vec<float>::kLanes) {
    const auto narrow = hn::LoadU(Halves(), reinterpret_cast<const hwy::float16_t*>(from + i));
    Vec<float>(hn::PromoteTo(Vec<float>::Tag(), narrow)).store(to + i);
  }
  return whole;
}

HWY_INLINE LongType convertVectors(const float* from, float16* to, LongType count) {
  const LongType whole = count - count % Vec<float>::kLanes;
  for (LongType i = 0; i < whole; i += Vec<float>::kLanes) {
    hn::StoreU(hn::DemoteTo(Halves(), Vec<float>::load(from + i).raw), Halves(),
               reinterpret_cast<hwy::float16_t*>(to + i));
  }
  return whole;
}

/// Highway's conversions saturate, as ours must.
template <std::floating_point From, std::signed_integral To>
requires(sizeof(To) == 4 ||
         (sizeof(To) == sizeof(From) && HWY_TARGET == HWY_AVX3)) HWY_INLINE LongType
    convertVectors(const From* from, To* to, LongType count) {
  using Lane = hwy::SignedFromSize<sizeof(To)>;
  const hn::Rebind<Lane, typename Vec<From>::Tag> integers;

  const LongType whole = count - count % Vec<From>::kLanes;
  for (LongType i = 0; i < whole; i += Vec<From>::kLanes) {
    const Vec<From> x = Vec<From>::loadPastStores(from + i);
    const auto number = where(isNan(x), 0, x).raw;
    if constexpr (sizeof(To) < sizeof(From)) {
      hn::StoreU(hn::DemoteTo(integers, number), integers, reinterpret_cast<Lane*>(to + i));
    } else {
      hn::StoreU(hn::ConvertTo(integers, number), integers, reinterpret_cast<Lane*>(to + i));
    }
  }
  return whole;
}

#endif

template <class From, class To>
void convertRun(const void* source, void* target, LongType count) {
  To* __restrict to = static_cast<To*>(target);

  if constexpr (std::is_same_v<From, bool>) {
    // A bool from another language may be any byte.
    const auto* __restrict from = static_cast<const std::uint8_t*>(source);
    for (LongType i = 0; i < count; ++i) to[i] = convertElement<To>(min(from[i], 1));
  } else {
    const From* __restrict from = static_cast<const From*>(source);
    for (LongType i = convertVectors(from, to, count); i < count; ++i) {
      to[i] = convertElement<To>(from[i]);
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

constexpr LongType kTile = 512;

/// Only pairs with one of these types are compiled; the others go by way of one. 16-bit floats
/// always go by way of float.
template <class T>
constexpr bool kIsHub = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                        std::is_same_v<T, LongType> || std::is_same_v<T, std::uint8_t>;

template <class From, class To>
constexpr bool kIsDirect = kIsHalfPrecision<From> || kIsHalfPrecision<To>
                               ? std::is_same_v<From, float> || std::is_same_v<To, float>
                               : kIsHub<From> || kIsHub<To>;

using ConvertRun = void (*)(const void*, void*, LongType);
using Row = std::array<simd::PerTarget<ConvertRun>, BFLOAT16 + 1>;

template <class From, class... To>
constexpr Row conversionsFrom(TypeList<To...>) {
  Row row{};
  const auto add = [&row]<class T>() {
    if constexpr (kIsDirect<From, T> && !std::is_same_v<From, T>) {
      row[dataTypeOf<T>()] = {{NDOPS_VERSIONS(&, convertRun<From, T>)}};
    }
  };
  (add.template operator()<To>(), ...);
  return row;
}

template <class... From>
constexpr auto allConversions(TypeList<From...> types) {
  std::array<Row, BFLOAT16 + 1> table{};
  ((table[dataTypeOf<From>()] = conversionsFrom<From>(types)), ...);
  return table;
}

constexpr auto kConversions = allConversions(ElementTypes());

}  // namespace

void convert(DataType from, const void* source, DataType to, void* target, LongType count) {
  require(elementSize(from) > 0 && elementSize(to) > 0, "{} cannot be converted to {}", from, to);
  if (count == 0) return;

  if (from == to) {
    std::memcpy(target, source, count * elementSize(to));
  } else if (const ConvertRun direct = kConversions[from][to].current()) {
    direct(source, target, count);
  } else {
    const DataType hub = isHalfPrecision(from) || isHalfPrecision(to) ? FLOAT32 : INT64;
    alignas(simd::kVectorBytes) LongType tile[kTile];
    for (LongType done = 0; done < count; done += kTile) {
      const LongType size = std::min(kTile, count - done);
      convert(from, static_cast<const std::byte*>(source) + done * elementSize(from), hub, tile,
              size);
      convert(hub, tile, to, static_cast<std::byte*>(target) + done * elementSize(to), size);
    }
  }
}

void convert(const Plane& source, const Plane& target, Extent extent) {
  if (source.type == target.type) {
    copyPlane(source, target, extent);
    return;
  }

  if (source.columnStride == elementSize(source.type) &&
      target.columnStride == elementSize(target.type) && extent.columns >= 16) {
    for (LongType row = 0; row < extent.rows; ++row) {
      convert(source.type, source.from(row, 0).data, target.type, target.from(row, 0).data,
              extent.columns);
    }
    return;
  }

  // Gather, convert and scatter, a tile at a time.
  alignas(simd::kVectorBytes) std::byte gathered[kTile * sizeof(double)];
  alignas(simd::kVectorBytes) std::byte converted[kTile * sizeof(double)];
  const LongType width = std::min(extent.columns, kTile);
  const LongType height = kTile / std::max<LongType>(width, 1);
  for (LongType row = 0; row < extent.rows; row += height) {
    for (LongType column = 0; column < extent.columns; column += width) {
      const Extent part = {std::min(height, extent.rows - row),
                           std::min(width, extent.columns - column)};
      copyPlane(source.from(row, column), densePlane(gathered, source.type, part), part);
      convert(source.type, gathered, target.type, converted, part.rows * part.columns);
      copyPlane(densePlane(converted, target.type, part), target.from(row, column), part);
    }
  }
}

}  // namespace sd::kernels

#endif
