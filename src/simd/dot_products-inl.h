// Dot products of bytes and of 16-bit integers, which Highway 1.0.3 lacks. Include it after
// simd/each_target.h. A kernel is compiled with kVnni false and kHasVnni, and simd::usesVnni()
// chooses. The VNNI instructions are written in assembly, so they need no targets of their own.

NDOPS_BEGIN_TARGET_CODE

#if HWY_TARGET == HWY_AVX3
#define NDOPS_INTRINSIC(NAME, A, B) Words(_mm512_##NAME(__m512i(A), __m512i(B)))
#define NDOPS_VNNI(NAME, SUM, A, B) asm(#NAME " %2, %1, %0" : "+v"(SUM) : "v"(A), "v"(B))
#elif HWY_TARGET == HWY_AVX2
#define NDOPS_INTRINSIC(NAME, A, B) Words(_mm256_##NAME(__m256i(A), __m256i(B)))
#define NDOPS_VNNI(NAME, SUM, A, B) asm("%{vex%} " #NAME " %2, %1, %0" : "+x"(SUM) : "x"(A), "x"(B))
#endif

inline constexpr bool kHasVnni = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;
inline constexpr int kWords = Vec<float>::kLanes;

/// Each 32-bit word holds a sum, two 16-bit halves or four bytes.
using Words = std::int32_t __attribute__((vector_size(4 * kWords)));
using Halves = std::int16_t __attribute__((vector_size(4 * kWords)));

HWY_INLINE Words loadWords(const void* from) {
  Words words;
  std::memcpy(&words, from, sizeof(words));
  return words;
}

HWY_INLINE void storeWords(Words words, void* to) {
  std::memcpy(to, &words, sizeof(words));
}

HWY_INLINE Words broadcastWord(const void* from) {
  std::int32_t word = 0;
  std::memcpy(&word, from, sizeof(word));
  return Words{} + word;
}

HWY_INLINE Vec<float> toFloats(Words words) {
  using Reals = float __attribute__((vector_size(4 * kWords)));
  return __builtin_bit_cast(Vec<float>, __builtin_convertvector(words, Reals));
}

// Two additions that wrap. The compiler would regroup a long sum, and run out of registers.

HWY_INLINE Words addWords(Words sum, Words term) {
#ifdef NDOPS_INTRINSIC
  asm volatile("vpaddd %1, %0, %0" : "+v"(sum) : "v"(term));
  return sum;
#else
  return sum + term;
#endif
}

HWY_INLINE Words addHalves(Words sum, Words term) {
#ifdef NDOPS_INTRINSIC
  asm volatile("vpaddw %1, %0, %0" : "+v"(sum) : "v"(term));
  return sum;
#else
  return Words(Halves(sum) + Halves(term));
#endif
}

/// a0 b0 + a1 b1 of the signed halves of each word.
HWY_INLINE Words pairProducts(Words a, Words b) {
#ifdef NDOPS_INTRINSIC
  return NDOPS_INTRINSIC(madd_epi16, a, b);
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

HWY_INLINE Words sumOfHalves(Words halves) {
  return pairProducts(halves, Words{} + 0x10001);
}

/// u0 s0 + u1 s1 of the unsigned and the signed bytes of each half. The caller sees to it that this
/// fits 16 bits.
HWY_INLINE Words bytePairProducts(Words u, Words s) {
#ifdef NDOPS_INTRINSIC
  return NDOPS_INTRINSIC(maddubs_epi16, u, s);
#else
  return Words((Halves(u) & 255) * (Halves(s) << 8 >> 8) +
               (Halves(u) >> 8 & 255) * (Halves(s) >> 8));
#endif
}

template <bool kVnni>
HWY_INLINE Words addPairProducts(Words sum, Words a, Words b) {
#ifdef NDOPS_VNNI
  if constexpr (kVnni) {
    NDOPS_VNNI(vpdpwssd, sum, a, b);
    return sum;
  }
#endif
  return addWords(sum, pairProducts(a, b));
}

/// Adds the four products of each word. Without VNNI, the limit of bytePairProducts holds.
template <bool kVnni>
HWY_INLINE Words addByteProducts(Words sum, Words u, Words s) {
#ifdef NDOPS_VNNI
  if constexpr (kVnni) {
    NDOPS_VNNI(vpdpbusd, sum, u, s);
    return sum;
  }
#endif
  return addWords(sum, sumOfHalves(bytePairProducts(u, s)));
}

#undef NDOPS_INTRINSIC
#undef NDOPS_VNNI

NDOPS_END_TARGET_CODE
