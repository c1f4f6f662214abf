#include "blas/byte_convolution/runs.h"

#define NDOPS_KERNEL_FILE "blas/byte_convolution/runs.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
HWY_FLATTEN void copyByteRuns(blas::ByteRuns runs, T* to) {
  const hn::CappedTag<T, blas::ByteRuns::kSlack> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> narrow;
  constexpr LongType kStep = hn::MaxLanes(tag);

  const auto flip = hn::Set(tag, static_cast<T>(runs.flip));
  const T zeroPoint = sizeof(T) == 1 ? 0 : static_cast<T>(runs.zeroPoint);
  for (LongType run = 0; run < runs.count; ++run) {
    const std::uint8_t* source = runs.from + run * runs.fromStride;
    T* target = to + run * runs.toStride;
    const LongType inVectors = std::min<LongType>(runs.length, runs.end - source - kStep + 1);

    LongType k = 0;
    for (; k < inVectors; k += kStep) {
      const auto bytes = hn::LoadU(narrow, source + k);
      if constexpr (sizeof(T) == 1) {
        hn::StoreU(hn::Xor(bytes, flip), tag, target + k);
      } else {
        const auto levels = hn::Xor(hn::PromoteTo(tag, bytes), flip);
        hn::StoreU(hn::Sub(levels, hn::Set(tag, zeroPoint)), tag, target + k);
      }
    }
    for (; k < runs.length; ++k) target[k] = static_cast<T>((source[k] ^ runs.flip) - zeroPoint);
  }
}

HWY_FLATTEN LongType sumByteExcess(const std::uint8_t* bytes, LongType count, int flip, int level) {
  LongType done = 0;
  LongType total = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint8_t> tag;
  const hn::ScalableTag<std::uint64_t> wide;
  constexpr LongType kStep = hn::MaxLanes(tag);

  auto sums = hn::Zero(wide);
  for (; done + kStep <= count; done += kStep) {
    const auto levels = hn::Xor(hn::LoadU(tag, bytes + done), hn::Set(tag, flip));
    sums = hn::Add(sums, hn::SumsOf8(hn::SaturatedSub(levels, hn::Set(tag, level))));
  }
  total = static_cast<LongType>(hn::GetLane(hn::SumOfLanes(wide, sums)));
#endif
  for (; done < count; ++done) total += std::max((bytes[done] ^ flip) - level, 0);
  return total;
}

HWY_FLATTEN void subtractOuterProduct(SumRows sums, const std::int32_t* factors,
                                      std::int32_t factor, const std::int32_t* terms) {
  const hn::ScalableTag<std::int32_t> tag;
  constexpr LongType kStep = hn::MaxLanes(tag);

  for (LongType column = 0; column < sums.extent.columns; column += kStep) {
    const auto term = hn::LoadU(tag, terms + column);
    auto product = hn::Mul(term, hn::Set(tag, factor));
    for (LongType row = 0; row < sums.extent.rows; ++row) {
      if (factors != nullptr) product = hn::Mul(term, hn::Set(tag, factors[row]));

      std::int32_t* place = sums.data + row * sums.stride + column;
      hn::StoreU(hn::Sub(hn::LoadU(tag, place), product), tag, place);
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::blas {

void copyRuns(const ByteRuns& runs, std::uint8_t* to) {
  NDOPS_FOR_TARGET(copyByteRuns<std::uint8_t>)(runs, to);
}

void copyRuns(const ByteRuns& runs, std::int16_t* to) {
  NDOPS_FOR_TARGET(copyByteRuns<std::int16_t>)(runs, to);
}

LongType sumOfExcess(const void* bytes, LongType count, int flip, int level) {
  return NDOPS_FOR_TARGET(sumByteExcess)(static_cast<const std::uint8_t*>(bytes), count, flip,
                                         level);
}

void subtractProducts(const kernels::SumRows& sums, const std::int32_t* factors,
                      std::int32_t factor, const std::int32_t* terms) {
  NDOPS_FOR_TARGET(subtractOuterProduct)(sums, factors, factor, terms);
}

}  // namespace sd::blas

#endif
