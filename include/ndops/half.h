// The two 16-bit floats. They are storage formats: arithmetic on them happens in float.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "ndops/cxx_standard.h"

namespace sd {

/// IEEE 754 binary16. Conversion rounds to nearest, ties to even.
class float16 {
 public:
  float16() = default;

  template <class T>
  requires std::is_convertible_v<T, float>
  constexpr float16(T value) : bits_(narrow(static_cast<float>(value))) {}

  constexpr operator float() const {
    const std::uint32_t sign = (bits_ & 0x8000U) << 16;
    const std::uint32_t magnitude = bits_ & 0x7FFFU;
    if (magnitude >= 0x7C00U) return std::bit_cast<float>(sign | 0x7F800000U | magnitude << 13);
    if (magnitude >= 0x0400U) return std::bit_cast<float>(sign | ((magnitude << 13) + kRebias));

    const float subnormal = static_cast<float>(magnitude) * 0x1p-24F;
    return sign != 0 ? -subnormal : subnormal;
  }

 private:
  static constexpr std::uint32_t kRebias = (127U - 15U) << 23;

  static constexpr std::uint16_t narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t sign = (bits >> 16) & 0x8000U;
    const std::uint32_t magnitude = bits & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U) return sign | 0x7E00U;
    if (magnitude >= std::bit_cast<std::uint32_t>(65536.0F)) return sign | 0x7C00U;

    if (magnitude < std::bit_cast<std::uint32_t>(0x1p-14F)) {
      // Floats near 0.5 are spaced like float16's subnormals, so the addition does the rounding.
      const float shifted = std::bit_cast<float>(magnitude) + 0.5F;
      return sign | (std::bit_cast<std::uint32_t>(shifted) - std::bit_cast<std::uint32_t>(0.5F));
    }
    return sign | ((magnitude - kRebias + 0xFFFU + ((magnitude >> 13) & 1U)) >> 13);
  }

  std::uint16_t bits_;
};

/// The upper half of a float. Conversion rounds to nearest, ties to even.
class bfloat16 {
 public:
  bfloat16() = default;

  template <class T>
  requires std::is_convertible_v<T, float>
  constexpr bfloat16(T value) : bits_(narrow(static_cast<float>(value))) {}

  constexpr operator float() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16); }

 private:
  static constexpr std::uint16_t narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const bool isNan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
    return (isNan ? bits | 0x00400000U : bits + 0x7FFFU + ((bits >> 16) & 1U)) >> 16;
  }

  std::uint16_t bits_;
};

template <class T>
inline constexpr bool kIsHalfPrecision = std::is_same_v<T, float16> || std::is_same_v<T, bfloat16>;

}  // namespace sd
